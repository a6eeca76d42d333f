from annotator.site.http import reporting_errors

__all__ = ["reporting_errors"]

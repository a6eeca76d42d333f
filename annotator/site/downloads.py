from annotator.site.http import attachment

__all__ = ["attachment"]

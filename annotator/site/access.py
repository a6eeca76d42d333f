from annotator.site.http import for_administrators

__all__ = ["for_administrators"]

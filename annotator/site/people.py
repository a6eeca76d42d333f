from annotator.site.http import address_of

__all__ = ["address_of"]

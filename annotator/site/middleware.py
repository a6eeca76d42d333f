"""Requests that the database cannot take."""

from django.db import DataError
from django.http import HttpRequest, HttpResponse, HttpResponseBadRequest
from django.utils.deprecation import MiddlewareMixin


class RefuseNul(MiddlewareMixin):
    """PostgreSQL can neither store nor look up a NUL character. That is the request's fault, on whichever page."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, DataError) and "NUL" in str(exception):
            return HttpResponseBadRequest("Text cannot hold a NUL character.", content_type="text/plain")
        return None

"""What the pages of every app share: access for administrators, error messages, downloads and links."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from mimetypes import MimeTypes
from pathlib import PurePath

from django.conf import settings
from django.contrib import messages
from django.db import DataError
from django.forms import BaseForm
from django.http import (
    Http404,
    HttpRequest,
    HttpResponse,
    HttpResponseBadRequest,
    HttpResponseBase,
    StreamingHttpResponse,
)
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import content_disposition_header

from annotator.site.home import SERVER_ADDRESS
from linkers.errors import UserError
from linkers.readers.questions import OpenQuestion

# Python's own table, and not the machine's: Windows' registry may call a CSV file an Excel workbook.
_TYPES = MimeTypes().types_map[True] | {".jsonl": "application/jsonl", ".tex": "text/x-tex", ".md": "text/markdown"}
_asks_code_page = ContextVar("asks_code_page", default=False)


class BadField(UserError):
    """An error in one field of a request. A page shows it beside that field, and the API names the field."""

    def __init__(self, field: str, message: str) -> None:
        super().__init__(message)
        self.field = field


def for_administrators(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Decorate a view so that it answers 404 to anyone but an administrator."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: object) -> HttpResponse:
        if not request.user.is_superuser:
            raise Http404
        return view(request, **arguments)

    return guarded


@contextmanager
def leaving_code_page_open() -> Iterator[None]:
    """Within it, the question of a file's code page is not shown as an error, but left for the caller to ask."""
    token = _asks_code_page.set(True)
    try:
        yield
    finally:
        _asks_code_page.reset(token)


def _is_left_open(error: UserError) -> bool:
    return _asks_code_page.get() and isinstance(error, OpenQuestion) and bool(error.readings)


@contextmanager
def reporting_errors(request: HttpRequest) -> Iterator[None]:
    """Show a `UserError` as a message on the next page."""
    try:
        yield
    except UserError as error:
        if _is_left_open(error):
            raise
        messages.error(request, str(error))


@contextmanager
def errors_in(form: BaseForm) -> Iterator[None]:
    """Show an error of the user's or the disk's in the form, which must have been validated."""
    try:
        yield
    except UserError as error:
        if _is_left_open(error):
            raise
        form.add_error(error.field if isinstance(error, BadField) else None, str(error))
    except OSError as error:  # such as a full disk
        form.add_error(None, f"The upload could not be kept: {error.strerror}.")


def attachment(content: bytes | Iterable[bytes], name: str) -> HttpResponseBase:
    """A response that the browser saves as a file with this name."""
    media_type = _TYPES.get(PurePath(name).suffix, "application/octet-stream")
    headers = {"Content-Type": media_type, "Content-Disposition": content_disposition_header(True, name)}
    if isinstance(content, bytes):
        return HttpResponse(content, headers=headers)
    return StreamingHttpResponse(content, headers=headers)


class RefuseNul(MiddlewareMixin):
    """Middleware that answers 400 to text with a NUL character, which PostgreSQL can neither store nor look up."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if isinstance(exception, DataError) and "NUL" in str(exception):
            return HttpResponseBadRequest("Text cannot hold a NUL character.", content_type="text/plain")
        return None


def bound_numbers(arguments: dict[str, object]) -> None:
    """Cap an address's numbers at the largest that a database takes, so that the view gives its usual 404."""
    arguments.update({name: min(value, 2**63 - 1) for name, value in arguments.items() if isinstance(value, int)})


class BoundNumbers(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: object, args: object, kwargs: dict[str, object]) -> None:
        bound_numbers(kwargs)


def address_of(path: str, request: HttpRequest | None = None) -> str:
    """The full address of a path, to send to someone else."""
    if settings.PUBLIC_URL:
        return f"{settings.PUBLIC_URL}{path}"
    if request:
        return request.build_absolute_uri(path)
    return (SERVER_ADDRESS.read_text("utf-8") if SERVER_ADDRESS.exists() else "http://127.0.0.1:8000") + path

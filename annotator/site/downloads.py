"""How a page or an API call hands over a file."""

import mimetypes
from collections.abc import Iterable

from django.http import HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.utils.http import content_disposition_header

_TYPES = {"csv": "text/csv", "jsonl": "application/jsonl", "tex": "text/x-tex"}  # the platform's table may differ


def attachment(content: bytes | Iterable[bytes], name: str) -> HttpResponseBase:
    media_type = _TYPES.get(name.rpartition(".")[2]) or mimetypes.guess_type(name)[0] or "application/octet-stream"
    headers = {"Content-Type": media_type, "Content-Disposition": content_disposition_header(True, name)}
    if isinstance(content, bytes):
        return HttpResponse(content, headers=headers)
    return StreamingHttpResponse(content, headers=headers)

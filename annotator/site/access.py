"""The pages that are the administrators' business."""

from collections.abc import Callable
from functools import wraps

from django.http import Http404, HttpRequest, HttpResponse

View = Callable[..., HttpResponse]


def for_administrators(view: View) -> View:
    """Anyone else is told that the page does not exist."""

    @wraps(view)
    def guarded(request: HttpRequest, **arguments: object) -> HttpResponse:
        if not request.user.is_superuser:
            raise Http404
        return view(request, **arguments)

    return guarded

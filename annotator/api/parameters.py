"""What holds for the parameters of every endpoint."""

from collections.abc import Callable, Iterator
from functools import wraps
from typing import Any

from django.http import HttpRequest
from ninja.operation import Operation

from annotator.site.http import BadField
from linkers.errors import UserError
from linkers.readers.files.code_pages import require_code_page
from linkers.readers.files.text import saved_in
from linkers.readers.questions import OpenQuestion

# By Django Ninja's name for each part of a request.
_PLACES = {"query": "in the query string", "body": "in the JSON body", "form": "as a form's field", "file": "as a file"}
_FORM_TYPES = ("multipart/form-data", "application/x-www-form-urlencoded")


def refusing_unread_parameters(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Refuse what the endpoint would pass over: a name that is unknown, in the wrong place, or repeated.

    A misspelt filter would otherwise answer another question, and a misplaced `preview` would make a real change.
    """
    operation: Operation = endpoint._ninja_operation  # type: ignore[attr-defined]
    places = dict(_declared(operation))
    lists = {name for model in operation.models for name in vars(model)["__ninja_collection_fields__"]}

    @wraps(endpoint)
    def guarded(request: HttpRequest, **arguments: Any) -> Any:
        sent: dict[str, Any] = {"query": request.GET}
        if "body" in places.values():
            pass  # it is JSON whatever its content type says, and `RequestBody` has checked its keys
        elif request.method == "POST" and request.content_type in _FORM_TYPES:
            sent |= {"form": request.POST, "file": request.FILES}
        elif request.body.strip() not in (b"", b"{}"):
            wanted = "a form" if "file" in places.values() else "any parameters in the query string"
            raise UserError(f"This endpoint does not read this request's body. Send {wanted}.")
        for place, parameters in sent.items():
            for name, values in parameters.lists():
                if name not in places:
                    raise UserError(f"This endpoint has no parameter {name!r}.")
                if place != places[name] and any(values):  # a form sends an empty field for a file that was not chosen
                    raise UserError(f"Send {name!r} {_PLACES[places[name]]}, not {_PLACES[place]}.")
                if len(values) > 1 and name not in lists:
                    raise UserError(f"Give {name!r} only once.")
        return endpoint(request, **arguments)

    return guarded


def _declared(operation: Operation) -> Iterator[tuple[str, str]]:
    """The name and the place of each parameter that is not part of the address's path."""
    for model in operation.models:
        match place := vars(model)["__ninja_param_source__"]:
            case "query" | "form":
                yield from ((name, place) for name in vars(model)["__ninja_flatten_map__"])
            case "file":
                yield from ((name, place) for name in model.model_fields)
                yield "encoding", "form"
            case "body":
                body: Any = next(iter(model.model_fields.values())).annotation
                yield from ((name, place) for name in body.model_fields)


def in_given_code_page(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Every upload takes `encoding`, as every command that reads a user's files takes --encoding."""

    @wraps(endpoint)
    def reading(request: HttpRequest, **arguments: Any) -> Any:
        try:
            page = require_code_page(request.POST.get("encoding", "") if request.FILES else "")
        except ValueError as error:
            raise BadField("encoding", f"{error}.") from None
        try:
            with saved_in(page):
                return endpoint(request, **arguments)
        except OpenQuestion as question:
            if not question.readings:
                raise
            raise BadField("encoding", str(question).replace("--encoding", "`encoding`")) from None

    return reading

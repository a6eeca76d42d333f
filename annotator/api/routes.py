"""The endpoints' URLconf and error handlers. Every error is a status, with one line as `detail`."""

from collections.abc import Callable
from functools import wraps
from typing import Any

import orjson
from django.core.exceptions import RequestDataTooBig, SuspiciousOperation
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import path, reverse
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.operation import Operation
from ninja.parser import Parser
from pydantic import BaseModel

from annotator.api.access import NOBODY
from annotator.api.endpoints import (
    corpus,
    entities,
    explorer,
    housekeeping,
    jobs,
    own_systems,
    profiles,
    projects,
    releases,
    resources,
    rounds,
    samples,
    scores,
    systems,
)
from annotator.api.schemas import RequestBody
from annotator.explore.explorer import NotFound
from annotator.rounds.blindness import Blind
from annotator.site.http import BadField
from linkers.errors import UserError
from linkers.readers.files.code_pages import require_code_page
from linkers.readers.files.text import saved_in
from linkers.readers.questions import OpenQuestion

DESCRIPTION = """\
What a researcher does on the pages, for scripts. Send a token as `Authorization: Bearer TOKEN`.
A list comes as `items` and `count`, and takes `limit` and `offset`. A failure has one line in `detail`:
400 for bad input, 401 without a valid token, 403 while you must stay blind, 404 for what is not there or not yours.
Any upload takes the field `encoding`, such as cp1250, for files that are not Unicode.
"""


class Api(NinjaAPI):
    def get_openapi_operation_id(self, operation: Operation) -> str:
        return operation.view_func.__name__


class StrictJson(Parser):
    def parse_body(self, request: HttpRequest) -> Any:
        return orjson.loads(request.body)  # unlike `json`, it refuses half a surrogate pair, which nothing can store


def _refusing_unknown_parameters(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """A misspelt filter would otherwise give a plausible answer to another question."""

    @wraps(endpoint)
    def guarded(request: HttpRequest, **arguments: Any) -> Any:
        groups = [type(value).model_fields for value in arguments.values() if isinstance(value, BaseModel)]
        is_json = any(isinstance(value, RequestBody) for value in arguments.values())  # whatever its content type says
        sent = {*request.GET} if is_json else {*request.GET, *request.POST, *request.FILES}
        if unknown := sent.difference(arguments, *groups, ["encoding"] if request.FILES else []):
            raise UserError(f"This endpoint has no parameter {min(unknown)!r}.")
        return endpoint(request, **arguments)

    return guarded


def _in_given_code_page(endpoint: Callable[..., Any]) -> Callable[..., Any]:
    """Every upload takes `encoding`, as every command that reads a user's files takes --encoding."""

    @wraps(endpoint)
    def reading(request: HttpRequest, **arguments: Any) -> Any:
        given = request.POST.get("encoding") or request.GET.get("encoding", "") if request.FILES else ""
        try:
            page = require_code_page(given)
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


api = Api(title="Tellers", description=DESCRIPTION, auth=NOBODY, parser=StrictJson(), openapi_url=None)
api.add_decorator(_in_given_code_page)
api.add_decorator(_refusing_unknown_parameters)
for module in (
    corpus,
    systems,
    own_systems,
    profiles,
    projects,
    samples,
    rounds,
    entities,
    releases,
    scores,
    explorer,
    jobs,
    resources,
    housekeeping,
):
    api.add_router("", module.router)


def _failure(status: int, detail: object) -> HttpResponse:
    return JsonResponse({"detail": str(detail)}, status=status)


@api.exception_handler(UserError)
@api.exception_handler(MultiPartParserError)
@api.exception_handler(SuspiciousOperation)
def _refused(request: HttpRequest, error: Exception) -> HttpResponse:
    return _failure(403 if isinstance(error, Blind) else 404 if isinstance(error, NotFound) else 400, error)


@api.exception_handler(BadField)
def _bad_field(request: HttpRequest, error: Any) -> HttpResponse:
    return _failure(400, f"{error.field}: {error}")


@api.exception_handler(RequestDataTooBig)
def _too_big(request: HttpRequest, error: Exception) -> HttpResponse:
    return _failure(400, "Apart from its files, a request holds at most 2.5 MB.")


@api.exception_handler(ValidationError)
def _invalid(request: HttpRequest, error: Any) -> HttpResponse:
    first = error.errors[0]
    place, *names = first["loc"]
    field = ".".join(map(str, names[1:] if place == "body" else names))  # a body's first name is its argument's
    return _failure(400, f"{field or place}: {first['msg']}.")


@api.exception_handler(AuthenticationError)
def _unknown(request: HttpRequest, error: Exception) -> HttpResponse:
    response = _failure(401, f"Send a valid token as 'Authorization: Bearer TOKEN'. Make one at {reverse('tokens')}.")
    response["WWW-Authenticate"] = "Bearer"
    return response


@api.exception_handler(Http404)
def _missing(request: HttpRequest, error: Exception) -> HttpResponse:
    return _failure(404, "This is not there, or not yours to see.")


def openapi(request: HttpRequest) -> HttpResponse:
    """Open to all: it is the same in every installation."""
    return JsonResponse(api.get_openapi_schema(path_prefix=reverse("api")))


urlpatterns = [path("openapi.json", openapi), path("", api.urls)]

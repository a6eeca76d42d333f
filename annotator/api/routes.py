"""The endpoints' URLconf and error handlers. Every error is a status, with one line as `detail`."""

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
from annotator.api.parameters import in_given_code_page, refusing_unread_parameters
from annotator.explore.explorer import NotFound
from annotator.rounds.blindness import Blind
from annotator.site.http import BadField
from linkers.errors import UserError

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


api = Api(title="Tellers", description=DESCRIPTION, auth=NOBODY, parser=StrictJson(), openapi_url=None)
api.add_decorator(in_given_code_page)
api.add_decorator(refusing_unread_parameters)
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

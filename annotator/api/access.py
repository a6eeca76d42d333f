"""Who may call an endpoint. Its rule is checked before its input is read, so a stranger learns nothing from either."""

from collections.abc import Callable

from django.http import Http404, HttpRequest
from ninja.security import HttpBearer

from annotator.api.tokens import owner_of
from annotator.explore.explorer import open_explorer
from annotator.rounds.access import project_for, user_of
from annotator.rounds.blindness import admit_to_results
from annotator.site.models import User


class TokenAuth(HttpBearer):
    """Sets the request's user to the token's owner, ignoring cookies, and then applies a rule that may raise."""

    def __init__(self, rule: Callable[[HttpRequest], None]) -> None:
        super().__init__()
        self.rule = rule

    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := owner_of(token.strip()):
            request.user = user
            self.rule(request)
        return user


def _nobody(request: HttpRequest) -> None:
    raise Http404


def _administrator(request: HttpRequest) -> None:
    if not user_of(request).is_superuser:
        raise Http404


def _exploring(request: HttpRequest) -> None:
    _administrator(request)
    assert request.resolver_match
    open_explorer(user_of(request), request.resolver_match.kwargs["run_id"])  # raises `Blind`


def _in_project(*, owner: bool = False, unless_blind: bool = False) -> TokenAuth:
    def rule(request: HttpRequest) -> None:
        assert request.resolver_match
        project = project_for(request, request.resolver_match.kwargs["project_id"], owner=owner)
        if unless_blind:
            admit_to_results(user_of(request), project)

    return TokenAuth(rule)


NOBODY = TokenAuth(_nobody)  # for an endpoint that states no rule
ANYONE = TokenAuth(lambda request: None)
ADMINISTRATOR = TokenAuth(_administrator)
ADMINISTRATOR_UNLESS_BLIND = TokenAuth(_exploring)
TEAM = _in_project()
OWNER = _in_project(owner=True)
TEAM_UNLESS_BLIND = _in_project(unless_blind=True)
OWNER_UNLESS_BLIND = _in_project(owner=True, unless_blind=True)

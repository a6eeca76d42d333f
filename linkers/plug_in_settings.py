"""A plug-in's settings: the parameters of its entry point after the first, written as `name?one=1&other=2`."""

import inspect
import sys
from collections.abc import Callable
from types import SimpleNamespace
from typing import Any, get_type_hints
from urllib.parse import unquote

from pydantic import PydanticUserError, TypeAdapter, ValidationError

from linkers.errors import UserError


def read_settings(system: str, builder: Callable[..., object], query: str) -> dict[str, object]:
    """Each value gets the type of its parameter's annotation, or else that of its default."""
    _resources, *parameters = inspect.signature(builder).parameters.values()
    known = {each.name: each for each in parameters if each.kind not in (each.VAR_POSITIONAL, each.VAR_KEYWORD)}
    given = {
        name.strip(): unquote(text) for name, _, text in (pair.partition("=") for pair in query.split("&")) if name
    }
    if unknown := given.keys() - known.keys():
        raise UserError(f"{system} has no setting {min(unknown)!r}. Its settings: {', '.join(known) or 'none'}.")
    if missing := [name for name, each in known.items() if each.default is each.empty and name not in given]:
        raise UserError(f"{system} needs a setting. Write {system}?{missing[0]}=VALUE.")
    settings: dict[str, object] = {}
    for name, text in given.items():
        try:
            settings[name] = TypeAdapter(_type_of(known[name], builder)).validate_python(text)
        except ValidationError as invalid:
            raise UserError(f"The setting {name} of {system} will not do. {invalid.errors()[0]['msg']}.") from None
        except (PydanticUserError, NameError):
            raise UserError(f"The setting {name} of {system} has a type that cannot be written as text.") from None
    return settings


def _type_of(parameter: inspect.Parameter, builder: Callable[..., object]) -> Any:
    if parameter.annotation is parameter.empty:
        return str if parameter.default in (None, parameter.empty) else type(parameter.default)
    # Only this annotation is resolved: another may name what the plug-in imports only for its type checker.
    holder = SimpleNamespace(__annotations__={"type": parameter.annotation})
    return get_type_hints(holder, vars(sys.modules[builder.__module__]), include_extras=True)["type"]

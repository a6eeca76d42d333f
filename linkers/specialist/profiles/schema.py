"""The keys that a profile's file may have, and a one-line message for each mistake.

Importing pydantic would slow the start of `tellers link` by a quarter, so only users' own files are checked at run
time. The tests check the shipped ones.
"""

import dataclasses
import datetime
import difflib
import re
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, create_model, model_validator

from linkers.debate import GOVERNMENT_ROLES
from linkers.specialist.profiles.profile import Profile

_MESSAGES = {
    "missing": "is missing",
    "too_short": "is missing",
    "string_too_short": "is missing",
    "string_type": "must be text in quotes",
    "bool_type": "must be true or false",
    "int_type": "must be a year",
    "list_type": "must be a list in [ ]",
    "model_type": "must be a table in { }",
}


def _matching(pattern: str, message: str) -> AfterValidator:
    """A check of a text. In the message, %r stands for that text."""

    def check(text: str) -> str:
        if not re.fullmatch(pattern, text):
            raise ValueError(message.replace("%r", repr(text)))
        return text

    return AfterValidator(check)


def _like(pattern: str, example: str) -> AfterValidator:
    return _matching(f"({pattern})?", f"is %r, but must be like {example}")


_ROLES = sorted(GOVERNMENT_ROLES)
_NOT_EMPTY = Field(min_length=1)
_RoleName = Annotated[str, _matching("(?i)" + "|".join(_ROLES), f"has %r; choose from: {', '.join(_ROLES)}")]
_WordList = list[Annotated[str, _matching(r".*[^\W_].*", "must hold only words in quotes")]]


class _Section(BaseModel):
    model_config = ConfigDict(strict=True)

    @model_validator(mode="before")
    @classmethod
    def _refuse_unknown_keys(cls, values: Any) -> Any:
        """Runs first, so that a misspelt key is reported rather than the required key that it leaves missing."""
        for key in values if isinstance(values, dict) else ():
            if key not in cls.model_fields:
                close = difflib.get_close_matches(key, cls.model_fields, n=1)
                hint = f"did you mean {close[0]}?" if close else f"choose from: {', '.join(cls.model_fields)}"
                raise ValueError(f"is not a key here; {hint}", " ".join(key.split()))
        return values


class _OfficeSection(_Section):
    names: Annotated[_WordList, _NOT_EMPTY]
    roles: list[_RoleName] = []
    sole: bool = False
    includes: _WordList = []
    rarely: _WordList = []
    compounds: list[
        Annotated[str, _matching(r"(?=.*[^\W_]).*\{\}.*", "must each have a word, and {} where the portfolio stands")]
    ] = []


class _ReferenceSection(_Section):
    names: Annotated[_WordList, _NOT_EMPTY]
    gender: Annotated[str, _like("male|female", '"male" or "female"')] = ""
    side: Annotated[str, _like("own|other", '"own" or "other"')] = ""


class _DepartmentSection(_Section):
    name: Annotated[str, _NOT_EMPTY]
    names: _WordList = []
    portfolios: _WordList = []


class _PartySection(_Section):
    page: Annotated[str, _NOT_EMPTY, _like("(?!https?:).*", "the title of a Wikipedia page")]
    wikidata: Annotated[str, _like(r"Q[1-9]\d*", '"Q42"')] = ""
    names: _WordList = []
    exact: _WordList = []
    start: int = datetime.MINYEAR
    end: int = datetime.MAXYEAR

    @model_validator(mode="after")
    def _check_years(self) -> Self:
        if self.end < self.start:
            raise ValueError("is before start", "end")
        return self


class _FirstNamesSection(_Section):
    male: str = ""
    female: str = ""


def _word_lists(keys: list[str]) -> type[_Section]:
    fields: dict[str, Any] = dict.fromkeys(keys, (_WordList, []))
    return create_model("WordLists", __base__=_Section, **fields)


_ADDRESS_KEYS = ["male", "female", "any", "peers", "plurals", "degrees", "named_after", "seat", "seats"]
# Every other set of words in `Profile` is a key of [words], so a new one needs no change here.
_WORD_KEYS = [key.name for key in dataclasses.fields(Profile) if key.type == frozenset[str]]

_AddressesSection: Any = _word_lists(_ADDRESS_KEYS)
_WordsSection: Any = _word_lists([key for key in _WORD_KEYS if key not in _ADDRESS_KEYS])


class _ProfileFile(_Section):
    language: Annotated[str, _NOT_EMPTY, _like("[A-Za-z]{2,3}", '"nl"')]
    parliament: Annotated[str, _like(r"[A-Za-z]{2}(-\w+)?", '"NL" or "ES-CT"')] = ""
    surnames_alone: bool = False
    first_names: _FirstNamesSection | None = None
    addresses: _AddressesSection = None
    words: _WordsSection = None
    offices: list[_OfficeSection] = []
    references: list[_ReferenceSection] = []
    departments: list[_DepartmentSection] = []
    parties: list[_PartySection] = []

    @model_validator(mode="after")
    def _check_included_offices(self) -> Self:
        first_names = {office.names[0] for office in self.offices}
        for number, office in enumerate(self.offices, 1):
            if unknown := [name for name in office.includes + office.rarely if name not in first_names]:
                raise ValueError(f"offices, entry {number}: {unknown[0]!r} is the first name of no office")
        return self


def check_profile(values: dict[str, Any]) -> None:
    """Raise a ValueError for the first mistake, such as "parties, entry 2: page is missing"."""
    try:
        _ProfileFile.model_validate(values)
    except ValidationError as error:
        fault = error.errors()[0]
        # Our own checks raise a ValueError with the cause and, if they check a whole section, the key at fault.
        is_ours = fault["type"] == "value_error"
        cause, *key = fault["ctx"]["error"].args if is_ours else [_MESSAGES.get(fault["type"], fault["msg"])]
        path = [*fault["loc"], *key]
        if path and isinstance(path[-1], int):  # name the list, not the place in it
            path.pop()
            cause = cause.replace("must be text", "must hold only words").replace("be a table", "hold only tables")
        place = "".join(f", entry {step + 1}: " if isinstance(step, int) else f".{step}" for step in path)
        raise ValueError(f"{place.replace(': .', ': ').removeprefix('.')} {cause}".strip()) from None

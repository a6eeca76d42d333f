"""What a release says of itself when it is published: its title, authors, licence, terms and splits."""

import re
from typing import Annotated

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, field_validator

SPLITS = ("train", "dev", "test")
_SPLIT_EXPECTED = "expected three percentages that add up to 100, for train, dev and test, such as 60/20/20"
# SPDX identifiers, which catalogues of data understand. Any other licence is kept as it was written.
LICENCES = (
    "CC0-1.0",
    "CC-BY-4.0",
    "CC-BY-SA-4.0",
    "CC-BY-NC-4.0",
    "CC-BY-NC-SA-4.0",
    "ODC-By-1.0",
    "ODbL-1.0",
    "MIT",
    "Apache-2.0",
)


def _one_line(text: str) -> str:
    if not (line := " ".join(text.split())).isprintable():
        raise ValueError("it holds a character that cannot be printed")
    return line


Line = Annotated[str, Field(max_length=300), AfterValidator(_one_line)]


class Publication(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: Line = Field(default="", description="By default, the project's name.")
    authors: list[Line] = Field(
        default=[],
        max_length=200,
        description="A person is written “Family name, Given names”. An organisation has no comma.",
    )
    licence: Line = Field(default="", description="Of the annotations, such as CC-BY-4.0.")
    terms: Annotated[str, Field(max_length=5_000), AfterValidator(_one_line)] = Field(
        default="", description="Where the text comes from, and on what terms it may be used."
    )
    url: Line = Field(default="", description="Where the benchmark will be found, such as its DOI's address.")
    split: list[int] = Field(
        default=[], description="The percentages of the words for train, dev and test, such as 60/20/20."
    )

    @field_validator("authors")
    @classmethod
    def _are_names(cls, authors: list[str]) -> list[str]:
        for author in filter(None, authors):
            if author.count(",") > 1 or ";" in author or not all(map(str.strip, author.split(","))):
                raise ValueError(f"give each author apart, as “Family name, Given names”, and not {author!r}")
        return list(dict.fromkeys(filter(None, authors)))

    @field_validator("licence")
    @classmethod
    def _as_spdx(cls, licence: str) -> str:
        return next((known for known in LICENCES if known.lower() == licence.lower().replace(" ", "-")), licence)

    @field_validator("url")
    @classmethod
    def _is_address(cls, url: str) -> str:
        if url and not re.fullmatch(r"https?://[^\s{}\\]+", url):
            raise ValueError("expected an address that starts with https://")
        return url

    @field_validator("split", mode="before")
    @classmethod
    def _from_text(cls, split: object) -> object:
        if not isinstance(split, str):
            return split
        if not re.fullmatch(r"[0-9\s/,:;%]*", split):
            raise ValueError(_SPLIT_EXPECTED)
        return re.findall("[0-9]+", split)

    @field_validator("split")
    @classmethod
    def _are_percentages(cls, split: list[int]) -> list[int]:
        if split and (len(split) != len(SPLITS) or sum(split) != 100 or min(split) < 0):
            raise ValueError(_SPLIT_EXPECTED)
        return split

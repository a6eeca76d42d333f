"""The part of a profile that the institutions linker reads. docs/institutions.md explains each field."""

import datetime
from dataclasses import dataclass
from typing import Annotated

from linkers.specialist.profiles.schema import Like

KINDS = (
    *("organisation", "ministry", "lower house", "upper house", "cabinet", "court"),
    *("place", "person", "law", "programme"),
)


@dataclass(frozen=True, eq=False)
class Institution:
    page: Annotated[str, Like("(?!https?:).*", "the title of a Wikipedia page")]
    kind: Annotated[str, Like("|".join(KINDS), "one of: " + ", ".join(KINDS))] = "organisation"
    wikidata: Annotated[str, Like(r"Q[1-9]\d*", '"Q42"')] = ""
    names: tuple[str, ...] = ()
    exact: tuple[str, ...] = ()  # names that are also common words
    short: tuple[str, ...] = ()  # names that mean it only in a debate that also names it in full
    subjects: tuple[str, ...] = ()  # of a ministry: what may follow "Ministry of"
    adjectives: tuple[str, ...] = ()
    start: int = datetime.MINYEAR
    end: int = datetime.MAXYEAR
    since: Annotated[str, Like(r"\d{4}-\d\d-\d\d", '"2017-10-26"')] = ""  # the day on which a cabinet took office

    def __post_init__(self) -> None:
        if self.end < self.start:
            raise ValueError("end is before start")
        try:
            datetime.date.fromisoformat(self.since or "2000-01-01")
        except ValueError:
            raise ValueError(f"since is {self.since!r}, which is no day") from None
        if any(name.count("*") > 2 for name in (*self.names, *self.exact, *self.subjects, *self.adjectives)):
            raise ValueError("a name may have * at most twice")


@dataclass(frozen=True, eq=False)
class InstitutionWords:
    house: tuple[str, ...] = ()  # "this House": the speaker's own
    cabinet: tuple[str, ...] = ()  # "the Government": that of the day
    ministry: tuple[str, ...] = ()  # what stands before a ministry's subject
    endings: tuple[str, ...] = ()  # what * in a name stands for, besides nothing
    connectors: tuple[str, ...] = ()  # the small words inside names
    not_after: tuple[str, ...] = ()  # words after which a name belongs to a person or a committee
    respectful: tuple[str, ...] = ()  # nouns whose capital makes no name with the place before them
    not_names: tuple[str, ...] = ()  # phrases that only look as if they held a name
    stop_words: tuple[str, ...] = ()
    articles: tuple[str, ...] = ()  # the definite ones, at which the name of an Act starts
    indefinite: tuple[str, ...] = ()  # articles after which a law is one of a kind, and no name
    law_openers: tuple[str, ...] = ()  # "Wet", before a name in lower case
    law_closers: tuple[str, ...] = ()  # "Act", after a name in capitals
    law_suffixes: tuple[str, ...] = ()  # "gesetz", at the end of a compound
    noun_endings: tuple[str, ...] = ()  # which show where a name in lower case may end


NO_WORDS = InstitutionWords()

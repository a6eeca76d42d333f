"""The keys of a mapping, and reading one from its TOML file."""

import re
import tomllib
from dataclasses import dataclass, field, fields, replace
from functools import cache, lru_cache
from pathlib import Path

from lxml import etree

from linkers.debate import House
from linkers.errors import BadFile
from linkers.readers.files.text import printable, read_toml
from linkers.readers.languages import parliament_code, require_language
from linkers.specialist.profiles.schema import NOT_A_KEY, read_table

MAX_KILOBYTES = 100
LABEL_PARTS = ("name", "address", "office", "party", "constituency")
_REGULAR_EXPRESSIONS = {"re": "http://exslt.org/regular-expressions"}


@lru_cache(maxsize=1 << 10)
def compiled(xpath: str) -> etree.XPath:
    return etree.XPath(xpath, namespaces=_REGULAR_EXPRESSIONS, smart_strings=False)


def _check_xpath(key: str, xpath: str) -> None:
    try:
        if xpath:
            compiled(xpath)
    except (etree.XPathError, ValueError):
        raise ValueError(f"{key} is {xpath[:200]!r}, which is not an XPath 1.0") from None


def _pattern(key: str, pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise ValueError(f"{key} has {pattern[:200]!r}, which is not a regular expression: {error}") from None


@dataclass(frozen=True)
class _XPaths:
    """A table in which every text is an XPath."""

    def __post_init__(self) -> None:
        for key in fields(self):
            if key.type is str:
                _check_xpath(key.name, getattr(self, key.name))


@dataclass(frozen=True)
class DebatePaths(_XPaths):
    path: str = ""
    title: str = ""
    date: str = ""
    language: str = ""
    scenes: str = ""


@dataclass(frozen=True)
class SpeechPaths(_XPaths):
    path: str
    paragraphs: str = ""
    notes: str = ""


@dataclass(frozen=True)
class SpeakerPaths(_XPaths):
    name: str
    id: str = ""
    party: str = ""
    office: str = ""
    patterns: tuple[str, ...] = ()  # take apart a name that is a whole label
    reference: str = ""  # with the next two, where a list in the file says who the speakers are
    entries: str = ""
    entry_key: str = ""

    def __post_init__(self) -> None:
        super().__post_init__()
        if len({bool(self.reference), bool(self.entries), bool(self.entry_key)}) > 1:
            raise ValueError("reference, entries and entry_key go together; give all three or none")
        for pattern in self.patterns:
            groups = _pattern("patterns", pattern).groupindex.keys()
            if not groups or groups - set(LABEL_PARTS):
                raise ValueError(f"patterns has {pattern[:200]!r}; name its groups from: {', '.join(LABEL_PARTS)}")


@dataclass(frozen=True)
class RolePatterns:
    """For each `Role`, a regular expression for its offices. The first that is found decides."""

    chair: str = ""
    state_secretary: str = ""
    deputy_prime_minister: str = ""
    prime_minister: str = ""
    minister: str = ""
    member: str = ""

    def __post_init__(self) -> None:
        for role, pattern in vars(self).items():
            _pattern(role, pattern)


@dataclass(frozen=True)
class XmlMapping:
    root: str
    speech: SpeechPaths
    speaker: SpeakerPaths
    debate: DebatePaths = field(default_factory=DebatePaths)
    roles: RolePatterns = field(default_factory=RolePatterns)
    parliament: str = ""
    house: str = ""
    language: str = ""
    uri_prefix: str = ""
    file: str = field(default="", metadata=NOT_A_KEY)  # its name, for messages

    def __post_init__(self) -> None:
        require_language(self.language)
        if not re.fullmatch(r"[\w.-]+", self.root):
            raise ValueError(f"root is {self.root[:80]!r}; give the root element's bare name, such as Hansard")
        if self.house.lower() not in set(House):
            raise ValueError(f"house is {self.house[:80]!r}; choose from: lower, upper")
        if self.parliament and not parliament_code(self.parliament):
            raise ValueError(f"parliament is {self.parliament[:80]!r}; give a code such as CA or ES-CT")


def read_mapping(path: Path) -> XmlMapping:
    """Raises `BadFile` for any mistake in it."""
    if path.stat().st_size > MAX_KILOBYTES * 1000:
        raise BadFile(path, f"larger than the limit of {MAX_KILOBYTES} kB for a mapping")
    try:
        mapping: XmlMapping = read_table(XmlMapping, read_toml(path))
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise BadFile(path, f"not valid TOML: {error}") from None
    except ValueError as error:
        raise BadFile(path, str(error)) from None
    return replace(mapping, file=printable(path.name))


@cache
def shipped_mappings() -> dict[str, XmlMapping]:
    """By root element."""
    return {mapping.root: mapping for mapping in map(read_mapping, Path(__file__).parent.glob("*.toml"))}

"""Reads from a file's first lines which version of a report it is, for reports that are published again."""

import datetime
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from linkers.readers.files.xml import Element, parse_gradually
from linkers.readers.proceedings import theyworkforyou, vlos

_VLOS_STAGES = ("Casco", "Ongecorrigeerd", "Gecorrigeerd", "Gerectificeerd")


@dataclass(frozen=True, slots=True)
class Version:
    report: str  # the same for all publications of one report
    rank: str  # a later one sorts after an earlier one


def version_of(path: Path) -> Version | None:
    """None for the formats that do not say."""
    for root in parse_gradually(path):
        if root.tag not in _READERS:
            break
        if version := _READERS[root.tag](root):
            return version
    return None


def _of_vlos(root: Element) -> Version | None:
    meeting = root.find(vlos.VLOS + "vergadering[@objectid]")
    if meeting is None:
        return None
    status, published = root.get("status", ""), ""
    with suppress(ValueError, OverflowError):
        published = datetime.datetime.fromisoformat(root.get("Timestamp", "")).astimezone(datetime.UTC).isoformat()
    stage = _VLOS_STAGES.index(status) if status in _VLOS_STAGES else 0
    return Version(f"vlos/{meeting.get('objectid')}", f"{stage}{root.get('soort') == 'Eindpublicatie':d} {published}")


def _of_theyworkforyou(root: Element) -> Version | None:
    day = theyworkforyou.first_id(root)
    return Version(f"publicwhip/{day['chamber']}/{day['day']}", day["letter"].rjust(2)) if day else None


_READERS = {vlos.ROOT: _of_vlos, theyworkforyou.ROOT: _of_theyworkforyou}

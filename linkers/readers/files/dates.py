"""Dates as files and people write them."""

import calendar
import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

_TIME = r"(?:[T ]\d\d?:\d\d.*)?"
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?" + _TIME)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d{4})" + _TIME)
_SPELLED = re.compile(r"(?:[^\W\d]+,? )?(\d\d?)(?:\.|st|nd|rd|th|er)? (?:de )?([^\W\d]+)\.?,? (?:de )?(\d{4})")
_SPELLED_DAYS = ("%d %B %Y", "%d %b %Y", "%B %d %Y", "%b %d %Y")
_SPELLED_MONTHS = ("%m %Y", "%B %Y", "%b %Y")

FIRST_DAY, LAST_DAY = 0, 1  # the two sides of a period, as indexes into what `read_period` returns


def day_comes_first(texts: Iterable[str]) -> bool | None:
    """Whether 03/04/2012 is 3 April, judging by the file's other dates. None if they do not say, or disagree."""
    dates = [date for text in texts if (date := _YEAR_LAST.fullmatch(text))]
    day_first = any(int(date[1]) > 12 or "." in date[0][:3] for date in dates)
    month_first = any(int(date[2]) > 12 for date in dates)
    return None if day_first == month_first else day_first


@lru_cache(maxsize=1 << 12)
def read_period(text: str, day_first: bool | None = None) -> tuple[datetime.date, datetime.date]:
    """The first and last day of a day, a month or a year. The ValueError says what is wrong with the text."""
    if date := _YEAR_LAST.fullmatch(text):
        if day_first is None and int(date[1]) != int(date[2]):
            raise ValueError(f"in {text!r} it is unclear which is the day and which the month; write YYYY-MM-DD")
        with suppress(ValueError):
            day, month = (date[1], date[2]) if day_first else (date[2], date[1])
            return _period(int(date[3]), int(month), int(day))
    elif date := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        with suppress(ValueError):
            return _period(*(int(part) for part in date.groups() if part))
    else:
        words = " ".join(re.split(r"[-/.,\s]+", text))
        for spelling in _SPELLED_DAYS + _SPELLED_MONTHS:
            with suppress(ValueError):
                found = datetime.datetime.strptime(words, spelling)
                return _period(found.year, found.month, found.day if spelling in _SPELLED_DAYS else None)
    raise ValueError(f"{text[:80]!r} is not a date; write YYYY-MM-DD")


def read_day(text: str, language: str = "en") -> datetime.date | None:
    """The day that a text names, or None if it does not name exactly one. A month's name may be in `language`."""
    text = text.strip()
    if spelled := _SPELLED.fullmatch(text):
        month = _months(language).get(spelled[2].lower())
        text = f"{spelled[3]}-{month}-{spelled[1]}" if month else f"{spelled[1]} {spelled[2]} {spelled[3]}"
    try:
        first, last = read_period(text, day_comes_first([text]))
    except ValueError:
        return None
    return first if first == last else None


def require_day(text: str, language: str = "en") -> datetime.date:
    """As `read_day`, but raises a ValueError in the place of None."""
    if day := read_day(text, language):
        return day
    raise ValueError(f"{text[:80]!r} does not name one day for certain; write YYYY-MM-DD")


@lru_cache
def _months(language: str) -> dict[str, int]:
    from babel import Locale, localedata  # slow to import, and few dates need it

    names = Locale(language if language and localedata.exists(language) else "en").months["format"]
    return {
        name.lower().rstrip("."): month for width in ("wide", "abbreviated") for month, name in names[width].items()
    }


def _period(year: int, month: int | None = None, day: int | None = None) -> tuple[datetime.date, datetime.date]:
    if month is None:
        return datetime.date(year, 1, 1), datetime.date(year, 12, 31)
    if day is None:
        return datetime.date(year, month, 1), datetime.date(year, month, calendar.monthrange(year, month)[1])
    return datetime.date(year, month, day), datetime.date(year, month, day)

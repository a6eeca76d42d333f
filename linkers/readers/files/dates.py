"""Dates as files and people write them."""

import calendar
import datetime
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import lru_cache

from linkers.readers.languages import COMMON

_TIME = r"(?:[T ]\d\d?:\d\d.*)?"
_YEAR_FIRST = re.compile(r"(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?" + _TIME)
_COMPACT = re.compile(r"(\d{4})(\d\d)(\d\d)")
_YEAR_LAST = re.compile(r"(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)" + _TIME)
_WEEKDAY, _DAY = r"(?:[^\W\d]+\.?,? )??", r"(?P<day>\d\d?)(?:st|nd|rd|th|er|e)?"
_MONTH, _GAP = r"(?P<month>[^\W\d]+)", r"[-/.,\s]+(?:de |of )?"
_SPELLED = [
    re.compile(pattern + _TIME)
    for pattern in (
        rf"{_WEEKDAY}{_DAY}{_GAP}{_MONTH}{_GAP}(?P<year>\d{{4}}|\d\d)",
        rf"{_WEEKDAY}{_MONTH}{_GAP}{_DAY}{_GAP}(?P<year>\d{{4}})",
        rf"(?P<month>[^\W\d]+|\d\d?){_GAP}(?P<year>\d{{4}})",
    )
]
# From 1927 to 2064, but for those that look like a mistyped year.
_DAY_NUMBER = re.compile(r"((?!19|20)[1-5]\d{4})(?:[.,]\d+)?")
_DAY_ZERO = datetime.date(1899, 12, 30)  # of Excel, LibreOffice and Google Sheets
YEARS_AHEAD = 10  # how far in the future a year of two digits may lie, as the end of a term does

FIRST_DAY, LAST_DAY = 0, 1  # the two sides of a period, as indexes into what `read_period` returns


class UnclearOrder(ValueError):
    """The date can be read once it is known whether the day or the month comes first."""

    def __init__(self, text: str) -> None:
        self.text, self.doubt = text[:80], f"in {text[:80]!r} it is unclear which is the day and which the month"
        super().__init__(f"{self.doubt}; write YYYY-MM-DD")


def day_comes_first(texts: Iterable[str], otherwise: bool | None = None) -> bool | None:
    """Whether 03/04/2012 is 3 April, judging by the file's other dates. `otherwise` if they do not settle it."""
    dates = [date for text in texts if (date := _YEAR_LAST.fullmatch(text))]
    day_first = any(int(date[1]) > 12 or "." in date[0][:3] for date in dates)
    month_first = any(int(date[2]) > 12 for date in dates)
    return otherwise if day_first == month_first else day_first


@lru_cache(maxsize=1 << 12)
def read_period(text: str, day_first: bool | None = None, language: str = "") -> tuple[datetime.date, datetime.date]:
    """The first and last day of a day, a month or a year. The ValueError says what is wrong with the text."""
    if date := _YEAR_LAST.fullmatch(text):
        if day_first is None and int(date[1]) != int(date[2]):
            raise UnclearOrder(text)
        with suppress(ValueError):
            day, month = (date[1], date[2]) if day_first else (date[2], date[1])
            return _period(_year(date[3]), int(month), int(day))
    elif date := _YEAR_FIRST.fullmatch(text) or _COMPACT.fullmatch(text):
        with suppress(ValueError):
            return _period(*(int(part) for part in date.groups() if part))
    for spelling in _SPELLED:
        if (date := spelling.fullmatch(text)) and (number := _month(date["month"].lower(), language)):
            with suppress(ValueError):
                day = date.groupdict().get("day", "")
                return _period(_year(date["year"]), number, int(day) if day else None)
    if re.fullmatch(r"\d{5}", text):
        raise ValueError(f"{text!r} is not a date, but may be a spreadsheet's day number; format the column as dates")
    raise ValueError(f"{text[:80]!r} is not a date; write YYYY-MM-DD")


def read_one_day(text: str, day_first: bool | None = None, language: str = "") -> datetime.date:
    """As `read_period`, but refuses a month or a year. `day_first` counts where the text does not show the order."""
    first, last = read_period(text, day_comes_first([text], day_first), language)
    if first != last:
        raise ValueError(f"{text[:80]!r} is not one day; write YYYY-MM-DD")
    return first


def date_in_cell(cell: str) -> str:
    """A cell of a column of dates. A spreadsheet writes a day's number where the cell has lost its format."""
    number = _DAY_NUMBER.fullmatch(cell)
    return str(_DAY_ZERO + datetime.timedelta(int(number[1]))) if number else cell


def note_on_day_numbers(cells: Iterable[str]) -> str:
    """Workbooks from Excel for Mac before 2011 count from 1904, so the user is shown how the numbers were read."""
    number = next(filter(_DAY_NUMBER.fullmatch, cells), "")
    return number and f"its dates are a spreadsheet's day numbers: {number} was read as {date_in_cell(number)}"


def is_date(text: str) -> bool:
    """Whether it can be a day, a month or a year of a parliament's history."""
    with suppress(ValueError):
        return 1700 < read_period(text, day_comes_first([text], True))[FIRST_DAY].year < 2100
    return False


def read_day(text: str, language: str = "") -> datetime.date | None:
    """The day that a text names, or None if it does not name exactly one. A month's name may be in `language`."""
    try:
        return read_one_day(text.strip(), language=language)
    except ValueError:
        return None


def require_day(text: str, language: str = "") -> datetime.date:
    """As `read_day`, but raises a ValueError in the place of None."""
    if day := read_day(text, language):
        return day
    raise ValueError(f"{text[:80]!r} does not name one day for certain; write YYYY-MM-DD")


def _year(digits: str) -> int:
    last = datetime.date.today().year + YEARS_AHEAD
    return int(digits) if len(digits) > 2 else last - (last - int(digits)) % 100


def _month(name: str, language: str) -> int | None:
    """A name that is not English or of the file's language counts if all languages that have it agree on it."""
    if name.isdecimal():
        return int(name)
    if month := _months(language).get(name) or _months("en").get(name):
        return month
    months = {_months(other).get(name) for other in COMMON} - {None}
    return months.pop() if len(months) == 1 else None


@lru_cache
def _months(language: str) -> dict[str, int]:
    from babel import Locale, localedata  # slow to import, and few dates need it

    names = Locale(language if language and localedata.exists(language) else "en").months
    spellings = (names[use][width] for use in ("format", "stand-alone") for width in ("wide", "abbreviated"))
    return {name.lower().rstrip(".").split()[-1]: month for each in spellings for month, name in each.items()}


def _period(year: int, month: int | None = None, day: int | None = None) -> tuple[datetime.date, datetime.date]:
    if month is None:
        return datetime.date(year, 1, 1), datetime.date(year, 12, 31)
    if day is None:
        return datetime.date(year, month, 1), datetime.date(year, month, calendar.monthrange(year, month)[1])
    return datetime.date(year, month, day), datetime.date(year, month, day)

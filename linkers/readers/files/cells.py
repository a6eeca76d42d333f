"""Keywords and numbers in a table's cells, as people type them and spreadsheets format them."""

import math
import re
import unicodedata
from decimal import Decimal

_NUMBER = re.compile(r"[-+]?(?:[0-9]{1,40}(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]{1,3})?")
_THOUSANDS = re.compile(r"[1-9][0-9]{0,2}([,. '’])[0-9]{3}(?:\1[0-9]{3}){0,3}")
_ONE_OR_A_THOUSAND = re.compile(r"[1-9][0-9]{0,2}[.,]000")
_ROUND_IN_R = re.compile(r"[1-9]e\+0[5-9]")  # R writes 100000 so, and has not rounded it
_MOST_DIGITS = 15


def plain(cell: str) -> str:
    """The cell trimmed, with full-width letters and digits as ordinary ones."""
    return unicodedata.normalize("NFKC", cell).strip()


def keyword(cell: str) -> str:
    """The same for all spellings of a word from a fixed list, such as a role or a type."""
    return " ".join(plain(cell).lower().replace("_", " ").replace("-", " ").split()).removesuffix(".")


def read_number(cell: str) -> float | None:
    """A finite number with a decimal point or comma. None for anything else."""
    if not _NUMBER.fullmatch(cell := plain(cell)):
        return None
    return number if math.isfinite(number := float(cell.replace(",", "."))) else None


def read_count(cell: str) -> int | None:
    """A whole number from 0, or None. It has no fraction, so "1,600" and "1.600" are both 1600."""
    if _THOUSANDS.fullmatch(cell := plain(cell)):
        return int(re.sub(r"\D", "", cell))
    number = read_number(cell)
    return int(number) if number is not None and number.is_integer() and 0 <= number < 10**_MOST_DIGITS else None


def read_offset(cell: str) -> int | None:
    """As `read_count`, but None unless it is certain: "1.000" may be 1, and "1.21E+03" may be 1208 rounded."""
    if cell.isdecimal() and len(cell) <= _MOST_DIGITS:
        return int(cell)
    if (count := read_count(cell := plain(cell))) is None or _ONE_OR_A_THOUSAND.fullmatch(cell):
        return None
    has_lost_digits = "e" in cell.lower() and int(Decimal(cell.replace(",", ".")).as_tuple().exponent) > 0
    return None if has_lost_digits and not _ROUND_IN_R.fullmatch(cell) else count

"""Tables as CSV, with cells that stay text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# A spreadsheet would run the first kind as a formula. The second kind would lose its own apostrophe on the way back.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r\n])")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """UTF-8 with the mark by which Excel knows it. Pass numbers as numbers; None is an empty cell."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_guarded, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """The text that `csv_bytes` was given for this cell."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

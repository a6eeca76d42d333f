"""Tables as CSV, with cells that stay text in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable

# Cells that a spreadsheet would run as a formula get a leading apostrophe. So do those that already have one before
# such a start, so that `unguarded` can tell the two apart.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r\n])")


def csv_bytes(rows: Iterable[Iterable[object]]) -> bytes:
    """The rows as CSV in UTF-8, with the BOM that Excel needs. Pass numbers as numbers; None is an empty cell."""
    out = io.StringIO()
    csv.writer(out).writerows(map(_guarded, row) for row in rows)
    return out.getvalue().encode("utf-8-sig")


def unguarded(cell: str) -> str:
    """The cell without the apostrophe that `csv_bytes` put before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def _guarded(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

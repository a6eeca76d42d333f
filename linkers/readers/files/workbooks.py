"""Turns the sheets of an Excel or OpenDocument workbook into CSV, so that every reader of tables takes them."""

import csv
import datetime
import io
import re
import zipfile
import zlib
from pathlib import Path, PurePath

from linkers.errors import BadFile

SUFFIXES = frozenset({".xlsx", ".xlsm", ".xls", ".ods"})
MAX_UNPACKED_MEGABYTES = 200
MAX_CELLS = 20_000_000  # in the rectangle around a sheet's filled cells, all of which is held in memory

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_FILLED_CELL = re.compile(rb'<c r="([A-Z]{1,3})(\d{1,9})"[^<>/]*>')


def is_workbook(start: bytes) -> bool:
    """Whether a file that starts like this can only be read as a workbook."""
    return start.startswith((_ZIP, _OLD_EXCEL))


def short_name(file: str) -> str:
    """A file's name without its folders. That of a sheet includes its workbook, since every one has a "Sheet1"."""
    path = PurePath(file)
    return str(PurePath(*path.parts[-2:])) if path.parent.suffix.lower() in SUFFIXES else path.name


def sheets_as_csv(content: bytes, file: str | Path) -> dict[str, str]:
    """The visible sheets that hold anything, by name. A line's number is that of its row, as far as cells have one."""
    import python_calamine as calamine  # few files need it

    try:
        if content.startswith(_ZIP):
            _check_size(content, file)
        book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        shown = [
            sheet.name
            for sheet in book.sheets_metadata
            if sheet.visible == calamine.SheetVisibleEnum.Visible and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        ]
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False)
            for name in shown
        }
    except calamine.PasswordError:
        raise BadFile(file, "the workbook has a password; save it without one") from None
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        raise BadFile(file, "not a workbook, or a damaged one; save it as .xlsx, CSV or plain text") from None
    texts = {}
    for name, rows in sheets.items():
        if rows:
            csv.writer(out := io.StringIO(), lineterminator="\n").writerows(map(_cell_text, row) for row in rows)
            texts[name] = out.getvalue()
    return texts


def only_sheet(content: bytes, file: str | Path) -> str:
    sheets = sheets_as_csv(content, file)
    if len(sheets) > 1:
        raise BadFile(file, f"the workbook has {len(sheets)} sheets; save the one that you mean as a file of its own")
    return "".join(sheets.values())


def _check_size(content: bytes, file: str | Path) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_MEGABYTES * 1_000_000:
            raise BadFile(file, f"it unpacks to more than the limit of {MAX_UNPACKED_MEGABYTES} MB for a workbook")
        for name in archive.namelist():
            columns = rows = 0
            for cell in _FILLED_CELL.finditer(archive.read(name) if "worksheets/" in name else b""):
                column = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(cell[1])))
                columns, rows = max(columns, column), max(rows, int(cell[2]))
            if columns * rows > MAX_CELLS:
                raise BadFile(file, f"a sheet spans more than the limit of {MAX_CELLS:,} cells; clear stray ones")


def _cell_text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():  # a workbook has no whole numbers of its own
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time.min:
        return str(value.date())
    return str(value)

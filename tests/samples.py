"""The invented sample files, and changed copies of them."""

import csv
import io
import zipfile
from xml.sax.saxutils import escape

from linkers.sources import read_sources
from tests.environment import FIXTURES

SAMPLES = FIXTURES / "samples"
DEBATE = SAMPLES / "dutch/debate.xml"
REGISTER = SAMPLES / "dutch/register.csv"
VLOS = SAMPLES / "vlos.xml"
PARLAMINT = SAMPLES / "parlamint"
SITTING = PARLAMINT / "2021/ParlaMint-NL_2021-02-09-sample.xml"


def edited(sample, folder, replacements):
    text = sample.read_text(encoding="utf-8")
    for old, new in replacements.items():
        assert old in text
        text = text.replace(old, new)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / sample.name).write_text(text, encoding="utf-8")
    return folder / sample.name


def source_of(path, **defaults):
    [source] = read_sources([path], **defaults)
    return source


def debate_of(path, **defaults):
    [debate] = source_of(path, **defaults).debates
    return debate


def ods(path, **sheets):
    def table(name, text):
        cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
        rows = ("".join(cell.format(escape(each)) for each in row) for row in csv.reader(io.StringIO(text)))
        cells = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
        return f'<table:table table:name="{name}">{cells}</table:table>'

    tables = "".join(table(*sheet) for sheet in sheets.items())
    with zipfile.ZipFile(path, "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:document-content>{tables}</office:document-content>")
    return path

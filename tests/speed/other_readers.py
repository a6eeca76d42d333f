"""Reading one file of each kind that `reading` leaves out, at its usual size and at ten times that."""

import csv
import zipfile
from copy import deepcopy
from xml.sax.saxutils import escape

import orjson
from lxml import etree

from linkers.debate import count_words
from linkers.sources import read_sources
from tests.environment import SHARED
from tests.speed.reading import COPIES, PROCEEDINGS, timed

MORE = SHARED / "data/more-proceedings"
REPEATS = 3


def measure(folder):
    figures = {}
    for name, write, unit in (
        ("canada.xml", canada, "words"),
        ("openaustralia.xml", openaustralia, "words"),
        ("minutes.csv", table, "words"),
        ("minutes.xlsx", xlsx, "words"),
        ("minutes.ods", ods, "words"),
        ("popolo.json", popolo, "terms"),
    ):
        sizes, seconds = [], []
        for copies in 1, COPIES:
            write(path := folder / f"{copies}-{name}", copies)
            sizes.append(size(path, unit))
            seconds.append(min(timed(read_sources([path])) for _ in range(REPEATS)))
        assert sizes[1] > (COPIES - 1) * sizes[0], f"the copies in {name} were not all read"
        figures[name] = {unit: sizes, "ms": [round(1000 * each) for each in seconds]}
    return figures


def size(path, unit):
    [source] = read_sources([path])
    assert not source.error, source.error
    speeches = (speech for debate in source.debates for speech in debate.speeches)
    return len(source.terms) if unit == "terms" else sum(count_words(speech.text) for speech in speeches)


def canada(path, copies):
    repeat_children(MORE / "canada/44-1-5-en.xml", "HansardBody", path, copies)


def openaustralia(path, copies):
    repeat_children(MORE / "openaustralia/2007-09-20.xml", ".", path, copies)


def repeat_children(file, parent, path, copies):
    tree = etree.parse(file)
    body = tree.getroot().find(parent)
    for number, child in enumerate(list(body) * (copies - 1)):
        body.append(copy := deepcopy(child))
        if copy.get("id"):
            copy.set("id", f"{copy.get('id')}.{number}")
    tree.write(path, encoding="utf-8")


def rows(copies):
    """The real Dutch debates, as minutes with a row for each speech."""
    debates = [debate for source in read_sources([PROCEEDINGS / "vlos"]) for debate in source.debates]
    return [("debate", "date", "language", "speaker", "party", "text")] + [
        (f"{debate.id}.{copy}", str(debate.date), "nl", speech.speaker.name, speech.speaker.party, speech.text)
        for copy in range(copies)
        for debate in debates
        for speech in debate.speeches
    ]


def table(path, copies):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows(copies))


def xlsx(path, copies):
    cell = '<c r="{}{}" t="inlineStr"><is><t>{}</t></is></c>'.format
    cells = (
        "".join(cell(column, number, escape(text)) for column, text in zip("ABCDEF", row, strict=True))
        for number, row in enumerate(rows(copies), 1)
    )
    kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    part = f'<Relationships><Relationship Id="a" Type="{kinds}/{{}}" Target="{{}}"/></Relationships>'.format
    sheet = f'<sheet name="Minutes" sheetId="1" xmlns:r="{kinds}" r:id="a"/>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("_rels/.rels", part("officeDocument", "xl/workbook.xml"))
        book.writestr("xl/workbook.xml", f"<workbook><sheets>{sheet}</sheets></workbook>")
        book.writestr("xl/_rels/workbook.xml.rels", part("worksheet", "worksheets/sheet1.xml"))
        data = "".join(f"<row>{row}</row>" for row in cells)
        book.writestr("xl/worksheets/sheet1.xml", f"<worksheet><sheetData>{data}</sheetData></worksheet>")


def ods(path, copies):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    data = "".join(f"<table:table-row>{''.join(map(cell, map(escape, row)))}</table:table-row>" for row in rows(copies))
    sheet = f'<table:table table:name="Minutes">{data}</table:table>'
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f"<office:document-content>{sheet}</office:document-content>")


def popolo(path, copies):
    """The real British ministers' posts, held by other people in each copy."""
    document = orjson.loads((PROCEEDINGS / "publicwhip/members/ministers-2010.json").read_bytes())
    document["memberships"] = [
        each | {"person_id": f"{each['person_id']}{copy}"} for copy in range(copies) for each in document["memberships"]
    ]
    path.write_bytes(orjson.dumps(document))

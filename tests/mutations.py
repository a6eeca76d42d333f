"""Damaged copies of a sound file, the same for each run. TELLERS_MUTATIONS=2000 makes a longer search."""

import copy
import csv
import io
import json
import os
import re
from random import Random

from lxml import etree

ROUNDS = int(os.environ.get("TELLERS_MUTATIONS", 12))

_LONG = Random(0).randbytes(3000).hex()  # too long for an index, also compressed
_TEXTS = ["", " ", "\0", "\ud800", "-1", "9" * 5000, "1e999", "NaN", "²", "0001-01-01", "9999-12-31", "'", "a\nb"]
_TEXTS += ["0001-01-01T00:00:00+14:00", "#", "-", "(", "[@", "http://[", "../x", "Ab " * 1000, _LONG]
_DEEP = "deeply nested"
_VALUES = [None, True, 0, -1, 1.5, 10**30, 2**63, float("nan"), [], {}, [[]], [None], {"a": {}}, _DEEP]


def mutations(content):
    """Cut short at many points, and with one to three of its parts dropped, doubled or replaced."""
    random = Random(content)
    yield from (content[: len(content) * step // ROUNDS] for step in range(ROUNDS))
    start = content.removeprefix(b"\xef\xbb\xbf")[:1]
    change = _xml if start == b"<" else _json if start == b"{" else _cells
    for _ in range(ROUNDS):
        yield change(content, random)
        yield _words(content, random)


def _encoded(text):
    return text.encode(errors="surrogatepass")


def _change(parts, key, random, values):
    action = random.randrange(5)
    if action == 0:
        del parts[key]
    elif action == 1 and isinstance(parts, list):
        parts.insert(key, parts[key])
    else:
        parts[key] = random.choice(values)


def _xml(content, random):
    root = etree.fromstring(content)
    for _ in range(random.randint(1, 3)):
        element = random.choice(list(root.iter("*")))
        text = random.choice([text for text in _TEXTS if text not in ("\0", "\ud800")])
        action, parent = random.randrange(8), element.getparent()
        if action < 3 and element.attrib:
            _change(element.attrib, random.choice(element.keys()), random, [text, text + "x"])
        elif action == 3 and parent is not None:
            parent.remove(element)
        elif action == 4 and parent is not None:
            element.addnext(copy.deepcopy(element))
        elif action == 5:
            element.clear()
        elif action == 6:
            for _ in range(random.choice([1, 80])):
                element = etree.SubElement(element, element.tag)
        else:
            element.text = text
    return etree.tostring(root)


def _json(content, random):
    is_lines = content.split(b"\n")[0].rstrip().endswith(b"}")
    records = [json.loads(line) for line in (content.splitlines() if is_lines else [content])]
    for _ in range(random.randint(1, 2)):
        if places := list(_places(records)):
            _change(*random.choice(places), random, _TEXTS + _VALUES)
    return "\n".join(map(json.dumps, records)).replace(f'"{_DEEP}"', "[" * 1000 + "]" * 1000).encode()


def _places(value):
    if isinstance(value, dict | list) and not any(value is shared for shared in _VALUES):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def _cells(content, random):
    separator = "\t" if b"\t" in content else ","
    rows = list(csv.reader(io.StringIO(content.decode()), delimiter=separator))
    row = random.choice([row for row in rows if row])
    _change(row, random.randrange(len(row)), random, _TEXTS)
    csv.writer(out := io.StringIO(), delimiter=separator).writerows(rows)
    return _encoded(out.getvalue())


def _words(content, random):
    parts = re.split(r"(\W)", content.decode())
    _change(
        parts, random.choice([at for at, part in enumerate(parts) if part]), random, [*_TEXTS, r"\u0000", r"\ud800"]
    )
    return _encoded("".join(parts))

"""The invented sample files, and changed copies of them."""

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

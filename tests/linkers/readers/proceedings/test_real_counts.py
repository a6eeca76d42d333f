"""The real proceedings against the speeches and words that their README gives, with each difference accounted for."""

import pytest
from lxml import etree

from linkers.debate import count_words
from linkers.sources import read_sources

# Where the README counts what is not speech, XPath finds it here without the readers' help.
LABELS = (
    "//*[local-name()='woordvoerder' or local-name()='interrumpant']/*[local-name()='tekst']"
    "/descendant::*[local-name()='alineaitem'][1][*]"
)
HECKLING = "//*[local-name()='seg']/*"
MOTIONS = "//spreekbeurt//motie//al"
WRITTEN_QUESTIONS = "//*[local-name()='question']"
PROCEDURE = "/*[@latest='yes']/speech[@nospeaker]"
_IS_QUOTED = """contains('"“‘', substring(normalize-space(), 1, 1))"""
_IS_PROCEDURE = (
    f"@class='italic' or @class='indent' and @pwmotiontext and not({_IS_QUOTED})"
    f" and not(preceding-sibling::p[not(@class) or {_IS_QUOTED}][1][@class='indent'])"
    " or string-length() < 30 and (starts-with(normalize-space(), 'rose') or starts-with(normalize-space(), '[')"
    " or starts-with(normalize-space(), 'indicated '))"
)
PROCEDURE_IN_SPEECHES = f"/*[@latest='yes']/speech[not(@nospeaker)]/p[{_IS_PROCEDURE}]"
GESTURES = f"/*[@latest='yes']/speech[not(@nospeaker)][not(p[not({_IS_PROCEDURE})])]"


def read(folder):
    sources = list(read_sources([folder]))
    assert [source.error for source in sources if source.error] == []
    return [source for source in sources if source.debates]


def speeches_of(sources):
    return [speech for source in sources for debate in source.debates for speech in debate.speeches]


def words_in(speeches):
    return sum(count_words(speech.text) for speech in speeches)


def found(folder, paths):
    return [element for file in folder.rglob("*.xml") for path in paths for element in etree.parse(file).xpath(path)]


def words_at(folder, paths):
    return sum(len("".join(element.itertext()).split()) for element in found(folder, paths))


@pytest.mark.parametrize(
    ("name", "speeches", "thousand_words", "not_speeches", "not_spoken"),
    [
        ("politicalmashup/nl", 303, 110, [], []),
        ("politicalmashup/uk", 339, 49, [], []),
        ("parlamint/ParlaMint-NL-v4", 2, 1, [], []),
        ("parlamint/ParlaMint-NL-v2", 98, 19, [], []),
        ("parlamint/ParlaMint-NL-2021-draft", 113, 29, [], []),
        ("parlamint/ParlaMint-NL-2021-sample", 24, 4, [], []),
        ("parlamint/ParlaMint-BE", 844, 170, [], []),
        ("parlamint/ParlaMint-SI", 24, 13, [], []),
        ("parlamint/ParlaMint-BG", 24, 7, [], []),
        ("parlamint/ParlaMint-ES", 486, 145, [], [HECKLING]),
        ("parlamint/ParlaMint-AT", 75, 25, [], [HECKLING]),
        ("vlos", 3274, 368, [], [LABELS]),
        ("handelingen", 1326, 120, [], [MOTIONS]),
        ("publicwhip/scrapedxml", 4895, 813, [PROCEDURE, GESTURES], [PROCEDURE + "/p", PROCEDURE_IN_SPEECHES]),
        ("akoma-ntoso/oireachtas", 1471, 89, [WRITTEN_QUESTIONS], [WRITTEN_QUESTIONS]),
        ("akoma-ntoso/oasis-examples", 35, 4, [], []),
        ("akoma-ntoso/sayit", 5, 0.1, [], []),
    ],
)
def test_speeches_and_words(data, name, speeches, thousand_words, not_speeches, not_spoken):
    folder = data / "proceedings" / name
    ours = speeches_of(read(folder))
    assert len(ours) + len(found(folder, not_speeches)) == speeches
    assert (words_in(ours) + words_at(folder, not_spoken)) / 1000 == pytest.approx(thousand_words, abs=0.5)


def test_the_bundestags_74_speeches_are_scenes_and_the_chair_also_speaks_between_them(data):
    folder = data / "proceedings/bundestag"
    ours = speeches_of(read(folder))
    assert len({speech.scene for speech in ours if not speech.scene.endswith(".scene0")}) == 74
    between = "//sitzungsverlauf/*/p[not(starts-with(@klasse, 'T_') or @klasse='N')]"
    assert (words_in(ours) - words_at(folder, [between])) / 1000 == pytest.approx(32, abs=0.5)


def test_the_damaged_downloads_get_a_line_each(data):
    page, encoded_twice = (source.error for source in read_sources([data / "proceedings/damaged"]))
    assert page.line and "a web page" in page.cause
    assert encoded_twice.line and "damaged XML" in encoded_twice.cause

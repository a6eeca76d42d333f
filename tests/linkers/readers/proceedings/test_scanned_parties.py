from pathlib import Path

import pytest
from lxml import etree

from linkers.readers.proceedings import politicalmashup


@pytest.mark.parametrize(
    ("source", "label", "reference", "party"),
    [("sgd", "1", "nl.p.kp", ""), ("sgd", "den Duin", "", ""), ("sgd", "KP", "nl.p.kp", "KP"), ("ob", "KP", "", "KP")],
)
def test_a_footnote_or_a_district_is_no_party(source, label, reference, party):
    root = etree.fromstring(
        f"""<root xmlns:pm="http://www.politicalmashup.nl"><pm:proceedings><pm:topic>
        <pm:speech pm:speaker="Visser" pm:party="{label}" pm:party-ref="{reference}" pm:id="nl.proc.{source}.d.1.1">
        <pm:p>Ja.</pm:p></pm:speech></pm:topic></pm:proceedings></root>"""
    )
    [debate] = politicalmashup.read(root, Path("old.xml")).debates
    assert debate.speakers[0].party == party

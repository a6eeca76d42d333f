import re

from lxml import etree

from benchmark.plots import precision_recall_svg
from benchmark.scoring import LinkSet, score_runs
from linkers.links import Entity, EntityType, Link, LinkedSpeech

SMIT = Link(0, 4, Entity("urn:smit", type=EntityType.PERSON))
COAST = Link(5, 10, Entity("urn:coast", type=EntityType.ORGANISATION))


def drawn(runs):
    def link_set(name, links):
        return LinkSet(name, name, [LinkedSpeech("s1", "Smit Coast", links)])

    report = score_runs(link_set("gold", (SMIT, COAST)), [link_set(*run) for run in runs.items()], with_orders=True)
    return etree.fromstring(precision_recall_svg(report))


def places(svg):
    """Where each titled mark is. SVG's y runs downwards."""
    marks = {title.text: title.getparent().find(".//{*}use") for title in svg.iter("{*}title")}
    return {title: (float(mark.get("x")), float(mark.get("y"))) for title, mark in marks.items()}


def test_recall_runs_to_the_right_and_undefined_points_are_not_drawn():
    at = places(drawn({"members": (SMIT,), "noisy": (COAST, COAST), "silent": ()}))
    members = at["members\nP 1.000, R 0.500, F1 0.667"]
    persons = at["members: persons\nP 1.000, R 1.000, F1 1.000"]
    noisy = at["noisy\nP 0.500, R 0.500, F1 0.500"]
    assert persons[0] > members[0] == noisy[0]
    assert persons[1] == members[1] < noisy[1]
    assert "members,noisy\nP 0.667, R 1.000, F1 0.800" in at
    assert not any(title.startswith(("silent\n", "members: organisations")) for title in at)


def test_a_name_stays_text():
    name = r"_<b>$\x$ & fill: #1f2422"
    svg = drawn({name: (SMIT,)})
    assert name in [text.text for text in svg.iter("{*}text")]
    assert any(title.startswith(name) for title in places(svg))


def test_every_colour_has_a_dark_counterpart():
    styles = " ".join(drawn({"members": (SMIT,), "parties": (COAST,)}).xpath("//@style"))
    pairs = re.findall(r"light-dark\((#\w+), (#\w+)\)", styles)
    assert len(pairs) * 2 == styles.count("#") > 0
    assert all(light != dark for light, dark in pairs)

import lxml.html

from annotator.results.drawing import Drawing, ShapeGroup, TextLabel, box

ODD = """"'></text></title></svg><b>Tides &amp; Ferries</b>"""


def test_every_text_of_a_drawing_stays_text():
    group = ShapeGroup([box(0, 0, 1, 1, ODD)], [TextLabel((0, 0), ODD, ODD)], ODD, f"?q={ODD}", {"data-system": ODD})
    svg = lxml.html.fromstring(Drawing(ODD, 10, 10, [group]).svg)
    assert [element.tag for element in svg.iter()] == ["svg", "a", "title", "polygon", "text"]
    assert svg.xpath("//text() | //@aria-label | //a//@class | //@data-system") == [ODD] * 7
    assert svg.xpath("//@href") == [f"?q={ODD}"]

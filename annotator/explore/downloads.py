"""Each view's data as a file. Errors are raised at once, and long files are then streamed."""

import codecs
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

from annotator.corpus.debates import read_debate
from annotator.corpus.models import Debate
from annotator.corpus.runs import run_links
from annotator.explore import counts
from annotator.explore.columns import Column, current_parts
from annotator.explore.concordance import ConcordanceLine, interruption_lines, mention_lines
from annotator.explore.explorer import Explorer, NotFound
from annotator.explore.graph import graph_of
from annotator.explore.graph_figure import draw_graph
from annotator.explore.selection import Selection
from annotator.explore.timeline_figure import draw_timeline
from benchmark.formats.spreadsheet import csv_bytes
from linkers.links import Entity, linked_speeches

Chunks = Iterable[bytes]
Counting = Callable[[Explorer, Selection, Column], Sequence[counts.MentionCount[Entity | counts.Period | str]]]

_ROWS_PER_CHUNK = 1_000


def download(explorer: Explorer, selection: Selection, name: str) -> Chunks:
    if name not in FILES:
        raise NotFound(f"There is no file {name!r}. Choose from: {', '.join(FILES)}.")
    return FILES[name](explorer, selection)


def _table(explorer: Explorer, heading: str, rows: Iterable[Sequence[object]]) -> Iterator[bytes]:
    yield csv_bytes([[*heading.split(), "system"]])
    credited = ([*row, explorer.run.system] for row in rows)
    while chunk := list(islice(credited, _ROWS_PER_CHUNK)):
        yield csv_bytes(chunk).removeprefix(codecs.BOM_UTF8)


def _named(value: Entity | counts.Period | str | None) -> tuple[str, ...]:
    """One cell for a period or a party, and two for an entity, even a missing one."""
    if isinstance(value, Entity | None):
        return (value.label, value.uri) if value else ("", "")
    return (value if isinstance(value, str) else value.name,)


def _each_line(
    explorer: Explorer, rows: Column, read: Callable[[Explorer, Column], list[ConcordanceLine]]
) -> Iterator[ConcordanceLine]:
    for start in range(0, len(rows), _ROWS_PER_CHUNK):
        yield from read(explorer, rows[start : start + _ROWS_PER_CHUNK])


def _common_cells(line: ConcordanceLine) -> tuple[object, ...]:
    return line.date, line.house, line.debate, line.speech, *_named(line.speaker), line.party, *_named(line.entity)


def _mentions(explorer: Explorer, selection: Selection) -> Chunks:
    lines = _each_line(explorer, explorer.mentions(selection), mention_lines)
    heading = "date house debate speech speaker speaker_uri party entity entity_uri start end before mention after"
    rows = ((*_common_cells(line), line.start, line.end, line.before, line.text, line.after) for line in lines)
    return _table(explorer, heading, rows)


def _interruptions(explorer: Explorer, selection: Selection) -> Chunks:
    lines = _each_line(explorer, explorer.interruptions(selection), interruption_lines)
    heading = "date house debate speech speaker speaker_uri party interrupted interrupted_uri opening"
    return _table(explorer, heading, ((*_common_cells(line), line.after) for line in lines))


def _entities(explorer: Explorer, selection: Selection) -> Chunks:
    found = counts.entities(explorer, explorer.mentions(selection))
    rows = ((*_named(each.value), each.value.type, each.count) for each in found)
    return _table(explorer, "entity entity_uri type count", rows)


def _rates(heading: str, count: Counting, explorer: Explorer, selection: Selection) -> Chunks:
    rows = (
        (*_named(each.value), each.count, each.words, each.per_million and round(each.per_million, 2))
        for each in count(explorer, selection, explorer.mentions(selection))
    )
    return _table(explorer, f"{heading} count words per_million", rows)


def _companions(explorer: Explorer, selection: Selection) -> Chunks:
    found = counts.companions(explorer, selection, explorer.mentions(selection))
    return _table(explorer, "entity entity_uri count", ((*_named(each.value), each.count) for each in found))


def _wordings(explorer: Explorer, selection: Selection) -> Chunks:
    found = counts.wordings(explorer, explorer.mentions(selection))
    return _table(explorer, "wording count", ((each.value, each.count) for each in found))


def _edges(explorer: Explorer, selection: Selection) -> Chunks:
    graph = graph_of(explorer, selection)
    heading = "source_id source source_party target_id target target_party replies other_mentions interruptions"
    return _table(explorer, heading, ((*edge.source, *edge.target, *edge[2:]) for edge in graph.edges(graph.counts)))


def _gexf(explorer: Explorer, selection: Selection) -> Chunks:
    import networkx

    graph = graph_of(explorer, selection)
    network: networkx.DiGraph[str] = networkx.DiGraph(name=explorer.credit)
    for node in graph.nodes(graph.counts).values():
        network.add_node(node.key, label=node.label, party=node.party)
    for edge in graph.edges(graph.counts):
        network.add_edge(
            edge.source.key,
            edge.target.key,
            weight=edge.mentions + edge.interruptions,  # Gephi drops an edge that weighs nothing
            source_party=edge.source.party,
            target_party=edge.target.party,
            replies=edge.replies,
            other_mentions=edge.others,
            interruptions=edge.interruptions,
        )
    out = io.BytesIO()
    networkx.write_gexf(network, out)
    return [out.getvalue()]


def _figure(view: str, format: str, explorer: Explorer, selection: Selection) -> Chunks:
    from annotator.explore.printing import print_drawing  # matplotlib is slow to import

    if view == "graph":
        drawing, in_title = draw_graph(graph_of(explorer, selection)), "by"
    else:
        drawing = draw_timeline(explorer, selection, explorer.mentions(selection))
        in_title = "entity" if selection.entity else "about"
    narrowed = explorer.describe(selection.changed(in_title, ""))
    title = "; ".join([drawing.title, *narrowed.values()])
    return [print_drawing(replace(drawing, title=f"{title}."), explorer.credit, format)]


def _training_data(format: str, explorer: Explorer, selection: Selection) -> Chunks:
    """All speeches of a period and house. If the selection says more, those that hold one of its mentions."""
    from benchmark.formats.pooled import Layer
    from benchmark.formats.writing import FORMATS, write_links

    conditions = {"date__gte": selection.start, "date__lte": selection.end, "house": selection.house}
    indexed = current_parts(explorer.index.pk).values("step__debate")
    debates = Debate.objects.filter(pk__in=indexed).order_by("date", "pk")
    is_whole = replace(selection, start=None, end=None, house="") == Selection()
    chosen = set() if is_whole else set(explorer.columns.mentions["id"][explorer.mentions(selection)].tolist())

    def write(debate: Debate) -> bytes:
        ids = debate.speeches.order_by("position").values_list("pk", flat=True)
        places = explorer.run.links.filter(speech__in=ids).values_list("pk", "speech_id")
        if not (wanted := set(ids) if is_whole else {speech for link, speech in places if link in chosen}):
            return b""
        explorer.note_shown(wanted)
        speeches = zip(ids, linked_speeches(read_debate(debate), run_links(explorer.run, ids).values()), strict=True)
        layer = Layer(explorer.run.system, [speech for id, speech in speeches if id in wanted])
        return write_links([layer], FORMATS[format])[0]

    return filter(None, map(write, debates.filter(**{name: value for name, value in conditions.items() if value})))


FILES: dict[str, Callable[[Explorer, Selection], Chunks]] = {
    "entities.csv": _entities,
    "mentions.csv": _mentions,
    "interruptions.csv": _interruptions,
    "timeline.csv": partial(_rates, "period", counts.timeline),
    "timeline.svg": partial(_figure, "timeline", "svg"),
    "timeline.pdf": partial(_figure, "timeline", "pdf"),
    "speakers.csv": partial(_rates, "speaker speaker_uri", counts.speakers),
    "parties.csv": partial(_rates, "party", counts.parties),
    "companions.csv": _companions,
    "wordings.csv": _wordings,
    "graph.csv": _edges,
    "graph.gexf": _gexf,
    "graph.svg": partial(_figure, "graph", "svg"),
    "graph.pdf": partial(_figure, "graph", "pdf"),
    "links.jsonl": partial(_training_data, "jsonl"),
    "links.conll": partial(_training_data, "conll"),
}

"""Who mentions whom, and who interrupts whom."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from annotator.explore.columns import NONE, Column, Table
from annotator.explore.explorer import Explorer
from annotator.explore.selection import Selection


class Node(NamedTuple):
    key: str  # a person's URI, or a party's name
    label: str
    party: str  # for a person: one that they have in the selection


class Edge(NamedTuple):
    source: Node
    target: Node
    replies: int  # mentions in a direct reply
    others: int  # all other mentions
    interruptions: int

    @property
    def mentions(self) -> int:
        return self.replies + self.others


@dataclass(frozen=True)
class Graph:
    """The edges are rows of source, target, replies, others and interruptions. The most `others` come first."""

    explorer: Explorer
    selection: Selection
    counts: Column
    parties: Column  # by the number of a person

    def edges(self, counts: Column) -> list[Edge]:
        """For some rows of `counts`."""
        names, ids = self.explorer.columns.parties, np.unique(counts[:, :2]).tolist()
        if self.selection.by == "party":
            nodes = {id: Node(names[id], names[id], "") for id in ids}
        else:
            people = self.explorer.entities(ids).items()
            nodes = {id: Node(each.uri, each.label, names.get(int(self.parties[id]), "")) for id, each in people}
        return [Edge(nodes[source], nodes[target], *figures) for source, target, *figures in counts.tolist()]

    def core(self, nodes: int) -> Column:
        """The rows of `counts` between those who take most part."""
        activity = np.bincount(self.counts[:, :2].ravel(), self.counts[:, 2:].sum(axis=1).repeat(2))
        busiest = np.argsort(-activity, kind="stable")[:nodes]
        is_between = np.isin(self.counts[:, :2], busiest).all(axis=1) & (self.counts[:, 0] != self.counts[:, 1])
        return self.counts.compress(is_between, axis=0)

    def lines_of(self, edge: Edge) -> Selection:
        """The selection of just the mentions and interruptions that an edge counts."""
        if self.selection.by == "party":
            return replace(self.selection, party=edge.source.key, about=edge.target.key)
        return replace(self.selection, speaker=edge.source.key, entity=edge.target.key)


def graph_of(explorer: Explorer, selection: Selection) -> Graph:
    """Only speakers and politicians are in it. The chair is not, nor is a mention of oneself."""
    selection = replace(selection, by=selection.by or "person")
    columns = explorer.columns
    mentions, rows = columns.mentions, explorer.mentions(selection)
    is_person = np.isin(mentions["subject"][rows], columns.shares["speaker"]) | (mentions["subject_party"][rows] > NONE)
    rows = rows[is_person]
    is_reply = mentions["is_reply"][rows]
    kinds = [(mentions, rows[is_reply]), (mentions, rows[~is_reply])]
    kinds.append((columns.interruptions, explorer.interruptions(selection)))

    tallies = [np.unique(_pairs(table, chosen, selection.by), return_counts=True) for table, chosen in kinds]
    pairs = np.unique(np.concatenate([found for found, _ in tallies]), return_counts=True)[0]
    counts = np.zeros((len(pairs), 5), np.int64)
    counts[:, 0], counts[:, 1] = pairs >> 32, pairs & 0xFFFFFFFF
    for column, (found, times) in enumerate(tallies, 2):
        counts[pairs.searchsorted(found), column] = times
    order = np.lexsort((-counts[:, 2:].sum(axis=1), -counts[:, 3]))

    parties = np.zeros(int(max(people.max(initial=0) for people, _ in _memberships(kinds))) + 1, np.int32)
    for people, of_people in _memberships(kinds):
        parties[people] = of_people
    return Graph(explorer, selection, counts[order], parties)


def _pairs(table: Table, rows: Column, by: str) -> Column:
    ends = ("party", "subject_party") if by == "party" else ("speaker", "subject")
    sources, targets = (table[end][rows] for end in ends)
    pairs: Column = (sources.astype(np.int64) << 32 | targets)[(sources != NONE) & (targets != NONE)]
    return pairs


def _memberships(kinds: list[tuple[Table, Column]]) -> Iterator[tuple[Column, Column]]:
    """What someone is as a speaker comes last, since the proceedings know it better than the register."""
    for person, party in (("subject", "subject_party"), ("speaker", "party")):
        for table, rows in kinds:
            yield table[person][rows], table[party][rows]

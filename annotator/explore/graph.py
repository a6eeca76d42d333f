"""Who mentions whom, and who interrupts whom."""

from collections import defaultdict
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from annotator.explore.columns import NONE, Column, ColumnTable
from annotator.explore.explorer import Explorer
from annotator.explore.selection import Selection


class Node(NamedTuple):
    key: str  # a person's URI, or a party's name
    label: str
    party: str  # for a person: every one that they have in the lines, the most frequent first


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
    """Each row of `counts` is an edge: source, target, replies, others and interruptions. The most `others` come first.

    To group by two ids in numpy, they are packed into one number: `first << 32 | second`.
    """

    explorer: Explorer
    selection: Selection
    counts: Column
    lines: list[tuple[ColumnTable, Column]]  # the mentions and interruptions that it counts

    def nodes(self, counts: Column) -> dict[int, Node]:
        """The nodes of some rows of `counts`, each with the parties that it has in those rows."""
        names, ids = self.explorer.columns.parties, np.unique(counts[:, :2]).tolist()
        if self.selection.by == "party":
            return {id: Node(names[id], names[id], "") for id in ids}
        pairs, sources, targets = self._parties_in_lines(counts)
        parties = self._party_names(
            np.concatenate([pairs >> 32, pairs & 0xFFFFFFFF]), np.concatenate([sources, targets])
        )
        return {id: Node(each.uri, each.label, parties.get(id, "")) for id, each in self.explorer.entities(ids).items()}

    def edges(self, counts: Column) -> list[Edge]:
        """For some rows of `counts`. The two ends of each have the parties that they have in its own lines."""
        nodes = self.nodes(counts)
        if self.selection.by == "party":
            return [Edge(nodes[source], nodes[target], *figures) for source, target, *figures in counts.tolist()]
        pairs, *ends = self._parties_in_lines(counts)
        sources, targets = (self._party_names(pairs, parties) for parties in ends)
        return [
            Edge(
                nodes[source]._replace(party=sources.get(source << 32 | target, "")),
                nodes[target]._replace(party=targets.get(source << 32 | target, "")),
                *figures,
            )
            for source, target, *figures in counts.tolist()
        ]

    def core(self, nodes: int) -> Column:
        """The rows of `counts` whose two ends are both among the most active nodes."""
        activity = np.bincount(self.counts[:, :2].ravel(), self.counts[:, 2:].sum(axis=1).repeat(2))
        busiest = np.argsort(-activity, kind="stable")[:nodes]
        is_between = np.isin(self.counts[:, :2], busiest).all(axis=1) & (self.counts[:, 0] != self.counts[:, 1])
        return self.counts.compress(is_between, axis=0)

    def lines_of(self, edge: Edge) -> Selection:
        """The selection of just the mentions and interruptions that an edge counts."""
        if self.selection.by == "party":
            return replace(self.selection, party=edge.source.key, about=edge.target.key)
        return replace(self.selection, speaker=edge.source.key, entity=edge.target.key)

    def _parties_in_lines(self, counts: Column) -> list[Column]:
        """For each line between people in these rows: its pair, and the parties of its source and its target."""
        wanted, found = counts[:, 0] << 32 | counts[:, 1], []
        for table, rows in self.lines:
            rows = rows[np.isin(table["speaker"][rows], counts[:, 0])]  # quick, and leaves few for the slow test
            rows = rows[np.isin(table["subject"][rows], counts[:, 1])]
            pairs = table["speaker"][rows].astype(np.int64) << 32 | table["subject"][rows]
            keep = np.isin(pairs, wanted)
            found.append((pairs[keep], table["party"][rows[keep]], table["subject_party"][rows[keep]]))
        return [np.concatenate(column) for column in zip(*found, strict=True)]

    def _party_names(self, keys: Column, parties: Column) -> dict[int, str]:
        """The parties that go with each key, the most frequent first."""
        names, found = self.explorer.columns.parties, defaultdict(list)
        distinct, numbers = np.unique(keys, return_inverse=True)
        both, times = np.unique((numbers.astype(np.int64) << 32 | parties)[parties != NONE], return_counts=True)
        both = both[np.argsort(-times, kind="stable")]
        for key, party in zip(distinct[both >> 32].tolist(), (both & 0xFFFFFFFF).tolist(), strict=True):
            found[key].append(names[party])
        return {key: ", ".join(its) for key, its in found.items()}


def graph_of(explorer: Explorer, selection: Selection) -> Graph:
    """Only speakers and politicians are in it. The chair is not, nor is a mention of oneself."""
    selection = replace(selection, by=selection.by or "person")
    columns = explorer.columns
    mentions, rows = columns.mentions, explorer.mentions(selection)
    is_person = np.isin(mentions["subject"][rows], columns.spoken_words["speaker"]) | (
        mentions["subject_party"][rows] > NONE
    )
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
    return Graph(explorer, selection, counts[order], kinds)


def _pairs(table: ColumnTable, rows: Column, by: str) -> Column:
    ends = ("party", "subject_party") if by == "party" else ("speaker", "subject")
    sources, targets = (table[end][rows] for end in ends)
    pairs: Column = (sources.astype(np.int64) << 32 | targets)[(sources != NONE) & (targets != NONE)]
    return pairs

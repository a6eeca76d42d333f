"""Opens a run for exploring, and finds the rows that match a selection."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotator.corpus.debates import corpus_debates
from annotator.corpus.models import Run, RunDebate
from annotator.explore.columns import CHAIR, HOUSES, Column, ColumnTable, IndexColumns, current_parts, read_columns
from annotator.explore.id_tables import alias_digest
from annotator.explore.indexing import RULES, update_index
from annotator.explore.models import Alias, Index, Surroundings
from annotator.explore.selection import AND, ONLY, PHRASES, URI_FIELDS, Selection
from annotator.results.applying import Accuracy, accuracy_of
from annotator.rounds.blindness import admit_to_run, note_links_shown
from annotator.site.models import User
from linkers.debate import House
from linkers.errors import UserError
from linkers.links import Entity
from linkers.register.names import words
from linkers.wording import counted

_SEARCH_WORDS = 10
_IDS_PER_QUERY = 10_000  # SQLite allows 32,766 parameters


class NotFound(UserError):
    pass


@dataclass(frozen=True)
class Explorer:
    index: Index
    accuracy: Accuracy | None = None
    user: User | None = None

    @property
    def run(self) -> Run:
        return self.index.run

    @cached_property
    def columns(self) -> IndexColumns:
        parts = current_parts(self.index.pk).order_by("pk").values_list("pk", flat=True)
        return read_columns(self.index.pk, self.index.stamp, tuple(parts))

    @cached_property
    def missing(self) -> int:
        """How many of the corpus's debates the counts leave out, since they are new or have been replaced."""
        return corpus_debates().count() - self.columns.debates

    @property
    def credit(self) -> str:
        """One line for a file, on where its links came from."""
        made = f"Links by {self.run.system}, version {self.run.version}."
        if self.missing:
            made += f" They cover {self.columns.debates:,} of {counted(self.columns.debates + self.missing, 'debate')}."
        if not self.accuracy:
            return made
        ratios = self.accuracy.precision, self.accuracy.recall
        precision, recall = ("undefined" if ratio is None else f"{ratio:.3f}" for ratio in ratios)
        return f"{made} Precision {precision}, recall {recall} on {self.accuracy.source}."

    def note_shown(self, speeches: Iterable[int]) -> None:
        """Records that the user saw these speeches' links, and so can no longer annotate them independently."""
        if self.user:
            note_links_shown(self.user, speeches)

    def subject(self, uri: str) -> int:
        aliases = Alias.objects.filter(digest=alias_digest(uri)).values_list("subject__index_id", "subject_id")
        if id := dict(aliases).get(self.index.pk):
            return id
        raise NotFound(f"No link or speaker of this run is {uri}.")

    def entity(self, uri: str) -> Entity:
        [entity] = self.entities([self.subject(uri)]).values()
        return entity

    def entities(self, subjects: Iterable[int]) -> dict[int, Entity]:
        found = self.index.subjects.in_bulk(set(subjects))
        return {id: Entity.from_record(vars(found[id])) for id in sorted(found)}

    def describe(self, selection: Selection) -> dict[str, str]:
        """A phrase for each field of the selection that is set."""
        values = {name: value for name, value in vars(selection).items() if value}
        for name in values.keys() & URI_FIELDS:
            uris = values[name].split(AND) if name == "together" else [values[name]]
            values[name] = " and ".join(self.entity(uri).label for uri in uris)
        if selection.only:
            values["only"] = ONLY[selection.only]
        return {name: PHRASES[name].format(value) for name, value in values.items()}

    def found_by(self, text: str) -> tuple[list[int], list[int]]:
        """The subjects that a search finds by their URI or name, and those that it finds by a wording."""
        try:
            return [self.subject(text)], []
        except NotFound:
            fits = Q(*(Q(folded__contains=f" {word}") for word in words(text)[:_SEARCH_WORDS] or [text]))
        table = self.columns.mentions
        wordings = list(self.index.names.filter(fits).values_list("pk", flat=True))
        worded = np.unique(table["subject"][np.isin(table["wording"], wordings)])
        return list(self.index.subjects.filter(fits).values_list("pk", flat=True)), worded.tolist()

    def mentions(self, selection: Selection) -> Column:
        """The selected mentions, as row numbers in `columns.mentions`."""
        table = self.columns.mentions
        keep = self._matching_speech_and_subject(table, selection)
        if selection.wording:
            wordings = self.index.names.filter(is_party=False, text=selection.wording).values_list("pk", flat=True)
            keep &= table["wording"] == (wordings.first() or -1)
        if selection.only == "questions":
            keep &= table["is_question"]
        elif selection.only:
            keep &= table["is_reply"] == (selection.only == "replies")
        for uri in filter(None, selection.together.split(AND)):
            is_companion = table["subject"] == self.subject(uri)
            keep &= self.in_sentences_of(np.flatnonzero(is_companion)) & ~is_companion
        rows = np.flatnonzero(keep)
        if selection.near:
            if not (selection.entity or selection.about or selection.q):
                raise UserError("Choose the entity that these words must be near.")
            rows = rows[np.isin(table["id"][rows], _links_near(table["subject"][rows], selection.near))]
        return rows

    def interruptions(self, selection: Selection) -> Column:
        if selection.near or selection.together or selection.wording or selection.only:
            raise UserError("Interruptions and the graph are narrowed only by period, house, people and parties.")
        return np.flatnonzero(self._matching_speech_and_subject(self.columns.interruptions, selection))

    def spoken_words(self, selection: Selection) -> Column:
        return np.flatnonzero(self._matching_speech(self.columns.spoken_words, selection))

    def in_sentences_of(self, rows: Column) -> Column:
        """For every mention, whether it shares a sentence with one of these."""
        sentence = self.columns.mentions["sentence"]
        is_chosen = np.zeros(len(sentence) + 1, bool)
        is_chosen[sentence[rows]] = True
        return is_chosen.take(sentence)

    def _matching_speech(self, table: ColumnTable, selection: Selection) -> Column:
        keep = np.ones(len(table["day"]), bool)
        if selection.start:
            keep &= table["day"] >= selection.start.toordinal()
        if selection.end:
            keep &= table["day"] <= selection.end.toordinal()
        if selection.house:
            keep &= table["house"] == HOUSES.index(House(selection.house))
        if selection.speaker:
            keep &= table["speaker"] == self.subject(selection.speaker)
        if selection.party:
            keep &= table["party"] == self.columns.party_id(selection.party)
        return keep

    def _matching_speech_and_subject(self, table: ColumnTable, selection: Selection) -> Column:
        keep = self._matching_speech(table, selection)
        if selection.entity:
            keep &= table["subject"] == self.subject(selection.entity)
        if selection.q:
            named, worded = self.found_by(selection.q)
            keep &= np.isin(table["subject"], named + worded)
        if selection.about:
            keep &= table["subject_party"] == self.columns.party_id(selection.about)
        if selection.by:  # leave out what the graph leaves out, so that an edge opens exactly what it counts
            chair = self.columns.party_id(CHAIR)
            keep &= (table["party"] != chair) & (table["subject_party"] != chair)
            keep &= table["speaker"] != table["subject"]
        return keep


def indexes() -> QuerySet[Index]:
    """The indexes of the corpus runs, the latest first. The demo's are left out once there are real debates."""
    steps = RunDebate.objects.filter(run=OuterRef("run"), debate__in=corpus_debates())
    return Index.objects.filter(Exists(steps)).select_related("run").order_by("-run_id")


def open_explorer(user: User | None, run_id: int | None = None) -> Explorer:
    """For a run, or for the latest. `user` is None for a command, whose user can read the database anyway."""
    found = indexes() if run_id is None else indexes().filter(run_id=run_id)
    if not (index := found.first()):
        raise NotFound("The corpus is not linked yet." if run_id is None else f"There is no corpus run {run_id}.")
    if index.rules != RULES and index.parts.exists():
        update_index(index)
    if not user:
        return Explorer(index)
    admit_to_run(user, index.run)
    return Explorer(index, accuracy_of(user, index.run), user)


def _links_near(subjects: Column, near: str) -> Column:
    ids, lines = np.unique(subjects).tolist(), []
    for start in range(0, len(ids), _IDS_PER_QUERY):
        rows = Surroundings.objects.filter(subject__in=ids[start : start + _IDS_PER_QUERY])
        lines += "\n".join(rows.values_list("lines", flat=True)).splitlines()
    for typed in near.split():
        if not words(typed):
            raise UserError(f"{typed!r} is not a word.")
        needle = " " + " ".join(words(typed)) + ("" if typed.endswith("*") else " ")
        lines = [line for line in lines if needle in line]
    return np.array([int(line[: line.index(" ")]) for line in lines], np.int64)

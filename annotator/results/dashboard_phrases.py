"""The phrases behind a number, each in its context with what the gold and the systems say."""

from collections.abc import Sequence
from typing import NamedTuple

from django.http import Http404

from annotator.results.dashboard import DashboardQuery
from benchmark.parts import WHOLE
from benchmark.score_tables import ERRORS
from benchmark.scoring.alignment import unmasked
from benchmark.scoring.drill_down import AGREEMENTS, MADE_OF, SystemOutcome, case_at, places_behind, places_by_agreement
from benchmark.scoring.pool_bias import (
    SpeechSpan,
    left_out_of_the_pool,
    pooled_phrases,
    required_phrases,
    unfound_phrases,
)
from benchmark.scoring.report import Report, Score
from benchmark.tables import DrillDown
from linkers.identity import WIKIDATA, Identity, canonical, wikipedia_page
from linkers.links import Entity, Link
from linkers.wording import words_around

_CONTEXT = 170  # characters on each side
_LEFT_OUT = "left_out_"
_TITLES = {
    "f1": "Everything scored",
    "precision": "Links, right and wrong",
    "recall": "Gold phrases, found and not",
    "tp": "Right links",
    "fp": "Wrong links",
    "fn": "Phrases not found",
    "unjudged": "Unjudged links",
    **ERRORS,
}


class Filter(NamedTuple):
    label: str
    size: int
    address: str
    is_current: bool


class PhraseListing(NamedTuple):
    """The phrases behind one number, and the runs to show beside each."""

    title: str
    report: Report
    scores: Sequence[Score]
    places: list[SpeechSpan]
    filters: Sequence[Filter] = ()
    by_debate: Sequence[Score] = ()  # in place of `scores`, where each debate has its own

    def scores_at(self, place: SpeechSpan) -> Sequence[Score]:
        return [self.by_debate[self.report.tally.debate_of[place.speech]]] if self.by_debate else self.scores


class LinkDescription(NamedTuple):
    """A link or a gold phrase, as an excerpt describes it."""

    words: str  # empty if they are the highlighted words
    entities: list[tuple[str, str]]  # each one's name, and its address if that is on the web
    remark: str


def listing_of(dashboard: DashboardQuery, show: str) -> PhraseListing:
    report = dashboard.report
    if show in MADE_OF:
        return _behind_a_figure(dashboard, report, dashboard.score("run"), show)
    if show.removeprefix(_LEFT_OUT) in MADE_OF:
        name = dashboard.score("run").name
        without = name in dashboard.opened.pooled and left_out_of_the_pool(
            dashboard.whole_pool, name, dashboard.opened.pooled
        )
        if without:
            return _behind_a_figure(dashboard, without, without.scores[0], show)
    if show in AGREEMENTS or show == "differ":
        return _side_by_side(dashboard, show)
    if show in ("only", "exclusive"):
        one, other = dashboard.pair
        alone = [{one.name}, {other.name}] if show == "exclusive" else [{one.name}]
        places = [place for place, linking in pooled_phrases(report) if linking & {one.name, other.name} in alone]
        who = f"only one of {one.label} and {other.label}" if show == "exclusive" else f"{one.label}, not {other.label}"
        return PhraseListing(f"Linked by {who}", report, dashboard.pair, places)
    if show == "cross_validated":
        return _cross_validated(report, dashboard.comparison.held_out_choices)
    if show == "unfound":
        return PhraseListing("Gold phrases that no system found", report, [], unfound_phrases(report))
    if show == "gold":
        speeches = enumerate(report.gold.speeches)
        places = [SpeechSpan(at, link.start, link.end) for at, speech in speeches for link in required_phrases(speech)]
        return PhraseListing("The gold's linked phrases to find", report, [], places)
    raise Http404


def excerpts(listing: PhraseListing, places: Sequence[SpeechSpan]) -> list[dict[str, object]]:
    report = listing.report
    # Runs often give a bare URI, for which the gold has a name.
    names = Identity(link.entity for speech in report.gold.speeches for link in speech.links if link.entity)
    return [_excerpt(report, place, listing.scores_at(place), names) for place in places]


def _behind_a_figure(dashboard: DashboardQuery, report: Report, score: Score, show: str) -> PhraseListing:
    figure = show.removeprefix(_LEFT_OUT)
    prefix = show.removesuffix(figure)
    part = WHOLE if prefix else dashboard.part
    counts = score.of(part)._asdict() | {kind.value: count for kind, count in score.errors(part).items()}
    # Not the sum of its TP and errors: a part also lists its wrong links on the phrases of another part.
    sizes = {"f1": len(places_behind(report, score, "f1", part))} | counts
    filters = [
        Filter(_TITLES[key], size, dashboard.address_of(DrillDown(prefix + key, score.name, part.key)), key == figure)
        for key, size in sizes.items()
        if size or key == figure
    ]
    subject = score.label + (", left out of the pool" if prefix else f" · {part.heading}" if part.key else "")
    return PhraseListing(
        f"{_TITLES[figure]}: {subject}", report, [score], places_behind(report, score, figure, part), filters
    )


def _cross_validated(report: Report, choices: list[Score]) -> PhraseListing:
    places = [
        place
        for score in dict.fromkeys(choices)
        for place in places_behind(report, score, "f1")
        if choices[report.tally.debate_of[place.speech]] is score
    ]
    return PhraseListing(
        "Each debate, linked by what does best on the others", report, [], sorted(places), by_debate=choices
    )


def _side_by_side(dashboard: DashboardQuery, show: str) -> PhraseListing:
    one, other = dashboard.pair
    places = places_by_agreement(dashboard.report, one, other)
    places["differ"] = sorted(places["first"] + places["second"])
    titles = {
        "differ": "Right in only one",
        "first": f"Right only in {one.label}",
        "second": f"Right only in {other.label}",
        "both": "Right in both",
        "neither": "Right in neither",
    }
    filters = [
        Filter(title, len(places[key]), dashboard.address_of(DrillDown(key, one.name, other=other.name)), key == show)
        for key, title in titles.items()
    ]
    return PhraseListing(titles[show], dashboard.report, dashboard.pair, places[show], filters)


def _excerpt(report: Report, place: SpeechSpan, scores: Sequence[Score], names: Identity) -> dict[str, object]:
    number, start, end = place
    case = case_at(report, place, scores)
    speech = report.gold.speeches[number]
    text = speech.text
    for run in report.runs:
        if not text or len(run.speeches[number].text) == len(text):
            text = unmasked(text, run.speeches[number].text)

    def described(link: Link) -> LinkDescription:
        span = link.start, link.end
        entities = [_named(names.complete(entity)) for entity in (link.entity, *link.alternatives) if entity]
        remark = "optional" if link.optional else ""
        if not link.entity:
            remark = "not a mention" if link.rejected else "abstains" if link.abstains else "not in a knowledge base"
        return LinkDescription(
            "" if span == (start, end) else text[slice(*span)] or "{}–{}".format(*span), entities, remark
        )

    before, after = words_around(text, start, end, _CONTEXT)
    return {
        "speech": speech,
        "before": before,
        "phrase": text[start:end] or f"characters {start}–{end}",
        "after": after,
        "gold": list(map(described, case.phrases)),
        "sides": [
            {"name": score.label, "links": list(map(described, side.links)), "tags": _tags(side)}
            for score, side in zip(scores, case.sides, strict=True)
        ],
    }


def _tags(side: SystemOutcome) -> list[tuple[str, str]]:
    tags = [("bad", ERRORS[error]) if error else ("good", "Right") for error in side.outcomes]
    return tags + [("warn", "Unjudged")] * side.is_unjudged


def _named(entity: Entity) -> tuple[str, str]:
    uri = canonical(entity.uri)
    name = entity.label or (page[1] if (page := wikipedia_page(uri)) else uri.removeprefix(WIKIDATA))
    return name, next((uri for uri in map(canonical, entity.uris) if uri.startswith(("https://", "http://"))), "")

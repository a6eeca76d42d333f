"""`benchmark.score`, which takes paths and plain names, as a notebook has them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from benchmark.formats import read_links
from benchmark.measures import MEASURES, OVERLAP
from benchmark.releases.imported import accepted_runs
from benchmark.scoring.collector import collector_paused
from benchmark.scoring.report import LinkSet, Report, score_runs
from linkers.errors import BadFile, UserError, as_bad_file
from linkers.links import LinkedSpeech, check_span

SpeechesOrPath = Iterable[LinkedSpeech] | str | Path


@collector_paused()
def score(
    gold: SpeechesOrPath,
    runs: Mapping[str, SpeechesOrPath] | SpeechesOrPath,
    measure: str = OVERLAP.name,
    *,
    require_nil: bool = False,
    with_orders: bool = False,
    skip_misplaced: bool = False,
) -> Report:
    """Scores one run, or a dict of runs by name, against a gold, and returns the `Report`.

    The gold and each run are a list of `LinkedSpeech` or the path of a file. `measure` is a name from docs/measures.md.
    The options are those of `score_runs`, and `skip_misplaced` is that of `read_links`.
    """
    if measure not in MEASURES:
        raise UserError(f"There is no measure {measure!r}. The measures are {', '.join(MEASURES)}.")
    if not (named := runs if isinstance(runs, Mapping) else {"run": runs}):
        raise UserError("There is no run to score.")
    released = accepted_runs(Path(gold)) if isinstance(gold, str | Path) else set()

    def link_set(name: str, source: SpeechesOrPath, is_gold: bool = False) -> LinkSet:
        if not isinstance(source, str | Path):
            return LinkSet(name, name, _checked(name, source))
        speeches = read_links(source, gold=is_gold, skip_misplaced=skip_misplaced)
        return LinkSet(name, str(source), speeches, is_accepted=Path(source).resolve() in released)

    return score_runs(
        link_set("gold", gold, is_gold=True),
        [link_set(str(name), run) for name, run in named.items()],
        MEASURES[measure],
        require_nil=require_nil,
        with_orders=with_orders,
    )


def _checked(name: str, speeches: Iterable[LinkedSpeech]) -> list[LinkedSpeech]:
    """Speeches that were made in Python must pass the checks of those in a file."""
    by_id: dict[str, LinkedSpeech] = {}
    for speech in speeches:
        if not isinstance(speech, LinkedSpeech):
            raise UserError(f"{name}: expected a path or a list of LinkedSpeech. Give several runs as a dict, by name.")
        if speech.id in by_id:
            raise BadFile(name, f"the speech {speech.id!r} is listed twice")
        by_id[speech.id] = speech
        with as_bad_file(f"{name}, speech {speech.id!r}"):
            for link in speech.links:
                check_span(link.start, link.end, speech.text or None)
    return list(by_id.values())

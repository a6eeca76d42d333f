"""`benchmark.score`, which takes paths and plain names, as a notebook has them."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from benchmark.formats import read_links
from benchmark.measures import MEASURES, OVERLAP
from benchmark.scoring.report import LinkSet, Report, score_runs
from linkers.errors import UserError
from linkers.links import LinkedSpeech

SpeechesOrPath = Iterable[LinkedSpeech] | str | Path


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

    def link_set(name: str, source: SpeechesOrPath, is_gold: bool = False) -> LinkSet:
        if isinstance(source, str | Path):
            return LinkSet(name, str(source), read_links(source, gold=is_gold, skip_misplaced=skip_misplaced))
        speeches = list(source)
        if not all(isinstance(speech, LinkedSpeech) for speech in speeches):
            raise UserError(f"{name}: expected a path or a list of LinkedSpeech. Give several runs as a dict, by name.")
        return LinkSet(name, name, speeches)

    if measure not in MEASURES:
        raise UserError(f"There is no measure {measure!r}. The measures are {', '.join(MEASURES)}.")
    if not (named := runs if isinstance(runs, Mapping) else {"run": runs}):
        raise UserError("There is no run to score.")
    return score_runs(
        link_set("gold", gold, is_gold=True),
        [link_set(name, run) for name, run in named.items()],
        MEASURES[measure],
        require_nil=require_nil,
        with_orders=with_orders,
    )

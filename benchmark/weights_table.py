"""What a learned combination has learned, as a table."""

from benchmark.scoring.learned import Learner
from benchmark.tables import Cell, ScoreRow, ScoreTable
from linkers.combination import ENTITY, MEMORY
from linkers.wording import counted

_MOST_ROWS = 30


def weights_table(learner: Learner, *, of_memory: bool) -> ScoreTable:
    """The heaviest weights: of the general features, or of particular words and entities."""
    combination, names = learner.combination, learner.entity_names
    weights = {name: weight for name, weight in combination.weights.items() if name.startswith(MEMORY) == of_memory}
    heaviest = sorted(weights, key=lambda name: -abs(weights[name]))[:_MOST_ROWS]
    rows = [
        ScoreRow(
            (ENTITY + names[name] if name in names else name).removeprefix(MEMORY),
            [Cell(weights[name]), Cell("for" if weights[name] > 0 else "against")],
        )
        for name in sorted(heaviest, key=lambda name: -weights[name])
    ]
    key, title = ("memory", "Particular words and entities") if of_memory else ("weights", "What it learned")
    note = (
        f"The {len(rows):,} heaviest of {counted(len(weights), 'weight')}, learned from all debates. "
        "A weight is added to the log-odds that a link is right. Features overlap, so they share their weight."
    )
    return ScoreTable(key, title, "Feature of a link", {"weight": "Weight", "speaks": "Speaks"}, rows, note)

"""The text of gold, a run or a sample as debates, so that any system can link it."""

import datetime
from collections import defaultdict
from collections.abc import Iterable

from linkers.debate import Debate, Speech
from linkers.links import LinkedSpeech


def as_debates(linked: Iterable[LinkedSpeech], date: datetime.date | None = None, language: str = "") -> list[Debate]:
    """A speech that names no debate is one by itself. `date` and `language` are for those that state none."""
    by_debate: dict[str, list[LinkedSpeech]] = defaultdict(list)
    for speech in linked:
        by_debate[speech.debate or speech.id].append(speech)
    return [
        Debate(
            id,
            tuple(Speech(speech.id, speech.scene or id, speech.speaker, speech.text) for speech in speeches),
            date=speeches[0].date or date,
            house=speeches[0].house,
            language=speeches[0].language or language,
        )
        for id, speeches in by_debate.items()
    ]

"""Says in a line what a load has changed, and how many of its files need attention."""

from collections import Counter

from annotator.corpus.models import Load, LoadedFile
from linkers.wording import counted

Outcome = LoadedFile.Outcome
BROUGHT_BACK = "and is in use again"  # said of a register that a later file had replaced


def summary_of(load: Load) -> str:
    outcomes = Counter(load.files.values_list("outcome", flat=True))
    earlier = load.displaced.exclude(load=load).values("key")
    added = [
        (load.debates.exclude(key__in=earlier).values("key").distinct().count(), "debate"),
        (load.register_files.filter(is_from_debates=False).count(), "register file"),
    ]
    news = " and ".join(counted(number, noun) for number, noun in added if number)
    sentences = [f"Added {news}."] if news else []
    if replaced := earlier.distinct().count():
        sentences.append(f"Updated {counted(replaced, 'debate')}.")
    if returned := load.files.filter(detail__contains=BROUGHT_BACK).count():
        sentences.append(f"Brought back {counted(returned, 'register file')}.")
    is_asking = outcomes[Outcome.WITH_A_QUESTION] or outcomes[Outcome.WITHOUT_A_DATE]
    sentences = sentences or ["Nothing is added yet." if is_asking else "Nothing new."]
    for outcome in Outcome:
        if outcomes[outcome] and outcome not in (Outcome.STORED, Outcome.UNCHANGED):
            sentences.append(f"{counted(outcomes[outcome], 'file')} {outcome.label.lower()}.")
    return " ".join(sentences)

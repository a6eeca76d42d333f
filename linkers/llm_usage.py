"""Puts into words what a language model used, and what became of its replies."""

from collections import Counter
from collections.abc import Mapping

from linkers.errors import UserError


def checked_usage(counts: Mapping[str, int]) -> str:
    """In words, or empty if nothing was sent. A model that never answered would otherwise be scored as wrong."""
    if counts and not (counts.get("answered") or counts.get("cut_off")):
        raise UserError(f"No reply was usable. Change the prompt or model, and run it again. {describe_usage(counts)}")
    return describe_usage(counts) if counts else ""


def describe_usage(counts: Mapping[str, int]) -> str:
    counts = Counter(counts)
    tokens = f"{counts['tokens_in']:,} in and {counts['tokens_out']:,} out" if counts["tokens_in"] else "not reported"
    troubles = {
        "words_not_found": "Mentions dropped because their words could not be placed",
        "names_not_found": "Mentions dropped because no register or knowledge base has the name",
        "cut_off": "Passages linked only in part, because the reply was cut off",
        "cut_off_empty": "Passages left unlinked, because max_tokens cut the reply off before its list began",
        "malformed": "Passages left unlinked, because the reply was malformed",
        "refused": "Passages left unlinked, because the model refused",
        "without_options": "Requests at the server's own temperature and without a schema",
    }
    sentences = [f"Requests: {counts['requests']:,}. Tokens: {tokens}."]
    return " ".join(sentences + [f"{words}: {counts[name]:,}." for name, words in troubles.items() if counts[name]])

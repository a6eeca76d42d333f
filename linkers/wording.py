"""Wording that messages share."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in "1 scene" and "1,200 scenes". Give the plural if it does not just add an s."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"

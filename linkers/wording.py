"""Wording that messages share."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """A number with its noun, as in "1 scene" and "1,200 scenes". Give the plural if it does not just add an s."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def words_around(text: str, start: int, end: int, reach: int) -> tuple[str, str]:
    """The whole words within `reach` characters before and after a span. An ellipsis marks where the text goes on."""
    before, after = text[max(start - reach, 0) : start], text[end : end + reach]
    return (
        "… " + before.split(" ", 1)[-1] if start > reach else before,
        after.rsplit(" ", 1)[0] + " …" if end + reach < len(text) else after,
    )

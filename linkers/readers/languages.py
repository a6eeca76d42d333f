"""The codes of languages and countries, however a source spells them."""

import re
from functools import cache

from linkers.readers.files.cells import plain

# The languages in which the name of a month or of a language is understood, whatever the file's own.
COMMON = "en nl de fr es it pt ca gl eu da nb sv fi is et lv lt pl cs sk sl hr hu ro bg el tr uk ru ga cy fy".split()  # noqa: SIM905


def language_code(code: str) -> str:
    """The ISO 639-1 code for "nl", "NL", "nl-BE", "nld", "dut", "Dutch" or "Nederlands". Empty for anything else."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", plain(code).rstrip(".").lower())
    if not match:
        name = plain(code).partition("(")[0].strip(" .").casefold()
        return next(filter(None, (_codes_by_name(language).get(name) for language in COMMON)), "") if name else ""
    if len(match[1]) == 2:
        return match[1]
    from babel.core import get_global  # slow to import, and only three-letter codes need it

    return str(get_global("language_aliases").get(match[1], match[1])).partition("_")[0]


@cache
def _codes_by_name(language: str) -> dict[str, str]:
    from babel import Locale

    return {name.casefold(): code.partition("_")[0] for code, name in Locale(language).languages.items()}


def require_language(code: str) -> str:
    """As `language_code`, but raises a ValueError for text that is neither empty nor a code."""
    if code and not language_code(code):
        raise ValueError(f"{code[:80]!r} is not a language's name or code, such as nl or en")
    return language_code(code)


def parliament_code(code: str) -> str:
    """The country or region in "nl", "es-ct" or "NL-TweedeKamer". Empty for what is no code at all."""
    match = re.match(r"[A-Z]{2,3}(?:-[A-Z0-9]{1,3})?(?=$|[-_])", plain(code).upper())
    return match[0] if match else ""


def main_language(country: str) -> str:
    """The official language that most people in a country speak, for a file that calls itself multilingual."""
    from babel.languages import get_official_languages

    return next(map(language_code, get_official_languages(country, de_facto=True)), "")

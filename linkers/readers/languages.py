"""The codes of languages and countries, however a source spells them."""

import re


def language_code(code: str) -> str:
    """The ISO 639-1 code for "nl", "NL", "nl-BE", "nld" or "dut". Empty for what is no code at all."""
    match = re.fullmatch(r"([a-z]{2,3})(?:[-_]\w+)*", code.strip().lower())
    if not match:
        return ""
    if len(match[1]) == 2:
        return match[1]
    from babel.core import get_global  # slow to import, and only three-letter codes need it

    return str(get_global("language_aliases").get(match[1], match[1])).partition("_")[0]


def require_language(code: str) -> str:
    """As `language_code`, but raises a ValueError for text that is neither empty nor a code."""
    if code and not language_code(code):
        raise ValueError(f"{code[:80]!r} is not a language code, such as nl or en")
    return language_code(code)


def parliament_code(code: str) -> str:
    """The country or region in "nl", "es-ct" or "NL-TweedeKamer". Empty for what is no code at all."""
    match = re.match(r"[A-Z]{2,3}(?:-[A-Z0-9]{1,3})?(?=$|[-_])", code.strip().upper())
    return match[0] if match else ""


def main_language(country: str) -> str:
    """The official language that most people in a country speak, for a file that calls itself multilingual."""
    from babel.languages import get_official_languages

    return next(map(language_code, get_official_languages(country, de_facto=True)), "")

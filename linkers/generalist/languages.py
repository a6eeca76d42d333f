"""What the generalist knows of each language."""

from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from linkers.debate import Debate
from linkers.errors import UserError
from linkers.generalist.words import straighten
from linkers.identity import wikipedia_language
from linkers.readers import languages as spellings

if TYPE_CHECKING:
    from babel import Locale


class Language(NamedTuple):
    model: str  # one of spaCy's own, whose recogniser runs without the rest of the pipeline
    articles: tuple[str, ...] = ()  # those that can stand before a name
    addresses: tuple[str, ...] = ()  # forms of address, which a model may take for part of the name
    offices: tuple[str, ...] = ()  # words that get a capital out of respect, and are no name by themselves
    capitalises_nouns: bool = False
    not_names: tuple[str, ...] = ()  # points of the compass, and abbreviations of common nouns


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


# Lower-case words inside names. They hold for every language, since foreign names occur in all.
PARTICLES = frozenset(_words("& al bin da de del della den der des di do dos du el la le of 't te ten ter van von zu"))

LANGUAGES = {
    "ca": Language("ca_core_news_md", ("el", "la", "els", "les", "l'")),
    "da": Language("da_core_news_md", ("den", "det", "de")),
    "de": Language(
        "de_core_news_md",
        ("der", "die", "das", "des", "dem", "den"),
        ("herr", "herrn", "frau", "dr."),
        _words(
            "präsident präsidentin minister ministerin kollege kollegin kollegen kolleginnen abgeordnete abgeordneter "
            "damen herren liebe dank haus hause hohe hohen hohes"
        ),
        capitalises_nouns=True,
    ),
    "el": Language("el_core_news_md", ("ο", "η", "το", "οι", "τα", "του", "της", "των", "τον", "την")),
    "en": Language(
        "en_core_web_sm",
        ("the", "a", "an"),
        ("mr", "mr.", "mrs", "mrs.", "ms", "ms."),
        _words(
            "i mr mrs ms dr sir madam hon right friend friends gentleman gentlemen lady member members lord lords "
            "speaker deputy senator chair chairman president prime minister ministers secretary state "
            "government opposition house bench benches chamber committee department bill act order"
        ),
        not_names=_words("North East South AI ICT IT MP MPs GP GPs CEO TV"),
    ),
    "es": Language("es_core_news_md", ("el", "la", "los", "las")),
    "fr": Language(
        "fr_core_news_md",
        ("le", "la", "les", "l'"),
        ("m.", "mme", "monsieur", "madame"),
        _words("président présidente ministre"),
    ),
    "it": Language("it_core_news_md", ("il", "lo", "la", "i", "gli", "le", "l'")),
    "nl": Language(
        "nl_core_news_md",
        ("de", "het", "een"),
        ("heer", "meneer", "mijnheer", "mevrouw"),
        _words(
            "u heer meneer mijnheer mevrouw collega voorzitter minister minister-president premier staatssecretaris "
            "commissaris eurocommissaris senator kamer kabinet regering"
        ),
        not_names=_words("Noord Oost Zuid West AO VAO VSO WGO AMvB AI ICT IT"),
    ),
    "no": Language("nb_core_news_md", ("den", "det", "de")),
    "pt": Language("pt_core_news_md", ("o", "a", "os", "as")),
    "sv": Language("sv_core_news_md", ("den", "det", "de")),
    "zh": Language("zh_core_web_md"),
} | {code: Language(f"{code}_core_news_md") for code in _words("fi hr ja ko lt mk pl ro ru sl uk")}

# The standard takes these for another code: its "als" is Albanian, and Wikipedia's is Alemannic.
_WIKIPEDIAS_OWN_CODES = _words("als bcl bxr diq gom knc mhr pnb rmy")


def language_code(text: str) -> str:
    """The code under which Wikipedia has the language: "en" for "en-GB", "eng" or "English", and "no" for "nb"."""
    if (typed := text.strip().lower()) in _WIKIPEDIAS_OWN_CODES:
        return typed
    if not (code := spellings.language_code(text)):
        raise UserError(f"{text[:80]!r} is not a language's name or code, such as nl or en.")
    return wikipedia_language(code)


def language_of(debate: Debate, default: str | None) -> str:
    if language := (language_code(debate.language) if debate.language else default):
        return language
    raise UserError(f"The language of debate {debate.id} is not known. Give it with --language.")


@cache
def countries(language: str) -> frozenset[str]:
    """The names of countries and continents in the language."""
    names = locale.territories if (locale := _locale(language)) else {}
    return frozenset(straighten(names[code]) for code in names.keys() - {"001", "QO", "XA", "XB", "ZZ"})


@cache
def calendar_words(language: str) -> frozenset[str]:
    """The months and the days of the week, in lower case."""
    units = (locale.months, locale.days) if (locale := _locale(language)) else ()
    return frozenset(word.lower() for unit in units for word in unit["format"]["wide"].values())


def _locale(language: str) -> "Locale | None":
    """None for the languages that have a Wikipedia but that Babel lacks, such as Limburgish."""
    from babel import Locale, UnknownLocaleError

    try:
        return Locale.parse(language)
    except UnknownLocaleError:
        return None

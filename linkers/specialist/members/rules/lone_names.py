"""Mentions by a name with nothing before it."""

from linkers.register.names import LONGEST_PARTICLE, Fit
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import Mention
from linkers.specialist.members.person import Person, Standing
from linkers.specialist.members.rules.finding import Finding
from linkers.specialist.members.rules.namesakes import Name, choose, name_at
from linkers.specialist.members.rules.wording import starts_sentence
from linkers.specialist.profiles.profile import Profile

LONE_SURNAME_DOUBT = 0.15
SHORTEST_LONE_SURNAME = 3  # letters
UNMISTAKABLE = 7  # letters of a surname that opens a sentence, where any word has a capital


def by_name_alone(mention: Mention, talk: Conversation) -> Finding | None:
    """A full name, or a surname where it can hardly be anything else."""
    name = name_at(mention.text, mention.start, talk.cast)
    if not name or not any(person.standing or name.fits[person] is Fit.FULL for person in name.fits):
        return None
    profile, before = talk.cast.profile, "".join(mention.words_before()[-1:])
    if name.reading.cut_short or before.lower().removesuffix("-") in profile.groups:
        return Finding(name.end)
    if full := [person for person, fit in name.fits.items() if fit is Fit.FULL]:
        least = Standing.FORMER if profile.surnames_alone else Standing.RECENT
        bearers = [person for person in full if person.standing >= least or talk.cast.has_held(person)]
        return choose(mention, name, bearers, talk)
    if not profile.surnames_alone or not _may_be_a_surname(mention, name, before, profile):
        return None
    bearers = _surname_bearers(mention, name, talk)
    finding = choose(mention, name, bearers, talk)
    finding.score = finding.score and round(finding.score - LONE_SURNAME_DOUBT, 2)
    return finding


def _may_be_a_surname(mention: Mention, name: Name, before: str, profile: Profile) -> bool:
    """Not so as an abbreviation, after an article or someone else's first name, or inside a longer name."""
    text, start = mention.text, mention.start
    if name.end - start < SHORTEST_LONE_SURNAME or text[start : name.end].isupper():
        return False
    if before.lower() in profile.articles or before == "&" or text.startswith(("-", " &"), name.end):
        return False
    if not before[:1].isupper():
        return True
    return starts_sentence(text, start - len(before) - 1) if before[-1].isalpha() else before[-1] != "-"


def _surname_bearers(mention: Mention, name: Name, talk: Conversation) -> list[Person]:
    """The likelier a surname is some other word, the nearer its bearer must be."""
    first, *others = name.reading.words
    whole = [person for person, fit in name.fits.items() if fit > Fit.PART]
    candidates = name.fits if others or len(first) > LONGEST_PARTICLE else whole
    familiar = [person for person in candidates if person.speaks or person in talk.named]
    if not others and starts_sentence(mention.text, mention.start):
        if talk.cast.is_common_word(first) or talk.cast.is_first_name((first,)):
            return []
        return familiar or [each for each in whole if len(first) >= UNMISTAKABLE and each.standing >= Standing.SITS]
    if familiar or (not others and (talk.cast.is_first_name((first,)) or talk.cast.is_common_word(first))):
        return familiar
    return [person for person in whole if person.standing]

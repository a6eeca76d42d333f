"""Rules for a mention by name: after a form of address or an office, in a list or a compound, or alone."""

import difflib
import re
from functools import partial

from linkers.debate import Role
from linkers.register.matching import narrow
from linkers.register.names import LONGEST_PARTICLE, Fit, words
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.mentions import (
    LOOK_BACK,
    CueKind,
    Mention,
    cue_at,
    cue_dictionary,
    names_at,
    next_word,
    titles_after,
)
from linkers.specialist.members.person import Person, Proximity
from linkers.specialist.members.rules.common import Decision, is_definite, is_former, one_of, starts_sentence
from linkers.specialist.members.rules.namesakes import NAMESAKES, KnownName, choose, name_after_cue, name_at
from linkers.specialist.posts import make_post
from linkers.specialist.profiles.profile import Office, Profile

LEAST_SIMILARITY = 0.85  # the least similarity of a misspelt name, from 0 to 1

LONE_SURNAME_PENALTY = 0.15  # taken off the score
SHORTEST_LONE_SURNAME = 3  # letters
UNMISTAKABLE_LENGTH = 7  # letters of a surname that opens a sentence, where any word has a capital

_INITIAL = re.compile(r"\b(\w)\. ?$")
_FIRST_INITIAL = re.compile(r"\b(\w)[. ]")


def by_speakers_then_index(mention: Mention, context: Conversation) -> Decision | None:
    """The paper's rule: a speaker of that name, or else the single member of that house on that day."""
    name = name_after_cue(mention, context.people)
    if not name:
        return None
    namesakes = [person for person in name.fits if person.proximity >= Proximity.SITS]
    if office := mention.cue.office:
        namesakes = [person for person in namesakes if person.rank(office) is not None]
        if not namesakes and is_definite(mention, context.profile):
            return None
    namesakes = narrow(namesakes, lambda person: person.speaks)
    reason = "the only speaker" if namesakes and namesakes[0].speaks else "the only member on that day"
    return one_of(name.end, namesakes, f"{reason} with this name", 0.95, NAMESAKES)


def by_name(mention: Mention, context: Conversation) -> Decision | None:
    """Of the people with this name who fit the form of address or the office, the closest to the debate."""
    cue, profile = mention.cue, context.profile
    name = name_after_cue(mention, context.people)
    if not name or name.reading.words in profile.office_names:  # a surname can also be the word for "minister"
        return None
    namesakes = [person for person, fit in name.fits.items() if person.may_be(cue.gender) and _is_near(person, fit)]
    if cue.peer:
        namesakes = [person for person in namesakes if context.people.may_be_a_peer(person)]
    if cue.office:
        namesakes = _office_holders(mention, cue.office, name, namesakes, context.people)
        if not namesakes and _may_be_an_object(mention, name, profile):
            return None  # the name starts the next part of the sentence
    elif cue.kind is CueKind.NAMED_AFTER:
        namesakes = _named_after(mention, name, namesakes)
    if initial := _FIRST_INITIAL.search(mention.text, mention.end, name.end - name.reading.length):
        namesakes = narrow(namesakes, _people_with_initial(initial[1], name).__contains__)
    decision = choose(mention, name, namesakes, context)
    decision.by_name = True
    if cue.office and decision.score and _is_introduced(mention, cue.office, decision.people[0], context):
        context.people.appoint(
            decision.people[0], make_post(Role.MINISTER, cue.office, " ".join(cue.portfolio), profile)
        )
    if (
        context.people.index.seats
        and decision.score
        and _is_likely_an_outsider(mention, name, decision.people[0], context)
    ):
        return Decision(name.end, decision.people, "members go by their seats here, so this may be a namesake")
    return decision


def _is_introduced(mention: Mention, office: Office, person: Person, context: Conversation) -> bool:
    """Whether this shows an office or portfolio, which many lists lack. Members also call a former holder by it."""
    if is_former(mention, context.profile):
        return False
    if person.posts or not person.speaks:
        is_vague = person.rank(office) is not None and not any(post.forms for post in person.posts)
        return is_vague and bool(mention.cue.portfolio)
    return not office.sole and (context.chair_speaks or not person.party) and not context.people.has_held(person)


def _may_be_an_object(mention: Mention, name: KnownName, profile: Profile) -> bool:
    """Whether the words after an office can be other than its holder's name. Without capitals, any word can."""
    is_caseless = not any(map(str.isupper, mention.text[mention.end : name.end]))
    is_portfolio = name.reading.words in profile.department_called
    return (profile.object_after_office or is_caseless or is_portfolio) and is_definite(mention, profile)


def by_unknown_name(mention: Mention, context: Conversation) -> Decision | None:
    """A title before a name that nobody here has is a stranger's, so an office beside it is not of whoever answers."""
    word = "" if context.profile.object_after_office else next_word(mention.text, mention.end)
    if len(word) < SHORTEST_LONE_SURNAME or not word.istitle():
        return None
    position, readings = names_at(mention.text, mention.end + 1, context.profile)
    if not readings or cue_at(mention.text, position, context.profile):
        return None
    after_title = name_at(mention.text, mention.end + len(word) + 2, context.people)
    if not mention.cue.office and after_title and Fit.FULL in after_title.fits.values():  # "Madam Secretary Ada Vale"
        return None
    return Decision(position + next(each for each in reversed(readings) if not each.cut_short).length, by_name=True)


def by_title_after(mention: Mention, context: Conversation) -> Decision | None:
    """A name with its titles behind it: "Kovács képviselő úr"."""
    if not context.profile.addresses.after or not (name := name_at(mention.text, mention.start, context.people)):
        return None
    end, titles = titles_after(mention.text, name.end, context.profile)
    if not titles:
        return None
    gender = next((title.gender for title in reversed(titles) if title.gender), "")
    namesakes = [person for person, fit in name.fits.items() if person.may_be(gender) and _is_near(person, fit)]
    for office in filter(None, (title.office for title in titles)):
        namesakes = narrow(namesakes, partial(context.people.has_held, office=office))
    decision = choose(mention, name, namesakes, context)
    decision.end = end
    return decision if namesakes else None


def _is_near(person: Person, fit: Fit) -> bool:
    """A partial name needs a person who is closer to the debate than a whole name does."""
    if fit is Fit.PART:
        return person.proximity >= Proximity.RECENT
    return person.proximity >= Proximity.FORMER


def _office_holders(
    mention: Mention, office: Office, name: KnownName, near: list[Person], people: DebatePeople
) -> list[Person]:
    """Those who hold the office, or else held it. Registers miss posts, so failing both a whole surname is enough."""
    holders = [person for person in near if person.rank(office) is not None]
    past = [person for person in name.fits if people.has_held(person, office) and person not in holders]
    if is_former(mention, people.profile):
        return past or holders
    if holders or _may_be_an_object(mention, name, people.profile):
        return holders
    is_taken = office.sole and bool(people.holders(office))
    in_full = [person for person in near if name.fits[person] is Fit.FULL]
    near = [person for person in near if not office.sole or person.proximity >= Proximity.SITS]
    by_surname = [person for person in near if not is_taken and (person.speaks or name.fits[person] > Fit.PART)]
    return past or by_surname or in_full


def _named_after(mention: Mention, name: KnownName, namesakes: list[Person]) -> list[Person]:
    """Without a hyphen the name may be the motion's subject, so it must be a sitting member's whole surname."""
    if mention.text[mention.end : mention.end + 1] == " ":
        return [person for person in namesakes if name.fits[person] > Fit.PART and person.proximity >= Proximity.SITS]
    return namesakes


def _is_likely_an_outsider(mention: Mention, name: KnownName, person: Person, context: Conversation) -> bool:
    if not mention.cue.gender or mention.cue.peer or name.fits[person] is Fit.FULL:
        return False
    return not (person.speaks or person in context.named or mention.text.endswith("(", 0, mention.start))


def by_misspelt_name(mention: Mention, context: Conversation) -> Decision | None:
    """A speaker's name with a particle too many, or a letter wrong."""
    if not mention.cue.gender or mention.cue.peer or mention.text.startswith("\n", mention.end):
        return None
    position, readings = names_at(mention.text, mention.end + 1, context.profile)
    if not readings or not mention.text[position].isupper():
        return None
    name = next((reading for reading in reversed(readings) if not reading.cut_short), None)
    if not name or context.people.is_first_name(name.words[:1]):
        return None
    names = context.people.speakers_names
    surnames = names.spelt_like(name.words)
    close = difflib.get_close_matches(" ".join(name.words), surnames, n=1, cutoff=LEAST_SIMILARITY)
    has_particle = len(name.words) > 1 and name.words[0] in context.people.index.register.names.particles
    form = surnames[close[0]] if close else name.words[1:] if has_particle else ()
    namesakes = [
        person for person, fit in names.find(form).items() if fit > Fit.PART and person.may_be(mention.cue.gender)
    ]
    if not namesakes:
        return None
    return one_of(position + name.length, namesakes, "a speaker has nearly this name", 0.7, NAMESAKES)


def by_name_alone(mention: Mention, context: Conversation) -> Decision | None:
    """A full name, or a surname where it can hardly be anything else."""
    name = name_at(mention.text, mention.start, context.people)
    if not name or not any(person.proximity or fit is Fit.FULL for person, fit in name.fits.items()):
        return None
    profile, before = context.profile, "".join(mention.words_before(1))
    after = next_word(mention.text, name.end)
    is_no_name = after[1:].isupper() or (bool(profile.inflection) and after.lower() in profile.words.not_people)
    is_part = name.reading.cut_short and not is_no_name  # "Lukićeva Vlada" is Lukić's government
    if is_part or before.lower().removesuffix("-") in profile.words.groups:
        return Decision(name.end)
    if full := [person for person, fit in name.fits.items() if fit is Fit.FULL]:
        least = Proximity.FORMER if profile.surnames_alone else Proximity.RECENT
        namesakes = [person for person in full if person.proximity >= least or context.people.has_held(person)]
        return choose(mention, name, namesakes, context)
    if before.istitle() and before.isalpha() and context.people.is_first_name(words(before)):
        return None
    if not profile.surnames_alone or not _may_be_a_surname(mention, name, before, profile):
        return None
    initial = _INITIAL.search(mention.text, max(0, mention.start - len("A. ")), mention.start)
    if initial and initial[1].isupper():
        mention.start = initial.start()
        return choose(mention, name, _people_with_initial(initial[1], name), context)
    namesakes = _people_with_surname(mention, name, context)
    decision = choose(mention, name, namesakes, context)
    decision.score = decision.score and round(decision.score - LONE_SURNAME_PENALTY, 2)
    return decision


def _may_be_a_surname(mention: Mention, name: KnownName, before: str, profile: Profile) -> bool:
    """False for an abbreviation, a word after an article or another first name, and part of a longer name."""
    text, start = mention.text, mention.start
    if name.end - start < SHORTEST_LONE_SURNAME or text[start : name.end].isupper():
        return False
    if before.lower() in profile.words.articles or before == "&" or text.startswith(" &", name.end):
        return False
    if text.startswith("-", name.end) and not _heads_a_compound(text, name.end + 1, profile):
        return False
    if not before[:1].isupper():
        return True
    return starts_sentence(text, start - len(before) - 1) if before[-1].isalpha() else before[-1] != "-"


def _heads_a_compound(text: str, position: int, profile: Profile) -> bool:
    """Whether the word here is something that is called after a member: "Halász-kormány"."""
    hits = cue_dictionary(profile).find(text[position : position + LOOK_BACK])
    return any(start == 0 and cue.kind is CueKind.NAMED_AFTER for start, _, (cue, *_) in hits)


def _people_with_initial(initial: str, name: KnownName) -> list[Person]:
    near = (person for person, fit in name.fits.items() if _is_near(person, fit))
    return [person for person in near if any(given.startswith(initial) for given in person.name.split()[:-1])]


def _people_with_surname(mention: Mention, name: KnownName, context: Conversation) -> list[Person]:
    """The likelier that a surname is an ordinary word, the closer to the debate the person must be."""
    first, *others = name.reading.words
    whole = [person for person, fit in name.fits.items() if fit > Fit.PART]
    candidates = name.fits if others or len(first) > LONGEST_PARTICLE else whole
    familiar = [person for person in candidates if person.speaks or person in context.named]
    if context.profile.capitalised_nouns and not starts_sentence(mention.text, mention.start):
        return familiar
    if not context.profile.language:  # a learned profile knows no places and articles, which tell a name from a word
        unless_a_word = familiar
    elif not others and starts_sentence(mention.text, mention.start):
        is_clear = len(first) >= UNMISTAKABLE_LENGTH and not context.profile.capitalised_nouns
        unless_a_word = familiar or [each for each in whole if is_clear and each.proximity >= Proximity.SITS]
    elif familiar:
        return familiar
    else:
        unless_a_word = [person for person in whole if person.proximity]
    if others or not unless_a_word:
        return unless_a_word
    return [] if context.people.is_first_name((first,)) or context.people.is_common_word(first) else unless_a_word

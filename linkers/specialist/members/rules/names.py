"""Mentions by a name after a form of address or an office, in a list or in a compound."""

import difflib

from linkers.register.matching import narrow
from linkers.register.names import Fit
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.debate_people import DebatePeople
from linkers.specialist.members.mentions import Kind, Mention, names_at
from linkers.specialist.members.person import Person, Standing
from linkers.specialist.members.rules.finding import Finding, one_of
from linkers.specialist.members.rules.namesakes import NAMESAKES, Name, choose, name_after_cue
from linkers.specialist.members.rules.wording import is_definite, is_former
from linkers.specialist.profiles.profile import Office

SLIP_LIKENESS = 0.85


def by_speakers_then_index(mention: Mention, talk: Conversation) -> Finding | None:
    """The paper's rule: a speaker of that name, or else the single member of that house on that day."""
    name = name_after_cue(mention, talk.cast)
    if not name:
        return None
    bearers = [person for person in name.fits if person.standing >= Standing.SITS]
    if office := mention.cue.office:
        bearers = [person for person in bearers if person.rank(office) is not None]
        if not bearers and is_definite(mention, talk.cast.profile):
            return None
    bearers = narrow(bearers, lambda person: person.speaks)
    reason = "the only speaker" if bearers and bearers[0].speaks else "the only member on that day"
    return one_of(name.end, bearers, f"{reason} with this name", 0.95, NAMESAKES)


def by_name(mention: Mention, talk: Conversation) -> Finding | None:
    """The nearest bearer of the name whom the form of address or the office fits."""
    cue, profile = mention.cue, talk.cast.profile
    name = name_after_cue(mention, talk.cast)
    if not name:
        return None
    bearers = [person for person, fit in name.fits.items() if person.may_be(cue.gender) and _is_near(person, fit)]
    if cue.peer:
        bearers = [person for person in bearers if talk.cast.may_be_a_peer(person)]
    if cue.office:
        bearers = _title_bearers(mention, cue.office, name, bearers, talk.cast)
        if not bearers and is_definite(mention, profile):
            return None  # the name starts the next part of the sentence
    elif cue.kind is Kind.NAMED_AFTER:
        bearers = _eponyms(mention, name, bearers)
    finding = choose(mention, name, bearers, talk)
    if talk.cast.roll.seats and finding.score and _is_likely_an_outsider(mention, name, finding.people[0], talk):
        return Finding(name.end, finding.people, "members go by their seats here, so this may be a namesake")
    return finding


def _is_near(person: Person, fit: Fit) -> bool:
    """The less of a name is given, the nearer its bearer must be."""
    if fit is Fit.PART:
        return person.standing >= Standing.RECENT
    return person.standing >= Standing.FORMER


def _title_bearers(
    mention: Mention, office: Office, name: Name, near: list[Person], cast: DebatePeople
) -> list[Person]:
    """Those who hold the office, or else held it. Lists miss posts, so a whole surname may do without one."""
    holders = [person for person in near if person.rank(office) is not None]
    past = [person for person in name.fits if cast.has_held(person, office) and person not in holders]
    if is_former(mention, cast.profile):
        return past or holders
    if holders or is_definite(mention, cast.profile):
        return holders
    return past or [person for person in near if not office.sole and (person.speaks or name.fits[person] > Fit.PART)]


def _eponyms(mention: Mention, name: Name, bearers: list[Person]) -> list[Person]:
    """After a space the name may as well be the motion's subject."""
    if mention.text[mention.end : mention.end + 1] == " ":
        return [person for person in bearers if name.fits[person] > Fit.PART and person.standing >= Standing.SITS]
    return bearers


def _is_likely_an_outsider(mention: Mention, name: Name, person: Person, talk: Conversation) -> bool:
    if not mention.cue.gender or mention.cue.peer or name.fits[person] is Fit.FULL:
        return False
    return not (person.speaks or person in talk.named or mention.text.endswith("(", 0, mention.start))


def by_slip(mention: Mention, talk: Conversation) -> Finding | None:
    """A speaker's name with a particle too many, or a letter wrong."""
    if not mention.cue.gender or mention.cue.peer:
        return None
    position, readings = names_at(mention.text, mention.end + 1, talk.cast.profile)
    name = next((reading for reading in reversed(readings) if not reading.cut_short), None)
    if not name or not mention.text[position].isupper() or talk.cast.is_first_name(name.words[:1]):
        return None
    index = talk.cast.speakers_names
    surnames = {" ".join(form): form for form in index.forms if form[0][0] == name.words[0][0]}
    close = difflib.get_close_matches(" ".join(name.words), surnames, n=1, cutoff=SLIP_LIKENESS)
    has_particle = len(name.words) > 1 and name.words[0] in talk.cast.roll.register.names.particles
    form = surnames[close[0]] if close else name.words[1:] if has_particle else ()
    bearers = [
        person for person, fit in index.find(form).items() if fit > Fit.PART and person.may_be(mention.cue.gender)
    ]
    if not bearers:
        return None
    return one_of(position + name.length, bearers, "a speaker has nearly this name", 0.7, NAMESAKES)

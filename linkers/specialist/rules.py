"""The rules that say whom a mention means: section 3.2 of the paper.

A rule returns None if the mention is not its kind. A finding ends the search, even one with nobody in it.
"""

from collections.abc import Callable
from dataclasses import dataclass

from linkers.debate import Role
from linkers.register.index import narrow
from linkers.register.names import Fit
from linkers.specialist.cast import Cast, Person
from linkers.specialist.mentions import Mention, Reading
from linkers.specialist.posts import Match
from linkers.specialist.profile import Office


@dataclass(frozen=True, slots=True)
class Finding:
    end: int
    people: list[Person]
    reason: str
    score: float | None = None  # None abstains, with the people as contenders


Rule = Callable[[Mention, Cast], Finding | None]


def by_name(mention: Mention, cast: Cast) -> Finding | None:
    """A name after a form of address or an office: a speaker if there is one, or else a member on that day."""
    name = next((name for name in mention.names if _is_name(name, cast)), None)
    if not name:
        return None
    fits = cast.named(name.words)
    bearers = list(fits)
    if office := mention.office:
        # After a definite office, the name of someone who does not hold it starts the next part of the sentence.
        holders = [person for person in bearers if person.holds(office)]
        if mention.definite and not holders:
            return None
        bearers = holders or [person for person in bearers if person.speaks or person.posts]
    bearers = narrow(
        bearers,
        lambda person: not mention.gender or person.gender in ("", mention.gender),
        lambda person: fits[person] > Fit.PART,
        lambda person: person.speaks,
    )
    if len(bearers) != 1:
        return Finding(name.end, bearers, "several people have this name")
    if bearers[0].speaks:
        return Finding(name.end, bearers, "the only speaker who is addressed so", 0.98)
    return Finding(name.end, bearers, "the only one in the house on that day who is addressed so", 0.95)


def by_portfolio(mention: Mention, cast: Cast) -> Finding | None:
    """An office with a portfolio: whoever holds that post on the day."""
    if not (mention.office and mention.definite):
        return None
    for portfolio in mention.portfolios:
        if fits := _portfolio_holders(mention.office, portfolio, cast):
            best = [person for person, fit in fits.items() if fit == max(fits.values())]
            holders = narrow(best, lambda person: person.speaks, lambda person: person.attends)
            if len(holders) > 1:
                return Finding(portfolio.end, holders, "several people hold such a post on that day")
            return Finding(portfolio.end, holders, "holds this post on that day", 0.95)
    if mention.names_a_portfolio:
        speakers = [person for person in _holders(mention.office, cast) if person.speaks]
        return Finding(mention.portfolios[-1].end, speakers, "nobody is known to hold this portfolio on that day")
    return None


def by_sole_office(mention: Mention, cast: Cast) -> Finding | None:
    """An office that one person holds, present or not."""
    if not (mention.office and mention.definite and mention.office.sole):
        return None
    holders = narrow(_holders(mention.office, cast), lambda person: person.speaks, lambda person: person.attends)
    if len(holders) != 1:
        return Finding(mention.end, holders, "several people hold this office on that day")
    return Finding(mention.end, holders, "holds this office on that day", 0.95)


def by_bare_office(mention: Mention, cast: Cast) -> Finding | None:
    """An office alone: the speaker who holds it, or the last mentioned of several."""
    if not (mention.office and mention.definite):
        return None
    holders = _holders(mention.office, cast)
    speakers = [person for person in holders if person.speaks]
    if not speakers:
        near = [person for person in holders if person.attends or person.last_mention]
        return Finding(mention.end, near or holders, "nobody with this office speaks in this debate")
    if len(speakers) == 1:
        return Finding(mention.end, speakers, "the only speaker with this office", 0.9)
    usual_role = mention.office.roles[:1]
    likely = narrow(
        speakers,
        lambda person: person is not cast.speaking,
        lambda person: all(post.role is not Role.PRIME_MINISTER for post in person.posts),  # has a title of their own
        lambda person: any(post.role in usual_role for post in person.posts),
    )
    if len(likely) == 1:
        return Finding(mention.end, likely, "the only other speaker who goes by this office", 0.85)
    last = max(likely, key=lambda person: person.last_mention)
    if not last.last_mention:
        return Finding(mention.end, likely, "several speakers hold this office, and none was mentioned yet")
    return Finding(mention.end, [last], "the last mentioned of the speakers with this office", 0.7)


PAPER_RULES: tuple[Rule, ...] = (by_name, by_portfolio, by_sole_office, by_bare_office)


def _is_name(reading: Reading, cast: Cast) -> bool:
    """A known name, but not a stranger's first name that happens to be someone's surname."""
    return cast.is_name(reading.words) and not (reading.cut_short and cast.is_first_name(reading.words))


def _holders(office: Office, cast: Cast) -> list[Person]:
    return [person for person in cast.government if person.holds(office)]


def _portfolio_holders(office: Office, portfolio: Reading, cast: Cast) -> dict[Person, Fit]:
    """Part of a portfolio counts only with a capital, since its subjects are ordinary words."""
    least = Match.PART if portfolio.capitalised else Match.WHOLE
    fits: dict[Person, Fit] = {}
    for person in cast.government:
        for post in person.posts:
            if (fit := post.forms.get(portfolio.words)) and fit >= least and post.rank(office) is not None:
                fits[person] = max(fit, fits.get(person, fit))
    return fits

"""Rules for an office that identifies its holder: it has a portfolio, or only one person holds it."""

from linkers.debate import Role
from linkers.register.matching import narrow
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import Mention, Reading, capitalised_run, next_word, phrases_at
from linkers.specialist.members.person import Person, Proximity
from linkers.specialist.members.rules.common import Decision, is_definite, is_former, one_of
from linkers.specialist.posts import PortfolioFit, Post, Rank, make_post
from linkers.specialist.profiles.profile import Profile

JUST_NAMED_REACH = 400  # characters

_SEVERAL = "several people hold such a post on that day"
_NOBODY = "nobody is known to hold this post on that day"

Posts = list[tuple[Person, Post]]


def by_literal_portfolio(mention: Mention, context: Conversation) -> Decision | None:
    """The paper's rule: whoever holds that office with that portfolio on the day."""
    office, profile = mention.cue.office, context.profile
    if not (office and is_definite(mention, profile)):
        return None
    if office.sole:
        return by_sole_office(mention, context)
    portfolios, posts = _portfolios(mention, profile), context.people.posts(office)
    for portfolio in portfolios:
        if holders := [person for person, post in posts if post.forms.get(portfolio.words) is PortfolioFit.WHOLE]:
            end = mention.end + portfolio.length
            return one_of(end, list(dict.fromkeys(holders)), "holds this post on that day", 0.95, _SEVERAL)
    return Decision(mention.end) if _is_a_title(mention, portfolios, profile) else None


def by_portfolio(mention: Mention, context: Conversation) -> Decision | None:
    """Whoever holds the post on the day, under any of the department's names."""
    office, people = mention.cue.office, context.people
    if not office or not (portfolios := _portfolios(mention, people.profile)):
        return None
    if is_former(mention, people.profile):
        said = {portfolio.words for portfolio in portfolios}
        posts = [
            (people.known(record), post)
            for record, post in people.government.past(office)
            if not said.isdisjoint(post.forms)
        ]
        end, holders = _best_fit(mention, portfolios, posts)
        return Decision(end, holders, "held this post before that day") if holders else None
    if not is_definite(mention, people.profile):
        return None
    end, holders = _best_fit(mention, portfolios, context.people.posts(office))
    if holders:
        return _holder(end, holders, "post", mention, context)
    if not _is_a_title(mention, portfolios, people.profile):
        return None
    end = mention.end + capitalised_run(portfolios).length
    speakers = [person for person in people.holders(office) if person.speaks]
    unplaced = [person for person in speakers if not any(post.forms for post in person.posts)]
    if len(speakers) == len(unplaced) == 1 and context.chair_speaks:
        return Decision(end, unplaced, "the chair names the only speaker with this office", 0.8)
    return Decision(end, [] if office.sole else speakers, _NOBODY)


def by_sole_office(mention: Mention, context: Conversation) -> Decision | None:
    """An office that one person holds, present or not."""
    office, people = mention.cue.office, context.people
    if not (office and office.sole):
        return None
    if is_former(mention, people.profile):
        past = dict.fromkeys(people.known(record) for record, _ in people.government.past(office))
        return Decision(mention.end, [each for each in past if each.rank(office) is None], "held this office before")
    if not is_definite(mention, people.profile):
        return None
    return _holder(mention.end, people.holders(office), "office", mention, context)


def by_apposition(
    title: Mention, earlier: Decision, name: Mention, found: Decision, context: Conversation
) -> Decision | None:
    """Decide an uncertain office by the name after it: "the Minister of Finance, Mrs Vale"."""
    office, person, profile = title.cue.office, found.people[0], context.profile
    if not office or (earlier.score and earlier.explicit) or name.cue.office or not found.explicit:
        return None
    between = title.text[earlier.end : name.start]
    if not between.startswith(", ") or not {*between[2:].lower().split()} <= profile.introductions:
        return None
    if person.rank(office) is None:
        if person.speaks or earlier.end == title.end or earlier.reason != _NOBODY:
            return None
        context.people.appoint(person, make_post(Role.MINISTER, office, title.text[title.end : earlier.end], profile))
    return Decision(earlier.end, [person], "is named straight after this office", 0.9)


def _portfolios(mention: Mention, profile: Profile) -> list[Reading]:
    """What may be a portfolio, with its length from the end of the office."""
    if mention.cue.portfolio:
        return [Reading(mention.cue.portfolio, 0)]
    first = next_word(mention.text, mention.end)
    if not (first in profile.words.connectors or first.istitle()):
        return []
    return phrases_at(mention.text, mention.end + 1, profile, origin=mention.end)


def _is_a_title(mention: Mention, portfolios: list[Reading], profile: Profile) -> bool:
    """Whether a portfolio or a country is named, so that the office is not bare."""
    is_joined = mention.cue.portfolio or next_word(mention.text, mention.end) in profile.words.connectors
    return bool(is_joined and portfolios and portfolios[-1].capitalised)


def _best_fit(mention: Mention, portfolios: list[Reading], posts: Posts) -> tuple[int, list[Person]]:
    """The longest reading that fits a post. Subjects are ordinary words, so part of a name needs a capital."""
    said = {portfolio.words for portfolio in portfolios}
    posts = [(person, post) for person, post in posts if not post.forms.keys().isdisjoint(said)]
    for portfolio in portfolios if posts else ():
        matches = [(person, post.forms.get(portfolio.words, PortfolioFit.NONE)) for person, post in posts]
        least_in_lower_case = PortfolioFit.ALIAS if len(portfolio.words) > 1 else PortfolioFit.WHOLE
        least = PortfolioFit.ABOVE if portfolio.capitalised else least_in_lower_case
        matches = [
            (person, min(match, PortfolioFit.ALIAS))
            for person, match in matches
            if match >= least and (match > PortfolioFit.ABOVE or _may_be_the_junior(person, mention))
        ]
        if matches:
            best = max(match for _, match in matches)
            people = dict.fromkeys(person for person, match in matches if match == best)
            return mention.end + portfolio.length, list(people)
    return mention.end, []


def _may_be_the_junior(person: Person, mention: Mention) -> bool:
    """For a portfolio that the register does not give to anyone in its department."""
    return person.speaks and not (mention.cue.office and person.rank(mention.cue.office) is Rank.RARELY)


def _holder(end: int, holders: list[Person], what: str, mention: Mention, context: Conversation) -> Decision:
    office = mention.cue.office
    if office and len(holders) > 1:
        just_named = {each.person for each in context.just_named(mention.start, JUST_NAMED_REACH)}
        holders = narrow(
            holders,
            lambda person: not person.is_presumed,
            lambda person: person.rank(office) is Rank.OWN,
            lambda person: person.proximity >= Proximity.ATTENDS or person.is_member_of(context.people.debate.house),
            lambda person: person.speaks,
            lambda person: person is not context.speaking,
            lambda person: not any(post.is_junior for post in person.posts),
            just_named.__contains__,
            lambda person: person.proximity is Proximity.ATTENDS,
        )
    if holders and holders[0].is_presumed:
        return one_of(end, holders, f"holds this {what} around that day", 0.8, _SEVERAL)
    return one_of(end, holders, f"holds this {what} on that day", 0.95, _SEVERAL)

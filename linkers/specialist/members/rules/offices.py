"""Rules for an office that identifies its holder: it has a portfolio, or only one person holds it."""

from itertools import islice

from linkers.debate import Role
from linkers.register.matching import narrow
from linkers.register.names import is_capitalised
from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import Mention, Reading, capitalised_run, cue_at, next_word, phrases_at
from linkers.specialist.members.person import Person, Proximity
from linkers.specialist.members.rules.common import Decision, is_definite, is_former, is_vocative, one_of, word_before
from linkers.specialist.posts import PortfolioFit, Post, Rank, make_post, read_posts
from linkers.specialist.profiles.profile import Office, Profile

JUST_NAMED_REACH = 400  # characters
CALL_REACH = 200  # characters at the end of the chair's words
GREETING = 30  # characters at the start of a speech

_SEVERAL = "several people hold such a post on that day"
BESIDE = "is named straight after this office"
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


def by_call(mention: Mention, context: Conversation) -> Decision | None:
    """The guest whom the chair calls by an office that no speaker has. Many lists lack the junior ministers."""
    office, people, profile = mention.cue.office, context.people, context.profile
    if not office or office.sole or not context.chair_speaks or len(mention.text) - mention.end > CALL_REACH:
        return None
    called, thanked = (next(context.others(step), None) for step in (1, -1))
    if not called or people.answering(office) or not called.may_be(mention.cue.gender):
        return None
    if not (_is_a_guest(called) and is_definite(mention, profile)) or (thanked and _is_a_guest(thanked)):
        return None
    portfolios = _portfolios(mention, profile)
    if _best_fit(mention, portfolios, people.posts(office))[1]:
        return None
    is_a_title = _is_a_title(mention, portfolios, profile)
    end = mention.end + (_unheld_portfolio(mention, portfolios, profile).length if is_a_title else 0)
    people.appoint(called, _post_said(mention, end, office, profile))
    return Decision(end, [called], "is called by this office, and speaks next", 0.75, explicit=False)


def _is_a_guest(person: Person) -> bool:
    """Whether a list has them, but with neither a seat nor a post on that day."""
    held = (term.role for term in person.terms if person.day and term.covers(person.day))
    return bool(person.day and person.terms) and not person.posts and not any(held)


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
            if not post.forms.keys().isdisjoint(said)
        ]
        end, holders = _best_fit(mention, portfolios, posts)
        return _former_holder(end, holders, "post", mention, context) if holders else None
    if not is_definite(mention, people.profile):
        return None
    posts = [(person, post) for person, post in people.posts(office) if person.may_be(mention.cue.gender)]
    end, holders = _best_fit(mention, portfolios, posts)
    if holders:
        return _holder(end, holders, "post", mention, context)
    if not _is_a_title(mention, portfolios, people.profile):
        return None
    end = mention.end + _unheld_portfolio(mention, portfolios, people.profile).length
    speakers = [] if office.sole else [each for each in people.answering(office) if each.may_be(mention.cue.gender)]
    is_called = mention.is_addressed and mention.text[end : end + 1] in ",.:;?!"
    if is_called and len(speakers) > 1 and (counterpart := context.counterpart(speakers)):
        speakers = [counterpart]
    if len(speakers) == 1 and (is_called or context.chair_speaks) and _has_no_department(speakers[0]):
        people.appoint(speakers[0], _post_said(mention, end, office, people.profile))
        return Decision(end, speakers, "is called by this post, and answers here", 0.8)
    context.unheld_post = _post_said(mention, end, office, people.profile)
    return Decision(end, speakers, _NOBODY)


def _unheld_portfolio(mention: Mention, portfolios: list[Reading], profile: Profile) -> Reading:
    """A department's name, or else the capitalised words up to the next mention."""
    for portfolio in portfolios:
        if portfolio.capitalised and portfolio.words in profile.department_called:
            return portfolio
    run = capitalised_run(portfolios)
    before_a_cue = (
        each for each in reversed(portfolios) if cue_at(mention.text, mention.end + each.length + 1, profile)
    )
    return min(run, next(before_a_cue, run), key=lambda each: each.length)


def by_shadow_post(mention: Mention, context: Conversation) -> Decision | None:
    """Whoever speaks for the opposition on this portfolio on the day: "the shadow Home Secretary"."""
    office, people, profile = mention.cue.office, context.people, context.profile
    if not (
        people.index.shadow_posts
        and office
        and (day := people.debate.date)
        and word_before(mention, profile) in profile.words.shadow
    ):
        return None
    if not profile.words.former.isdisjoint(word.lower() for word in mention.words_before(2)):
        return Decision(mention.end)
    posts = [
        (people.known(record), post)
        for record, term in people.index.shadow_posts
        if term.covers(day)
        for post in read_posts(Role.MINISTER, _without(term.portfolio, profile.words.shadow), profile)
        if post.rank(office) is not None
    ]
    portfolios = _portfolios(mention, profile)
    end, holders = _best_fit(mention, portfolios, posts)
    if not holders and not _is_a_title(mention, portfolios, profile):
        holders = [*dict.fromkeys(person for person, _ in posts if office.sole or person.speaks)]
    holders = narrow(holders, lambda person: person.speaks, lambda person: person is not context.speaking)
    return one_of(end, holders, "holds this post for the opposition on that day", 0.85, _SEVERAL)


def by_sole_office(mention: Mention, context: Conversation) -> Decision | None:
    """An office that one person holds, present or not."""
    office, people = mention.cue.office, context.people
    if not (office and office.sole):
        return None
    if is_former(mention, people.profile):
        past = dict.fromkeys(people.known(record) for record, _ in people.government.past(office))
        return _former_holder(mention.end, list(past), "office", mention, context)
    if not is_definite(mention, people.profile):
        return None
    holders = people.holders(office, mention.cue.gender)
    if mention.text[mention.start : mention.end].lower() in people.profile.words.chair:
        # The chair has this title too, and is thanked by it at the start of a speech.
        partners = () if mention.start < GREETING else (*islice(context.others(-1), 1), *islice(context.others(1), 1))
        if not (holders := [each for each in holders if each in partners]):
            return Decision(mention.end)
    return _holder(mention.end, holders, "office", mention, context)


def by_apposition(title: Mention, earlier: Decision, name: Mention, found: Decision, context: Conversation) -> Decision:
    """Decide an office by the name beside it: "the Minister of Finance, Mrs Vale". Otherwise `earlier` stands."""
    office, profile = title.cue.office, context.profile
    if not office or earlier.by_name or name.cue.office or not found.explicit:
        return earlier
    between = title.text[earlier.end : name.start]
    is_adjacent = between == " " and not profile.object_after_office
    if not (is_adjacent or (between.startswith(", ") and {*between[2:].lower().split()} <= profile.introductions)):
        return earlier
    is_set_off = is_adjacent or title.text[found.end : found.end + 1] in ",.;?"
    is_past = is_former(title, profile)
    # "Minister, Mrs Vale, thank you" calls two people.
    is_one_person = is_set_off and not title.is_addressed and (is_adjacent or not is_vocative(title, profile))
    if not found.score:
        is_doubtful = is_one_person and not (earlier.score and earlier.explicit)
        return (
            Decision(earlier.end, found.people, "the name beside this office is not known") if is_doubtful else earlier
        )
    person = found.people[0]
    if earlier.score and earlier.people[0] is person:
        return Decision(earlier.end, [person], BESIDE, max(earlier.score, 0.9))
    if person.rank(office) is None or earlier.reason == _NOBODY:
        is_backbencher = person.speaks and bool(person.party) and not person.posts and not is_past
        if (is_backbencher and not is_adjacent) or not (is_one_person or earlier.reason == _NOBODY):
            return earlier
        if earlier.score and earlier.explicit and not is_adjacent and not context.people.has_held(person, office):
            return Decision(earlier.end, [person, *earlier.people], "the name beside this post is not its holder's")
        is_vacant = not (earlier.score and earlier.explicit)
        has_left = not person.posts and context.people.has_held(person)
        if is_vacant and not is_past and not has_left:
            # "The Minister for Health said ... The Minister, Deputy Vale, also said"
            just_said = context.unheld_post if context.unheld_post and context.unheld_post.title is office else None
            post = _post_said(title, earlier.end, office, profile)
            context.people.appoint(person, post if post.forms or person.posts else just_said or post)
    elif earlier.score and earlier.explicit and not is_one_person:
        return earlier
    return Decision(earlier.end, [person], BESIDE, 0.9)


def _post_said(mention: Mention, end: int, office: Office, profile: Profile) -> Post:
    return make_post(Role.MINISTER, office, " ".join(mention.cue.portfolio) or mention.text[mention.end : end], profile)


def _has_no_department(person: Person) -> bool:
    return not any(post.department for post in person.posts)


def _without(title: str, left_out: frozenset[str]) -> str:
    return " ".join(word for word in title.split() if word.lower() not in left_out)


def _former_holder(end: int, past: list[Person], what: str, mention: Mention, context: Conversation) -> Decision:
    """Of those who held it, the latest first: the predecessor, or the one who was named or takes part."""
    office = mention.cue.office
    past = [each for each in past if each.may_be(mention.cue.gender)]
    if office and office.sole:
        past = [each for each in past if each.rank(office) is None]
    is_previous = word_before(mention, context.profile) in context.profile.words.previous
    # Someone still in government may be the present holder, in a later term of the same post.
    if is_previous and past and not past[0].posts and past[0].proximity >= Proximity.FORMER:
        return Decision(end, past[:1], f"was the last to hold this {what} before", 0.75)
    named = {each.person for each in context.just_named(mention.start, JUST_NAMED_REACH)}.intersection(past)
    if len(named) == 1:
        return Decision(end, list(named), f"held this {what} before, and was just named", 0.75)
    return Decision(end, past, f"held this {what} before that day")


def _portfolios(mention: Mention, profile: Profile) -> list[Reading]:
    """What may be a portfolio, with its length from the end of the office."""
    if mention.cue.portfolio:
        return [Reading(mention.cue.portfolio, 0)]
    first = next_word(mention.text, mention.end)
    is_open = first in profile.words.connectors or (is_capitalised(first) and not first.isupper())
    if not (is_open or (first and profile.may_start_portfolio(first))):
        return []
    readings = phrases_at(mention.text, mention.end + 1, profile, origin=mention.end)
    known = profile.lower_case_portfolios
    marked = [each._replace(capitalised=True) if each.words in known else each for each in readings]
    return marked if is_open else [each for each in marked if each.words in known]


def _is_a_title(mention: Mention, portfolios: list[Reading], profile: Profile) -> bool:
    """Whether a portfolio or a country is named, so that the office is not bare."""
    if any(each.words in profile.department_called and each.capitalised for each in portfolios):
        return True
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

"""Who governs on a day, as far as lists that stop at some day and debates that show only some days can tell."""

import datetime
from functools import cached_property

from linkers.debate import GOVERNMENT_ROLES, Role, Speaker
from linkers.register import Term
from linkers.register.names import words
from linkers.register.record import RegisterEntry
from linkers.specialist.members.person import LIST_LAG_DAYS, days_after
from linkers.specialist.members.posts import Post, read_posts
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.profiles.profile import Office, Profile

SEEN_DAYS = 120  # how long before and after a debate someone is taken to hold the post that it shows


class Government:
    def __init__(self, roll: RegisterIndex, day: datetime.date | None, present: frozenset[Speaker]) -> None:
        """`present` are the members of the government whom the debate shows."""
        self._roll, self._day, self._present = roll, day, present
        self._past: dict[Office, list[tuple[RegisterEntry, Post]]] = {}
        self._terms = [(record, term, days_after(term, day)) for record, term in roll.posts] if day else []

    @cached_property
    def listed(self) -> dict[RegisterEntry, list[Post]]:
        """The posts that the register gives for the day."""
        return self._by_holder(
            [(record, term) for record, term, gap in self._terms if not gap and not self._is_stale(term)]
        )

    @cached_property
    def presumed(self) -> dict[RegisterEntry, list[Post]]:
        """The posts of others that were seen around the day, or still lasted when their list stopped."""
        ends = {term.source: term.end for _, term, gap in sorted(self._terms, key=lambda each: -each[2]) if gap >= 0}
        reaching = {term.source for _, term, gap in self._terms if gap <= 0}
        presumed = []
        for record, term, gap in self._terms:
            if term.is_seen:
                lasts = abs(gap) <= SEEN_DAYS and not any(each.is_seen for each in record.terms_on(self._day))
            else:
                lasts = 0 < gap <= LIST_LAG_DAYS and term.source not in reaching and term.end == ends[term.source]
            if lasts and record not in self.listed and not _is_followed(record, term, gap):
                presumed.append((record, term))
        return self._by_holder(presumed)

    def past(self, office: Office) -> list[tuple[RegisterEntry, Post]]:
        """The posts with this office that have ended, the latest first."""
        if office not in self._past:
            ended = sorted((each for each in self._terms if each[2] > 0), key=lambda each: each[2])
            posts = ((record, post) for record, term, _ in ended for post in self._posts(term))
            self._past[office] = [(record, post) for record, post in posts if post.rank(office) is not None]
        return self._past[office]

    def _posts(self, term: Term) -> tuple[Post, ...]:
        return read_posts(term.role, term.portfolio, self._roll.profile)

    def _by_holder(self, terms: list[tuple[RegisterEntry, Term]]) -> dict[RegisterEntry, list[Post]]:
        posts: dict[RegisterEntry, list[Post]] = {}
        for record, term in terms:
            posts.setdefault(record, []).extend(self._posts(term))
        return posts

    def _is_stale(self, term: Term) -> bool:
        return (term.is_outdated or not term.end) and term.source in self._stale_lists

    @cached_property
    def _stale_lists(self) -> set[str]:
        """Old lists with an open term that proves to be over, nearer to the day than the list is.

        The other terms that they left open are then no evidence either.
        """
        if not (day := self._day):
            return set()
        made: dict[str, datetime.date] = {}
        for _, term, _ in self._terms:
            if term.start:
                made[term.source] = max(term.start, made.get(term.source, term.start))
        return {
            term.source
            for record, term, _ in self._terms
            if (age := day - made.get(term.source, day)).days > LIST_LAG_DAYS
            and (term.is_outdated and term.end - day < age if term.end else self._has_successor_present(record, term))
        }

    def _has_successor_present(self, record: RegisterEntry, term: Term) -> bool:
        name = set(words(record.entity.label))
        return any(
            speaker.role is term.role and _is_one_post(speaker, term, self._roll.profile)
            for speaker in self._present
            if not any(words(each.name)[-1] in name for each in self._present)
        )


def _is_one_post(speaker: Speaker, term: Term, profile: Profile) -> bool:
    if term.role is Role.PRIME_MINISTER:
        return True
    one, other = (profile.department_called.get(profile.subjects(each.portfolio)) for each in (speaker, term))
    return term.role is Role.MINISTER and one is other is not None


def _is_followed(record: RegisterEntry, term: Term, gap: int) -> bool:
    """Whether another list knows how this term went on."""
    posts = (other for other in record.terms if other.role in GOVERNMENT_ROLES and not other.is_seen)
    return gap > 0 and any(term.end and other.end and other.end > term.end for other in posts)

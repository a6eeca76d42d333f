"""Who holds which government post on a day. Lists of posts go out of date, so some holders are only presumed."""

import datetime
from functools import cached_property, lru_cache

from linkers.debate import GOVERNMENT_ROLES, Role, Speaker
from linkers.register import Term
from linkers.register.entry import RegisterEntry
from linkers.register.names import words
from linkers.specialist.members.person import LIST_LAG_DAYS
from linkers.specialist.members.register_index import Holding, RegisterIndex
from linkers.specialist.posts import Post, read_posts
from linkers.specialist.profiles.profile import Office, Profile

SEEN_DAYS = 120  # a post that a debate shows is presumed to be held this long before and after it


@lru_cache(maxsize=1)  # the debates of one day follow each other
def _held_on(index: RegisterIndex, day: datetime.date) -> list[Holding]:
    return [each for each in index.posts if each.term.covers(day)]


class Government:
    def __init__(self, index: RegisterIndex, day: datetime.date | None, present: frozenset[Speaker]) -> None:
        """`present` are the members of the government whom the debate shows."""
        self._index, self._day, self._present = index, day, present

    @cached_property
    def listed(self) -> dict[RegisterEntry, list[Post]]:
        """The posts that the register gives for the day."""
        if not self._day:
            return {}
        held = [each for each in _held_on(self._index, self._day) if not self._is_stale(each.term)]
        # Some lists give no portfolios. A debate in the same term of office then tells which it is.
        placed = {record for record, term in held if term.portfolio}
        vague = {record: term for record, term in held if record not in placed and term.role is Role.MINISTER}
        seen = [
            Holding(record, term)
            for record, term in (self._index.presumable_posts if vague else ())
            if term.is_seen and term.portfolio and record in vague and term.overlaps(vague[record])
        ]
        return self._by_holder(held + seen)

    @cached_property
    def presumed(self) -> dict[RegisterEntry, list[Post]]:
        """Unlisted posts: those seen in a debate around the day, or still held when their source was last updated."""
        if not self._day:
            return {}
        presumed = []
        for record, term in self._index.presumable_posts:
            gap = term.days_before(self._day)
            if term.is_seen:
                lasts = abs(gap) <= SEEN_DAYS and not any(each.is_seen for each in record.terms_on(self._day))
            else:
                lasts = 0 < gap <= LIST_LAG_DAYS
            if lasts and record not in self.listed and not _has_later_post(record, term, gap):
                presumed.append(Holding(record, term))
        return self._by_holder(presumed)

    def past(self, office: Office) -> list[tuple[RegisterEntry, Post]]:
        """The posts with this office that have ended, the latest first."""
        posts = self._index.ended_posts(office)
        return [(record, post) for end, record, post in posts if end < self._day] if self._day else []

    def _by_holder(self, terms: list[Holding]) -> dict[RegisterEntry, list[Post]]:
        posts: dict[RegisterEntry, list[Post]] = {}
        for record, term in terms:
            posts.setdefault(record, []).extend(read_posts(term.role, term.portfolio, self._index.profile))
        return posts

    def _is_stale(self, term: Term) -> bool:
        return (term.is_outdated or not term.end) and term.source in self._stale_sources

    @cached_property
    def _stale_sources(self) -> set[str]:
        """Sources that are out of date on the day, so that none of their open-ended terms can be trusted.

        Such a source is old, and leaves a term open that is known to end soon or whose successor is in the debate.
        """
        if not (day := self._day):
            return set()
        return {
            term.source
            for record, term in self._index.open_posts
            if (age := day - self._index.last_updated.get(term.source, day)).days > LIST_LAG_DAYS
            and (term.end - day < age if term.end else self._has_successor_present(record, term))
        }

    def _has_successor_present(self, record: RegisterEntry, term: Term) -> bool:
        name = set(words(record.entity.label))
        return name.isdisjoint(self._surnames_present) and any(
            speaker.role is term.role and _is_same_post(speaker, term, self._index.profile) for speaker in self._present
        )

    @cached_property
    def _surnames_present(self) -> set[str]:
        return {words(each.name)[-1] for each in self._present}


def _is_same_post(speaker: Speaker, term: Term, profile: Profile) -> bool:
    if term.role is Role.PRIME_MINISTER:
        return True
    one, other = (profile.department_called.get(profile.subjects(each.portfolio)) for each in (speaker, term))
    return term.role is Role.MINISTER and one is other is not None


def _has_later_post(record: RegisterEntry, term: Term, gap: int) -> bool:
    """Whether this term has ended and the register lists a later-ending post of the same person."""
    posts = (other for other in record.terms if other.role in GOVERNMENT_ROLES and not other.is_seen)
    return gap > 0 and any(term.end and other.end and other.end > term.end for other in posts)

"""Who holds which government post on a day. Lists of posts go out of date, so some holders are only presumed."""

import datetime
from functools import cached_property, lru_cache
from typing import NamedTuple

from linkers.debate import GOVERNMENT_ROLES, Role, Speaker
from linkers.register import Term
from linkers.register.entry import RegisterEntry
from linkers.register.names import words
from linkers.specialist.members.person import LIST_LAG_DAYS, days_after
from linkers.specialist.members.register_index import RegisterIndex
from linkers.specialist.posts import Post, read_posts
from linkers.specialist.profiles.profile import Office, Profile

SEEN_DAYS = 120  # a post that a debate shows is presumed to be held this long before and after it


class _DatedTerm(NamedTuple):
    record: RegisterEntry
    term: Term
    gap: int  # as `days_after`


@lru_cache(maxsize=1)  # the debates of one day follow each other
def _dated_terms(index: RegisterIndex, day: datetime.date | None) -> list[_DatedTerm]:
    return [_DatedTerm(record, term, days_after(term, day)) for record, term in index.posts] if day else []


class Government:
    def __init__(self, index: RegisterIndex, day: datetime.date | None, present: frozenset[Speaker]) -> None:
        """`present` are the members of the government whom the debate shows."""
        self._index, self._day, self._present = index, day, present
        self._past: dict[Office, list[tuple[RegisterEntry, Post]]] = {}
        self._terms = _dated_terms(index, day)

    @cached_property
    def listed(self) -> dict[RegisterEntry, list[Post]]:
        """The posts that the register gives for the day."""
        held = [(record, term) for record, term, gap in self._terms if not gap and not self._is_stale(term)]
        # Some lists give no portfolios. A debate in the same term of office then tells which it is.
        placed = {record for record, term in held if term.portfolio}
        vague = {record: term for record, term in held if record not in placed and term.role is Role.MINISTER}
        seen = [
            (record, term)
            for record, term, _ in (self._terms if vague else ())
            if term.is_seen and term.portfolio and record in vague and term.overlaps(vague[record])
        ]
        return self._by_holder(held + seen)

    @cached_property
    def presumed(self) -> dict[RegisterEntry, list[Post]]:
        """Unlisted posts: those seen in a debate around the day, or still held when their source was last updated."""
        ends = {term.source: term.end for _, term, gap in sorted(self._terms, key=lambda each: -each.gap) if gap >= 0}
        current_sources = {term.source for _, term, gap in self._terms if gap <= 0}
        presumed = []
        for record, term, gap in self._terms:
            if term.is_seen:
                lasts = abs(gap) <= SEEN_DAYS and not any(each.is_seen for each in record.terms_on(self._day))
            else:
                lasts = (
                    0 < gap <= LIST_LAG_DAYS and term.source not in current_sources and term.end == ends[term.source]
                )
            if lasts and record not in self.listed and not _has_later_post(record, term, gap):
                presumed.append((record, term))
        return self._by_holder(presumed)

    def past(self, office: Office) -> list[tuple[RegisterEntry, Post]]:
        """The posts with this office that have ended, the latest first."""
        if office not in self._past:
            ended = sorted((each for each in self._terms if each.gap > 0), key=lambda each: each.gap)
            posts = ((record, post) for record, term, _ in ended for post in self._posts(term))
            self._past[office] = [(record, post) for record, post in posts if post.rank(office) is not None]
        return self._past[office]

    def _posts(self, term: Term) -> tuple[Post, ...]:
        return read_posts(term.role, term.portfolio, self._index.profile)

    def _by_holder(self, terms: list[tuple[RegisterEntry, Term]]) -> dict[RegisterEntry, list[Post]]:
        posts: dict[RegisterEntry, list[Post]] = {}
        for record, term in terms:
            posts.setdefault(record, []).extend(self._posts(term))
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
        last_updated: dict[str, datetime.date] = {}
        for _, term, _ in self._terms:
            if term.start:
                last_updated[term.source] = max(term.start, last_updated.get(term.source, term.start))
        return {
            term.source
            for record, term, _ in self._terms
            if (age := day - last_updated.get(term.source, day)).days > LIST_LAG_DAYS
            and (term.is_outdated and term.end - day < age if term.end else self._has_successor_present(record, term))
        }

    def _has_successor_present(self, record: RegisterEntry, term: Term) -> bool:
        name = set(words(record.entity.label))
        return not any(words(each.name)[-1] in name for each in self._present) and any(
            speaker.role is term.role and _is_same_post(speaker, term, self._index.profile) for speaker in self._present
        )


def _is_same_post(speaker: Speaker, term: Term, profile: Profile) -> bool:
    if term.role is Role.PRIME_MINISTER:
        return True
    one, other = (profile.department_called.get(profile.subjects(each.portfolio)) for each in (speaker, term))
    return term.role is Role.MINISTER and one is other is not None


def _has_later_post(record: RegisterEntry, term: Term, gap: int) -> bool:
    """Whether this term has ended and the register lists a later-ending post of the same person."""
    posts = (other for other in record.terms if other.role in GOVERNMENT_ROLES and not other.is_seen)
    return gap > 0 and any(term.end and other.end and other.end > term.end for other in posts)

"""Draws a sample from stored debates."""

import datetime
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache

from django.db.models import QuerySet

from annotator.corpus import models as corpus
from annotator.corpus.debates import as_speaker
from annotator.corpus.registers import open_register
from benchmark.sampling import NO_DEPARTMENT, Plan, Sample, SceneOutline, draw_sample
from linkers.debate import GOVERNMENT_ROLES, Debate, House, Role
from linkers.errors import UserError
from linkers.register import Register
from linkers.specialist.departments import department_name


def choose_debates(
    *,
    start: datetime.date | None = None,
    end: datetime.date | None = None,
    house: str = "",
    parliament: str = "",
    demo: bool = False,
) -> QuerySet[corpus.Debate]:
    debates = corpus.Debate.objects.filter(is_current=True, load__is_demo=demo)
    conditions = {"date__gte": start, "date__lte": end, "house": house, "parliament": parliament}
    return debates.filter(**{name: value for name, value in conditions.items() if value})


def sample_debates(
    debates: QuerySet[corpus.Debate], register_files: Iterable[corpus.RegisterFile], plan: Plan
) -> Sample:
    sample = draw_sample(outline_scenes(debates, open_register(file.pk for file in register_files)), plan)
    if not sample.scenes:
        cause = sample.notes[0] if debates.exists() else "No debate fits this choice."
        raise UserError(f"There is nothing to sample. {cause}")
    return sample


def outline_scenes(debates: QuerySet[corpus.Debate], register: Register) -> list[SceneOutline]:
    """In an order that does not depend on the order of loading, so that a seed means the same everywhere."""
    departments = _departments(debates, register)
    scenes = corpus.Scene.objects.filter(debate__in=debates).order_by("position")
    rows = scenes.values_list("debate__key", "pk", "debate", "debate__date", "words", "speaker__party", "speaker__role")
    return [
        SceneOutline(scene, debate, date, words, departments.get(debate, NO_DEPARTMENT), party, role == Role.CHAIR)
        for _, scene, debate, date, words, party, role in sorted(rows, key=lambda row: row[0])
    ]


def _departments(debates: QuerySet[corpus.Debate], register: Register) -> dict[int, str]:
    """For each debate, the department of the member of government who speaks most in it."""
    speakers = corpus.Speaker.objects.filter(debate__in=debates, role__in=GOVERNMENT_ROLES, words__gt=0)
    rows: dict[int, list[corpus.Speaker]] = defaultdict(list)
    for row in speakers.select_related("debate").order_by("pk"):
        rows[row.debate_id].append(row)
    department = cache(department_name)
    spellings: dict[str, str] = {}
    departments = {}
    for debate, government in rows.items():
        words: Counter[str] = Counter()
        for row in government:
            words[row.uri or row.name] += row.words
        [(most, _)] = words.most_common(1)
        portfolios = (_portfolio(row, register) for row in government if (row.uri or row.name) == most)
        if portfolio := next(filter(None, portfolios), ""):
            name = department(portfolio, government[0].debate.parliament, government[0].debate.language)
            departments[debate] = spellings.setdefault(name.casefold(), name)
    return departments


def _portfolio(row: corpus.Speaker, register: Register) -> str:
    if row.portfolio:
        return row.portfolio
    day = row.debate.date
    person = register.identify(as_speaker(row), Debate(row.debate.key, (), date=day, house=House(row.debate.house)))
    terms = register.terms(person.uri) if person else []
    return next((term.portfolio for term in reversed(terms) if term.portfolio and term.covers(day)), "")

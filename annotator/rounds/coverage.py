"""Coverage reports on stored debates: of a run's links, or of the corpus as the specialist would link it now.

A report holds only counts, and still it is kept from whoever can answer some of its text, as the explorer's are.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import chain, zip_longest
from operator import or_

from django.db.models import Q, QuerySet

from annotator.corpus.debates import corpus_debates, read_debate
from annotator.corpus.models import Debate, Run
from annotator.corpus.profiles import NewProfile
from annotator.corpus.registers import current_files, open_register
from annotator.corpus.resources import home_profiles, home_resources
from annotator.corpus.runs import run_links
from annotator.corpus.systems import available_systems
from annotator.rounds.blindness import admit_to_counts, debates_to_answer
from annotator.rounds.models import Project
from annotator.site.models import User
from linkers.errors import UserError
from linkers.specialist.coverage import Coverage, CoverageCounter, setting_name, uses_profiles
from linkers.specialist.profiles.loading import Profiles, read_profile
from linkers.systems import Resources, build_linker
from linkers.wording import counted

MOST_WORDS = 400_000  # in one report, so that a page answers in seconds
LEAST_WORDS = 40_000  # of each parliament, however many share that limit


@dataclass(frozen=True)
class CoverageReport:
    subject: str  # what was linked, and by what
    parliaments: list[Coverage]
    without_trial: list[Coverage] = field(default_factory=list)  # the same debates, if a profile was tried

    @property
    def with_earlier(self) -> list[tuple[Coverage, Coverage | None]]:
        return list(zip_longest(self.parliaments, self.without_trial))

    def __str__(self) -> str:
        parts = [self.subject, *map(str, self.parliaments)]
        parts += (
            f"Without this profile, {each.title} has {counted(each.people_links, 'link')} to people and "
            f"{each.party_links:,} to parties, and links {each.calls_linked:,} of {counted(each.calls, 'call')}."
            for each in self.without_trial
        )
        return "\n".join(parts)


def corpus_coverage(user: User | None, trial: NewProfile | None = None) -> CoverageReport:
    """Links part of the corpus and stores nothing. `user` is None for a command, which nothing is hidden from."""
    debates = corpus_debates()
    if not debates.exists():
        raise UserError("There are no debates to link. Load some first.")
    if user:
        debates = _open_to(user, debates)
    files = current_files(debates.filter(load__is_demo=True).exists())
    resources = home_resources(open_register(files.values_list("pk", flat=True)), None, lambda message: None)
    if not trial:
        rows = _spread(debates)
        return CoverageReport(_subject("specialist", rows, debates), _link(rows, resources))
    with trial.as_file() as path:
        tried = replace(resources, profiles=(path, *resources.profiles))
        profiles = Profiles(tried.profiles)
        settings = set(debates.values_list("parliament", "language"))
        if not (served := [each for each in settings if profiles.file_of(profiles.choose(*each)) == path]):
            profile = read_profile(path)
            raise UserError(
                f"No debate would use this profile, which is for {profile.parliament or profile.language}. The corpus "
                f"has: {'; '.join(sorted(setting_name(*each) for each in settings))}."
            )
        debates = debates.filter(reduce(or_, (Q(parliament=code, language=language) for code, language in served)))
        rows = _spread(debates)
        return CoverageReport(_subject("specialist", rows, debates), _link(rows, tried), _link(rows, resources))


def run_coverage(user: User | None, run: Run, *others: Run) -> CoverageReport:
    """Of the links that the run has stored, together with those of the `others`."""
    if user:
        admit_to_counts(user, run.debates.all())
    runs, debates = (run, *others), Debate.objects.all()
    for each in runs:
        debates = debates.filter(pk__in=each.steps.filter(is_linked=True, speeches__isnull=True).values("debate"))
        if not debates.exists():
            raise UserError(f"{each.system} has not linked a whole debate yet.")
    rows = _spread(debates)
    counter = CoverageCounter(open_register(run.register_files.values_list("pk", flat=True)), Profiles(home_profiles()))
    for row in rows:
        speeches = row.speeches.order_by("position").values_list("pk", flat=True)
        by_speech = zip(*(run_links(each, speeches).values() for each in runs), strict=True)
        counter.add(read_debate(row), [list(chain(*links)) for links in by_speech])
    subject, reports = _subject(" and ".join(each.system for each in runs), rows, debates), counter.reports()
    today = {each.name: each.version for each in available_systems()}
    if any(today.get(each["name"]) != each["version"] for one in runs for each in one.definition):
        warning = "The system or your profiles have changed since this run. Run it again to see what they do now."
        reports = [replace(each, profile="as it was at the time of the run", warning=warning) for each in reports]
    return CoverageReport(subject, reports)


def project_coverage(user: User | None, project: Project) -> CoverageReport:
    """Of the project's run that links members, and of `parties` where that run leaves them to it."""
    runs = [run for run in project.runs.order_by("pk") if uses_profiles(run.system.replace("-then-", ","))]
    if not (runs := [run for run in runs if run.system != "institutions"]):
        raise UserError("This project has no system that links members. Add specialist on its overview.")
    run = min(runs, key=lambda run: run.system != "specialist")
    parties = project.runs.filter(system="parties", status=Run.Status.FINISHED) if run.system == "members" else ()
    return run_coverage(user, run, *parties)


def _open_to(user: User, debates: QuerySet[Debate]) -> QuerySet[Debate]:
    """Without those that the user is annotating. Raises `Blind` if that leaves none."""
    others = debates.exclude(pk__in=debates_to_answer(user))
    admit_to_counts(user, debates := others if others.exists() else debates)
    return debates


def _link(rows: Iterable[Debate], resources: Resources) -> list[Coverage]:
    linker = build_linker("specialist", resources)
    counter = CoverageCounter(resources.register, Profiles(resources.profiles))
    for debate in map(read_debate, rows):
        counter.add(debate, linker.link(debate))
    return counter.reports()


def _spread(debates: QuerySet[Debate]) -> list[Debate]:
    """All debates, or in a large corpus every so many of each parliament and language, by date."""
    groups = defaultdict(list)
    for pk, words, *setting in debates.order_by("date", "pk").values_list("pk", "words", "parliament", "language"):
        groups[tuple(setting)].append((pk, words))
    chosen = []
    for group in groups.values():
        step = math.ceil(sum(words for _, words in group) / max(LEAST_WORDS, MOST_WORDS / len(groups)))
        chosen += [pk for pk, _ in group[:: max(1, step)]]
    return sorted(Debate.objects.in_bulk(chosen).values(), key=lambda row: (row.date, row.pk))


def _subject(system: str, rows: list[Debate], debates: QuerySet[Debate]) -> str:
    if len(rows) < (total := debates.count()):
        return f"The links of {system} in {len(rows):,} of {total:,} debates, spread evenly over time."
    return f"The links of {system} in {counted(total, 'debate')}."

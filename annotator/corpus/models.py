"""The tables of loads, debates, registers, systems and runs. Stored text never changes."""

import hashlib
from pathlib import Path

import orjson
from django.db import models


class Job(models.Model):
    """Work that the worker does in steps, and can resume after any of them."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"
        CANCELLED = "cancelled"
        STOPPED = "stopped"  # its process ended before it did

    status = models.CharField(max_length=10, choices=Status, default=Status.WAITING)
    done = models.PositiveIntegerField(default=0)
    total = models.PositiveIntegerField(default=0)
    message = models.TextField(blank=True)  # what it is doing, or why it failed
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    @property
    def is_active(self) -> bool:
        return self.status in (self.Status.WAITING, self.Status.RUNNING)


def _known_status(name: str) -> models.CheckConstraint:
    return models.CheckConstraint(condition=models.Q(status__in=Job.Status.values), name=name)


class Load(Job):
    """One upload, or one set of paths, read into the corpus."""

    name = models.TextField()
    paths = models.JSONField()
    date = models.DateField(null=True)  # for debates that do not state theirs
    language = models.CharField(max_length=8, blank=True)  # likewise
    day_first = models.BooleanField(null=True)  # for dates that do not show it
    columns = models.JSONField(default=dict)  # the meaning of tables' own headers
    encoding = models.CharField(max_length=8, blank=True, default="")  # of files that are not Unicode
    is_demo = models.BooleanField(default=False)
    upload_folder = models.TextField(blank=True)  # one of `paths`, kept for as long as a file in it has a question
    is_undone = models.BooleanField(default=False)  # what it still holds is only there for the projects that use it

    class Meta:
        constraints = [_known_status("known_load_status")]


class LoadedFile(models.Model):
    """What became of one file of a load."""

    class Outcome(models.IntegerChoices):
        """In the order in which they need attention, but for the last, which goes with the first."""

        WITHOUT_A_DATE = 0, "Without a date"
        DAMAGED = 1
        READ_WITH_A_WARNING = 2, "Read with a warning"
        STORED = 3
        UNCHANGED = 4
        SUPERSEDED = 5
        SKIPPED = 6
        WITH_A_QUESTION = 7, "With a question"

    NOT_READ = (Outcome.WITHOUT_A_DATE, Outcome.WITH_A_QUESTION, Outcome.DAMAGED)

    load = models.ForeignKey(Load, models.CASCADE, related_name="files")
    position = models.PositiveIntegerField()
    name = models.TextField()
    outcome = models.PositiveSmallIntegerField(choices=Outcome)
    detail = models.TextField()
    lacks_language = models.BooleanField(default=False)
    unclear_date = models.TextField(blank=True, default="")  # one whose order of day and month is asked
    table = models.JSONField(null=True)  # a `TablePreview`, while it is asked which column is which
    readings = models.JSONField(null=True)  # a few of its words by code page, while that is asked
    date = models.DateField(null=True)  # as the user gave it for this file
    language = models.CharField(max_length=8, blank=True)  # likewise
    day_first = models.BooleanField(null=True)  # likewise
    columns = models.JSONField(default=dict)  # likewise
    encoding = models.CharField(max_length=8, blank=True, default="")  # likewise
    is_answered = models.BooleanField(default=False)  # and waits to be read again

    class Meta:
        ordering = [
            models.Case(models.When(outcome=7, then=0), default="outcome", output_field=models.IntegerField()),
            "position",
        ]
        constraints = [models.UniqueConstraint(fields=["load", "position"], name="each_file_once_a_load")]


class Debate(models.Model):
    """One version of a debate. A changed file makes a new row, so that no text moves under an answer."""

    load = models.ForeignKey(Load, models.PROTECT, related_name="debates")
    key = models.TextField()  # its id in the proceedings
    digest = models.CharField(max_length=64)
    report = models.TextField(blank=True, db_index=True)  # with `rank`, the file's `Version`, or its `reading_of`
    rank = models.TextField(blank=True)
    is_current = models.BooleanField(default=True)
    displaced_by = models.ForeignKey(Load, models.SET_NULL, null=True, related_name="displaced")  # to undo that load
    file = models.TextField()
    title = models.TextField(blank=True)
    date = models.DateField(db_index=True)
    house = models.CharField(max_length=5, blank=True)
    language = models.CharField(max_length=8, blank=True)
    parliament = models.CharField(max_length=8, blank=True)
    sitting = models.TextField(blank=True)
    words = models.PositiveIntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["key", "digest"], name="each_version_once"),
            models.UniqueConstraint(fields=["key"], condition=models.Q(is_current=True), name="one_current_version"),
        ]


class Speaker(models.Model):
    """Someone as one debate presents them."""

    debate = models.ForeignKey(Debate, models.CASCADE, related_name="speakers")
    name = models.TextField(blank=True)
    uri = models.TextField(blank=True)
    role = models.CharField(max_length=24, blank=True)
    party = models.TextField(blank=True)
    portfolio = models.TextField(blank=True)
    surname = models.TextField(blank=True)
    address = models.TextField(blank=True)
    same_as = models.JSONField(default=list)
    is_attendee = models.BooleanField(default=False)  # on the debate's list of those present
    words = models.PositiveIntegerField(default=0)


class Scene(models.Model):
    debate = models.ForeignKey(Debate, models.CASCADE, related_name="scenes")
    key = models.TextField()
    position = models.PositiveIntegerField()  # in the debate, from 0
    speaker = models.ForeignKey(Speaker, models.CASCADE, related_name="+")  # who says most; the chair only if alone
    words = models.PositiveIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["debate", "position"], name="one_scene_a_position")]


class Speech(models.Model):
    debate = models.ForeignKey(Debate, models.CASCADE, related_name="speeches")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="speeches")
    speaker = models.ForeignKey(Speaker, models.CASCADE, related_name="speeches")
    key = models.TextField()
    position = models.PositiveIntegerField()  # in the debate, from 0
    text = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["debate", "position"], name="one_speech_a_position")]


class RegisterFile(models.Model):
    load = models.ForeignKey(Load, models.PROTECT, related_name="register_files")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    source_digest = models.CharField(max_length=64, blank=True, default="")  # of the bytes that it was read from
    is_from_debates = models.BooleanField(default=False)  # derived from a load's speakers and attendees
    replaced_by = models.ForeignKey("self", models.SET_NULL, null=True, related_name="replaces")  # a later version
    # A correction lists the keys of the terms that it withdraws. Its own terms take their places, in that order.
    withdraws = models.JSONField(null=True)

    @property
    def is_correction(self) -> bool:
        return self.withdraws is not None


class Term(models.Model):
    file = models.ForeignKey(RegisterFile, models.CASCADE, related_name="terms")
    uri = models.TextField()
    name = models.TextField()
    surname = models.TextField(blank=True)
    role = models.CharField(max_length=24, blank=True)
    house = models.CharField(max_length=5, blank=True)
    party = models.TextField(blank=True)
    portfolio = models.TextField(blank=True)
    constituency = models.TextField(blank=True)
    start = models.DateField(null=True)
    end = models.DateField(null=True)
    same_as = models.JSONField(default=list)
    parliament = models.TextField(blank=True, default="")
    gender = models.CharField(max_length=6, blank=True, default="")


class KnowledgeBaseFile(models.Model):
    """One version of a knowledge base, as projects and runs use it."""

    path = models.TextField()  # where it was when it was chosen
    digest = models.CharField(max_length=64, blank=True)  # its SHA-256, which version 0.1.0 did not record
    language = models.CharField(max_length=16, blank=True)  # likewise

    class Meta:
        ordering = ["pk"]

    @property
    def name(self) -> str:
        return Path(self.path).name


class Run(Job):
    """One system's links over some debates, with all that it was given."""

    system = models.TextField()  # a short name, safe as a file name and without a comma
    version = models.TextField()
    definition = models.JSONField(default=list)  # its systems in order of preference, each a `SystemChoice`
    register_files = models.ManyToManyField(RegisterFile, related_name="+")
    kb = models.TextField(blank=True)  # the path of the knowledge base that was chosen for it
    knowledge_bases = models.ManyToManyField(KnowledgeBaseFile, related_name="+")  # those it uses, one a language
    debates = models.ManyToManyField(Debate, through="RunDebate", related_name="runs")
    is_corpus = models.BooleanField(default=False)  # over all debates, and not a project's sample
    estimate = models.PositiveIntegerField(null=True)  # the seconds that were left after its latest step

    class Meta:
        constraints = [_known_status("known_run_status")]

    @property
    def seconds_left(self) -> int | None:
        """None if the run is not running, or has only just started."""
        return self.estimate if self.status == self.Status.RUNNING else None

    @property
    def time_left(self) -> str:
        if self.seconds_left is None:
            return ""
        minutes = round(self.seconds_left / 60)
        if minutes < 2:
            return "about a minute left" if minutes else "less than a minute left"
        return f"about {minutes} minutes left" if minutes < 120 else f"about {round(minutes / 60)} hours left"


class RunDebate(models.Model):
    """A step of a run. It is marked in the transaction that stores its links, so none is lost or doubled."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    debate = models.ForeignKey(Debate, models.PROTECT, related_name="+")
    is_linked = models.BooleanField(default=False)
    speeches = models.JSONField(null=True)  # the keys of those that were linked, if the system was not given them all
    usage = models.JSONField(null=True)  # a language model's counts of requests, tokens and what was dropped

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "debate"], name="each_debate_once_a_run")]


class Entity(models.Model):
    """An entity as one run names it, stored once for all its links."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="entities")
    digest = models.CharField(max_length=32)
    uri = models.TextField()
    label = models.TextField(blank=True)
    type = models.CharField(max_length=12, blank=True)
    same_as = models.JSONField(default=list)
    description = models.TextField(blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["run", "digest"], name="each_entity_once_a_run")]


class Link(models.Model):
    run = models.ForeignKey(Run, models.CASCADE, related_name="links", db_index=False)
    speech = models.ForeignKey(Speech, models.PROTECT, related_name="links", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    entity = models.ForeignKey(Entity, models.CASCADE, null=True, related_name="links")
    system = models.TextField()  # the linker that made it, which in a preference order is not the run's
    score = models.FloatField(null=True)
    reason = models.TextField(blank=True)
    contenders = models.JSONField(default=list)  # the ids of entities of this run
    learned = models.CharField(max_length=5, blank=True, db_default="")  # a value of `linkers.links.Learned`

    class Meta:
        indexes = [models.Index(fields=["run", "speech"])]
        constraints = [
            models.CheckConstraint(condition=models.Q(start__lte=models.F("end")), name="link_start_before_end")
        ]


class Definition(models.Model):
    """A system that an administrator defined. A run keeps a copy, so removing this takes no links away."""

    class Kind(models.TextChoices):
        SPOTLIGHT = "spotlight", "DBpedia Spotlight"
        NIF = "nif", "NIF web service"
        REL = "rel", "REL"
        DICTIONARY = "dictionary", "Table of names"
        OUTPUT = "output", "Another tool's output"
        LLM = "llm", "Language model"
        PLUG_IN = "plug-in", "Plug-in with settings"

    SERVICES = (Kind.SPOTLIGHT, Kind.NIF, Kind.REL, Kind.LLM)

    name = models.CharField(max_length=40, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    argument = models.TextField()  # a service's address, a plug-in with its settings, or the name of a kept file
    summary = models.TextField()


class KnowledgeBaseBuild(Job):
    """A knowledge base that is being built. Its progress counts downloaded megabytes."""

    name = models.CharField(max_length=40, unique=True)
    language = models.CharField(max_length=8)
    upload = models.TextField(blank=True)  # the folder with its sources; without one, it downloads Wikipedia
    contact = models.TextField(blank=True)  # whom Wikimedia can write to about the download

    class Meta:
        constraints = [_known_status("known_build_status")]


def ids_in_use(model: type[models.Model]) -> set[int]:
    """The ids that runs and projects list. This app may not import projects, so it follows relations."""
    return {
        id
        for relation in model._meta.get_fields(include_hidden=True)
        if isinstance(relation, models.ManyToOneRel) and relation.field.model._meta.auto_created
        for id in relation.field.model._base_manager.values_list(relation.field.attname, flat=True).distinct()
    }


def digest_of(value: object, size: int = 32) -> str:
    """A hash of `size` bytes, in hexadecimal, that is equal for equal dataclasses in any process."""
    return hashlib.blake2b(orjson.dumps(value), digest_size=size).hexdigest()

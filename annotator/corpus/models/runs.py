"""Runs and their links."""

from django.db import models

from annotator.corpus.models.debates import Debate, Speech
from annotator.corpus.models.jobs import Job
from annotator.corpus.models.registers import RegisterFile


class Run(Job):
    """One system's links over some debates, with all that it was given."""

    system = models.TextField()  # a short name, safe as a file name and without a comma
    version = models.TextField()
    definition = models.JSONField(default=list)  # its systems in order of preference, each the fields of a `Choice`
    register_files = models.ManyToManyField(RegisterFile, related_name="+")
    kb = models.TextField(blank=True)  # the path of its knowledge base
    debates = models.ManyToManyField(Debate, through="RunDebate", related_name="runs")
    is_corpus = models.BooleanField(default=False)  # over all debates, and not a project's sample
    estimate = models.PositiveIntegerField(null=True)  # the seconds that were left after its latest step

    @property
    def time_left(self) -> str:
        """In words, and only while it runs."""
        if self.status != self.Status.RUNNING or self.estimate is None:
            return ""
        minutes = round(self.estimate / 60)
        if minutes < 2:
            return "about a minute left" if minutes else "less than a minute left"
        return f"about {minutes} minutes left" if minutes < 120 else f"about {round(minutes / 60)} hours left"


class RunDebate(models.Model):
    """A step of a run. It is marked in the transaction that stores its links, so none is lost or doubled."""

    run = models.ForeignKey(Run, models.CASCADE, related_name="steps")
    debate = models.ForeignKey(Debate, models.PROTECT, related_name="+")
    is_linked = models.BooleanField(default=False)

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

"""The explorer's index of a run. All of it derives from the run and the debates, so it can be made again."""

import uuid

from django.db import models

from annotator.corpus.models import Job, Run, RunDebate


class Index(Job):
    run = models.OneToOneField(Run, models.CASCADE, related_name="index")
    stamp = models.UUIDField(default=uuid.uuid4)  # changes with the contents, which tells a server to read them again
    rules = models.PositiveSmallIntegerField(default=0)  # the `indexing.RULES` by which it was made


class Subject(models.Model):
    """One entity or speaker, under all its URIs."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="subjects")
    uri = models.TextField()
    label = models.TextField()
    type = models.CharField(max_length=12, blank=True)
    description = models.TextField(blank=True)
    same_as = models.JSONField(default=list)
    folded = models.TextField()  # the words of its label, to search in


class Alias(models.Model):
    subject = models.ForeignKey(Subject, models.CASCADE, related_name="aliases")
    digest = models.CharField(max_length=32, db_index=True)  # of a URI's spelling key

    class Meta:
        constraints = [models.UniqueConstraint(fields=["subject", "digest"], name="each_alias_once_a_subject")]


class IndexedName(models.Model):
    """The wording of a mention, or the name of a party. The packed rows refer to it by id."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="names")
    is_party = models.BooleanField()
    text = models.TextField()
    folded = models.TextField()
    aliases = models.JSONField(default=list)  # a party's other names

    class Meta:
        db_table = "explore_name"
        # Not for parties, whose names may be longer than an index of PostgreSQL holds.
        constraints = [
            models.UniqueConstraint(
                fields=["index", "text"], condition=models.Q(is_party=False), name="each_wording_once"
            )
        ]


class IndexedDebate(models.Model):
    """One debate's rows of the three tables in `columns`, packed. It is deleted when the run drops the debate."""

    index = models.ForeignKey(Index, models.CASCADE, related_name="parts")
    step = models.OneToOneField(RunDebate, models.CASCADE, related_name="+")
    mentions = models.BinaryField()
    interruptions = models.BinaryField()
    shares = models.BinaryField()  # rows of `SpokenWords`

    class Meta:
        db_table = "explore_part"


class Surroundings(models.Model):
    """The words near one subject's mentions in one debate: a line for each, which starts with its link's id."""

    part = models.ForeignKey(IndexedDebate, models.CASCADE, related_name="+")
    subject = models.ForeignKey(Subject, models.CASCADE, related_name="+")
    lines = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["part", "subject"], name="surroundings_once_a_subject")]

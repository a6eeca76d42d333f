"""Loaded files and their debates. Text is written once and never changes."""

from django.db import models

from annotator.corpus.models.jobs import Job


class Load(Job):
    """One upload, or one set of paths, read into the corpus."""

    name = models.TextField()
    paths = models.JSONField()
    date = models.DateField(null=True)  # for debates that do not state theirs
    language = models.CharField(max_length=8, blank=True)  # likewise
    is_demo = models.BooleanField(default=False)
    upload_folder = models.TextField(blank=True)  # one of `paths`, kept for as long as a file in it has a question


class LoadedFile(models.Model):
    """What became of one file of a load."""

    class Outcome(models.IntegerChoices):
        """In the order in which they need attention."""

        WITHOUT_A_DATE = 0, "Without a date"
        DAMAGED = 1
        READ_WITH_A_WARNING = 2, "Read with a warning"
        STORED = 3
        UNCHANGED = 4
        SUPERSEDED = 5
        SKIPPED = 6

    load = models.ForeignKey(Load, models.CASCADE, related_name="files")
    position = models.PositiveIntegerField()
    name = models.TextField()
    outcome = models.PositiveSmallIntegerField(choices=Outcome)
    detail = models.TextField()
    lacks_language = models.BooleanField(default=False)
    date = models.DateField(null=True)  # as the user gave it for this file
    language = models.CharField(max_length=8, blank=True)  # likewise
    is_answered = models.BooleanField(default=False)  # and waits to be read again

    class Meta:
        ordering = ["outcome", "position"]
        constraints = [models.UniqueConstraint(fields=["load", "position"], name="each_file_once_a_load")]


class Debate(models.Model):
    """One version of a debate. A changed file makes a new row, so that no text moves under an answer."""

    load = models.ForeignKey(Load, models.PROTECT, related_name="debates")
    key = models.TextField()  # its id in the proceedings
    digest = models.CharField(max_length=64)
    report = models.TextField(blank=True, db_index=True)  # with `rank`, the file's `Version`, if it states one
    rank = models.TextField(blank=True)
    is_current = models.BooleanField(default=True)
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
    speaker = models.ForeignKey(Speaker, models.CASCADE, related_name="+")  # who says most in it, the chair last
    words = models.PositiveIntegerField()


class Speech(models.Model):
    debate = models.ForeignKey(Debate, models.CASCADE, related_name="speeches")
    scene = models.ForeignKey(Scene, models.CASCADE, related_name="speeches")
    speaker = models.ForeignKey(Speaker, models.CASCADE, related_name="speeches")
    key = models.TextField()
    position = models.PositiveIntegerField()  # in the debate, from 0
    text = models.TextField()

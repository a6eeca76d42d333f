"""The tables of debates, registers and runs. Text is written once and never changes."""

from django.db import models


class Job(models.Model):
    """Work that the worker does in steps, and can take up again after any of them."""

    class Status(models.TextChoices):
        WAITING = "waiting"
        RUNNING = "running"
        FINISHED = "finished"
        FAILED = "failed"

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


class Load(Job):
    """One upload, or one set of paths, read into the corpus."""

    name = models.TextField()
    paths = models.JSONField()
    date = models.DateField(null=True)  # for debates that do not state theirs
    language = models.CharField(max_length=8, blank=True)  # likewise
    is_demo = models.BooleanField(default=False)


class LoadedFile(models.Model):
    """What became of one file of a load."""

    class Outcome(models.IntegerChoices):
        """In the order in which they need attention."""

        DAMAGED = 0
        READ_WITH_A_WARNING = 1, "Read with a warning"
        STORED = 2
        UNCHANGED = 3
        SKIPPED = 4

    load = models.ForeignKey(Load, models.CASCADE, related_name="files")
    position = models.PositiveIntegerField()
    name = models.TextField()
    outcome = models.PositiveSmallIntegerField(choices=Outcome)
    detail = models.TextField()

    class Meta:
        ordering = ["outcome", "position"]
        constraints = [models.UniqueConstraint(fields=["load", "position"], name="each_file_once_a_load")]


class Debate(models.Model):
    """One version of a debate. A changed file makes a new row, so that no text moves under an answer."""

    load = models.ForeignKey(Load, models.PROTECT, related_name="debates")
    key = models.TextField()  # its id in the proceedings
    digest = models.CharField(max_length=64)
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


class RegisterFile(models.Model):
    load = models.ForeignKey(Load, models.PROTECT, related_name="register_files")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)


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


class Run(Job):
    """One system's links over some debates, with all that it was given."""

    system = models.TextField()
    version = models.TextField()
    register_files = models.ManyToManyField(RegisterFile, related_name="+")
    kb = models.TextField(blank=True)  # the path of its knowledge base
    debates = models.ManyToManyField(Debate, through="RunDebate", related_name="runs")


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

    class Meta:
        indexes = [models.Index(fields=["run", "speech"])]

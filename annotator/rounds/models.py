"""The tables of a project. Answers are only ever added; everything about them is derived."""

from django.db import models
from django.db.models import F, Q
from django.db.models.functions import Length
from django.db.models.lookups import LessThanOrEqual

from annotator.corpus.models import Job, KnowledgeBaseFile, RegisterFile, Run, Scene, Speech
from annotator.site.models import OneTimeLink, User


class Project(models.Model):
    name = models.CharField(max_length=200, unique=True)
    owners = models.ManyToManyField(User, related_name="owned_projects")
    created = models.DateTimeField(auto_now_add=True)
    sampling = models.JSONField()  # a `sampling_record`; empty if its scenes were not drawn at random
    register_files = models.ManyToManyField(RegisterFile, related_name="+")
    kb = models.TextField(blank=True)  # the path of the knowledge base that was chosen for it
    knowledge_bases = models.ManyToManyField(KnowledgeBaseFile, related_name="+")  # those it uses, one a language
    runs = models.ManyToManyField(Run, related_name="projects")
    unpooled_runs = models.ManyToManyField(Run, related_name="+")  # those that are only scored
    pooled_runs = models.ManyToManyField(Run, related_name="+")  # those whose links are in its phrases by now
    is_linking = models.BooleanField(default=True)  # its runs are under way, or their links not yet pooled
    revision = models.PositiveIntegerField(default=0)  # how often its links have been pooled
    first_revealed = models.DateTimeField(null=True)  # from then on, annotators may have learnt from each other
    in_pairs = models.BooleanField(default=False)  # each scene goes to two of the seats, not to all
    is_demo = models.BooleanField(default=False)
    is_imported = models.BooleanField(default=False)  # it has releases that were made elsewhere, and no sample
    is_archived = models.BooleanField(default=False)  # it is listed apart


class Refresh(Job):
    """Other resources and new runs for a project. They stay apart from it until an owner has seen what they reopen."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="refreshes")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    register_files = models.ManyToManyField(RegisterFile, related_name="+")
    knowledge_bases = models.ManyToManyField(KnowledgeBaseFile, related_name="+")
    runs = models.ManyToManyField(Run, related_name="+")  # each replaces the project's run of that system
    is_whole = models.BooleanField(default=True)  # or else it is about single runs, and the resources stay
    changes = models.JSONField(default=list)  # in words
    effects = models.JSONField(default=list)  # on the phrases of each scene
    applied = models.DateTimeField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project"], condition=Q(applied=None), name="one_open_refresh")]


class Wikimedia(Job):
    """The owner's consent to send phrases and searches to Wikipedia and Wikidata, and the job that prefetches."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="wikimedia")
    is_on = models.BooleanField(default=True)
    contact = models.TextField()  # Wikimedia asks whom to write to about the requests


class NameLookup(Job):
    """The owner's consent to look up the sample's names on Wikipedia once, and the job that does it."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="name_lookup")
    contact = models.TextField()
    refresh = models.JSONField(null=True)  # the `RefreshChoice` that follows it; a new project has none
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")  # of that refresh
    faults = models.JSONField(default=list)  # in the URIs of the profiles and registers, in words
    gold_faults = models.JSONField(default=list)  # in those of the gold, which only some may see


class Lookup(models.Model):
    """What Wikimedia gave for a name or a URI. It is kept, so that saving and releasing never wait for the network."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="lookups", db_index=False)
    query = models.TextField()
    entities = models.JSONField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "query"], name="each_lookup_once")]


class ConfirmedType(models.Model):
    """The type that the team gave a gold entity. It overrides the register's and the linkers'."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="confirmed_types")
    uri = models.TextField()
    type = models.CharField(max_length=12)
    author = models.ForeignKey(User, models.PROTECT, related_name="+")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["project", "uri"],
                condition=Q(LessThanOrEqual(Length("uri"), 600)),  # PostgreSQL cannot index a much longer text
                name="one_type_an_entity",
            ),
            models.CheckConstraint(
                condition=Q(type__in=["person", "organisation", "place", "other"]), name="confirmed_type_is_known"
            ),
        ]


class IdentityCorrection(models.Model):
    """The columns of `benchmark.annotation.corrections.Correction`. To undo one, a copy is added that names it."""

    STANDING = Q(undoes=None, undoing=None)

    project = models.ForeignKey(Project, models.CASCADE, related_name="identity_corrections")
    kind = models.CharField(max_length=12)
    entity = models.JSONField()
    other = models.JSONField()
    mentions = models.JSONField(default=list)  # the places to which a replacement is limited
    undoes = models.OneToOneField("self", models.CASCADE, null=True, related_name="undoing")
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # none when a command made it
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Guidelines(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="guidelines")
    version = models.PositiveIntegerField()
    text = models.TextField()  # Markdown
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        get_latest_by = "version"
        constraints = [models.UniqueConstraint(fields=["project", "version"], name="each_guidelines_version_once")]


class Seat(models.Model):
    """One annotator's place in a project. Answers belong to the seat, so a successor carries on with them."""

    class Kind(models.TextChoices):
        PERSON = "person"
        MODEL = "model"

    project = models.ForeignKey(Project, models.CASCADE, related_name="seats")
    number = models.PositiveSmallIntegerField()
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="seats")
    holders = models.ManyToManyField(User, related_name="+")  # everyone who has ever seen its answers
    is_active = models.BooleanField(default=True)  # the round does not wait for a closed seat
    added = models.DateTimeField(null=True)  # if that was after a consensus had opened
    guidelines_read = models.PositiveIntegerField(default=0)  # the last version that its annotator was shown
    kind = models.CharField(max_length=6, choices=Kind, blank=True, db_default="", default="")  # as an owner stated it
    is_scripted = models.BooleanField(db_default=False, default=False)  # a program, not the page, sent answers for it

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="each_seat_number_once"),
            models.UniqueConstraint(fields=["project", "user"], name="one_seat_a_person"),
            models.CheckConstraint(condition=Q(is_active=True) | Q(user=None), name="closed_seat_is_empty"),
        ]

    @property
    def name(self) -> str:
        return self.user.username if self.user else f"Annotator {self.number}"

    @property
    def is_model(self) -> bool:
        return self.kind == self.Kind.MODEL or bool(self.user and self.user.is_model)


class Invitation(OneTimeLink):
    seat = models.OneToOneField(Seat, models.CASCADE, related_name="invitation")


class _NotDropped(models.Manager["SampleScene"]):
    def get_queryset(self) -> models.QuerySet["SampleScene"]:
        return super().get_queryset().filter(is_dropped=False)


class SampleScene(models.Model):
    """What annotators get at a time: a scene of the corpus, or a piece of a long one."""

    IN_CONSENSUS = Q(revision__gt=0, frozen_revision=F("revision"))

    project = models.ForeignKey(Project, models.CASCADE, related_name="scenes")
    scene = models.ForeignKey(Scene, models.PROTECT, related_name="+")  # the whole of it
    speeches = models.ManyToManyField(Speech, related_name="samples")  # those to annotate
    key = models.TextField()  # its id in a release: the scene's, and for a piece also which speeches it has
    speaker = models.TextField(blank=True)  # the name of whoever says most in it
    words = models.PositiveIntegerField()
    number = models.PositiveIntegerField()  # in the sample, from 1
    department = models.TextField()
    revision = models.PositiveIntegerField(default=0)  # of the last pooling that changed its phrases
    frozen_revision = models.PositiveIntegerField(default=0)  # answers to phrases up to this one have been revealed
    first_revealed = models.DateTimeField(null=True)  # it stays when the scene is reopened
    round = models.PositiveIntegerField(default=0)  # from 1: scenes that were first revealed together share one
    is_pilot = models.BooleanField(default=False)  # its round was revealed while other scenes were still open
    assigned = models.ManyToManyField(Seat, related_name="+")  # see `assignment.teams`
    is_dropped = models.BooleanField(default=False)  # it is out of the sample, and keeps its answers

    objects = _NotDropped()  # also behind `project.scenes`
    with_dropped = models.Manager["SampleScene"]()

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="each_scene_number_once"),
            models.CheckConstraint(condition=Q(frozen_revision__lte=F("revision")), name="frozen_revision_exists"),
        ]

    @property
    def in_consensus(self) -> bool:
        return 0 < self.revision == self.frozen_revision

    @property
    def is_piece(self) -> bool:
        return self.key != self.scene.key


class SamplingFrame(models.Model):
    """The debates that a sample was drawn from. Version 0.1.0 did not record them."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="frame")
    debates = models.JSONField()  # their keys, which corrected minutes keep


class SampleChange(models.Model):
    """An extension of the sample, or a scene that was added or dropped by hand."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="sample_changes")
    record = models.JSONField()  # for `benchmark.sampling.describe_change`
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]


class Phrase(models.Model):
    """A span that the systems found. It never moves; a later pooling can only change its candidates."""

    scene = models.ForeignKey(SampleScene, models.CASCADE, related_name="phrases")
    speech = models.ForeignKey(Speech, models.PROTECT, related_name="+")
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    candidates = models.JSONField()  # in the order in which they are offered
    revision = models.PositiveIntegerField()  # answers given before this pooling saw too few candidates
    judged = models.JSONField(null=True)  # the entities that are no news to its answers, if not just `candidates`

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["scene", "speech", "start"], name="each_phrase_once"),
            models.CheckConstraint(condition=Q(start__lte=F("end")), name="phrase_span_in_order"),
        ]

    @property
    def text(self) -> str:
        return self.speech.text[self.start : self.end]


class Answer(models.Model):
    """The columns of `benchmark.annotation.answers.Answer`, and how the answer came about."""

    key = models.CharField(max_length=32, unique=True)  # made by the browser, so that sending twice stores once
    scene = models.ForeignKey(SampleScene, models.PROTECT, related_name="answers", db_index=False)
    speech = models.ForeignKey(Speech, models.PROTECT, related_name="+", db_index=False)
    start = models.PositiveIntegerField()
    end = models.PositiveIntegerField()
    step = models.CharField(max_length=12)
    seat = models.ForeignKey(Seat, models.PROTECT, null=True, related_name="answers")
    author = models.ForeignKey(User, models.PROTECT, related_name="+", db_index=False)
    verdict = models.CharField(max_length=14, blank=True)
    entities = models.JSONField(default=list)
    parts = models.JSONField(default=list)
    span = models.JSONField(null=True)  # [start, end] of the mention, if the annotator moved the phrase's edges
    is_flagged = models.BooleanField(default=False)
    note = models.TextField(blank=True)
    revision = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now_add=True)
    text = models.TextField()  # the words of the mention
    position = models.PositiveSmallIntegerField(null=True)  # of the chosen candidate in the list, from 1
    milliseconds = models.PositiveIntegerField(null=True)  # that the phrase was on the screen
    refusal = models.TextField(blank=True)  # why it does not count; it is kept all the same

    class Meta:
        indexes = [models.Index(fields=["scene", "speech"])]
        constraints = [
            models.CheckConstraint(condition=Q(start__lt=F("end")), name="answer_span_not_empty"),
            models.CheckConstraint(
                condition=Q(step__in=["independent", "proposal"], seat__isnull=False) | Q(step="ruling"),
                name="answer_is_a_seats_or_a_ruling",
            ),
            models.CheckConstraint(
                condition=Q(verdict__in=["", "link", "nil", "not-a-mention"]), name="verdict_is_known"
            ),
        ]


class Submission(models.Model):
    """A seat has answered every phrase of a scene, and has looked for mentions that the systems missed."""

    scene = models.ForeignKey(SampleScene, models.CASCADE, related_name="submissions")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="submissions")
    revision = models.PositiveIntegerField()
    created = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["scene", "seat"], name="one_submission_a_seat")]


class Sight(models.Model):
    """Records that someone saw answers, links or gold on the text of one of `project`, `sampled` and `speech`."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="+")  # its results
    sampled = models.ForeignKey(SampleScene, models.CASCADE, null=True, related_name="+")
    speech = models.ForeignKey(Speech, models.CASCADE, null=True, related_name="+")  # in the explorer
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="+")  # if it was as a successor in it
    created = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [
            models.CheckConstraint(
                condition=Q(project__isnull=False, sampled=None, speech=None)
                | Q(project=None, sampled__isnull=False, speech=None)
                | Q(project=None, sampled=None, speech__isnull=False),
                name="sight_of_one_thing",
            ),
            models.UniqueConstraint(fields=["user", "project"], name="one_sight_a_project"),
            models.UniqueConstraint(fields=["user", "speech"], name="one_sight_a_speech"),
        ]


class KeptSight(models.Model):
    """What a `Sight` leaves when its project or debate is deleted, since the same text can be loaded again."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    speeches = models.JSONField()  # each a `SpeechFingerprint.as_json()`, which holds none of its words

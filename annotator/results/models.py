"""A release is written once and never changes. It holds a copy of everything needed to score it."""

import io
from functools import cached_property

from django.db import models
from django.utils import timezone

from annotator.rounds.models import Project
from annotator.site.models import User
from benchmark.formats.jsonl import parse_jsonl
from benchmark.releases.contents import Provenance, ReleasedIdentity
from benchmark.releases.file_names import GOLD, PROVENANCE, run_path
from linkers.links import LinkedSpeech


class Release(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="releases")
    number = models.PositiveIntegerField()
    author = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")  # none when a command made it
    created = models.DateTimeField(default=timezone.now)  # an imported release keeps its own date
    checksum = models.CharField(max_length=64)  # the SHA-256 of its SHA256SUMS
    scenes = models.PositiveIntegerField()
    linked_phrases = models.PositiveIntegerField()
    left_out = models.JSONField()  # the open and disputed scenes, in words
    failed_systems = models.JSONField()
    model_labelled = models.BooleanField()
    systems = models.JSONField(default=dict)  # by name: its version, what it drew on, and whether it was `pooled`
    changes = models.JSONField(default=list)  # since the release before it, in words

    class Meta:
        ordering = ["-number"]
        constraints = [
            models.UniqueConstraint(fields=["project", "number"], name="each_release_number_once"),
            models.CheckConstraint(condition=models.Q(number__gte=1), name="releases_count_from_one"),
        ]

    @cached_property
    def provenance(self) -> Provenance:
        document = ReleaseDocument.objects.filter(release=self, path=PROVENANCE).first()
        return Provenance.model_validate_json(bytes(document.content)) if document else Provenance()

    @cached_property
    def identity(self) -> ReleasedIdentity | None:
        """None for an imported gold, and for a release of version 0.1.0."""
        contents = (bytes(document.content) for document in self.documents.all() if document.path == PROVENANCE)
        return next((Provenance.model_validate_json(content).identity for content in contents), None)


class PublicationSettings(models.Model):
    """What the project's next release will say of itself."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="publication")
    details = models.JSONField()  # a `Publication`


class ReleaseFile(models.Model):
    """The gold or one run as JSON Lines: the very bytes that are scored and downloaded."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="files")
    system = models.TextField(blank=True)  # empty for the gold
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]  # the gold, then the runs in the project's order
        constraints = [models.UniqueConstraint(fields=["release", "system"], name="each_system_once_a_release")]

    @property
    def path(self) -> str:
        """Its place in an export."""
        return run_path(self.system) if self.system else GOLD

    def speeches(self) -> list[LinkedSpeech]:
        return parse_jsonl(io.BytesIO(self.content), self.path)


class ReleaseDocument(models.Model):
    """Whatever else the checksum covers: the independent answers, the guidelines, the tables, the provenance."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="documents")
    path = models.TextField()
    content = models.BinaryField()

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(fields=["release", "path"], name="each_path_once_a_release"),
            models.CheckConstraint(condition=~models.Q(path=""), name="each_document_has_a_path"),
        ]

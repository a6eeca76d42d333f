"""What administrators add to the built-in linkers: systems of their own, and knowledge bases."""

from django.db import models

from annotator.corpus.models.jobs import Job


class Definition(models.Model):
    """A system that an administrator defined. A run keeps a copy, so removing this takes no links away."""

    class Kind(models.TextChoices):
        SPOTLIGHT = "spotlight", "DBpedia Spotlight"
        NIF = "nif", "NIF web service"
        REL = "rel", "REL"
        DICTIONARY = "dictionary", "Table of names"
        OUTPUT = "output", "Another tool's output"

    SERVICES = (Kind.SPOTLIGHT, Kind.NIF, Kind.REL)

    name = models.CharField(max_length=40, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    argument = models.TextField()  # a service's address, or the name under which its file is kept
    summary = models.TextField()


class KnowledgeBaseBuild(Job):
    """Its progress counts downloaded megabytes."""

    name = models.CharField(max_length=40, unique=True)
    language = models.CharField(max_length=8)
    upload = models.TextField(blank=True)  # the folder with its sources; without one, it downloads Wikipedia

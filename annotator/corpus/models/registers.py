"""Stored registers."""

from django.db import models

from annotator.corpus.models.debates import Load


class RegisterFile(models.Model):
    load = models.ForeignKey(Load, models.PROTECT, related_name="register_files")
    name = models.TextField()
    digest = models.CharField(max_length=64, unique=True)
    is_from_debates = models.BooleanField(default=False)  # what the load's speakers and attendees show, not a list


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

"""The tables of debates, registers and runs."""

from annotator.corpus.models.debates import Debate, Load, LoadedFile, Scene, Speaker, Speech
from annotator.corpus.models.jobs import Job
from annotator.corpus.models.registers import RegisterFile, Term
from annotator.corpus.models.runs import Entity, Link, Run, RunDebate

__all__ = [
    "Debate",
    "Entity",
    "Job",
    "Link",
    "Load",
    "LoadedFile",
    "RegisterFile",
    "Run",
    "RunDebate",
    "Scene",
    "Speaker",
    "Speech",
    "Term",
]

"""The tables of debates, registers, systems and runs."""

from annotator.corpus.models.debates import Debate, Load, LoadedFile, Scene, Speaker, Speech
from annotator.corpus.models.jobs import Job
from annotator.corpus.models.registers import RegisterFile, Term
from annotator.corpus.models.runs import Entity, Link, Run, RunDebate
from annotator.corpus.models.systems import Definition, KnowledgeBaseBuild

__all__ = [
    "Debate",
    "Definition",
    "Entity",
    "Job",
    "KnowledgeBaseBuild",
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

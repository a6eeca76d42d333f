"""What a release holds."""

import datetime
from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import BaseModel, Field

from benchmark.releases.publication import Publication
from linkers.links import LinkedSpeech
from linkers.wording import counted

MODEL_LABELLED = "model-labelled"
WITH_UNSETTLED = "With the unsettled scenes"  # a grouping of agreement figures


class ReleasedKnowledgeBase(BaseModel):
    name: str
    language: str
    sha256: str

    def __str__(self) -> str:
        return f"{self.name} ({self.language}, SHA-256 {self.sha256[:12]})"


class ReleasedLanguageModel(BaseModel):
    """What it takes to repeat a language model's run, without its address and key."""

    model: str
    prompt: str  # all the instructions, as they were sent
    words: int  # of debate in one request
    max_tokens: int


class ReleasedSystem(BaseModel):
    version: str = ""
    kb: str = ""
    knowledge_bases: list[ReleasedKnowledgeBase] = Field(default=[], exclude_if=lambda value: not value)
    registers: list[str] = []
    language_models: list[ReleasedLanguageModel] = Field(default=[], exclude_if=lambda value: not value)
    usage: dict[str, int] = Field(default={}, exclude_if=lambda value: not value)  # of its language models
    settings: list[str] = Field(default=[], exclude_if=lambda value: not value)  # of its plug-ins
    pooled: bool = False  # the annotators saw its links
    imported_from: str = ""  # a file's name
    translated: bool = Field(default=False, exclude_if=lambda value: not value)  # its identifiers, on import

    @property
    def is_accepted(self) -> bool:
        """Whether to score the run without checking its kind of identifier: Tellers made it or translated it."""
        return not self.imported_from or self.translated


class ReleasedAgreement(BaseModel):
    """An agreement figure, with the answers and the group of phrases on which it was measured."""

    period: str
    grouping: str  # empty for all phrases
    group: str
    name: str
    n: int
    value: float | None = None
    interval: tuple[float, float] | None = None
    observed: float | None = None
    expected: float | None = None
    why_undefined: str = ""


class ReleasedIdentity(BaseModel):
    """How far the gold's identifiers can judge a system that was made elsewhere."""

    entities: int
    without_public_id: int
    with_unchecked_id: int
    open_questions: int
    corrections: int  # merges, splits and replacements

    @property
    def summary(self) -> str:
        local, unchecked = (counted(n, "has", "have") for n in (self.without_public_id, self.with_unchecked_id))
        entities = counted(self.entities, "entity", "entities")
        text = f"Of its {entities}, {local} no public id and {unchecked} an unchecked one."
        if self.open_questions:
            questions = counted(self.open_questions, "question of identity was", "questions of identity were")
            text += f" {questions} open: the links that wait for an answer are not judged."
        return text


class Provenance(BaseModel):
    """How the gold and the runs came about."""

    systems: dict[str, ReleasedSystem] = {}  # one for each run, in order
    # Those from which the annotators' candidates and search results came.
    knowledge_bases: list[ReleasedKnowledgeBase] = Field(default=[], exclude_if=lambda value: not value)
    left_out: list[str] = []  # the open and disputed scenes, in words
    failed_systems: list[str] = []
    model_labelled: bool = False
    plan: dict[str, Any] = {}  # of the sample
    # The day of each version, if there are several.
    guidelines: list[datetime.date] = Field(default=[], exclude_if=lambda value: not value)
    agreement: list[ReleasedAgreement] = []
    revised_answers: int = 0  # independent answers that were changed after their scene's consensus had opened
    successors: int = 0  # how many more people than seats gave the independent answers
    identity: ReleasedIdentity | None = Field(default=None, exclude_if=lambda value: not value)
    imported_from: str = ""  # a file's name, if the gold was not made with Tellers
    model_seats: list[int] = Field(default=[], exclude_if=lambda value: not value)  # that an owner marked as a model
    publication: Publication | None = Field(default=None, exclude_if=lambda value: not value)
    splits: dict[str, Literal["train", "dev", "test"]] = Field(default={}, exclude_if=lambda value: not value)


@dataclass(frozen=True)
class ReleaseContents:
    gold: list[LinkedSpeech]
    runs: dict[str, list[LinkedSpeech]]
    provenance: Provenance
    independent: dict[str, list[LinkedSpeech]] = field(default_factory=dict)  # by pseudonym
    guidelines: str = ""
    earlier_guidelines: list[str] = field(default_factory=list)  # from version 1


def scene_of(speech: LinkedSpeech) -> tuple[str, ...]:
    """A key for the speech's scene. A speech with no scene counts as a scene of its own."""
    return (speech.debate, speech.scene) if speech.scene else (speech.id,)

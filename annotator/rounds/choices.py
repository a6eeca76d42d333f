"""What a researcher chooses for a new project, with the defaults and limits that page, command and API share."""

import datetime
from typing import Annotated, Any, Self

from django.db.models import Count, QuerySet
from pydantic import BaseModel, Field, StringConstraints, ValidationError

from annotator.corpus.debates import corpus_debates
from annotator.corpus.models import Debate, RegisterFile
from annotator.corpus.register_choice import registers_fitting
from annotator.corpus.registers import current_files, registers_of
from annotator.corpus.systems import knowledge_bases
from annotator.rounds.samples import sample_debates
from annotator.site.http import BadField
from benchmark.sampling import Plan, Sample, Strata
from linkers.debate import House
from linkers.errors import UserError

DEFAULT_SYSTEMS = ("members", "parties", "institutions", "generalist")
DEFAULT_ANNOTATORS = 2
MOST_ANNOTATORS = 50
MOST_WORDS = 5_000_000

RowId = Annotated[int, Field(gt=0, lt=2**63)]


def uses_demo_debates() -> bool:
    """The demo's debates can be sampled until real ones are loaded. The two are never mixed."""
    return not corpus_debates().filter(load__is_demo=False).exists()


class UserChoice(BaseModel):
    """What a page, a command or an API call asks for."""

    @classmethod
    def of(cls, fields: dict[str, Any]) -> Self:
        """A field that is None gets its default. The first invalid field raises a `UserError`."""
        try:
            return cls.model_validate({name: value for name, value in fields.items() if value is not None})
        except ValidationError as invalid:
            first = invalid.errors()[0]
            raise UserError(f"{first['loc'][0]}: {first['msg']}.") from None


class SampleChoice(UserChoice):
    """The same choice of the same debates always gives the same sample."""

    debates: list[RowId] | None = Field(default=None, max_length=20_000, description="Their ids. By default, all.")
    start: datetime.date | None = None
    end: datetime.date | None = None
    house: House = House.UNKNOWN
    parliament: Annotated[str, StringConstraints(to_upper=True, pattern=r"^[^\x00]*$")] = ""
    words: int = Field(default=Plan.words, ge=1, le=MOST_WORDS)
    strata: Strata = Plan.strata
    seed: int = Field(default=Plan.seed, ge=0)
    shortest: int = Field(default=Plan.shortest, ge=0, description="Of a scene, in words.")
    longest: int | None = Field(default=None, ge=1, description="A scene of more words is cut, between speeches.")
    whole_debates: bool = False
    registers: list[RowId] | None = Field(
        default=None, max_length=20_000, description="The ids of register files. By default, the parliament's."
    )

    def chosen_debates(self) -> QuerySet[Debate]:
        limits = {"date__gte": self.start, "date__lte": self.end, "house": self.house, "parliament": self.parliament}
        debates = corpus_debates().filter(**{name: value for name, value in limits.items() if value})
        if self.debates is not None:
            debates = debates.filter(pk__in=self.debates)
            if missing := set(self.debates) - set(debates.values_list("pk", flat=True)):
                raise BadField("debates", f"No loaded debate in this period and house has the id {min(missing)}.")
        return debates

    def register_files(self) -> list[RegisterFile]:
        files = list(current_files(uses_demo_debates()))
        if self.registers is None:
            return (
                registers_of(self.parliament, files)
                if self.parliament
                else registers_fitting(self.chosen_debates(), files)
            )
        if missing := set(self.registers) - {file.pk for file in files}:
            raise BadField("registers", f"No register file has the id {min(missing)}.")
        return [file for file in files if file.pk in self.registers]

    def default_kb(self) -> str:
        """The path of an installed knowledge base in the language of most chosen debates, or "" if there is none."""
        languages = self.chosen_debates().values_list("language").annotate(count=Count("pk"))
        commonest = [language for language, _ in languages.order_by("-count", "language")[:1]]
        return next((str(kb.path) for kb in knowledge_bases() if kb.language in commonest), "")

    def draw(self) -> Sample:
        """Draw the sample. Nothing is stored."""
        plan = Plan(self.words, self.seed, self.strata, self.whole_debates, self.shortest, self.longest)
        return sample_debates(self.chosen_debates(), self.register_files(), plan)


class ProjectChoice(SampleChoice):
    name: str = Field(pattern=r"^[^\x00]*$")
    systems: list[str] = Field(default=list(DEFAULT_SYSTEMS), min_length=1, max_length=100)
    kb: str | None = Field(default=None, description='By default one in the language of most debates; "" for none.')
    look_up: str = Field(
        default="", description="Your e-mail address, to make the knowledge base by sending the names to Wikipedia."
    )
    annotators: int = Field(default=DEFAULT_ANNOTATORS, ge=1, le=MOST_ANNOTATORS)
    in_pairs: bool = Field(default=False, description="Each scene goes to two of the annotators, not to all.")
    guidelines: str | None = Field(default=None, description="In Markdown. By default, the starting guidelines.")

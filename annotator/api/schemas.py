"""What the endpoints' requests and replies have in common."""

import datetime
from typing import Annotated

from ninja import Field, Schema
from ninja.pagination import LimitOffsetPagination
from pydantic import AfterValidator, ConfigDict

from annotator.corpus import models

# For `openapi_extra`, which would otherwise promise JSON.
FILE = {"responses": {200: {"description": "A file", "content": {"*/*": {"schema": {"format": "binary"}}}}}}


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("null characters are not allowed")
    return text


StorableText = Annotated[str, AfterValidator(_storable)]


class RequestBody(Schema):
    """A request's JSON. A misspelt key is refused, since its default would quietly take its place."""

    model_config = ConfigDict(extra="forbid")


class Paging(LimitOffsetPagination):
    class Input(LimitOffsetPagination.Input):
        limit: int = Field(100, ge=1, le=1_000)
        offset: int = Field(0, ge=0, le=10**9)


class JobOut(Schema):
    id: int
    status: models.Job.Status
    is_active: bool = Field(description="Ask again until this is false.")
    done: int
    total: int
    message: str
    created: datetime.datetime


class MessagesOut(Schema):
    messages: list[str] = Field(description="The outcome, and then any warnings.")

"""JSON replies, checked against the shape that a service's contract gives them."""

from typing import TypeVar

from pydantic import TypeAdapter, ValidationError

T = TypeVar("T")


def read_json(shape: TypeAdapter[T], reply: bytes) -> T:
    """A reply of another shape raises a ValueError of one line."""
    try:
        return shape.validate_json(reply)
    except ValidationError as error:
        fault = error.errors()[0]
        if fault["type"] == "json_invalid":
            raise ValueError(f"expected JSON, found {reply[:60].decode(errors='replace')!r}") from None
        place = ".".join(map(str, fault["loc"])) or "its top level"
        raise ValueError(f"at {place}: {fault['msg'].removeprefix('Value error, ')}") from None

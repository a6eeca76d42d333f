"""Problems that the user can fix. Pages and commands show their message, never a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike


class UserError(Exception):
    """A problem that the user can fix. The message is one line with the cause and, if there is one, the remedy."""

    @property
    def printed(self) -> str:
        """The message for a terminal, where a list may take several lines."""
        return str(self)


class BadFile(UserError):
    """A file cannot be read, for this `cause`."""

    def __init__(self, file: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = file, cause, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}"


@contextmanager
def as_bad_file(file: str | PathLike[str], line: int | None = None) -> Iterator[None]:
    """Turns a `ValueError` into a `BadFile` at that place."""
    try:
        yield
    except ValueError as error:
        raise BadFile(file, str(error), line) from None

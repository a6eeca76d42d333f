"""Problems that the user can fix. Pages and commands show their message, never a traceback."""

from os import PathLike


class UserError(Exception):
    """The message is one line that names the cause and, where there is one, the way out."""


class BadFile(UserError):
    def __init__(self, file: str | PathLike[str], cause: str, line: int | None = None) -> None:
        super().__init__(file, cause, line)
        self.file, self.cause, self.line = file, cause, line

    def __str__(self) -> str:
        place = f"{self.file}, line {self.line}" if self.line else self.file
        return f"{place}: {self.cause}"

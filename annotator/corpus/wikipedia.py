"""Downloads a language's Wikipedia and builds a knowledge base from it. It needs no database."""

import datetime
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from annotator.site.home import HOME
from linkers.errors import BadFile, UserError
from linkers.generalist.kb.build import build_kb
from linkers.remote.dumps import DownloadProgress, download_dump

DOWNLOADS = HOME / "downloads"


def default_name(language: str) -> str:
    """A name with today's date, so that a newer build never replaces one that a project uses."""
    return f"{language}wiki-{datetime.date.today()}"


def build_from_wikipedia(
    language: str,
    out: Path,
    progress: DownloadProgress,
    tell: Callable[[str], None],
    *,
    keep: bool = False,
    contact: str = "",
) -> None:
    """The dump stays until the knowledge base is there, so that no failure costs a second download."""
    with _download_folder(language) as folder:
        files = download_dump(language, folder, progress, tell, contact)
        try:
            build_kb(files, language, out, tell=tell)
        except BadFile as error:
            if Path(error.file) not in files:
                raise
            raise UserError(f"{str(error).rstrip('.')}. Delete that file to have it downloaded again.") from error
        if keep:
            tell(f"The dump is in {folder}. Delete that folder to get a newer one next time.")
        else:
            shutil.rmtree(folder)


def discard_download(language: str) -> None:
    with _download_folder(language) as folder:
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _download_folder(language: str) -> Iterator[Path]:
    folder = DOWNLOADS / f"{language}wiki"
    DOWNLOADS.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder.with_suffix(".lock"), timeout=0):
            yield folder
    except Timeout:
        raise UserError(f"Another process is at work on {folder.name}. Wait until it has finished.") from None

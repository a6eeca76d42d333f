"""Finds a language's newest Wikipedia dump, and downloads it so that it can be resumed at any byte."""

import datetime
import hashlib
import os
import re
import shutil
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

import httpx
import orjson

from linkers.errors import UserError
from linkers.remote.http import Client, ServiceError, Unavailable, known_contact, public_address, web_address

MONTHS_BACK = 3
_CHECKSUM_LINE = re.compile(r"^([0-9a-f]{64}) [ *]?(?:\./)?(\w[\w.-]*\.xml\.bz2)\s*$", re.MULTILINE)

# Called with a file's name, the bytes received, and the total (0 if the server does not say).
DownloadProgress = Callable[[str, int, int], None]


class _DumpFile(NamedTuple):
    url: str
    sha256: str = ""
    is_optional: bool = False


def dumps_address() -> str:
    return str(web_address(os.environ.get("TELLERS_DUMPS_URL") or "https://dumps.wikimedia.org")).rstrip("/")


def download_dump(
    language: str, folder: Path, progress: DownloadProgress, tell: Callable[[str], None], contact: str = ""
) -> list[Path]:
    """Download a dump into `folder` and return its files. After a failure, a new call resumes the same dump."""
    if not (contact := known_contact(contact)):
        tell("Wikimedia asks for your e-mail address, and may refuse a download without it.")
    client = Client(contact=contact, tell=tell)
    folder.mkdir(parents=True, exist_ok=True)
    plan = folder / "parts.json"
    if not plan.exists():
        draft = plan.with_suffix(".part")
        draft.write_bytes(orjson.dumps(list(map(list, _find_files(client, language)))))
        draft.replace(plan)
    files = []
    for part in (_DumpFile(*fields) for fields in orjson.loads(plan.read_bytes())):
        file = folder / part.url.rpartition("/")[2]
        try:
            if not file.exists():
                tell(f"Downloading {public_address(part.url)}")
                _download(client, part, file, progress)
            files.append(file)
        except ServiceError as error:
            if error.status != 404:
                raise
            if not part.is_optional:
                shutil.rmtree(folder)  # this dump is gone for good, so the next try looks for the newest
                raise UserError(f"There is no dump at {public_address(part.url)}. Check the language.") from None
            tell(f"There is no {file.name}, so entities will have no Wikidata ids.")
    return files


def _find_files(client: Client, language: str) -> list[_DumpFile]:
    """The newest complete monthly export, or else the dump in the older layout."""
    site, wiki = dumps_address(), f"{language}wiki"
    latest = f"{site}/{wiki}/latest/{wiki}-latest-"
    wikidata_ids = _DumpFile(latest + "page_props.sql.gz", is_optional=True)
    month = datetime.datetime.now(datetime.UTC).date().replace(day=1)
    for _ in range(MONTHS_BACK):
        export = f"{site}/other/mediawiki_content_current/{wiki}/{month}/xml/bzip2/"
        try:
            if listed := client.get(export + "SHA256SUMS", lambda reply: _CHECKSUM_LINE.findall(reply.decode())):
                return [*(_DumpFile(export + name, sha256) for sha256, name in listed), wikidata_ids]
        except ServiceError as error:
            if error.status != 404:
                raise
        month = (month - datetime.timedelta(days=1)).replace(day=1)
    return [_DumpFile(latest + "pages-articles-multistream.xml.bz2"), wikidata_ids]


def _download(client: Client, part: _DumpFile, file: Path, progress: DownloadProgress) -> None:
    draft = file.with_name(file.name + ".part")
    draft.touch()
    while True:
        size = draft.stat().st_size
        try:
            client.retry(partial(_fetch_rest, client, part.url, draft, partial(progress, file.name)))
            break
        except Unavailable:
            if draft.stat().st_size <= size:  # keep trying as long as each round brings more bytes
                raise
    if part.sha256:
        with draft.open("rb") as stream:
            is_intact = hashlib.file_digest(stream, "sha256").hexdigest() == part.sha256
        if not is_intact:
            draft.unlink()
            raise ServiceError(part.url, "the download does not match its checksum. Try again to fetch it anew")
    draft.replace(file)


def _fetch_rest(client: Client, url: str, draft: Path, progress: Callable[[int, int], None]) -> None:
    """`If-Range` makes the server start afresh if the file has changed, so two dumps are never spliced."""
    version_file = draft.with_suffix(".version")
    version = version_file.read_text("utf-8") if version_file.exists() else ""
    start = max(0, draft.stat().st_size - 1) if version else 0  # asking for one byte again keeps the range valid
    headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-", "If-Range": version} if start else {})
    with client.stream(url, headers) as response, draft.open("r+b") as stream:
        if response.status_code != httpx.codes.PARTIAL_CONTENT:
            start = 0
        elif not response.headers.get("Content-Range", "").startswith(f"bytes {start}-"):
            raise ServiceError(url, "the server sent another part of the file than was asked for")
        stream.truncate(stream.seek(start))
        if not start:
            version_file.write_text(response.headers.get("Last-Modified") or response.headers.get("ETag", ""), "utf-8")
        rest = int(response.headers.get("Content-Length", 0))
        if rest > shutil.disk_usage(draft).free:
            raise UserError(f"{draft.parent} has no room for the remaining {rest / 1e6:,.0f} MB of {draft.stem}.")
        for chunk in response.iter_raw():
            stream.write(chunk)
            progress(stream.tell(), start + rest if rest else 0)

"""Replies of outside services, kept on disk for a week.

This is not an HTTP cache: it also keeps replies to POST, and only those that the caller could parse.
"""

import hashlib
import re
import shutil
import time
from contextlib import suppress
from pathlib import Path

import httpx

from linkers.scratch import scratch_folder

KEPT_FOR_SECONDS = 7 * 24 * 3600
_SWEEP_EVERY_SECONDS = 24 * 3600
_SWEPT = ".replies-swept"  # marks a server's folder as ours, and is as old as its last sweep
_REPLY_NAME = re.compile("[0-9a-f]{64}")


class Cache:
    """A file for each request, in a folder for each server. Processes can share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, request: httpx.Request) -> bytes | None:
        file = self._file(request)
        try:
            return file.read_bytes() if _age(file) < KEPT_FOR_SECONDS else None
        except (FileNotFoundError, PermissionError):  # on Windows, while another process replaces it
            return None

    def put(self, request: httpx.Request, reply: bytes) -> None:
        file = self._file(request)
        file.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self.folder, ".draft-", is_shared=True) as scratch:
            (draft := scratch / file.name).write_bytes(reply)
            with suppress(PermissionError):  # on Windows, while another process reads the same reply
                draft.replace(file)
        # Only marked folders, since a notebook may choose a cache folder that also holds files of its own.
        for server in {file.parent, *(mark.parent for mark in self.folder.glob(f"*/{_SWEPT}"))}:
            _delete_expired(server)

    def forget(self, url: httpx.URL) -> None:
        shutil.rmtree(self.folder_of(url), ignore_errors=True)

    def folder_of(self, url: httpx.URL) -> Path:
        server = "".join(letter if letter.isalnum() else "-" for letter in url.netloc.decode())
        return self.folder / server

    def _file(self, request: httpx.Request) -> Path:
        asked = f"{request.method} {request.url} {request.headers['Accept']}\n".encode() + request.content
        return self.folder_of(request.url) / hashlib.sha256(asked).hexdigest()


def _delete_expired(server: Path) -> None:
    """At most once a day, since a folder may hold a reply for every speech of a corpus."""
    with suppress(OSError):  # another process may be deleting the folder
        if (mark := server / _SWEPT).exists() and _age(mark) < _SWEEP_EVERY_SECONDS:
            return
        mark.touch()
        for file in server.iterdir():
            with suppress(OSError):  # or reading, replacing or deleting this file
                if _REPLY_NAME.fullmatch(file.name) and _age(file) >= KEPT_FOR_SECONDS:
                    file.unlink()


def _age(file: Path) -> float:
    return time.time() - file.stat().st_mtime

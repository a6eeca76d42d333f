"""Replies of outside services, kept on disk for a week.

This is not an HTTP cache: it also keeps replies to POST, and only those that the caller could parse.
"""

import hashlib
import shutil
import time
from contextlib import suppress
from pathlib import Path

import httpx

from linkers.scratch import scratch_folder

KEPT_FOR_SECONDS = 7 * 24 * 3600


class Cache:
    """A file for each request, in a folder for each server. Processes can share it."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get(self, request: httpx.Request) -> bytes | None:
        file = self._file(request)
        try:
            return file.read_bytes() if time.time() - file.stat().st_mtime < KEPT_FOR_SECONDS else None
        except (FileNotFoundError, PermissionError):  # on Windows, while another process replaces it
            return None

    def put(self, request: httpx.Request, reply: bytes) -> None:
        file = self._file(request)
        file.parent.mkdir(parents=True, exist_ok=True)
        with scratch_folder(self.folder, ".draft-", is_shared=True) as scratch:
            (draft := scratch / file.name).write_bytes(reply)
            with suppress(PermissionError):  # on Windows, while another process reads the same reply
                draft.replace(file)

    def forget(self, url: httpx.URL) -> None:
        shutil.rmtree(self.folder_of(url), ignore_errors=True)

    def folder_of(self, url: httpx.URL) -> Path:
        server = "".join(letter if letter.isalnum() else "-" for letter in url.netloc.decode())
        return self.folder / server

    def _file(self, request: httpx.Request) -> Path:
        asked = f"{request.method} {request.url} {request.headers['Accept']}\n".encode() + request.content
        return self.folder_of(request.url) / hashlib.sha256(asked).hexdigest()

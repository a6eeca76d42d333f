"""Writes a release as a zip, and reads one from a zip or a folder, verifying its checksums."""

import io
import re
import zipfile
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path

from pydantic import AwareDatetime, BaseModel, Field

from benchmark.formats.reading import MAX_MEGABYTES
from benchmark.releases.changes import without_doubtful_changes
from benchmark.releases.file_names import README, RELEASE_INFO, SUMS
from benchmark.releases.files import Files, checksum, read_json, required_file, sha256
from linkers.errors import BadFile
from linkers.readers.files.compression import DAMAGE
from linkers.readers.files.text import decode

MAX_FILES = 1000
FORMAT = 2
_CHECKSUM_LINE = re.compile(r"([0-9a-f]{64})  ((?:runs/|answers/|data/)?[\w%()+@,= -][\w%()+@,.= -]{0,240}\.\w+)")


class ReleaseInfo(BaseModel):
    """The contents of release.json. The checksum leaves this file out, so equal contents have equal checksums."""

    name: str
    number: int = Field(ge=1, le=1_000_000)
    created: AwareDatetime = Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9000, 1, 1, tzinfo=UTC))
    checksum: str
    changes: list[str]
    format: int = 1  # version 0.1.0 wrote none


def as_zip(files: Files, folder: str) -> bytes:
    """The same files always give the same bytes: nothing comes from the clock, the platform or their order."""
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w") as archive:
        for path in sorted(files):
            member = zipfile.ZipInfo(f"{folder}/{path}", date_time=(1980, 1, 1, 0, 0, 0))
            member.create_system, member.external_attr = 3, 0o100644 << 16  # Unix; a file that all may read
            archive.writestr(member, files[path], zipfile.ZIP_DEFLATED, compresslevel=3)
    return out.getvalue()


def is_zip(content: bytes) -> bool:
    return content.startswith(b"PK\x03\x04")


def read_zip(content: bytes, file: str) -> tuple[ReleaseInfo, Files]:
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            folder = min((path for path in sizes if path.rpartition("/")[2] == SUMS), key=len, default="")[: -len(SUMS)]
            inside = {path.removeprefix(folder): size for path, size in sizes.items() if path.startswith(folder)}
            return _read_verified(inside, lambda path: archive.read(folder + path), file)
    except (zipfile.BadZipFile, *DAMAGE, RuntimeError, ValueError):
        raise BadFile(file, "the zip is damaged, cut off or locked with a password") from None


def read_folder(folder: Path) -> tuple[ReleaseInfo, Files]:
    paths = (
        path for pattern in ("*", "runs/*", "answers/*", "data/*") for path in folder.glob(pattern) if path.is_file()
    )
    sizes = {path.relative_to(folder).as_posix(): path.stat().st_size for path in paths}
    return _read_verified(sizes, lambda path: (folder / path).read_bytes(), str(folder))


def _read_verified(sizes: dict[str, int], read: Callable[[str], bytes], source: str) -> tuple[ReleaseInfo, Files]:
    """Read release.json and the files that SHA256SUMS lists. Raises `BadFile` if one is missing or changed."""
    if SUMS not in sizes:
        raise BadFile(source, f"not a whole release of Tellers: it has no {SUMS}. Give the gold and the runs as files")
    if len(sizes) > MAX_FILES or sum(sizes.values()) > MAX_MEGABYTES * 1_000_000:
        raise BadFile(source, f"a release has at most {MAX_FILES:,} files and {MAX_MEGABYTES} MB, unpacked")
    try:
        found = {path: read(path) for path in sizes if not path.endswith("/")}
        files = {}
        for number, line in enumerate(decode(found[SUMS], SUMS).splitlines(), 1):
            if not (listed := _CHECKSUM_LINE.fullmatch(line)) or listed[2] in (RELEASE_INFO, README):
                raise BadFile(SUMS, "expected a SHA-256 and the path of one of a release's files", number)
            digest, path = listed.groups()
            files[path] = required_file(found, path)
            if sha256(files[path]) != digest:
                raise BadFile(path, "it was changed after the release was frozen")
        edition = read_json(found, RELEASE_INFO, ReleaseInfo)
        if edition.checksum != checksum(files):
            raise BadFile(SUMS, "it was changed after the release was frozen")
        if added := [path for path in found.keys() - files.keys() if re.fullmatch(r"runs/[^.].*\.jsonl", path)]:
            raise BadFile(added[0], "this run is not part of the release; take it out, and give it as a further run")
    except BadFile as error:
        raise BadFile(source, str(error)) from None
    if edition.format < FORMAT:
        edition.changes = without_doubtful_changes(edition.changes)
    return edition, files

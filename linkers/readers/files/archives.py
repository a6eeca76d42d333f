"""Unpacks untrusted zip, tar and compressed files: only plain files, only into one folder, within limits."""

import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any, NamedTuple, cast

from linkers.errors import BadFile
from linkers.file_system import storable_name
from linkers.readers.files.compression import COMPRESSIONS, decompressed

MAX_MEMBERS = 200_000
MAX_FOLDER_DEPTH = 50
MAX_GIGABYTES = 50
MAX_EXPANSION = 200  # times the archive's size; annotated XML, which packs best, expands some 20 times
ALWAYS_ALLOWED_BYTES = 20_000_000

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError)
_CHUNK_BYTES = 1 << 18


class Refusal(NamedTuple):
    member: str
    cause: str  # why it was not unpacked


class Allowance:
    """The bytes and files that may still be unpacked from an archive and the archives inside it."""

    def __init__(self, archive: Path) -> None:
        expanded = max(archive.stat().st_size * MAX_EXPANSION, ALWAYS_ALLOWED_BYTES)
        self.archive, self.bytes, self.members = archive, min(expanded, MAX_GIGABYTES * 10**9), MAX_MEMBERS

    def spend(self, bytes: int = 0, members: int = 0) -> None:
        self.bytes -= bytes
        self.members -= members
        if self.members < 0:
            raise BadFile(self.archive, f"more than the limit of {MAX_MEMBERS:,} files in one archive")
        if self.bytes < 0:
            raise BadFile(
                self.archive, f"it unpacks past the limit of {MAX_EXPANSION} times its size or {MAX_GIGABYTES} GB"
            )


class _BoundedReads(io.BufferedReader):
    """tarfile reads a long name or an extended header in one call, whatever size the archive claims for it."""

    def read(self, size: int | None = -1) -> bytes:
        if size is None or not 0 <= size <= _CHUNK_BYTES:
            raise tarfile.ReadError("an oversized header")
        return super().read(size)


def is_packed(path: Path) -> bool:
    with path.open("rb") as file:
        head = file.read(tarfile.BLOCKSIZE)
    return head.startswith((*_ZIP, *COMPRESSIONS)) or _is_tar(head)


def unpack(archive: Path, target: Path, allowance: Allowance) -> list[Refusal]:
    """Make `target` a folder with the archive's members, or the one file that was compressed."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with archive.open("rb") as file:
        magic = file.read(tarfile.BLOCKSIZE)
    try:
        if magic.startswith(_ZIP):
            return list(_unzip(archive, target, allowance))
        with archive.open("rb") as file, decompressed(file) as stream:
            is_tar = _is_tar(stream.read(tarfile.BLOCKSIZE))
            stream.seek(0)
            if is_tar:
                return list(_untar(_BoundedReads(cast(Any, stream)), target, allowance))
            _copy(stream, target, allowance)
            return []
    except (*_DAMAGE, OSError) as error:
        if isinstance(error, OSError) and error.errno:
            raise BadFile(archive, f"it could not be unpacked: {error.strerror}") from None
        raise BadFile(archive, f"a damaged archive ({error}); download it again") from None


def _is_tar(head: bytes) -> bool:
    return head[257:263] in (b"ustar\0", b"ustar ") and b"\0" in head[:257]


def _unzip(archive: Path, folder: Path, allowance: Allowance) -> Iterator[Refusal]:
    with zipfile.ZipFile(archive) as packed:
        allowance.spend(members=len(packed.infolist()))
        folder.mkdir()
        for member in packed.infolist():
            if member.is_dir():
                continue
            is_link = member.external_attr >> 28 == 0o12
            cause = "it has a password" if member.flag_bits & 1 else _reason_to_refuse(member.filename, is_link, folder)
            if cause:
                yield Refusal(member.filename, cause)
                continue
            try:
                with packed.open(member) as stream:
                    _copy(stream, _target_of(member.filename, folder), allowance)
            except _DAMAGE as error:  # each member has a checksum of its own, so the others are sound
                _target_of(member.filename, folder).unlink(missing_ok=True)
                yield Refusal(member.filename, f"damaged in the archive ({error})")


def _untar(stream: IO[bytes], folder: Path, allowance: Allowance) -> Iterator[Refusal]:
    folder.mkdir()
    with tarfile.open(fileobj=stream, mode="r:") as packed:
        for member in packed:
            allowance.spend(members=1)
            if member.isdir():
                continue
            if cause := _reason_to_refuse(member.name, not member.isfile(), folder):
                allowance.spend(member.size)
                yield Refusal(member.name, cause)
            elif content := packed.extractfile(member):
                _copy(content, _target_of(member.name, folder), allowance)
        stream.seek(packed.offset)
    # tarfile takes a damaged or missing header for the end, and a compressed stream's checksum comes last.
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError("it breaks off before its end")
    while chunk := stream.read(_CHUNK_BYTES):
        allowance.spend(len(chunk))


def _reason_to_refuse(name: str, is_link: bool, folder: Path) -> str:
    """For zip and tar alike. Stricter than `tarfile.data_filter`, which Python has only from 3.11.4."""
    as_on_windows = PureWindowsPath(name)
    if as_on_windows.anchor or ".." in as_on_windows.parts:
        return "its name points outside the archive"
    if len(as_on_windows.parts) > MAX_FOLDER_DEPTH:
        return f"it lies past the limit of {MAX_FOLDER_DEPTH} folders deep"
    if is_link:
        return "a link or device, which could point outside the archive"
    place = _target_of(name, folder)
    if place.exists() or any(parent.is_file() for parent in place.parents[: len(as_on_windows.parts) - 1]):
        return "an earlier file in the archive has its name"
    return ""


def _target_of(name: str, folder: Path) -> Path:
    return folder.joinpath(*map(storable_name, PurePosixPath(name.replace("\\", "/")).parts))


def _copy(stream: IO[bytes], target: Path, allowance: Allowance) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:
        while chunk := stream.read(_CHUNK_BYTES):
            allowance.spend(len(chunk))
            file.write(chunk)

"""Unpacks zip, tar and compressed files from strangers: only plain files, only inside one folder, within limits."""

import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, Any

from linkers.errors import BadFile
from linkers.readers.files.compression import COMPRESSIONS, decompressed

MAX_MEMBERS = 200_000
MAX_FOLDER_DEPTH = 50
MAX_GIGABYTES = 50
MAX_SWELLING = 200  # annotated XML, which packs best, swells some 20 times
ALWAYS_ALLOWED_BYTES = 20_000_000

_ZIP = (b"PK\x03\x04", b"PK\x05\x06")
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, ValueError, NotImplementedError)
_CHUNK_BYTES = 1 << 18

Refusal = tuple[str, str]  # a member, and why it was not unpacked


@dataclass
class Allowance:
    """What an archive may still unpack to, together with the archives inside it."""

    archive: Path
    bytes: int
    members: int

    @classmethod
    def of(cls, archive: Path) -> "Allowance":
        swollen = max(archive.stat().st_size * MAX_SWELLING, ALWAYS_ALLOWED_BYTES)
        return cls(archive, min(swollen, MAX_GIGABYTES * 10**9), MAX_MEMBERS)

    def spend(self, bytes: int = 0, members: int = 0) -> None:
        self.bytes -= bytes
        self.members -= members
        if self.members < 0:
            raise BadFile(self.archive, f"more than the limit of {MAX_MEMBERS:,} files in one archive")
        if self.bytes < 0:
            raise BadFile(
                self.archive, f"it unpacks past the limit of {MAX_SWELLING} times its size or {MAX_GIGABYTES} GB"
            )


class _Member(tarfile.TarInfo):
    def _proc_member(self, archive: tarfile.TarFile) -> Any:
        """tarfile's hook for subclasses. It reads a header with a long name into memory, whatever its size."""
        if not self.isreg() and self.size > _CHUNK_BYTES:
            raise tarfile.ReadError("an oversized header")
        return super()._proc_member(archive)  # type: ignore[misc]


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
                return list(_untar(stream, target, allowance))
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
            if cause := "it has a password" if member.flag_bits & 1 else _objection(member.filename, is_link, folder):
                yield member.filename, cause
                continue
            try:
                with packed.open(member) as stream:
                    _copy(stream, _place(member.filename, folder), allowance)
            except _DAMAGE as error:  # each member has a checksum of its own, so the others are sound
                _place(member.filename, folder).unlink(missing_ok=True)
                yield member.filename, f"damaged in the archive ({error})"


def _untar(stream: IO[bytes], folder: Path, allowance: Allowance) -> Iterator[Refusal]:
    folder.mkdir()
    with tarfile.open(fileobj=stream, mode="r:", tarinfo=_Member) as packed:
        for member in packed:
            allowance.spend(members=1)
            if member.isdir():
                continue
            if cause := _objection(member.name, not member.isfile(), folder):
                allowance.spend(member.size)
                yield member.name, cause
            elif content := packed.extractfile(member):
                _copy(content, _place(member.name, folder), allowance)
        stream.seek(packed.offset)
    # tarfile takes a damaged or missing header for the end, and a compressed stream's checksum comes last.
    if stream.read(tarfile.BLOCKSIZE) != bytes(tarfile.BLOCKSIZE):
        raise EOFError("it breaks off before its end")
    while chunk := stream.read(_CHUNK_BYTES):
        allowance.spend(len(chunk))


def _objection(name: str, is_link: bool, folder: Path) -> str:
    as_on_windows = PureWindowsPath(name)
    if as_on_windows.anchor or ".." in as_on_windows.parts:
        return "its name points outside the archive"
    if len(as_on_windows.parts) > MAX_FOLDER_DEPTH:
        return f"it lies past the limit of {MAX_FOLDER_DEPTH} folders deep"
    if is_link:
        return "a link or device, which could point outside the archive"
    place = _place(name, folder)
    if place.exists() or any(parent.is_file() for parent in place.parents[: len(as_on_windows.parts) - 1]):
        return "an earlier file in the archive has its name"
    return ""


def _place(name: str, folder: Path) -> Path:
    return folder / PurePosixPath(name.replace("\\", "/"))


def _copy(stream: IO[bytes], target: Path, allowance: Allowance) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    with target.open("xb") as file:
        while chunk := stream.read(_CHUNK_BYTES):
            allowance.spend(len(chunk))
            file.write(chunk)

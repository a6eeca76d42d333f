import gzip
import io
import shutil
import tarfile
import tempfile
import zipfile

import pytest
from hypothesis import given, strategies

from linkers.readers.files import archives
from linkers.readers.files.paths import find_files
from linkers.sources import read_sources
from tests.samples import DEBATE, PARLAMINT, SAMPLES, SITTING, VLOS, debate_of, source_of


def debates_at(path):
    return [debate for source in read_sources([path]) for debate in source.debates]


def zipped(path, members, compression=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(path, "w", compression) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return path


def tarred(path, members, mode="w:gz"):
    with tarfile.open(path, mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return path


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """Where archives are unpacked."""
    (tmp_path / "scratch").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "scratch"))
    return tmp_path / "scratch"


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_an_archive_reads_as_its_folder_whatever_its_name(tmp_path, scratch, kind):
    archive = shutil.move(shutil.make_archive(tmp_path / "samples", kind, SAMPLES), tmp_path / "download")
    assert debates_at(archive) == debates_at(SAMPLES)
    assert str(archive / "vlos.xml") in [source.name for source in read_sources([archive])]
    assert list(scratch.iterdir()) == []


def test_files_compressed_one_by_one_find_their_companions(tmp_path):
    for file in shutil.copytree(PARLAMINT, tmp_path / "corpus").rglob("*.xml"):
        file.with_suffix(".xml.gz").write_bytes(gzip.compress(file.read_bytes()))
        file.unlink()
    assert debates_at(tmp_path / "corpus") == [debate_of(SITTING)]


@pytest.mark.parametrize("pack", [zipped, tarred])
def test_a_member_that_points_outside_is_refused_and_the_rest_is_read(tmp_path, scratch, pack):
    names = ["../../up.xml", "..\\up.xml", str(tmp_path / "absolute.xml")]
    archive = pack(tmp_path / "a", dict.fromkeys(names, VLOS.read_bytes()) | {"good.xml": DEBATE.read_bytes()})
    reading = read_sources([archive])
    assert all("points outside the archive" in next(reading).error.cause for _ in names)
    assert [file.name for file in tmp_path.rglob("*.xml")] == ["good.xml"]
    assert [source.debates for source in reading] == [[debate_of(DEBATE)]]


def test_a_link_is_not_followed(tmp_path):
    (tmp_path / "link.xml").symlink_to(shutil.copy(DEBATE, tmp_path))
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(tmp_path / "link.xml", "link.xml")
    assert "a link" in source_of(tmp_path / "a.tar").error.cause


def test_an_archive_cannot_swell(tmp_path):
    archive = zipped(tmp_path / "a.zip", {"a.txt": b" " * (archives.ALWAYS_ALLOWED_BYTES + 1)})
    assert "unpacks past the limit" in source_of(archive).error.cause


@pytest.mark.parametrize(
    ("name", "cause"), [("a/" * 1500 + "b", "folders deep"), ("a" * 500_000, "oversized")], ids=len
)
def test_a_members_name_has_limits(tmp_path, name, cause):
    assert cause in source_of(tarred(tmp_path / "a.tgz", {name: b""})).error.cause[-60:]


def test_too_many_members(tmp_path, monkeypatch):
    monkeypatch.setattr(archives, "MAX_MEMBERS", 1)
    assert "limit of 1 files" in source_of(tarred(tmp_path / "a.tgz", {"a": b"", "b": b""})).error.cause


def test_archives_nest_to_a_limit(tmp_path):
    inner = DEBATE
    for depth in range(3):
        inner = zipped(tmp_path / f"{depth}.zip", {inner.name: inner.read_bytes()})
    assert debate_of(inner) == debate_of(DEBATE)
    assert "archives in each other" in source_of(zipped(tmp_path / "4.zip", {"3.zip": inner.read_bytes()})).error.cause


def test_a_damaged_zip_member_stops_no_other(tmp_path):
    archive = zipped(tmp_path / "a.zip", {"a.xml": DEBATE.read_bytes(), "b.xml": VLOS.read_bytes()}, zipfile.ZIP_STORED)
    archive.write_bytes(archive.read_bytes().replace(b"Brussel", b"Brussal"))
    damaged, sound = read_sources([archive])
    assert "'a.xml'" in damaged.error.cause and sound.debates == [debate_of(VLOS)]


def test_a_tar_that_is_cut_between_members_is_noticed(tmp_path):
    archive = tarred(tmp_path / "a.tar", {"a.txt": b"a", "b.txt": b"b"}, "w")
    archive.write_bytes(archive.read_bytes()[: 2 * tarfile.BLOCKSIZE])
    assert "breaks off" in source_of(archive).error.cause


def test_a_document_is_not_unpacked(tmp_path):
    assert "save it as" in source_of(zipped(tmp_path / "minutes.docx", {"a.xml": b"<a/>"})).skipped


@given(strategies.sampled_from([zipped, tarred]), strategies.data())
def test_a_damaged_archive_never_gives_changed_text(tmp_path_factory, pack, data):
    archive = pack(tmp_path_factory.mktemp("damage") / "a", {"a.xml": DEBATE.read_bytes()})
    content = archive.read_bytes()
    at = data.draw(strategies.integers(0, 2000)) % len(content)
    archive.write_bytes(content[:at] + data.draw(strategies.binary(max_size=1)) + content[at + 1 :])
    source = source_of(archive)
    assert source.debates == [debate_of(DEBATE)] or source.skipped or len(str(source.error).splitlines()) == 1
    assert list(source.debates) in ([], [debate_of(DEBATE)])


def test_an_unpacked_path_does_not_repeat_the_archives_long_folders(tmp_path):
    (folder := tmp_path / ("long" * 20)).mkdir()
    (folder / "a.txt.gz").write_bytes(gzip.compress(b"Ada: Yes."))
    with find_files([folder / "a.txt.gz"]) as [file]:
        assert (file.path.read_text(), "longlong" in str(file.path)) == ("Ada: Yes.", False)


def test_the_files_that_windows_and_office_leave_are_passed_over(tmp_path):
    for name in ("Thumbs.db", "desktop.ini", "~$minutes.xlsx", "minutes.csv"):
        (tmp_path / name).write_text("x")
    with find_files([tmp_path]) as files:
        assert [file.path.name for file in files] == ["minutes.csv"]

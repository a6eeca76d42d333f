"""Whatever is given to a reader is refused in one line, or can be used and stored."""

import gzip
import json
import os
import shutil
from contextlib import contextmanager
from datetime import UTC, date, datetime
from random import Random

import pytest
from django.apps import apps
from django.db import models, transaction

from annotator.corpus.debates import read_debate, store_debates
from annotator.corpus.loading import create_load
from annotator.corpus.registers import store_register
from annotator.results.exports import whole_release
from annotator.results.imports import ImportedFile, import_benchmark
from benchmark.formats import parse_links
from benchmark.releases.archive import as_zip
from benchmark.releases.file_names import PROVENANCE, README, RELEASE_INFO, SUMS
from benchmark.releases.files import checksum, checksum_list
from linkers.errors import UserError
from linkers.sources import read_register, read_sources
from tests.benchmark.formats.examples import GOLD, READ_BACK, RUN, written
from tests.linkers.register.test_lists import PEOPLE
from tests.mutations import ROUNDS, mutations
from tests.samples import DEBATE, SAMPLES

pytestmark = pytest.mark.django_db

FILES = sorted(path.relative_to(SAMPLES) for path in SAMPLES.rglob("*.*") if path.suffix != ".md")
LINKS = {name: written(name) for name in READ_BACK}
LINKS["lab"] = b"sentence_id\tsentence\tbeg\tend\tlabel\n07-1\tAda left Oxmoor .\t2\t3\tOxmoor\n"
INDEXED_BYTES = 2600  # PostgreSQL's limit, less the rest of the entry


@contextmanager
def tried():
    """What it stores must also suit PostgreSQL, which is stricter than SQLite. It is undone afterwards."""
    with transaction.atomic():
        try:
            yield
        except UserError as error:
            assert_one_line(error)
        for name in ("Debate", "Speaker", "Scene", "Speech", "Term"):
            for row in apps.get_model("corpus", name).objects.all():
                assert_fits(row)
        for row in apps.get_model("results", "Release").objects.all():
            assert "\\u0000" not in json.dumps([row.changes, row.systems, row.left_out, row.failed_systems])
        transaction.set_rollback(True)


def assert_one_line(error):
    assert len(str(error).encode().splitlines()) == 1 and len(str(error)) < 800 and "\0" not in str(error)


def assert_fits(row):
    for field in row._meta.fields:
        if isinstance(field, models.CharField | models.TextField):
            value = getattr(row, field.name)
            assert "\0" not in value and len(value) <= (field.max_length or len(value)), field
            if row._meta.model_name == "debate" and field.name in ("key", "report"):
                assert len(value.encode()) <= INDEXED_BYTES, field


def load(path):
    job = create_load([path], "messy")
    for source in read_sources([path], date=date(2001, 2, 3)):
        if source.error:
            assert_one_line(source.error)
            continue
        assert source.debates or source.terms or source.skipped
        rows = store_debates(source.debates, job, "file", source.version)
        assert [read_debate(row).speeches for row in rows] == [debate.speeches for debate in source.debates]
        store_register(source.terms, job, "file")
    read_register([path]).find("", date(2012, 10, 2))


def take_in(gold, *runs):
    return import_benchmark(ImportedFile("gold", gold), [ImportedFile("run", run) for run in runs], "", None, print)


@pytest.mark.parametrize("file", FILES, ids=str)
def test_proceedings_and_registers(tmp_path, file):
    path = shutil.copytree(SAMPLES, tmp_path / "samples") / file
    for content in mutations(path.read_bytes()):
        path.write_bytes(content)
        with tried():
            load(path.parent if file.parts[0] in ("parlamint", "handelingen") else path)


def test_popolo(tmp_path):
    for content in mutations(json.dumps(PEOPLE).encode()):
        (tmp_path / "people.json").write_bytes(content)
        with tried():
            load(tmp_path / "people.json")


@pytest.mark.parametrize("kind", ["zip", "tar", "gztar", "bztar", "xztar"])
def test_a_damaged_archive_gives_an_error_or_what_the_sound_one_does(tmp_path, kind):
    path = tmp_path / shutil.make_archive(tmp_path / "download", kind, DEBATE.parent)
    sound = [(source.debates, source.terms) for source in read_sources([path])]
    content, random = path.read_bytes(), Random(0)
    for _ in range(ROUNDS):
        at = random.randrange(len(content))
        flipped = content[:at] + random.randbytes(1) + content[at + 1 :]
        for damaged in (content[:at], flipped)[: 1 if kind == "tar" else 2]:  # a plain tar has no checksum of its data
            path.write_bytes(damaged)
            for source in read_sources([path]):
                assert source.error or source.skipped or (source.debates, source.terms) in sound


@pytest.mark.parametrize("name", LINKS)
def test_links(name):
    for content in mutations(LINKS[name]):
        with tried():
            take_in(content)
        with tried():
            take_in(LINKS["jsonl"], content)


@pytest.mark.parametrize("name", ["jsonl", "csv", "neleval", "elevant", "webanno", "lab"])
def test_links_that_are_cut_inside_a_line_never_become_other_links(name):
    def links(content):
        speeches = parse_links(content, "gold", gold=True)
        return {
            (each.id, link.start, link.end, link.entity and link.entity.uri) for each in speeches for link in each.links
        }

    content = LINKS[name] + b"07-1\tAda left Oxmoor .\t0\t1\t--NME--\n" * (name == "lab")
    second_row = content.index(b"\n", content.index(b"\n") + 1) + 1
    for end in range(second_row, len(content) if name != "lab" else content.rindex(b"\t")):
        try:
            assert links(content[:end]) <= links(content), content[:end]
        except UserError as error:
            assert_one_line(error)


def test_a_file_of_the_wrong_kind(tmp_path):
    others = [b"", b"\n", b"%PDF-1.7\n\xe2\xe3", b"[" * 5000, b'{"a":' * 5000, b"<a>" * 5000, gzip.compress(b"\0" * 99)]
    for content in [*others, *(SAMPLES.joinpath(file).read_bytes() for file in FILES)]:
        with pytest.raises(UserError):
            take_in(content)
    for number, content in enumerate([*others, *LINKS.values()]):
        for suffix in (".xml", ".csv", ".json", ".txt", ".zip"):
            (path := tmp_path / f"{number}{suffix}").write_bytes(content)
            with tried():
                load(path)


def test_a_files_name_that_is_no_text_can_stand_in_for_an_id(tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.xml")
    try:
        path.write_bytes(SAMPLES.joinpath("bundestag.xml").read_bytes().replace(b"wahlperiode", b"other"))
    except OSError:
        pytest.skip("this file system takes only UTF-8 names")
    load(tmp_path)
    assert apps.get_model("corpus", "Debate").objects.filter(key__startswith="caf").exists()


@pytest.fixture
def whole():
    with tried():
        release = take_in(written("jsonl", GOLD), written("jsonl", RUN, gold=False))
        release.created = datetime(2024, 1, 25, tzinfo=UTC)  # a file's content seeds its mutations
        return whole_release(release)


@pytest.mark.parametrize("moment", ["0001-01-01T00:00:00+14:00", "9999-12-31T23:59:59-12:00"])
def test_a_release_from_the_edge_of_the_calendar(whole, moment):
    info = json.dumps(json.loads(whole[RELEASE_INFO]) | {"created": moment}).encode()
    with pytest.raises(UserError, match="created"):
        take_in(as_zip(whole | {RELEASE_INFO: info}, "release"))


def test_a_release(whole):
    content, random = as_zip(whole, "release"), Random(0)
    for _ in range(ROUNDS):
        at = random.randrange(len(content))
        for damaged in (content[:at], content[:at] + random.randbytes(1) + content[at + 1 :]):
            with tried():
                assert take_in(damaged).checksum == json.loads(whole[RELEASE_INFO])["checksum"]
    # Whoever edits a release can also make its checksums fit.
    for path in (RELEASE_INFO, PROVENANCE, "runs/run.jsonl"):
        for changed in mutations(whole[path]):
            files = {
                name: file
                for name, file in (whole | {path: changed}).items()
                if name not in (RELEASE_INFO, README, SUMS)
            }
            edition = json.dumps(json.loads(whole[RELEASE_INFO]) | {"checksum": checksum(files)}).encode()
            files |= {SUMS: checksum_list(files), RELEASE_INFO: changed if path == RELEASE_INFO else edition}
            with tried():
                take_in(as_zip(files, "release"))

"""The references with the shipped profiles hidden, so that all words are learned. `pytest -s` shows the figures."""

import io
from types import SimpleNamespace

import pytest

from benchmark.formats.jsonl import write_jsonl
from linkers import link, read_debates
from linkers.specialist.profiles.loading import Profiles
from linkers.specialist.profiles.profile import NO_PROFILE
from tests.linkers.specialist.test_reference import score


@pytest.mark.parametrize(
    ("reference", "folder"),
    [
        ("es", "proceedings/parlamint/ParlaMint-ES"),
        ("be", "proceedings/parlamint/ParlaMint-BE"),
        ("ie", "proceedings/akoma-ntoso/oireachtas"),
        ("cz", "more-proceedings/ParlaMint-CZ"),
    ],
)
def test_without_a_profile(data, tmp_path, monkeypatch, reference, folder):
    monkeypatch.setattr(Profiles, "choose", lambda *_: NO_PROFILE)
    write_jsonl(link(read_debates(data / folder)), run := io.BytesIO())
    scores = score(data / f"reference/{reference}.jsonl", SimpleNamespace(stdout=run.getvalue().decode()), tmp_path)
    assert scores["precision"] >= 0.96
    assert scores["f1"] >= 0.55

import pytest

from linkers.remote import http


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that the client would have slept."""
    slept = []
    monkeypatch.setattr(http, "sleep", slept.append)
    return slept

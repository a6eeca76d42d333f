"""A mistyped setting gives one line that says how to write it."""

import pytest

from tests.installation import Installation


@pytest.mark.parametrize("url", ["tellers.example.org", "https://example.org/tellers"])
def test_a_bad_public_address_is_refused(url, home):
    assert "TELLERS_URL must be" in Installation(home, TELLERS_URL=url).run("account", "list", status=1).stderr


@pytest.mark.parametrize("url", ["secret", "postgres://ada:secret/name", "mysql://ada:secret@localhost/name"])
def test_a_bad_database_address_is_refused_without_showing_it(url, home):
    message = Installation(home, url).run("account", "list", status=1).stderr
    assert message == "tellers: Give the database's URL as postgres://USER:PASSWORD@HOST/NAME.\n"

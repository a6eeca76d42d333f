import datetime
import subprocess
import sys

import pytest
from django.test import Client

from annotator.api.models import Token
from annotator.api.tokens import make_token, owner_of
from linkers.errors import UserError
from tests.environment import ROOT


@pytest.fixture
def browser(owner):
    browser = Client()
    browser.force_login(owner.user)
    return browser


def test_a_token_is_shown_once_and_not_stored(owner, browser):
    made = browser.post("/tokens/", {"name": " My  <notebook> "})
    secret = made.context["secret"]
    assert secret in made.text
    assert "no-store" in made["Cache-Control"]
    assert owner_of(secret) == owner.user
    later = browser.get("/tokens/").text
    assert "My &lt;notebook&gt;" in later
    assert secret not in later + str(list(Token.objects.values()))
    assert owner_of(Token.objects.last().digest) is None


def test_reloading_the_page_makes_no_second_token(browser):
    browser.post("/tokens/", {"name": "Notebook"})
    again = browser.post("/tokens/", {"name": "Notebook"})
    assert "already a token" in again.text
    assert not again.context["secret"]


def test_only_its_owner_revokes_a_token(owner, browser, new_script):
    other = new_script("Stan")  # whose token has the same name
    browser.post("/tokens/", {"revoke": "tests"})
    assert owner.send("GET", "/me").status_code == 401
    assert "has no token" in browser.post("/tokens/", {"revoke": "tests"}).text
    assert other("GET", "/me")["name"] == "Stan"


def test_a_token_has_its_owners_rights_as_they_are_now(owner):
    began = datetime.date.today()
    assert owner.items("/debates") == []
    assert began <= Token.objects.get().last_used <= datetime.date.today()
    owner.user.is_superuser = False
    owner.user.save()
    assert owner.send("GET", "/debates").status_code == 404
    owner.user.is_active = False
    owner.user.save()
    assert owner.send("GET", "/me").status_code == 401


@pytest.mark.parametrize("name", ["", "  ", "a\0b", "x" * 101])
def test_a_bad_name_is_refused(owner, name):
    with pytest.raises(UserError, match="1 to 100"):
        make_token(owner.user, name)


def test_the_command_makes_lists_and_revokes(tellers):
    assert "no account called 'rhea'" in tellers("token", "create", "rhea", "notebook", status=1).stderr
    tellers("django", "shell", "-c", "User.objects.create_user('Rhea')")
    secret = tellers("token", "create", "rhea", "notebook").stdout.strip()
    listed = tellers("token", "list").stdout
    assert secret.startswith("tellers_")
    assert listed.startswith("Rhea\tnotebook\t")
    assert secret not in listed
    tellers("token", "revoke", "rhea", "notebook")
    assert tellers("token", "list").stdout == ""


def test_pages_do_not_pay_for_the_endpoints():
    code = (
        "import sys, django, django.urls; django.setup(); django.urls.reverse('tokens');"
        "assert 'annotator.api.views.pages' in sys.modules and 'annotator.api.routes' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)

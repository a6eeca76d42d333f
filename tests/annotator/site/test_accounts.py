import re
from argparse import Namespace

import pytest
from django.core.management import call_command
from django.test import Client

from annotator.api.tokens import make_token
from annotator.commands import account
from annotator.rounds.models import Project
from annotator.rounds.owners import change_owners
from annotator.rounds.seats import add_seat
from annotator.site.accounts import find_account, first_account_path, reset_path
from annotator.site.forms import AccountForm
from annotator.site.models import User
from linkers.errors import UserError

pytestmark = pytest.mark.django_db
PASSWORD = "ayes-to-the-right"


@pytest.fixture(autouse=True)
def quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


def test_the_first_link_makes_one_administrator(client):
    replaced, link = first_account_path(), first_account_path()
    assert client.get(replaced).status_code == client.get(link[:-3] + "/").status_code == 404
    client.post(link, {"username": " Olga  Ouder ", "password": PASSWORD})
    assert Client().post(link, {"username": "Stan", "password": PASSWORD}).status_code == 404
    assert list(User.objects.values_list("username", "is_superuser")) == [("Olga Ouder", True)]
    assert first_account_path() is None


def test_logins_are_throttled(client):
    User.objects.create_user("Ada", password=PASSWORD)
    assert Client().post("/login/", {"username": " ada", "password": PASSWORD}).url == "/"
    for name in ("Ada", "ADA") * 5:
        client.post("/login/", {"username": name, "password": "wrong"})
    refused = client.post("/login/", {"username": "Ada", "password": PASSWORD})
    assert refused.status_code == 429
    assert "Too many attempts" in refused.text


def test_an_administrator_passes_on_a_link_that_resets_a_password_once(client):
    client.force_login(User.objects.create_user("Olga", is_superuser=True))
    ada = User.objects.create_user("Ada", password="forgotten")
    link = re.search(r'"reset-link">([^<]+)', client.post("/people/", {"name": "Ada", "reset": ""}).text)[1]
    browser = Client()
    home = browser.post(browser.get(link).url, {"new_password1": PASSWORD, "new_password2": PASSWORD}, follow=True)
    assert home.context["user"] == ada
    assert browser.get("/people/").status_code == 404
    assert "no longer works" in Client().get(link, follow=True).text


def test_administrators_make_others_but_cannot_unmake_themselves(client):
    client.force_login(User.objects.create_user("Olga", is_superuser=True))
    User.objects.create_user("Ada")
    client.post("/people/", {"name": "Ada", "promote": ""})
    client.post("/people/", {"name": "Olga", "demote": ""})
    assert User.objects.filter(is_superuser=True).count() == 2


def logged_in(name, password=PASSWORD):
    browser = Client()
    browser.post("/login/", {"username": name, "password": password})
    return browser


def is_in(browser):
    return browser.get("/").status_code == 200


def works(token):
    return Client().get("/api/me", headers={"Authorization": f"Bearer {token}"}).status_code == 200


def is_dead(link):
    return "no longer works" in Client().get(link, follow=True).text


@pytest.fixture
def ada():
    return User.objects.create_user("Ada", password=PASSWORD)


@pytest.fixture
def olga(client):
    client.force_login(User.objects.create_user("Olga", is_superuser=True))
    return client


@pytest.mark.parametrize("by", ["page", "command"])
def test_disabling_ends_logins_tokens_and_links_for_good(olga, ada, by):
    def do(action):
        if by == "page":
            olga.post("/people/", {"name": "Ada", action: ""})
        else:
            account.run(Namespace(verb=action, name="ada"))

    browser, idle, token = logged_in("Ada"), logged_in("Ada"), make_token(ada, "notebook")
    link = reset_path(User.objects.get(pk=ada.pk))
    assert is_in(browser) and works(token) and not is_dead(link)
    do("disable")
    assert not (is_in(browser) or works(token) or is_in(logged_in("Ada"))) and is_dead(link)
    assert "Enable it first" in olga.post("/people/", {"name": "Ada", "reset": ""}).text
    do("enable")
    assert not (is_in(idle) or works(token)) and is_dead(link)
    assert is_in(logged_in("Ada"))


def test_whoever_is_disabled_cannot_return_by_a_link_that_they_made(olga, ada):
    leaver = User.objects.create_user("Lea", is_superuser=True)
    project = Project.objects.create(name="Ferry", sampling={})
    project.owners.add(leaver)
    links = [f"/join/{add_seat(project).invitation.token}/", reset_path(ada)]
    assert not any(map(is_dead, links))
    assert (
        "invitations of Ferry have expired" in olga.post("/people/", {"name": "Lea", "disable": ""}, follow=True).text
    )
    assert all(map(is_dead, links))


def test_the_last_administrator_stays(olga):
    olga.post("/people/", {"name": "Olga", "disable": ""})
    with pytest.raises(UserError, match="only administrator"):
        account.run(Namespace(verb="disable", name="Olga"))
    assert is_in(olga)


def test_a_new_link_cancels_the_earlier_one_and_its_password_ends_logins_and_tokens(ada):
    elsewhere, token = logged_in("Ada"), make_token(ada, "notebook")
    ada.refresh_from_db()
    earlier, link = reset_path(ada), reset_path(ada)
    assert is_dead(earlier) and works(token)
    browser = Client()
    browser.post(browser.get(link).url, {"new_password1": "noes-to-the-left", "new_password2": "noes-to-the-left"})
    assert is_in(browser) and not is_in(elsewhere) and not works(token)


def test_everyone_can_change_their_own_password(ada):
    token, browser, elsewhere = make_token(ada, "notebook"), logged_in("Ada"), logged_in("Ada")
    new = {"new_password1": "noes-to-the-left", "new_password2": "noes-to-the-left"}
    assert "entered incorrectly" in browser.post("/password/", {"old_password": "wrong", **new}).text
    assert works(token)
    assert "is changed" in browser.post("/password/", {"old_password": PASSWORD, **new}, follow=True).text
    assert is_in(browser) and not is_in(elsewhere) and not works(token)
    assert is_in(logged_in("Ada", "noes-to-the-left")) and not is_in(logged_in("Ada"))


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Ada", "aDA"), ("Émile", "émile"), ("Émile", "E\u0301MILE"), ("Ζωής", "ΖΩΉΣ"), ("Işık", "IŞIK")],
)
def test_a_name_is_the_same_in_any_letter_case(name, typed):
    user = User.objects.create_user(name, password=PASSWORD)
    assert "already has this name" in str(AccountForm({"username": typed, "password": PASSWORD}).errors)
    assert is_in(logged_in(typed))
    assert find_account(typed) == user
    assert change_owners(Project.objects.create(name="Ferry", sampling={}), [typed]) == f"Ferry is owned by {name}."


def test_stored_names_that_differ_only_in_case_each_keep_their_account():
    for user in [User.objects.create_user(name, password=PASSWORD) for name in ("Émile", "émile")]:
        assert logged_in(user.username).get("/").context["user"] == find_account(user.username) == user
    with pytest.raises(UserError, match="no account called"):
        find_account("ÉMILE")
    assert not AccountForm({"username": "ÉMILE", "password": PASSWORD}).is_valid()
    assert AccountForm({"username": "Emile", "password": PASSWORD}).is_valid()


def test_no_migration_is_missing():
    call_command("makemigrations", check=True, dry_run=True)

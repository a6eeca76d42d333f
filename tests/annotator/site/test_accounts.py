import re

import pytest
from django.core.management import call_command
from django.test import Client

from annotator.site.accounts import first_account_path
from annotator.site.models import User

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


def test_no_migration_is_missing():
    call_command("makemigrations", check=True, dry_run=True)

"""Every address has a stated rule, keeps to it for everyone, and survives whatever is typed into it."""

import re
from enum import Enum
from urllib.parse import urlencode

import pytest
from django.db import transaction
from django.test import Client
from django.urls import get_resolver, reverse

from annotator.corpus import models as corpus
from annotator.explore.linking import link_corpus_now
from annotator.results.releases import make_release
from annotator.rounds.models import Project
from annotator.site.models import User
from tests.cast import Person, ada, ben, owner, project, stranger, systems  # noqa: F401
from tests.ferry_debate import DAYLIGHT, PENHALLOW
from tests.stand_ins import serving

MARKUP = "<img src=x>"


class May(Enum):
    """Who gets in. Everyone else is sent to log in, or gets a 404."""

    ANYONE = frozenset({"visitor", "stranger", "administrator", "annotator", "other annotator", "owner"})
    ACCOUNT = ANYONE - {"visitor"}
    ADMINISTRATOR = frozenset({"administrator"})
    TEAM = frozenset({"annotator", "other annotator", "owner"})
    SEAT = TEAM - {"owner"}
    OWNER = frozenset({"owner"})
    SECRET = frozenset()  # only with a link or a token, whoever is logged in


RULES = {
    May.ANYONE: "login reset",
    # The last is for an administrator who is also in the team, which nobody here is.
    May.SECRET: "first-account join api-endpoint link-learned",
    May.ACCOUNT: "home jobs logout password tokens api",
    May.ADMINISTRATOR: """all-projects give-owner remove-debate undo-load
        profiles coverage run-coverage register-term remove-kb change-system
        people corpus load debate register register-entry remove-register-file systems kb-build system
        new-project import-benchmark explore link-corpus explore-job explore-search explore-entity explore-questions
        explore-mentions explore-interruptions explore-graph explore-file""",
    May.OWNER: """publication
        refresh project-run run-systems wikimedia pilot pairs new-seat change-seat reopen new-release new-runs
        project-coverage project-settings own-output""",
    May.SEAT: "workbench",
    May.TEAM: "project sample sample-text resume guidelines consensus answers search",
}
# For the team, but not for an annotator whose independent round is open.
RESULTS = """agreement entities entity correct-entities
    releases release-card release-changes release-export release-zip release-gold
    release-run dashboard release-dashboard dashboard-order dashboard-breakdown dashboard-compare dashboard-pool
    dashboard-learned dashboard-phrases dashboard-table dashboard-figure""".split()  # noqa: SIM905
RULE_OF = {name: may for may, names in RULES.items() for name in names.split()} | dict.fromkeys(RESULTS, May.TEAM)


def parameters_by_name():
    return {name: found[0][0][1] for name, found in get_resolver().reverse_dict.items() if isinstance(name, str)}


@pytest.fixture
def people(project, owner, ada, ben, stranger):  # noqa: F811
    """A finished project with two releases and an explored corpus, and mark-up wherever a user can put it."""
    User.objects.filter(pk=owner.user.pk).update(is_superuser=False)
    User.objects.filter(pk=ada.user.pk).update(username=MARKUP)
    Project.objects.update(name=MARKUP)
    corpus.Debate.objects.update(title=MARKUP)
    corpus.Speaker.objects.filter(name="Yusuf Demirant").update(name=MARKUP, party=MARKUP)
    corpus.Load.objects.update(name=MARKUP)
    corpus.RegisterFile.objects.update(name=MARKUP)
    project.scenes.update(department=MARKUP)
    for person in (ada, ben):
        person.answer("Daylight", "https://example.org/<img>", note=MARKUP)
        person.finish()
    for uri in (DAYLIGHT, "https://en.wikipedia.org/wiki/<img_src=x>"):
        owner.answer("Harbour Party", uri, step="ruling", note=MARKUP)
        make_release(Project.objects.get(), owner.user)
    link_corpus_now("specialist", project.register_files.all(), "")
    administrator = Person("Admin", project, is_superuser=True)
    cast = {
        "stranger": stranger,
        "administrator": administrator,
        "annotator": ada,
        "other annotator": ben,
        "owner": owner,
    }
    return {"visitor": Client(), **{role: person.client for role, person in cast.items()}}


@pytest.fixture
def service():
    with serving(lambda request: "") as service:
        yield service


@pytest.fixture
def addresses(people, project, service):  # noqa: F811
    values = {"project_id": project.pk, "number": 1, "run": corpus.Run.objects.get(is_corpus=True).pk}
    values |= {"token": "x", "uidb64": "x", "path": "projects", "system": "parties", "key": "scores", "format": "csv"}
    definition = corpus.Definition.objects.create(name="service", kind="nif", argument=service.url, summary=MARKUP)
    special = {
        "load": {"id": corpus.Load.objects.get().pk},
        "debate": {"id": corpus.Debate.objects.get().pk},
        "undo-load": {"id": corpus.Load.objects.get().pk},
        "remove-debate": {"id": corpus.Debate.objects.get().pk},
        "remove-register-file": {"id": corpus.RegisterFile.objects.first().pk},
        "kb-build": {"id": corpus.KnowledgeBaseBuild.objects.create(name="wiki", language="en").pk},
        "system": {"name": definition.name},
        "change-system": {"name": definition.name},
        "explore-file": {"name": "mentions.csv"},
        "dashboard-figure": {"format": "svg"},
        "release-changes": {"number": 2},
    }
    query = urlencode({"uri": PENHALLOW, "entity": PENHALLOW, "format": "csv", "show": "gold"})
    return {
        name: reverse(name, kwargs={key: (values | special.get(name, {}))[key] for key in keys}) + f"?{query}"
        for name, keys in parameters_by_name().items()
    }


def visit(client, url, data=None):
    """With both methods, and without a lasting effect."""
    responses, cookies = [], client.cookies.copy()
    for send in (client.get, client.post):
        with transaction.atomic():
            responses.append(response := send(url, data or {}) if send == client.post else send(url))
            response.body = response.getvalue()
            transaction.set_rollback(True)
        client.cookies.load({name: cookie.value for name, cookie in cookies.items()})
    return responses


def is_refusal(response):
    return response.status_code in (401, 403, 404, 405) or response.get("Location", "").startswith("/login/?next=")


def test_every_address_has_a_rule():
    assert set(parameters_by_name()) == set(RULE_OF)


def test_every_address_keeps_to_its_rule(people, addresses):
    wrong = [
        (name, role, [response.status_code for response in responses])
        for name, url in addresses.items()
        for role, client in people.items()
        for responses in [visit(client, url)]
        if all(map(is_refusal, responses)) == (role in RULE_OF[name].value)
    ]
    assert not wrong


def test_an_annotator_whose_round_reopens_sees_no_results(people, addresses, owner):  # noqa: F811
    owner.post("reopen", 2)
    for name in RESULTS:
        for response in visit(people["annotator"], addresses[name]):
            assert is_refusal(response) or b"independent round" in response.body, name
            assert not re.search(rb"Daylight|Harbour|\d\.\d{3}", response.body), name


def test_what_users_wrote_stays_text(people, addresses):
    shown = 0
    for name, url in addresses.items():
        for role in RULE_OF[name].value & {"administrator", "owner", "annotator"}:
            response, _ = visit(people[role], url)
            if re.match("text/html|image/svg", response.get("Content-Type", "")):
                assert b"<img" not in response.body, name
                shown += b"&lt;img" in response.body
    assert shown > 30


@pytest.mark.parametrize("junk", ["", "\0", "9" * 30, "²", "'\"<%{" * 500], ids=lambda junk: repr(junk[:9]))
def test_no_value_in_a_link_or_a_form_breaks_a_page(people, addresses, junk):
    """Each parameter that a page's own links and forms use gets the junk in turn. A 500 raises here."""
    for name, url in addresses.items():
        for role in sorted(RULE_OF[name].value & {"administrator", "annotator", "owner"})[-1:]:
            page, _ = visit(people[role], url)
            if "text/html" not in page.get("Content-Type", ""):
                continue
            for field in sorted({*re.findall(r'(?:\?|&amp;|name=")(\w+)[="]', page.body.decode()), "q", "page"}):
                visit(people[role], f"{url}&{urlencode({field: junk})}", {field: junk})


def test_a_very_large_number_in_an_address_is_not_found(people, addresses, owner):  # noqa: F811
    User.objects.filter(pk=owner.user.pk).update(is_superuser=True)
    for name, url in addresses.items():
        for number in re.finditer(r"(?<=/)\d+(?=/)", url):
            responses = visit(people["owner"], url[: number.start()] + "9" * 30 + url[number.end() :])
            gone = {302, 405} if name == "kb-build" else {404, 405}  # a build may have been discarded meanwhile
            assert {response.status_code for response in responses} <= gone, name

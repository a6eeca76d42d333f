import datetime
import re

from django.test import Client
from django.urls import reverse
from django.utils import timezone

from annotator.rounds.gold import collect_gold
from annotator.rounds.models import Answer, Invitation
from tests.ferry_debate import DAYLIGHT


def invitation_on(page):
    return re.search(r'class="invitation">http://testserver(\S+)<', page.text)[1]


def test_an_invitation_works_once(owner, ada):
    link = invitation_on(owner.get("project"))
    assert "invitation" not in ada.get("project").text
    newcomer = Client()
    assert "too common" in newcomer.post(link, {"username": "Cas", "password": "password"}).text
    assert "already has this name" in newcomer.post(link, {"username": "ADA", "password": "ayes-to-the-right"}).text
    assert (
        "Start annotating"
        in newcomer.post(link, {"username": "Cas", "password": "ayes-to-the-right"}, follow=True).text
    )
    assert Client().get(link).status_code == 404


def test_an_invitation_expires(owner):
    link = invitation_on(owner.get("project"))
    Invitation.objects.update(expires=timezone.now() - datetime.timedelta(seconds=1))
    assert Client().get(link).status_code == 404
    assert "has expired" in owner.get("project").text


def test_a_successor_carries_on_with_the_seats_answers(owner, ada, ben, stranger):
    ada.answer("Daylight", DAYLIGHT)
    stranger.client.post(invitation_on(owner.post("change-seat", 1, action="vacate")))
    assert [answer["author"] for answer in stranger.state()["answers"]] == ["Ada"]
    assert ada.get("workbench", 1).status_code == 404


def test_nobody_gets_to_see_two_seats(owner):
    owner.post("change-seat", 1, action="take")
    owner.post("change-seat", 1, action="vacate")
    assert "must be independent" in owner.post("change-seat", 2, action="take").text
    assert not owner.user.seats.exists()


def test_removing_someone_keeps_their_work_and_leaves_the_opening_to_the_owner(project, owner, ada, ben):
    ben.answer("Daylight")
    ben.finish(1)
    ben.answer("Daylight", scene=2)
    ada.finish()
    stored = Answer.objects.count()
    owner.post("change-seat", 2, action="close")
    ada.finish()
    assert Answer.objects.count() == stored
    assert not any(scene.in_consensus for scene in project.scenes.all())
    page = owner.get("project").text
    assert "Open consensus, or add an annotator first" in page and "1 of them will be settled on one person" in page
    owner.post("pilot")
    assert (ada.entry("Daylight")["status"], ada.entry("Daylight", 2)["status"]) == ("disputed", "agreed")
    ada.answer("Daylight", DAYLIGHT, step="proposal")
    assert not collect_gold(project).provenance.left_out, "with nobody left to confirm it, a proposal stands"
    assert "at least one annotator" in owner.post("change-seat", 1, action="close").text


def test_removing_someone_does_not_settle_their_own_proposal(owner, ada, ben):
    ben.answer("Daylight")
    ada.finish(), ben.finish()
    ben.answer("Daylight", step="proposal")
    owner.post("change-seat", 2, action="close")
    assert (ada.entry("Daylight")["status"], ada.entry("Daylight")["waitsForMe"]) == ("proposed", True)


def test_three_annotators_must_all_agree(owner, ada, ben, stranger):
    stranger.client.post(invitation_on(owner.post("new-seat")))
    stranger.answer("Daylight")
    for person in (ada, ben, stranger):
        person.finish()
    entry = ada.entry("Daylight")
    assert (entry["status"], len(entry["independent"])) == ("disputed", 3)
    assert ada.entry("Harbour Party")["status"] == "agreed"


def test_guidelines_keep_their_versions_and_their_mark_up_stays_text(owner, ada):
    owner.post("guidelines", text="# New\r\n<script>alert(1)</script> [x](javascript:alert(1)) ![](http://127.0.0.1/x)")
    for page in (ada.get("guidelines"), ada.get("workbench", 1)):
        assert "<h1>New</h1>" in page.text
        assert not re.search('<script>|href="javascript|<img', page.text)
    assert "Metaphors" in ada.get("guidelines", version=1).text
    assert ada.post("guidelines", text="Mine").status_code == 404


def test_the_owner_sees_progress_and_time(owner, ada):
    ada.answer("Daylight", DAYLIGHT, milliseconds=2500)
    page = owner.get("project").text
    assert "1 of 8" in page
    assert "2.5 s a phrase" in page


def test_home_resumes_at_the_first_open_scene(ada):
    ada.finish(1)
    assert "have 1 scene to go" in ada.client.get(reverse("home")).text
    assert ada.get("resume").url == ada.url("workbench", 2)

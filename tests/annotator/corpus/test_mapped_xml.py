"""A mapping comes with the files that it is for, by every route."""

import json
from datetime import date

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from annotator.corpus.models import Debate, Load
from annotator.corpus.tasks import load_files

XML = b"""<day on="03/04/2012"><s by="Ada Finch" of="Coast">I thank Tom Reed.</s>
<s by="Tom Reed" of="Port">Not at all.</s></day>"""
MAPPING = b"""root = "day"
language = "en"
debate.date = "@on"
speech.path = "s"
speaker = {name = "@by", party = "@of"}
"""


def test_an_uploaded_mapping_still_holds_when_a_question_is_answered(client, django_user_model):
    client.force_login(django_user_model.objects.create(username="ada", is_superuser=True))
    uploads = [SimpleUploadedFile("day.xml", XML), SimpleUploadedFile("day.toml", MAPPING)]
    client.post(reverse("corpus"), {"uploads": uploads})
    load_files.call(pk := Load.objects.get().pk)
    page = reverse("load", args=[pk])
    assert "a mapping, used for" in client.get(page).text
    position = Load.objects.get().files.get(name="day.xml").position
    client.post(page, {f"{position}-order": "day"})
    load_files.call(pk)
    assert Debate.objects.get().date == date(2012, 4, 3)


def test_the_commands_take_a_mapping_among_their_files(tellers, tmp_path):
    (xml := tmp_path / "day.xml").write_bytes(XML)
    (mapping := tmp_path / "day.toml").write_bytes(MAPPING)
    for register in ([], ["--register", xml]):
        first = json.loads(tellers("link", xml, mapping, "--day-first", *register).stdout.splitlines()[0])
        assert [link["label"] for link in first["links"]] == ["Tom Reed"]
    assert "Added 1 debate" in tellers("load", xml, mapping, "--day-first").stdout

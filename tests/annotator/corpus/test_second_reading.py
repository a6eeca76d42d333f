"""A file that is loaded again with other answers replaces its first reading."""

from dataclasses import replace

import pytest

from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import NewLoad, create_load, perform_load, prepare_load
from annotator.corpus.models import Debate, LoadedFile
from annotator.corpus.registers import current_files, store_register, stored_terms
from annotator.rounds.corpus_removal import undo_load
from linkers.readers.questions import DebateDefaults

pytestmark = pytest.mark.django_db

MINUTES = """Dzień;Kto;Co;Uwagi;Role
03/04/2024;Łukasz Żółć;Dziękuję, proszę o głos.;brak;member
03/04/2024;Michał Bąk;Sprzeciwiam się uchwałą.;nic;member
04/03/2024;Łukasz Żółć;Zamykam posiedzenie, dziękuję.;koniec;member
"""
COLUMNS = {"Dzień": "date", "Kto": "name", "Co": "text"}
RIGHT = {"language": "pl", "day_first": True, "columns": COLUMNS, "encoding": "cp1250"}
MEMBERS = "Kto;Klub;Od;Ur\nŁukasz Żółć;Brzeg;03/04/2022;01/02/1970\nMichał Bąk;Łąka;05/06/2022;07/08/1980\n"
LISTED = {"Kto": "name", "Klub": "party", "Od": "start", "Ur": "ignore"}


@pytest.fixture
def load(tmp_path):
    def load(text, name="rada.csv", **answers):
        (tmp_path / name).write_text(text, "cp1250")
        perform_load(made := prepare_load(NewLoad([str(tmp_path / name)], [], DebateDefaults(**RIGHT | answers))))
        assert made.message.startswith(("Added", "Updated", "Brought back", "Nothing new")), made.message
        return made

    return load


def said():
    rows = corpus_debates().values_list("date__month", "language", "speeches__speaker__name", "speeches__text")
    return sorted(rows)


def registered():
    return stored_terms(current_files(is_demo=False).values_list("pk", flat=True))


@pytest.mark.parametrize(
    "wrong",
    [
        {"encoding": "cp1251", "columns": {"Dzieс": "date", "Kto": "name", "Co": "text"}},
        {"day_first": False},
        {"language": "cs"},
        {"columns": COLUMNS | {"Co": "ignore", "Uwagi": "text"}},
        {"columns": COLUMNS | {"Kto": "text", "Co": "name", "Uwagi": "title"}},
    ],
)
def test_minutes(load, wrong):
    first = load(MINUTES, **wrong)
    misread, keys = said(), set(first.debates.values_list("key", flat=True))
    second = load(MINUTES)
    right = [
        (3, "pl", "Łukasz Żółć", "Zamykam posiedzenie, dziękuję."),
        (4, "pl", "Michał Bąk", "Sprzeciwiam się uchwałą."),
        (4, "pl", "Łukasz Żółć", "Dziękuję, proszę o głos."),
    ]
    assert said() == right != misread
    assert "in place of the earlier reading of this file" in second.files.get().detail
    assert {debate.key for debate in corpus_debates()} <= keys
    assert first.debates.count() == len(keys)  # they stay for the projects that have them
    assert {term.name for term in registered()} == {"Łukasz Żółć", "Michał Bąk"}
    stored, third = Debate.objects.count(), load(MINUTES)
    assert (third.message.startswith("Nothing new"), Debate.objects.count(), said()) == (True, stored, right)
    undo_load(second)
    assert said() == misread


def test_going_back_to_the_first_reading_is_reported(load):
    load(MINUTES)
    first, terms = said(), registered()
    for day_first in (False, True):
        again = load(MINUTES, day_first=day_first)
        assert again.message.startswith("Updated 2 debates.")
        assert "in place of the earlier reading" in again.files.get().detail
    assert (said(), registered()) == (first, terms)


def test_going_back_is_not_called_unchanged(load):
    for text, name, columns, message in [
        (MINUTES, "rada.csv", COLUMNS | {"Uwagi": "ignore"}, "Updated 2 debates."),
        (MEMBERS, "radni.csv", LISTED, "Brought back 1 register file."),
    ]:
        *_, back, same = (load(text, name, columns=columns, day_first=each) for each in (True, False, True, True))
        assert (back.message, back.files.get().outcome) == (message, LoadedFile.Outcome.STORED)
        assert (same.message, same.files.get().outcome) == ("Nothing new.", LoadedFile.Outcome.UNCHANGED)


def test_a_longer_file_is_known_under_another_name(load):
    text = MINUTES + "04/03/2024;Michał Bąk;Żądam głosowania.;nic;member\n" * 5
    load(text, day_first=False)
    load(text, "rada (1).csv")
    assert sorted(corpus_debates().values_list("date__month", "speeches__position")) == [
        *((3, position) for position in range(6)),
        (4, 0),
        (4, 1),
    ]


@pytest.mark.parametrize(
    "wrong",
    [
        {"encoding": "cp1251"},
        {"day_first": False},
        {"columns": LISTED | {"Od": "ignore", "Ur": "start"}},
        {"columns": LISTED | {"Kto": "party", "Klub": "name"}},
    ],
)
def test_a_member_list(load, wrong):
    def members():
        return [(term.name, term.party, str(term.start)) for term in registered()]

    load(MEMBERS, **{"columns": LISTED} | wrong)
    misread, second = members(), load(MEMBERS, columns=LISTED)
    assert members() == [("Łukasz Żółć", "Brzeg", "2022-04-03"), ("Michał Bąk", "Łąka", "2022-06-05")] != misread
    assert "replaces the earlier rada.csv" in second.files.get().detail
    load(MEMBERS, **{"columns": LISTED} | wrong)
    assert members() == misread


def test_minutes_that_were_taken_for_a_member_list_and_the_reverse(load):
    as_list = {"Dzień": "ignore", "Kto": "ignore", "Co": "name"}
    load(MINUTES, columns=as_list)
    assert len(registered()) == 3
    second = load(MINUTES, columns=COLUMNS | {"Role": "ignore"})
    assert "earlier reading as the register" in second.files.get().detail
    assert registered() == []
    undo_load(second)
    assert len(registered()) == 3
    load(MINUTES)
    assert {term.name for term in registered()} == {"Łukasz Żółć", "Michał Bąk"}
    assert "earlier reading of this file" in load(MINUTES, columns=as_list).files.get().detail
    assert said() == []


def test_a_list_that_only_adds_genders_is_a_new_version(load):
    load(MEMBERS, columns=LISTED)
    store_register([replace(term, gender="male") for term in registered()], create_load([], "again"), "rada.csv")
    assert [term.gender for term in registered()] == ["male", "male"]

import pytest
from django.db import IntegrityError, transaction

from annotator.corpus.models import Run
from annotator.explore import indexing
from annotator.explore.downloads import download
from annotator.explore.explorer import NotFound, open_explorer
from annotator.explore.models import Alias, IndexedDebate, IndexedName, Surroundings
from annotator.explore.selection import Selection
from tests.annotator.explore.sittings import MARCH, NORA, NOVEMBER
from tests.ferry_debate import DAYLIGHT, PENHALLOW, TIDEWELL


def everything(explorer):
    return [b"".join(download(explorer, Selection(), name)) for name in ("mentions.csv", "interruptions.csv")]


def count(explorer, uri):
    return len(explorer.mentions(Selection(entity=uri)))


def test_only_what_is_new_is_indexed(load, link):
    load("march", "2011-03-15", MARCH)
    first = link()
    assert count(first, PENHALLOW) == 4
    part = IndexedDebate.objects.get()
    load("november", "2011-11-22", NOVEMBER)
    second = link()
    assert (second.run, count(second, PENHALLOW)) == (first.run, 5)
    assert IndexedDebate.objects.count() == 2 and IndexedDebate.objects.first() == part
    assert everything(link()) == everything(second)


def test_an_index_that_was_cut_short_ends_up_the_same(explorer, link, monkeypatch):
    expected = everything(explorer)
    explorer.index.parts.all().delete()
    record = indexing.record

    def die_in_the_second_transaction(index, **fields):
        if fields["done"] == 2:
            raise KeyboardInterrupt
        record(index, **fields)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(indexing, "_DEBATES_PER_TRANSACTION", 1)
        patch.setattr(indexing, "record", die_in_the_second_transaction)
        indexing.update_index(explorer.index)
    assert IndexedDebate.objects.count() == 1
    assert everything(link()) == expected


def test_a_replaced_debate_drops_out_and_can_come_back(explorer, load, link):
    expected = everything(explorer)
    load("march", "2011-03-15", [[(NORA, "Daylight has nothing to say.")]])
    changed = link()
    assert (count(changed, PENHALLOW), count(changed, DAYLIGHT)) == (1, 1)
    load("march", "2011-03-15", MARCH)
    assert everything(link()) == expected


def test_two_uris_that_turn_out_to_be_one_entity_are_counted_together(explorer, load, link):
    apart = count(explorer, PENHALLOW) + count(explorer, TIDEWELL)
    explorer.run.entities.create(digest="bridge", uri=PENHALLOW, same_as=[TIDEWELL, "Q55"])
    load("may", "2011-05-10", [[(NORA, "Nothing.")]])
    joined = link()
    assert count(joined, TIDEWELL) == count(joined, "https://www.wikidata.org/wiki/Q55") == apart


def test_the_demo_leaves_when_real_debates_come(load, link):
    load("march", "2011-03-15", MARCH, is_demo=True)
    demo = link()
    assert count(demo, PENHALLOW) == 4
    load("november", "2011-11-22", NOVEMBER)
    with pytest.raises(NotFound):
        open_explorer(None, demo.run.pk)
    assert {line.split(b",")[0] for line in everything(link())[0].splitlines()[1:]} == {b"2011-11-22"}
    assert not Run.objects.latest("pk").debates.filter(load__is_demo=True).exists()


def test_the_database_refuses_a_repeated_row(explorer):
    for row in Alias.objects.first(), IndexedName.objects.filter(is_party=False).first(), Surroundings.objects.first():
        row.pk = None
        with pytest.raises(IntegrityError), transaction.atomic():
            row.save()

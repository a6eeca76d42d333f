import datetime

from benchmark.formats.pooled import Layer
from benchmark.formats.writing import FORMATS, write_links
from linkers.debate import House, Role, Speaker
from linkers.identity import WIKIDATA
from linkers.links import Entity, EntityType, Link, LinkedSpeech

READ_BACK = ("jsonl", "csv", "nif", "neleval", "elevant", "webanno")
TEXT = '🌊 De Kustpartij-fractie vraagt "Joost Smit" naar Oxmoor.\n=Wim [Plas] zwijgt | vandaag.'
SMIT = Entity("urn:example:joost_smit", "Joost Smit", EntityType.PERSON, (f"{WIKIDATA}Q900001",))
COAST = Entity(f"{WIKIDATA}Q900002", "Kustpartij", EntityType.ORGANISATION)
TOWN, COUNCIL = Entity(f"{WIKIDATA}Q900003", "Oxmoor", EntityType.PLACE), Entity(f"{WIKIDATA}Q900004")


def at(phrase, entity, **more):
    return Link(TEXT.index(phrase), TEXT.index(phrase) + len(phrase), entity, **more)


def speeches(*links):
    speaker = Speaker("Ada Visser", "urn:example:visser", Role.MEMBER, "Kustpartij")
    day = datetime.date(2012, 10, 2)
    return [
        LinkedSpeech("d1.1.1", TEXT, links, "d1", "d1.1", day, House.LOWER, "nl", speaker, "Finance"),
        LinkedSpeech("d1.1.2", "Dank u.", (), "d1", "d1.1", day, House.LOWER, "nl", speaker, "Finance"),
    ]


GOLD = speeches(
    at("Kustpartij", COAST),
    at("Joost Smit", SMIT),
    at("Oxmoor", TOWN, alternatives=(COUNCIL,)),
    at("Wim [Plas]", None),
    at("vandaag", None, rejected=True),
)
RUN = speeches(at("Kustpartij", COAST, system="parties", score=0.5), at("Smit", SMIT), at("Oxmoor", COAST))


def written(name, speeches=GOLD, gold=True):
    return write_links([Layer("gold" if gold else "run", speeches, gold)], FORMATS[name])[0]

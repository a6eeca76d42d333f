from dataclasses import replace

from benchmark.annotation.candidate_order import DebateSpeaker, order_candidates
from linkers.links import Entity, EntityType


def person(number, name, description="member"):
    return Entity(f"urn:test:{number}", name, EntityType.PERSON, description=description)


def test_among_200_namesakes_the_pooled_one_is_still_listed():
    namesakes = [person(number, f"A{number} Pike") for number in range(200)]
    listed = order_candidates("Mr Pike", [namesakes[-1]], namesakes, [])
    assert len(listed) == 9
    assert namesakes[-1] in listed


def test_whoever_is_present_leads_and_being_pooled_gives_no_head_start():
    present, absent = person(1, "Jonas Pike"), person(2, "Barnaby Pike")
    orders = [
        order_candidates("Mr Pike", pooled, [absent, present], [DebateSpeaker(present, "", False)])
        for pooled in ([absent], [present], [])
    ]
    assert orders == [[present, absent]] * 3


def test_a_name_outweighs_the_office_of_someone_present():
    present, named = person(1, "Rufus Penhallow", "minister (Transport)"), person(2, "Jonas Pike")
    assert order_candidates("Minister Pike", [], [named], [DebateSpeaker(present, "", True)]) == [named, present]


def test_the_party_of_someone_present_leads_and_an_acronym_is_no_prefix():
    party = Entity("urn:test:party", "Sea Party (Doggerney)", EntityType.ORGANISATION, description="party")
    spain, sea = Entity("urn:test:spain", "Spain"), Entity("urn:test:sea", "Sea")
    member = DebateSpeaker(person(1, "Jonas Pike"), "", False, "Sea")
    assert order_candidates("SP", [party], [spain], []) == [party, spain]
    assert order_candidates("Sea", [party], [sea], [member]) == [party, sea]


def test_an_organisation_is_no_party_for_having_its_letters():
    country = Entity("urn:test:country", "Doggerney", EntityType.PLACE, description="country")
    charity = Entity("urn:test:charity", "Shelter Help Doggerney", EntityType.ORGANISATION, description="organisation")
    member = DebateSpeaker(person(1, "Jonas Pike"), "", False, "SP")
    assert order_candidates("Doggerney", [charity, country], [], [member]) == [country, charity]


def test_an_office_offers_its_holder_but_a_party_not_its_members():
    minister = person(1, "Rufus Penhallow", "minister (Transport) since 2010 · Daylight")
    assert order_candidates("the Minister", [], [], [DebateSpeaker(minister, "", True)]) == [minister]
    assert order_candidates("Daylight", [], [], [DebateSpeaker(minister, "", True)]) == []


def test_a_page_that_nobody_has_seen_stands_below_a_known_entity():
    guess = Entity("https://en.wikipedia.org/wiki/SP", "SP", EntityType.ORGANISATION)
    known = Entity("https://en.wikipedia.org/wiki/Harbour_Police", "Harbour Police", description="organisation")
    member = DebateSpeaker(Entity("urn:x:pike", "Ada Pike", EntityType.PERSON), "", True, "SP")
    assert order_candidates("SP", [guess, known], [], [member]) == [known, guess]


def test_a_word_of_an_office_or_the_start_of_a_name_offers_nobody():
    secretary = Entity("urn:x:pike", "Ada Pike", EntityType.PERSON, description="state secretary for Finance")
    present = [DebateSpeaker(secretary, "", True)]
    assert order_candidates("Raad van State", [], [secretary], present) == []
    assert order_candidates("the Secretary of State", [], [], present) == [secretary]
    assert order_candidates("OM", [], [Entity("urn:x:group", "Groep Ommeren", EntityType.ORGANISATION)], []) == []


def test_what_shares_only_a_word_with_the_phrase_stands_below_the_page_of_that_title():
    party = Entity("urn:x:union", "Union of Progress in Doggerney", EntityType.ORGANISATION, description="party · UPD")
    member = person(1, "Ada Pike Fenmore")
    for phrase, found in (("European Union", party), ("Doggerney", party), ("Nora Tidewell Pike", member)):
        page = Entity(f"https://en.wikipedia.org/wiki/{phrase.replace(' ', '_')}", phrase)
        assert order_candidates(phrase, [page], [found], []) == [page, found]
    page = Entity("https://en.wikipedia.org/wiki/Pike", "Pike")
    assert order_candidates("Mrs Pike", [page], [member], []) == [member, page]
    assert order_candidates("UPD", [page], [party], [], called=[party]) == [party, page]


def test_a_full_name_outweighs_the_surname_of_someone_present():
    present, named = person(1, "David Lee"), person(2, "Ann Lee")
    assert order_candidates("Councillor Ann Lee", [], [named], [DebateSpeaker(present, "", True)]) == [named, present]


def test_a_place_leads_the_parties_that_are_named_after_it_unless_one_is_called_so():
    place = Entity("https://en.wikipedia.org/wiki/Oxmoor", "Oxmoor", EntityType.PLACE)
    page = Entity("https://en.wikipedia.org/wiki/New_Oxmoor", "New Oxmoor", EntityType.ORGANISATION)
    member = DebateSpeaker(person(1, "Jonas Pike"), "", False, "NO")
    for description in ("party · NO", "political party", ""):
        party = replace(page, description=description)
        for present in ([member], []):
            assert order_candidates("Oxmoor", [place, party], [], present) == [place, party]
    party = replace(page, description="party · NO")
    assert order_candidates("Oxmoor", [place], [party], [member]) == [place, party]
    assert order_candidates("Oxmoor", [place, party], [], [member], called=[party]) == [party, place]

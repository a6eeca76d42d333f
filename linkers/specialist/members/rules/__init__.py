"""The rules that say whom a mention means. For each kind of mention they are tried in turn, until one has a finding."""

from linkers.specialist.members.mentions import Kind
from linkers.specialist.members.rules import answerers, lone_names, names, offices, references, seats
from linkers.specialist.members.rules.finding import Rule

Rules = dict[Kind, tuple[Rule, ...]]

# Section 3.2 of Olieman et al. (2015).
PAPER_RULES: Rules = {
    Kind.ADDRESS: (names.by_speakers_then_index,),
    Kind.OFFICE: (names.by_speakers_then_index, offices.by_literal_portfolio, answerers.by_last_mention),
}

SPECIALIST_RULES: Rules = {
    Kind.ADDRESS: (names.by_name, names.by_slip),
    Kind.LISTED: (names.by_name,),
    Kind.NAMED_AFTER: (names.by_name,),
    Kind.NAME: (lone_names.by_name_alone,),
    Kind.OFFICE: (names.by_name, offices.by_portfolio, offices.by_sole_office, answerers.by_conversation),
    Kind.SEAT: (seats.by_seat,),
    Kind.REFERENCE: (references.by_turn,),
}

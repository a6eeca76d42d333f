"""The rules that decide whom a mention means. Those for its kind of cue are tried in turn, until one decides."""

from collections.abc import Callable

from linkers.specialist.members.conversation import Conversation
from linkers.specialist.members.mentions import CueKind, Mention
from linkers.specialist.members.rules import bare_offices, names, offices, references, seats
from linkers.specialist.members.rules.common import Decision

Rule = Callable[[Mention, Conversation], Decision | None]
Rules = dict[CueKind, tuple[Rule, ...]]

# Section 3.2 of Olieman et al. (2015).
PAPER_RULES: Rules = {
    CueKind.ADDRESS: (names.by_speakers_then_index,),
    CueKind.OFFICE: (names.by_speakers_then_index, offices.by_literal_portfolio, bare_offices.by_last_mention),
}

SPECIALIST_RULES: Rules = {
    CueKind.ADDRESS: (names.by_name, names.by_misspelt_name, names.by_unknown_name),
    CueKind.LISTED: (names.by_name,),
    CueKind.NAMED_AFTER: (names.by_name,),
    CueKind.NAME: (names.by_title_after, names.by_name_alone),
    CueKind.OFFICE: (
        names.by_name,
        offices.by_shadow_post,
        offices.by_call,
        offices.by_portfolio,
        names.by_unknown_name,
        offices.by_sole_office,
        bare_offices.by_conversation,
    ),
    CueKind.SEAT: (seats.by_seat,),
    CueKind.REFERENCE: (references.by_turn,),
}

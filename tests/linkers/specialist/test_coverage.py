"""The coverage report, and what is learned where there is no profile."""

from linkers.debate import Debate, House, Role, Speaker, Speech
from linkers.input_register import read_with_register
from linkers.links import Entity, Link
from linkers.register import Register
from linkers.sources import DebateDefaults
from linkers.specialist.coverage import CoverageCounter, UnlinkedWord, profile_warning
from linkers.specialist.profiles.loading import Profiles
from tests.linkers.specialist.talk import DAY, link_turns, linked, member

NAMES = {"ana": "Ana Brezovnik", "jan": "Jan Hrastek", "eva": "Eva Lipovar", "tim": "Tim Morland"}
REGISTER = Register(member(uri, name) for uri, name in NAMES.items())
ANA, JAN, TIM = (Speaker(NAMES[uri], uri, Role.MEMBER) for uri in ("ana", "jan", "tim"))
CHAIR = Speaker("Ole Vrbanek", "ole", Role.CHAIR)


def found(text, system="members"):
    links = link_turns(REGISTER, [(CHAIR, text), (ANA, "Da."), (JAN, "Ne."), (TIM, "Da.")], system, language="xx")
    return linked(text, links[0])


def test_a_word_before_several_names_is_a_form_of_address():
    text = "Hvala, zastup Brezovnik. Zdaj zastup Lipovar, ki pravi Hrastek."
    assert found(text) == [("zastup Brezovnik", "ana"), ("zastup Lipovar", "eva"), ("Hrastek", "jan")]
    assert found(text, "specialist") == found(text)


def test_a_common_word_is_none_and_a_silent_members_surname_needs_one():
    text = "To in ono in tisto in drugo in tretje, " * 3 + "in Brezovnik, in Hrastek, in Lipovar."
    assert found(text) == [("Brezovnik", "ana"), ("Hrastek", "jan")]


def test_a_title_after_the_name_is_learned():
    assert found("Da, Brezovnik urak. Ne, Lipovar urak.") == [("Brezovnik urak", "ana"), ("Lipovar urak", "eva")]


def test_a_case_ending_is_learned_from_one_name_for_all():
    assert found("Vabim Jana Hrasteka, nato Tima Morlanda.") == [("Jana Hrasteka", "jan"), ("Tima Morlanda", "tim")]
    assert found("Vabim Jana Hrasteka, nato Eva Lipovara.")[1] == ("Eva Lipovara", "eva")


def test_a_place_with_a_speakers_name_is_not_linked():
    text = "v mestu, v vasi, v hiši, v šoli, " * 4 + "v Morland, v Morland, v Morland. Hvala, Tim Morland."
    assert found(text) == [("Tim Morland", "tim")]


def test_calls_are_counted_by_whom_they_are_linked_to():
    turns = [
        (CHAIR, "Zdaj zastup Brezovnik."),
        (ANA, "Da."),
        (CHAIR, "Zdaj zastup Hrastek."),
        (JAN, "Ne."),
        (CHAIR, "Vabim Morlanda."),
        (TIM, "Kot zastup Lipovar, Brezovnik."),  # not the chair
        (ANA, "Da."),
        (CHAIR, "Naprej."),
        (JAN, "Ne."),
    ]
    speeches = tuple(Speech(str(at), "", *turn) for at, turn in enumerate(turns))
    links = [[] for _ in turns]
    links[0], links[2] = [Link(12, 21, Entity("ana"))], [Link(12, 19, Entity("eva"))]
    counter = CoverageCounter(REGISTER, Profiles())
    counter.add(Debate("d", speeches, date=DAY, house=House.LOWER, language="xx"), links)
    [report] = counter.reports()
    assert (report.calls, report.calls_linked, report.calls_mislinked) == (3, 1, 1)
    assert report.words_before == [UnlinkedWord("zastup", 3, 1)]
    assert "1 of 3 (33%)" in str(report)
    assert "too few" in report.verdict


def test_a_missing_language_or_profile_is_said():
    profiles = Profiles()
    assert not profile_warning("NL", "nl", profiles)
    assert "no profile for XX, language xx" in profile_warning("XX", "xx", profiles)
    assert "that of NL is borrowed" in profile_warning("SR", "nl", profiles)
    assert "do not state their language" in profile_warning("", "", profiles)


def test_the_command_warns_once_and_reports_on_request(tellers, tmp_path):
    for day in "12":
        (tmp_path / f"{day}.csv").write_text(
            f"date,speaker,role,text\n2020-01-0{day},Ole Vrbanek,chair,Zdaj Ana Brezovnik {day}.\n"
            f"2020-01-0{day},Ana Brezovnik,member,Da.\n"
        )
    arguments = "link", tmp_path / "1.csv", tmp_path / "2.csv", "--language", "zu"
    plain, reported = tellers(*arguments), tellers(*arguments, "--coverage")
    assert plain.stderr.count("There is no profile") == 1
    assert "the chair calls is linked: 2 of 2" in reported.stderr
    assert plain.stdout == reported.stdout


def test_without_a_named_register_a_file_is_read_once(tmp_path):
    (path := tmp_path / "minutes.csv").write_text("date,speaker,role,text\n2020-01-01,Ana Brezovnik,member,Da.\n")
    with read_with_register([path], [], DebateDefaults()) as (register, sources):
        path.unlink()
        assert [speech.text for source in sources for speech in source.debates[0].speeches] == ["Da."]
    assert [record.entity.label for record in register.records] == ["Ana Brezovnik"]

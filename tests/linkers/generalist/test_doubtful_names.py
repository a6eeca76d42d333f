import pytest

from linkers.debate import Debate, Speaker, Speech
from linkers.systems import Resources, build_linker


@pytest.mark.parametrize(
    ("text", "guessed"),
    [
        ("Dat is de motie over Utrecht van Olivier van Wijk.", ["Utrecht", "Olivier van Wijk"]),
        ("Ik dank de heer Van Wijk en mevrouw Brouwer.", []),
        ("De motie (35570-VI-111) gaat over de haven van Rotterdam.", ["Rotterdam"]),
        ("Het verkeer op de A99 Rotterdam staat stil.", ["A99", "Rotterdam"]),
        ("Wij kopen Koreaanse schepen.", []),
        ("In Rotterdam daalt de uitstoot van CO2 en NOx sinds Q3.", ["Rotterdam"]),
        ("In Rotterdam willen wij een AO over de ICT in Noord.", ["Rotterdam"]),
        ("Wij willen Pijler 2. Ook hier is Pijler 2 de pijler. Wij steunen Pijler 2.", []),
    ],
)
def test_without_a_knowledge_base_only_likely_titles_are_guessed(models, text, guessed):
    speech = Speech("s", "", Speaker("Olivier van Wijk", surname="van Wijk"), text)
    [links] = build_linker("generalist", Resources(models=models)).link(Debate("d", (speech,), language="nl"))
    assert [link.entity.label for link in links if link.entity] == guessed

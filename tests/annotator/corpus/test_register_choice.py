from annotator.corpus.debates import corpus_debates
from annotator.corpus.loading import create_load, perform_load
from annotator.corpus.models import RegisterFile
from annotator.corpus.register_choice import HOUSE_SIZE, registers_fitting


def test_a_parliaments_register_is_not_for_a_council_with_one_namesake(db, tmp_path):
    def fitting(title, *speakers):
        rows = "".join(f"{title},2024-01-25,nl,{name},Ja.\n" for name in speakers)
        (tmp_path / "minutes.csv").write_text("title,date,language,speaker,text\n" + rows)
        perform_load(create_load([tmp_path], title))
        debates = corpus_debates().filter(title=title)
        return [file.name for file in registers_fitting(debates, RegisterFile.objects.order_by("name"))]

    names = ["Jansen", "Smit", *(f"Lid{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"[:HOUSE_SIZE])]
    (tmp_path / "national.csv").write_text("name,role,house\n" + "".join(f"Jan {name},MP,lower\n" for name in names))
    (tmp_path / "council.csv").write_text("name,role\nAda Riet,councillor\n")
    assert fitting("Raad", "Jansen", "Riet", "Terp") == ["council.csv"]
    assert fitting("Hoorzitting", "Jansen", "Smit", "Terp") == ["council.csv", "national.csv"]

from annotator.corpus.models import Definition
from annotator.corpus.systems import SYSTEM_FILES


def test_any_upload_takes_its_code_page(owner):
    def upload(**more):
        table = ("towns.csv", "name,uri\nŁódź,Q580\n".encode("cp1250"))
        return owner.upload("/dictionaries", name="towns", file=table, **more)

    assert "give `encoding` (cp1252 for “£ódŸ”, cp1250 for “Łódź”" in upload().json()["detail"]
    assert "code pages" in upload(encoding="rot13").json()["detail"]
    assert upload(encoding="Windows-1250").status_code < 300
    assert "Łódź" in (SYSTEM_FILES / Definition.objects.get().argument).read_text("utf-8")

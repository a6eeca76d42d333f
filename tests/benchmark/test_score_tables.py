import csv

from benchmark.tables import Cell, Probability, ScoreRow, ScoreTable, as_csv, as_latex, as_text

TABLE = ScoreTable(
    "tests",
    "50% of R&D",
    "System",
    {"gain": "Gain", "p": "p"},
    [
        ScoreRow("=a_b → \\input{x}", [Cell(-0.12345, interval=(-0.2, 0.1)), Cell(Probability(0.0002))]),
        ScoreRow("[c]", [Cell(None), Cell(7)]),
    ],
)


def test_text():
    assert as_text(TABLE).splitlines()[1].endswith("-0.123 (-0.200 to 0.100)   <0.001")


def test_csv_is_unrounded_and_no_formula():
    assert list(csv.reader(as_csv(TABLE).decode("utf-8-sig").splitlines())) == [
        ["System", "Gain", "Gain low", "Gain high", "p"],
        ["'=a_b → \\input{x}", "-0.12345", "-0.2", "0.1", "0.0002"],
        ["[c]", "", "", "", "7"],
    ]


def test_latex_keeps_names_as_text():
    lines = as_latex(TABLE, "Release #1.").splitlines()
    assert r"\caption{50\% of R\&D. Release \#1.}\smallskip" in lines
    assert r"{[}c] & -- & 7 \\" in lines
    assert any(r"b $\rightarrow$ \textbackslash{}input\{x\}" in line and "$-$0.123" in line for line in lines)


def test_a_long_table_breaks_over_pages():
    assert r"\endhead" in as_latex(TABLE._replace(rows=TABLE.rows * 30), "")


def test_columns_that_would_stick_out_of_an_article_continue_below():
    columns = {str(n): f"system_number_{n}" for n in range(6)}
    wide = ScoreTable("type", "F1", "Type", columns, [ScoreRow("Persons", [Cell(n / 10) for n in range(6)])])
    rows = [line for line in as_latex(wide, "").splitlines() if line.startswith("Persons")]
    assert rows == [r"Persons & 0.000 & 0.100 & 0.200 & 0.300 \\", r"Persons & 0.400 & 0.500 \\"]

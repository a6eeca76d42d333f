"""A table of figures, and its forms for a terminal, a notebook, a spreadsheet and a paper."""

from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from benchmark.formats.spreadsheet import csv_bytes
from benchmark.scoring.counts import Figure, Range

_ROWS_ON_A_PAGE = 40
_LONGEST_LABEL = 24
_LATEX = {
    **{character: "\\" + character for character in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after the end of a row, a bracket or a star would be read as its argument
    "*": "{*}",
    "→": r"$\rightarrow$",
    "−": "$-$",
    "–": "--",
}


class DrillDown(NamedTuple):
    """Which phrases the dashboard lists when a number is clicked."""

    show: str  # a figure, a kind of error, or a list of `pool_bias`
    run: str = ""
    part: str = ""
    other: str = ""


class Probability(float):
    """A p-value, which is never rounded to zero."""


class Cell(NamedTuple):
    value: int | str | Figure
    behind: DrillDown | None = None
    interval: tuple[float, float] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.value, Probability) and self.value < 0.001:
            return "<0.001"
        return str(self.value) if isinstance(self.value, int | str) else figure(self.value)

    @property
    def text_with_interval(self) -> str:
        return f"{self.text} ({self.bounds})" if self.interval else self.text

    @property
    def bounds(self) -> str:
        return span(self.interval) if self.interval else ""


class ScoreRow(NamedTuple):
    label: str
    cells: list[Cell]
    run: str = ""  # the name of the run or order, if the row is about one
    section: str = ""

    @property
    def name(self) -> str:
        """The label, with an order written as on the command line: "a,b"."""
        return self.label.replace(" → ", ",") if self.run else self.label


class ScoreTable(NamedTuple):
    key: str
    title: str
    corner: str  # the heading over the rows' labels
    columns: dict[str, str]  # keys and headings
    rows: list[ScoreRow]
    note: str = ""

    @property
    def has_ranges(self) -> bool:
        return any(isinstance(cell.value, Range) for row in self.rows for cell in row.cells)

    def _repr_html_(self) -> str:
        def line(tag: str, texts: list[str]) -> str:
            return "<tr>" + "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts) + "</tr>"

        head = line("th", [self.corner, *self.columns.values()])
        body = "".join(line("td", [row.label, *(cell.text_with_interval for cell in row.cells)]) for row in self.rows)
        table = f"<table><caption>{escape(self.title)}</caption><thead>{head}</thead><tbody>{body}</tbody></table>"
        return f"{table}<p>{escape(self.note)}</p>"


def figure(ratio: Figure) -> str:
    """The one rounding that every table uses."""
    if isinstance(ratio, Range):
        return span(ratio)
    return "undefined" if ratio is None else f"{ratio:z.3f}"


def span(interval: tuple[float, float]) -> str:
    return (" to " if interval[0] < 0 else "–").join(map(figure, interval))


def as_text(table: ScoreTable) -> str:
    lines = [[table.title, *table.columns.values()]]
    for row in table.rows:
        lines.append([row.name, *(cell.text_with_interval for cell in row.cells)])
    first, *widths = (max(map(len, column)) for column in zip(*lines, strict=True))
    return "\n".join(
        label.ljust(first) + "".join(cell.rjust(width + 3) for cell, width in zip(cells, widths, strict=True))
        for label, *cells in lines
    )


def as_csv(table: ScoreTable) -> bytes:
    """Unrounded, with the bounds of each range and interval in columns of their own."""
    columns: list[list[object]] = [[table.corner, *(row.name for row in table.rows)]]
    for number, heading in enumerate(table.columns.values()):
        cells = [row.cells[number] for row in table.rows]
        ranges = [cell.value if isinstance(cell.value, Range) else None for cell in cells]
        columns.append([heading, *(None if isinstance(cell.value, Range) else cell.value for cell in cells)])
        columns += _bounds_columns([f"{heading} at least", f"{heading} at most"], ranges)
        columns += _bounds_columns([f"{heading} low", f"{heading} high"], [cell.interval for cell in cells])
    return csv_bytes([list(line) for line in zip(*columns, strict=True)])


def _bounds_columns(headings: list[str], bounds: Sequence[tuple[float, float] | None]) -> list[list[object]]:
    if not any(bounds):
        return []
    return [[heading, *(pair[end] if pair else None for pair in bounds)] for end, heading in enumerate(headings)]


def as_latex(table: ScoreTable, source: str) -> str:
    """A table as LaTeX: booktabs, or longtable if it would not fit on a page. `source` goes in the caption."""
    is_long = len(table.rows) > _ROWS_ON_A_PAGE
    caption = rf"\caption{{{_escaped(' '.join(filter(None, [f'{table.title}.', source, table.note])))}}}"
    headings = [_wrapped(heading, r"[b]{7em}{\raggedleft") for heading in table.columns.values()]
    head = [r"\toprule", _latex_row([_escaped(table.corner), *headings]), r"\midrule"]
    body = []
    for before, row in zip([*table.rows[:1], *table.rows], table.rows, strict=False):
        body += [r"\midrule"] * (row.section != before.section)
        body.append(_latex_row([_wrapped(row.label, r"[t]{10em}{\raggedright"), *map(_latex_cell, row.cells)]))
    columns = "{l" + "r" * len(table.columns) + "}"
    setting = r"\footnotesize\setlength{\tabcolsep}{3pt}"
    if is_long:
        start = [r"% Needs \usepackage{booktabs,longtable}", "{" + setting, r"\begin{longtable}" + columns]
        lines = [*start, caption + r" \\", *head, r"\endfirsthead", *head, r"\endhead", *body, r"\bottomrule"]
        return "\n".join([*lines, r"\end{longtable}}", ""])
    start = [r"% Needs \usepackage{booktabs}", r"\begin{table*}", r"\centering" + setting, caption + r"\smallskip"]
    lines = [*start, r"\begin{tabular}" + columns, *head, *body, r"\bottomrule", r"\end{tabular}"]
    return "\n".join([*lines, r"\end{table*}", ""])


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _wrapped(text: str, box: str) -> str:
    """The name of a long order would push the figures off the page."""
    return rf"\parbox{box}\strut {_escaped(text)}\strut}}" if len(text) > _LONGEST_LABEL else _escaped(text)


def _latex_cell(cell: Cell) -> str:
    text = "--" if cell.value is None else _escaped(cell.text.replace("-", "−"))
    return rf"{text} {{\tiny ({_escaped(cell.bounds.replace('-', '−'))})}}" if cell.interval else text


def _escaped(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))

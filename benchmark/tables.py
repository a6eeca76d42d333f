"""A table of figures, and its forms for a terminal, a notebook, a spreadsheet and a paper."""

import re
from collections.abc import Sequence
from html import escape
from textwrap import wrap
from typing import NamedTuple

from benchmark.formats.spreadsheet import csv_bytes
from benchmark.scoring.counts import Figure, Range

_LINES_ON_A_PAGE = 46
_LONGEST_LABEL, _LONGEST_HEADING = 17, 18  # characters on a line
_TEXT_WIDTH, _LABEL_WIDTH, _GAP = 345, 76, 4  # in points; the text is that of LaTeX's `article`
_TINY = 0.8  # the width of `tiny` type, against `footnotesize`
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
    """A table as LaTeX: booktabs, or longtable if it would not fit on a page. `source` goes in the caption.

    Columns that would stick out of an article's text continue in a further block below.
    """
    blocks = _column_blocks(table)
    lines = sum(1 + (len(row.label) > _LONGEST_LABEL or any(cell.interval for cell in row.cells)) for row in table.rows)
    caption = rf"\caption{{{latex_text(' '.join(filter(None, [f'{table.title}.', source, table.note])))}}}"
    setting = rf"\footnotesize\setlength{{\tabcolsep}}{{{_GAP // 2}pt}}"
    if (lines + 3) * len(blocks) > _LINES_ON_A_PAGE:
        latex = [r"% Needs \usepackage{booktabs,longtable}", "{" + setting]
        for block in blocks:
            columns, head, body = _latex_block(table, block)
            latex += [r"\begin{longtable}" + columns, *[caption + r" \\"] * (block is blocks[0])]
            latex += [*head, r"\endfirsthead", *head, r"\endhead", *body, r"\end{longtable}"]
        return "\n".join([*latex, "}", ""])
    latex = [r"% Needs \usepackage{booktabs}", r"\begin{table*}", r"\centering" + setting, caption + r"\smallskip"]
    for block in blocks:
        columns, head, body = _latex_block(table, block)
        latex += [r"\par\medskip"] * (block is not blocks[0])
        latex += [r"\begin{tabular}" + columns, *head, *body, r"\end{tabular}"]
    return "\n".join([*latex, r"\end{table*}", ""])


def _column_blocks(table: ScoreTable) -> list[list[int]]:
    """The columns' numbers, in blocks that each fit beside the labels."""
    labels = [table.corner, *(row.label for row in table.rows)]
    room = _TEXT_WIDTH - max(_LABEL_WIDTH if len(label) > _LONGEST_LABEL else _width(label) for label in labels)
    blocks: list[list[int]] = [[]]
    left = room
    for number, heading in enumerate(table.columns.values()):
        cells = [row.cells[number] for row in table.rows]
        widths = [
            *map(_width, wrap(heading, _LONGEST_HEADING)),
            *(_width(cell.text) for cell in cells if cell.value is not None),
        ]
        width = _GAP + max([0, *widths, *(_TINY * _width(f"({cell.bounds})") for cell in cells)])
        if blocks[-1] and width > left:
            blocks.append([])
            left = room
        blocks[-1].append(number)
        left -= width
    return blocks


def _width(text: str) -> float:
    """In points, roughly and on the wide side, in Computer Modern at `footnotesize`."""
    return sum(2.7 if c in ".,()ijl " else 4.3 if c.isdigit() or (c.islower() and c not in "mw") else 6.6 for c in text)


def _latex_block(table: ScoreTable, block: Sequence[int]) -> tuple[str, list[str], list[str]]:
    """The column specification, the head and the body."""
    headings = list(table.columns.values())
    stacked = [_stacked(list(map(latex_text, wrap(headings[number], _LONGEST_HEADING))), "b") for number in block]
    body = []
    for before, row in zip([*table.rows[:1], *table.rows], table.rows, strict=False):
        body += [r"\midrule"] * (row.section != before.section)
        body.append(_latex_row([_label(row.label), *(_latex_cell(row.cells[number]) for number in block)]))
    head = [r"\toprule", _latex_row([latex_text(table.corner), *stacked]), r"\midrule"]
    return "{@{}l" + "r" * len(block) + "@{}}", head, [*body, r"\bottomrule"]


def _latex_row(cells: Sequence[str]) -> str:
    return " & ".join(cells) + r" \\"


def _stacked(lines: Sequence[str], baseline: str) -> str:
    if len(lines) < 2:
        return "".join(lines)
    return rf"\begin{{tabular}}[{baseline}]{{@{{}}r@{{}}}}" + r"\\".join(lines) + r"\end{tabular}"


def _label(text: str) -> str:
    """The name of a long order would push the figures off the page. A long word may break after punctuation."""
    if len(text) <= _LONGEST_LABEL:
        return latex_text(text)
    breakable = re.sub(r"(\\_|[/.:-])(?=\w)", r"\1\\allowbreak{}", latex_text(text))
    return rf"\parbox[t]{{{_LABEL_WIDTH}pt}}{{\raggedright\strut {breakable}\strut}}"


def _latex_cell(cell: Cell) -> str:
    text = "--" if cell.value is None else latex_text(cell.text.replace("-", "−"))
    return _stacked([text, rf"{{\tiny ({latex_text(cell.bounds.replace('-', '−'))})}}"], "t") if cell.interval else text


def latex_text(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in " ".join(text.split()))

"""Lists that Jupyter shows as tables."""

from collections.abc import Iterator
from html import escape
from itertools import islice
from typing import TypeVar

ROWS_SHOWN = 20

T = TypeVar("T")


class ShownAsTable(list[T]):
    """An ordinary list. A subclass gives its rows, and its `repr` is the table's caption."""

    def rows(self) -> Iterator[dict[str, object]]:
        """All rows of the table, in the form that `pandas.DataFrame` takes."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        rows = list(islice(self.rows(), ROWS_SHOWN + 1))
        caption = repr(self) + (f"; the first {ROWS_SHOWN} are shown" if len(rows) > ROWS_SHOWN else "")
        lines = [[f"<th>{name}</th>" for name in row] for row in rows[:1]]
        lines += [[f"<td>{escape(str(cell))}</td>" for cell in row.values()] for row in rows[:ROWS_SHOWN]]
        body = "".join(f"<tr>{''.join(cells)}</tr>" for cells in lines)
        # The classes keep Jupyter from taking the text between two dollar signs for a formula.
        return f'<table class="tex2jax_ignore mathjax_ignore"><caption>{caption}</caption>{body}</table>'

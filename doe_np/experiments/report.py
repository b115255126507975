"""What an experiment returns: a table, some notes and perhaps a picture. As text, or as JSON."""

import json
import math
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.figure import Figure

QUOTED = "paper (quoted)"


@dataclass(frozen=True)
class Measured:
    """One value for each seed. It is shown as their mean and range, and never as the best."""

    values: Sequence[float]
    decimals: int = 3

    @property
    def mean(self) -> float:
        return fmean(self.values)

    def __str__(self) -> str:
        mean, low, high = (f"{value:.{self.decimals}f}" for value in self.summary().values())
        return mean if len(self.values) == 1 else f"{mean} ({low} to {high})"

    def summary(self) -> dict[str, float]:
        return {"mean": self.mean, "min": min(self.values), "max": max(self.values)}


def percent(shares: Sequence[float]) -> Measured:
    return Measured([100 * share for share in shares], decimals=1)


@dataclass(frozen=True)
class Report:
    title: str
    rows: Sequence[dict[str, Any]] = ()  # all with the same keys, which head the columns
    notes: Sequence[str] = ()
    figure: "Figure | None" = None

    def as_text(self) -> str:
        """The table is also valid Markdown."""
        notes = [textwrap.fill(note, 100) for note in self.notes]
        return "\n\n".join([self.title, *([self._table()] if self.rows else []), *notes])

    def as_json(self) -> str:
        rows = [{key: _plain(cell) for key, cell in row.items()} for row in self.rows]
        return json.dumps({"title": self.title, "rows": rows, "notes": self.notes}, indent=2)

    def _table(self) -> str:
        cells = [[_shown(*item) for item in row.items()] for row in self.rows]
        lines = [list(self.rows[0]), *cells]
        widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
        lines.insert(1, ["-" * width for width in widths])
        return "\n".join(f"| {' | '.join(map(str.ljust, line, widths))} |" for line in lines)


def _shown(column: str, cell: Any) -> str:
    if QUOTED in column and isinstance(cell, float) and cell < 1:
        return f"{cell:.3f}"  # the paper prints 0.590, not 0.59
    return "" if cell is None else str(cell)


def _plain(cell: Any) -> Any:
    if isinstance(cell, Measured):
        summary = {name: _plain(value) for name, value in cell.summary().items()}
        return summary | {"seeds": [_plain(value) for value in cell.values]}
    return None if isinstance(cell, float) and not math.isfinite(cell) else cell  # JSON has no NaN

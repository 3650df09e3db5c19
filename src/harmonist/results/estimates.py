"""Weights with their intervals, as JSON, a table and a figure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from harmonist.data.arrays import Array
from harmonist.data.tableaux import Tableaux
from harmonist.display.report import Cell, Column, Plot, Series, Table, figures_in, number


def intervals(data: Tableaux, low: Array, high: Array) -> dict[str, Any]:
    """A constraint without an interval is left out."""
    ends = data.by_name(np.column_stack([low, high]))
    return {name: pair for name, pair in ends.items() if np.isfinite(pair).all()}


def interval_text(low: float, high: float) -> str:
    return f"[{number(low)}, {number(high)}]" if np.isfinite(low + high) else "–"


def weights_table(data: Tableaux, digits: int = 3, **columns: Sequence[Cell] | Array) -> Table:
    """A column with no finite number in it is left out."""
    kept = {
        name: column.tolist() if isinstance(column, np.ndarray) else column
        for name, column in columns.items()
        if not isinstance(column, np.ndarray) or np.isfinite(column).any()
    }
    rows = [list(row) for row in zip(data.names, *kept.values(), strict=True)]
    return Table([Column("Constraint"), *figures_in(*kept, digits=digits)], rows)


def bounds_columns(low: Array, high: Array, level: float) -> dict[str, Array]:
    return {f"{100 * level:g}% from": low, f"{100 * level:g}% to": high}


def weights_plot(
    data: Tableaux,
    name: str,
    caption: str,
    fits: Mapping[str, tuple[Array, Array, Array]],
    level: float,
) -> Plot:
    """`fits` maps a label to (weights, low ends, high ends)."""
    series = []
    for at, (label, (weights, low, high)) in enumerate(fits.items()):
        rows = np.arange(len(weights)) + 0.6 * ((at + 0.5) / len(fits) - 0.5)
        series.append(Series(label, weights.tolist(), rows.tolist(), low.tolist(), high.tolist()))
    bars = f", with {100 * level:g}% intervals" * any(np.isfinite(s.low).any() for s in series)
    return Plot(name, f"{caption}{bars}.", "estimates", series, "Weight", categories=data.names)

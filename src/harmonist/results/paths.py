"""A learner's path: its values step by step, the outputs that change on the way, and a plot."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from harmonist.comparative.pairs import Pairs
from harmonist.comparative.reduction import strata_of
from harmonist.data.arrays import Array
from harmonist.data.tableaux import Tableaux
from harmonist.display.report import Cell, Column, Plot, Series, Table, figures_in, number
from harmonist.grammars.ranking import Ranking
from harmonist.grammars.weighting import Weighting
from harmonist.learners.categorical import Run, Values
from harmonist.progress import listening, tracked

_MOST_POINTS = 400


@dataclass(frozen=True, eq=False)
class Path:
    pairs: Pairs
    origins: Sequence[int]
    run: Run
    ranked: bool

    def grammar_at(self, values: Values, ties: str = "pool") -> Ranking | Weighting:
        data = self.pairs.data
        if self.ranked:
            return Ranking.of(strata_of(values), data, ties)
        return Weighting(data.by_name(values))

    @cached_property
    def trace(self) -> list[dict[str, Any]]:
        """Where values tie, an input's outputs are those of any derived ranking."""
        data = self.pairs.data
        known: dict[object, Array] = {}

        def winners(values: Values) -> Array:
            key = str(strata_of(values)) if self.ranked else values
            if key not in known:
                with listening(None):
                    known[key] = self.grammar_at(values, "free").predict(data).optimal
            return known[key]

        trace: list[dict[str, Any]] = []
        before = self.run.start
        for row, values in tracked("Tracing", self.run.steps):
            moves = zip(data.names, values, before, strict=True)
            trace.append(
                {
                    "step": len(trace) + 1,
                    **self.pairs.describe(self.origins[row]),
                    "update": {name: new - old for name, new, old in moves if new != old},
                    "values": data.by_name(values),
                    "changes": _changes(data, winners(before), winners(values)),
                }
            )
            before = values
        return trace

    def table(self, first: int) -> Table:
        """The values after `first` updates, and every step from there."""
        steps = self.run.steps
        rows: list[list[Cell]] = [
            [first, "", *(steps[first - 1].values if first else self.run.start)]
        ]
        for at, (row, values) in enumerate(steps[first:], first + 1):
            rows.append([at, self.pairs.label(self.origins[row]), *values])
        columns = [
            Column(c.name, "right", short=c.abbreviation) for c in self.pairs.data.constraints
        ]
        return Table([*figures_in("Step"), Column("Datum"), *columns], rows)

    def trace_table(self) -> Table:
        table, notes = self.table(0), [("", ""), *map(_in_words, self.trace)]
        rows = [[*row, *note] for row, note in zip(table.rows, notes, strict=True)]
        return Table([*table.columns, Column("Update"), Column("Outputs changed")], rows)

    def plot(self) -> Plot:
        path = [self.run.start, *(step.values for step in self.run.steps)]
        shown = sorted({*range(0, len(path), len(path) // _MOST_POINTS + 1), len(path) - 1})
        return path_plot(self.pairs.data, shown, [path[at] for at in shown], "Updates")


def _changes(data: Tableaux, before: Array, after: Array) -> list[dict[str, Any]]:
    def forms(t: int, optimal: Array) -> list[str]:
        return [data.form(c) for c in range(*data.offsets[t : t + 2]) if optimal[c]]

    return [
        {"input": data.title(t), "from": forms(t, before), "to": forms(t, after)}
        for t in np.unique(data.owner[before != after]).tolist()
    ]


def _in_words(step: dict[str, Any]) -> tuple[str, str]:
    moves = (f"{name} {'+' * (move > 0)}{number(move)}" for name, move in step["update"].items())
    changes = (
        f"{c['input']}: {' / '.join(c['from'])} → {' / '.join(c['to'])}" for c in step["changes"]
    )
    return ", ".join(moves), "; ".join(changes)


def path_plot(
    data: Tableaux, times: Sequence[int], path: Sequence[Sequence[Any]], unit: str
) -> Plot:
    series = [
        Series(name, times, [float(min(max(values[k], -1e200), 1e200)) for values in path])
        for k, name in enumerate(data.names)
    ]
    return Plot("path", "The learning path.", "curves", series, unit, "Value")

"""What a categorical learner does with the data."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, stdev
from typing import Any

import numpy as np

from harmonist.comparative.pairs import Pairs
from harmonist.comparative.reduction import strata_of
from harmonist.data.tableaux import Tableaux
from harmonist.display.report import (
    Block,
    Cell,
    Column,
    Heading,
    Plot,
    Series,
    Table,
    Text,
    figures_in,
    number,
)
from harmonist.errors import counted, listed
from harmonist.grammars.ranking import Ranking
from harmonist.grammars.weighting import Weighting
from harmonist.learners.bounds import Bound
from harmonist.learners.categorical import Run, Values
from harmonist.progress import listening, tracked
from harmonist.results.base import Result, View, sizes
from harmonist.results.comparisons import comparative_table, values_table, why_not

_MOST_POINTS = 400


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class LearnResult(Result):
    _pairs: Pairs
    _origins: Sequence[int]  # the pair behind each row that the learner saw
    _runs: Sequence[Run]
    _rule: str
    _bound: Bound | None
    _conflict: Sequence[int]
    _title = "Learning"

    @property
    def _ranked(self) -> bool:
        return bool(self.options["model"] == "ot")

    def _ending(self, run: Run) -> str:
        return "inconsistent" if self._conflict else run.ending

    @property
    def succeeded(self) -> bool:
        return all(self._ending(run) == "converged" for run in self._runs)

    @property
    def grammar(self) -> Ranking | Weighting:
        return self._grammar_at(self._runs[0].values)

    def _grammar_at(self, values: Values, ties: str = "pool") -> Ranking | Weighting:
        data = self._pairs.data
        return (
            Ranking.of(strata_of(values), data, ties)
            if self._ranked
            else Weighting(data.by_name(values))
        )

    @cached_property
    def _trace(self) -> list[dict[str, Any]]:
        """Where values tie, an input's outputs are those of any derived ranking."""
        data, run = self._pairs.data, self._runs[0]
        known: dict[Ranking, Any] = {}

        def winners(values: Values) -> Any:
            grammar = self._grammar_at(values, "free")
            with listening(None):
                if not isinstance(grammar, Ranking):
                    return grammar.predict(data).optimal
                if grammar not in known:
                    known[grammar] = grammar.predict(data).optimal
            return known[grammar]

        trace: list[dict[str, Any]] = []
        before, outputs = run.start, winners(run.start)
        for row, values in tracked("Tracing", run.steps):
            now = winners(values)
            changes = [
                {
                    "input": data.title(t),
                    "from": _forms(data, t, outputs),
                    "to": _forms(data, t, now),
                }
                for t in np.unique(data.owner[now != outputs])
            ]
            moves = {n: v - b for n, v, b in zip(data.names, values, before, strict=True) if v != b}
            datum = self._pairs.describe(self._origins[row])
            trace.append(
                {
                    "step": len(trace) + 1,
                    **datum,
                    "update": moves,
                    "values": data.by_name(values),
                    "changes": changes,
                }
            )
            before, outputs = values, now
        return trace

    def _facts(self) -> dict[str, Any]:
        data, run, bound = self._pairs.data, self._runs[0], self._bound

        def outcome(run: Run) -> dict[str, Any]:
            ending = self._ending(run)
            return {
                "converged": ending == "converged",
                "ending": ending,
                "updates": len(run.steps),
                "values": data.by_name(run.values),
            }

        facts = {
            "model": self.options["model"],
            **outcome(run),
            "bound": bound and bound.updates,
            "margin": bound and bound.margin,
            "radius": bound and bound.radius,
            "conflict": [self._pairs.describe(row) for row in self._conflict],
            "cycle": [
                self._pairs.describe(self._origins[row]) | {"values": data.by_name(values)}
                for row, values in (run.steps[run.cycle :] if run.cycle else ())
            ],
        }
        if self._ranked:
            facts["strata"] = [data.named(stratum) for stratum in strata_of(run.values)]
        if len(self._runs) > 1:
            facts["runs"] = [
                {"seed": self.options["seed"] + k, **outcome(r)} for k, r in enumerate(self._runs)
            ]
        return facts | ({"trace": self._trace} if self.options["trace"] else {})

    def _main(self) -> Table:
        if not self.options["trace"]:
            return values_table(self._pairs.data, "Value", self._runs[0].values)
        table = self._steps_table(0)
        notes = [("", "")] + [
            (
                ", ".join(
                    f"{name} {'+' * (move > 0)}{number(move)}"
                    for name, move in step["update"].items()
                ),
                "; ".join(
                    f"{c['input']}: {' / '.join(c['from'])} → {' / '.join(c['to'])}"
                    for c in step["changes"]
                ),
            )
            for step in self._trace
        ]
        rows = [[*row, *note] for row, note in zip(table.rows, notes, strict=True)]
        return table._replace(
            columns=[*table.columns, Column("Update"), Column("Outputs changed")], rows=rows
        )

    def _steps_table(self, first: int) -> Table:
        """The values after `first` updates, and every step from there."""
        run, data = self._runs[0], self._pairs.data
        rows: list[list[Cell]] = [
            [first, "", *(run.steps[first - 1].values if first else run.start)]
        ]
        for at, (row, values) in enumerate(run.steps[first:], first + 1):
            rows.append([at, self._pairs.label(self._origins[row]), *values])
        columns = [Column(c.name, "right", short=c.abbreviation) for c in data.constraints]
        return Table([*figures_in("Step"), Column("Datum"), *columns], rows)

    def _blocks(self, view: View) -> Iterator[Block]:
        data, run, options = self._pairs.data, self._runs[0], self.options
        order = f"{options['order']} order" + f" with seed {options['seed']}" * (
            options["order"] == "random"
        )
        yield sizes(data)
        yield Text(
            f"Categorical {'OT' if self._ranked else 'HG'} learning with {self._rule}, in {order}."
        )
        yield Text(self._outcome())
        if self._conflict:
            yield comparative_table(self._pairs, self._conflict, counts=not self._ranked)
            if not run.steps:
                return
        if run.cycle:
            yield from view.clipped(self._steps_table(run.cycle)._replace(caption="The cycle."))
        yield values_table(data, "Value", run.values)
        if self._ranked:
            yield Text(f"Ranking: {self.grammar}.")
        if not self._conflict:
            yield Text(self._bound_sentence())
        if len(self._runs) > 1:
            counts, converged = (
                [len(r.steps) for r in self._runs],
                sum(r["converged"] for r in self._known["runs"]),
            )
            yield Text(
                f"That was the first of {len(counts):,} runs, of which "
                f"{converged:,} converged. Updates ran from "
                f"{min(counts):,} to {max(counts):,}, with mean "
                f"{fmean(counts):.1f} and SD {stdev(counts):.1f}."
            )
        path = [run.start, *(step.values for step in run.steps)]
        shown = sorted({*range(0, len(path), len(path) // _MOST_POINTS + 1), len(path) - 1})
        yield path_plot(data, shown, [path[at] for at in shown], "Updates")
        if options["trace"]:
            yield Heading("Trace")
            yield self._main()

    def _outcome(self) -> str:
        run, updates = self._runs[0], counted(len(self._runs[0].steps), "update")
        if self._conflict:
            reason = why_not(self._pairs, self._conflict, weighted=not self._ranked)
            watch = (
                f"It was stopped after {updates}."
                if run.steps
                else "To watch it try, give --max-updates."
            )
            return f"The data are inconsistent, so no learner can converge. {reason} {watch}"
        shift = " but for a uniform shift" * (
            self._ranked or self.options["rule"] == "multiplicative"
        )
        return {
            "converged": f"It converged after {updates}.",
            "cap": f"It was stopped after {updates}. The data are "
            "consistent, so it may yet converge.",
            "sequence": f"The sequence ended after {updates}, with errors still possible.",
            "cycling": "The data are consistent, but it will never converge: "
            + (
                f"after {updates} it is back where it was after {run.cycle}{shift}."
                if run.cycle
                else f"after {updates} every order keeps it within {run.trap} "
                f"states{shift}, all with errors."
            ),
        }[run.ending]

    def _bound_sentence(self) -> str:
        if (bound := self._bound) is None:
            return "No bound on the number of updates is proved for this rule and start."
        parts = [f"margin μ = {number(bound.margin, 6)}"] if bound.margin else []
        parts += (
            [f"{'√K' if 'K' in bound.formula else 'radius R'} = {number(bound.radius, 4)}"]
            if bound.radius
            else []
        )
        return (
            f"In any order it needs at most {number(int(bound.updates))} updates ({bound.formula}"
            + (f", with {listed(parts)})." if parts else ").")
        )


def _forms(data: Tableaux, t: int, optimal: Any) -> list[str]:
    span = data.span(t)
    return [data.form(c) for c in range(span.start, span.stop) if optimal[c]]


def path_plot(
    data: Tableaux, times: Sequence[int], path: Sequence[Sequence[Any]], unit: str
) -> Plot:
    series = [
        Series(name, times, [float(min(max(values[k], -1e200), 1e200)) for values in path])
        for k, name in enumerate(data.names)
    ]
    return Plot("path", "The learning path.", "curves", series, unit, "Value")

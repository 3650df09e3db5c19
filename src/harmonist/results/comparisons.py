"""Comparative tableaux, and plain sentences about conflicts and gang effects."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from harmonist.comparative.fred import Condition
from harmonist.comparative.pairs import Pairs
from harmonist.data.exact import Exact
from harmonist.data.tableaux import Tableaux
from harmonist.display.report import Cell, Column, Table, figures_in, number
from harmonist.errors import listed
from harmonist.formats.comparative import LETTERS
from harmonist.results.tableaux import constraint_columns


def comparative_table(
    pairs: Pairs,
    rows: Sequence[int],
    caption: str = "",
    *,
    strata: Sequence[Sequence[int]] | None = None,
    counts: bool = False,
) -> Table:
    """Without strata, only the constraints that have a say. `counts` shows differences."""
    used = np.flatnonzero(pairs.signs[list(rows)].any(axis=0)).tolist()
    strata = strata or [[k] for k in used]
    order = [k for stratum in strata for k in stratum]

    def cells(row: int) -> list[Cell]:
        entries = pairs.counts(row) if counts else [LETTERS[s] for s in pairs.signs[row].tolist()]
        return [entries[k] if pairs.signs[row, k] else "" for k in order]

    labels = [Column("Input"), Column("Winner"), Column("Loser")]
    body = [[*pairs.describe(row).values(), *cells(row)] for row in rows]
    return Table([*labels, *constraint_columns(pairs.data, strata)], body, caption, keys=3)


def why_not(pairs: Pairs, conflict: Sequence[int], *, weighted: bool = False) -> str:
    if len(conflict) > 1 and weighted:
        return (
            f"Any weights that make some of these {len(conflict)} winners win make another lose, "
            "though without any one pair the rest could be satisfied."
        )
    if len(conflict) > 1:
        return (
            f"Every constraint that prefers a winner in one of these {len(conflict)} pairs prefers "
            "a loser in another, so none of them can be ranked highest."
        )
    sentence = (
        "For {input}, the winner {winner} is harmonically bounded by {loser}: it is worse on some "
        "constraint and better on none."
        if pairs.signs[conflict[0]].any()
        else "For {input}, {winner} and {loser} have the same violations, so no grammar can "
        "prefer one to the other."
    )
    return sentence.format_map(pairs.describe(conflict[0]))


def gang_effect(pairs: Pairs, conflict: Sequence[int], weights: Sequence[Exact]) -> dict[str, Any]:
    """A pair that the weights get right though its heaviest constraint prefers the loser.

    An OT conflict must have one, or the order of the weights would be a ranking for it.
    """

    def heaviest(row: int, sign: int) -> Exact:
        return max(
            (w for w, s in zip(weights, pairs.signs[row], strict=True) if s == sign), default=0
        )

    row = max(conflict, key=lambda row: heaviest(row, -1) - heaviest(row, 1))
    counts, names = pairs.counts(row), pairs.data.names
    sides = [{k: sign * a for k, a in enumerate(counts) if sign * a > 0} for sign in (1, -1)]
    gang, victims = (
        " + ".join(f"{number(a) + ' × ' if a != 1 else ''}{names[k]}" for k, a in side.items())
        + f" ({number(sum(a * weights[k] for k, a in side.items()))})"
        for side in sides
    )
    pair = pairs.describe(row)
    return {
        **pair,
        "gang": pairs.data.named(sides[0]),
        "against": pairs.data.named(sides[1]),
        "sentence": "For {input}, {winner} beats {loser} because ".format_map(pair)
        + f"{gang} outweighs {victims}.",
    }


def condition_text(data: Tableaux, condition: Condition) -> str:
    higher = listed(data.named(condition.w), 100, "or")
    lower = ", ".join(data.named(condition.l))
    return f"{higher} ≫ " + (lower if len(condition.l) == 1 else "{" + lower + "}")


def condition_facts(data: Tableaux, conditions: Iterable[Condition] | None) -> list[Any] | None:
    return (
        None
        if conditions is None
        else [{"w": data.named(w), "l": data.named(l)} for w, l in conditions]
    )


def values_table(data: Tableaux, heading: str, values: Sequence[Cell], caption: str = "") -> Table:
    rows = [[name, value] for name, value in zip(data.names, values, strict=True)]
    return Table([Column("Constraint"), *figures_in(heading)], rows, caption)

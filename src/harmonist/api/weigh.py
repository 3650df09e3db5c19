"""The verb `weigh`."""

from __future__ import annotations

from fractions import Fraction
from functools import partial
from typing import Unpack

import numpy as np

from harmonist.api.options import signs_only
from harmonist.api.read import Reading, load
from harmonist.comparative.conflicts import minimal_conflict
from harmonist.comparative.ercs import Ercs
from harmonist.comparative.pairs import winner_loser_pairs
from harmonist.comparative.reduction import ranking_weights
from harmonist.data.exact import exact
from harmonist.data.notation import Values, parse_values
from harmonist.errors import choice, error, unused, within
from harmonist.results.base import Result
from harmonist.results.weigh import METHODS, WeighResult
from harmonist.solvers.linear_program import least_margin, least_sum
from harmonist.solvers.margin import shortest_weights


def weigh(
    data: object, *, method: str = "lp", floor: Values | None = None, **reading: Unpack[Reading]
) -> Result:
    """Which Harmonic Grammar weights give these winners, or why do none?

    `floor` is the least weight: one number, or "A=2, B=0". It is 1 for `lp` and 0 for `margin`,
    unless the file sets its own.
    """
    data = load(data, reading)
    method = choice("method", method, METHODS)
    unused("with --method ranking", floor=floor if method == "ranking" else None)
    usual = data.presets.floors or [int(method == "lp")] * len(data.names)
    floors = parse_values(floor, data.constraints, usual)
    within("floor", min(floors), 0)
    within("floor", max(floors), 0)
    pairs = winner_loser_pairs(data, "weigh")
    rows, unit = pairs.differences, data.integers[1]
    shown = (
        None
        if method == "ranking"
        else floors[0]
        if len(set(floors)) == 1
        else data.by_name(floors)
    )
    result = partial(
        WeighResult,
        options={"method": method, "floor": shown},
        warnings=[*data.warnings, *pairs.warnings, *signs_only(data)],
        _pairs=pairs,
    )
    if method == "ranking" and not (demotion := Ercs.of(pairs.signs).demote()).rows:
        order = [k for stratum in demotion.strata for k in stratum]
        weights = ranking_weights(order, [[Fraction(a, unit) for a in np.unique(rows).tolist()]])
    else:
        found, conflict = least_sum(rows, unit, floors)
        if found is None:
            return result(_weights=None, _conflict=conflict)
        if method == "ranking":
            return result(
                _weights=None, _conflict=minimal_conflict(pairs.signs), _only_unrankable=True
            )
        weights = found if method == "lp" else shortest_weights(rows, unit, floors) or []
    least = least_margin(rows, weights) if weights else 0
    if least is not None and least <= 0:
        raise error(
            "Weights exist, but floating point could not find the widest margin.",
            "Use --method lp.",
        )
    return result(_weights=weights, _least_margin=least and exact(Fraction(least) / unit))

"""Tests of what Linear OT assumes: cumulativity, ganging up and linearity. Keller (2006), §2, §3.1.

The first two compare matched candidates directly. The third adds a product term to the model.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations_with_replacement
from typing import NamedTuple

import numpy as np

from harmonist.data.arrays import Array
from harmonist.regression.linear_ot import Arguments
from harmonist.regression.uncertainty import Estimates, Uncertainty, holm

MOST_CONSTRAINTS = 20
MOST_CANDIDATES = 5_000
Matches = dict[tuple[int, ...], list[tuple[list[int], list[int]]]]


class Finding(NamedTuple):
    """`estimate` is a loss of acceptability, and `p` is corrected within its kind of test."""

    test: str
    constraints: tuple[int, ...]
    estimate: float
    low: float
    high: float
    p: float


def check_assumptions(
    arguments: Arguments, uncertainty: Uncertainty, weights: Array, level: float
) -> list[Finding] | None:
    """None if the design is too large to go through."""
    if len(weights) > MOST_CONSTRAINTS or len(arguments.scores) > MOST_CANDIDATES:
        return None
    cumulative, ganging = _matches(arguments, weights)
    families = {
        "cumulativity": {key: _contrast(m, len(arguments.scores)) for key, m in cumulative.items()},
        "ganging up": {key: _contrast(m, len(arguments.scores)) for key, m in ganging.items()},
        "linearity": dict(_interactions(arguments)),
    }
    findings = []
    for test, contrasts in families.items():
        if keys := sorted(contrasts):
            estimates: Estimates = uncertainty.of(np.column_stack([contrasts[key] for key in keys]))
            columns = (estimates.value, *estimates.bounds(level), holm(estimates.p))
            findings += [Finding(test, *row) for row in zip(keys, *columns, strict=True)]
    return findings


def _matches(arguments: Arguments, weights: Array) -> tuple[Matches, Matches]:
    """(better, worse) candidates that differ only as each test requires.

    Cumulativity (a, b): both violate a, and the worse also has one more violation of b.
    Ganging up (a, b, c): the worse has one more each of a and b, the better one more of stronger c.
    """
    data, n = arguments.data, len(weights)
    excess = data.violations - np.minimum.reduceat(data.violations, data.offsets[:-1])[data.owner]
    holders: dict[tuple[float, ...], list[int]] = defaultdict(list)
    for c in np.flatnonzero(arguments.rated).tolist():
        holders[(*excess[c].tolist(), data.owner[c])].append(c)

    def one_fewer(profile: tuple[float, ...], k: int) -> tuple[float, ...]:
        return (*profile[:k], profile[k] - 1, *profile[k + 1 :])

    one_more = defaultdict(list)
    for profile, members in holders.items():
        for k in (k for k in range(n) if profile[k] >= 1):
            one_more[one_fewer(profile, k)].append((k, members))
    cumulative: Matches = defaultdict(list)
    ganging: Matches = defaultdict(list)
    for base, extensions in one_more.items():
        for b, worse in extensions:
            for a in (a for a in range(n) if base[a] >= 1):
                if base in holders:
                    cumulative[a, b].append((holders[base], worse))
                for c, better in one_more.get(one_fewer(base, a), []) if a <= b else []:
                    if weights[c] > max(weights[a], weights[b]):
                        ganging[a, b, c].append((better, worse))
    return cumulative, ganging


def _contrast(matches: list[tuple[list[int], list[int]]], candidates: int) -> Array:
    contrast = np.zeros(candidates)
    for better, worse in matches:
        contrast[better] += 1 / len(better)
        contrast[worse] -= 1 / len(worse)
    return contrast / len(matches)


def _interactions(arguments: Arguments) -> Iterator[tuple[tuple[int, ...], Array]]:
    """The extra cost of two violations together, where the design can tell it apart."""
    profiles = arguments.data.violations
    for a, b in combinations_with_replacement(range(profiles.shape[1]), 2):
        joint = profiles[:, a] * (profiles[:, b] if a != b else (profiles[:, a] - 1) / 2)
        centred = arguments.centre(joint)
        novel = centred + arguments.design @ (joint @ arguments.influence)
        if (size := arguments.set_size @ novel**2) > 1e-9 * (arguments.set_size @ centred**2):
            yield (a, b), -arguments.set_size * novel / size

"""How many total rankings fit, and which constraints they could do without."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import factorial, prod

import numpy as np

from harmonist.comparative.ercs import Ercs
from harmonist.comparative.fred import Condition
from harmonist.comparative.pairs import domination_rows
from harmonist.data.arrays import Array, bits
from harmonist.progress import tracked

MOST_STATES = 30_000
Rows = frozenset[tuple[int, int]]


class _TooHard(Exception):
    pass


def count_rankings(conditions: Sequence[Condition], constraints: int) -> int | None:
    """The number of total rankings that meet the conditions, or None if it is too costly.

    Whichever relevant constraint comes first in a random ranking either breaks a condition or
    simplifies some, and so does whichever comes last. So the chance of success is a recursion on
    the conditions still open, taken from the end that has fewer choices.
    """

    @cache
    def chance(rows: Rows) -> Fraction:
        if chance.cache_info().currsize > MOST_STATES:
            raise _TooHard
        if not rows:
            return Fraction(1)
        if len(groups := _independent(rows)) > 1:
            return prod((chance(group) for group in groups), start=Fraction(1))
        relevant = losers = sole = 0
        for w, l in rows:
            relevant, losers, sole = relevant | w | l, losers | l, sole | w * (w.bit_count() == 1)
        firsts, lasts = bits(relevant & ~losers), bits(relevant & ~sole)
        choices, place = (firsts, _first) if len(firsts) <= len(lasts) else (lasts, _last)
        total = sum(
            times * chance(place(rows, 1 << k)) for k, times in _alike(rows, choices).items()
        )
        return Fraction(total) / relevant.bit_count()

    try:
        return int(
            chance(frozenset((mask(w), mask(l)) for w, l in conditions)) * factorial(constraints)
        )
    except (_TooHard, RecursionError):
        return None


def _first(rows: Rows, constraint: int) -> Rows:
    return frozenset(row for row in rows if not row[0] & constraint)


def _last(rows: Rows, constraint: int) -> Rows:
    return frozenset((w & ~constraint, l & ~constraint) for w, l in rows if l != constraint)


def _alike(rows: Rows, choices: list[int]) -> Counter[int]:
    """One constraint for each group that can trade places without changing the rows."""

    def symmetric(pair: int) -> bool:
        def swapped(side: int) -> int:
            return side ^ pair if (side & pair).bit_count() == 1 else side

        return all((swapped(w), swapped(l)) in rows for w, l in rows)

    groups: Counter[int] = Counter()
    for k in choices:
        groups[next((j for j in groups if symmetric(1 << j | 1 << k)), k)] += 1
    return groups


def mask(members: Iterable[int]) -> int:
    return sum(1 << k for k in members)


def _independent(rows: Rows) -> list[Rows]:
    """The rows in groups that share no constraint."""
    scopes: list[int] = []
    for w, l in rows:
        touched = [scope for scope in scopes if scope & (w | l)]
        scopes = [scope for scope in scopes if not scope & (w | l)] + [w | l | sum(touched)]
    return [frozenset(row for row in rows if row[0] & scope) for scope in scopes]


def unnecessary(signs: Array, apriori: Sequence[tuple[int, int]] = ()) -> list[int]:
    """Constraints that can each be dropped alone, with a ranking still found for every pair."""
    alone = (signs > 0).sum(axis=1) == 1
    only_support = (signs[alone] > 0).any(axis=0)
    ercs = Ercs.of(signs)
    doubtful = np.flatnonzero(~only_support).tolist()
    return [
        k for k in tracked("Dropping constraints", doubtful) if works_without(ercs, [k], apriori)
    ]


def works_without(ercs: Ercs, dropped: Sequence[int], apriori: Sequence[tuple[int, int]]) -> bool:
    """`apriori` must be transitively closed, so that it outlives a dropped middle term."""
    kept = [pair for pair in apriori if not set(pair) & set(dropped)]
    if kept:
        ercs = ercs.plus(Ercs.of(domination_rows(kept, len(ercs.w))))
    return not ercs.demote(barred=mask(dropped)).rows


def transitive_closure(dominations: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    below: dict[int, int] = {}
    for higher, lower in dominations:
        below[higher] = below.get(higher, 0) | 1 << lower
    for middle in below:
        for higher in below:
            if below[higher] >> middle & 1:
                below[higher] |= below[middle]
    return [(higher, lower) for higher in sorted(below) for lower in bits(below[higher])]


def covering(dominations: Iterable[tuple[int, int]]) -> list[tuple[int, int]]:
    """The transitive reduction of an order: what a Hasse diagram draws."""
    closed = transitive_closure(dominations)
    below: dict[int, int] = {}
    for higher, lower in closed:
        below[higher] = below.get(higher, 0) | 1 << lower
    implied = dict.fromkeys(below, 0)
    for higher, lower in closed:
        implied[higher] |= below.get(lower, 0)
    return [(higher, lower) for higher, lower in closed if not implied[higher] >> lower & 1]

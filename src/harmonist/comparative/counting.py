"""How many total rankings fit, and which constraints they could do without."""

from __future__ import annotations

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


class _TooHard(Exception):
    pass


def count_rankings(conditions: Sequence[Condition], constraints: int) -> int | None:
    """The number of total rankings that meet the conditions, or None if it is too costly.

    Whichever relevant constraint comes first in a random ranking either breaks a condition or
    settles some, so the chance of success is a recursion on the conditions still open.
    """
    rows = frozenset((mask(w), mask(l)) for w, l in conditions)

    @cache
    def chance(rows: frozenset[tuple[int, int]]) -> Fraction:
        if chance.cache_info().currsize > MOST_STATES:
            raise _TooHard
        if not rows:
            return Fraction(1)
        if len(groups := _independent(rows)) > 1:
            return prod((chance(group) for group in groups), start=Fraction(1))
        winners = losers = 0
        for w, l in rows:
            winners, losers = winners | w, losers | l
        firsts = bits(winners & ~losers)
        total = sum(chance(frozenset(r for r in rows if not r[0] >> k & 1)) for k in firsts)
        return Fraction(total) / (winners | losers).bit_count()

    try:
        return int(chance(rows) * factorial(constraints))
    except (_TooHard, RecursionError):
        return None


def mask(members: Iterable[int]) -> int:
    return sum(1 << k for k in members)


def _independent(rows: frozenset[tuple[int, int]]) -> list[frozenset[tuple[int, int]]]:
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

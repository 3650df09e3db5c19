"""Fusional Reduction. Brasoveanu and Prince (2011), Ranking and necessity, NLLT 29.

FRed fuses a set of rows, keeps the fusion unless its residue (the rows that lack one of the
fusion's Ws) already says as much, and recurses on each W's share of the residue. That recursion
can visit exponentially many sets. But a fusion is kept only if some row has all of its Ws, and
then the set is just what demotion leaves when that row's Ws are barred. So one demotion for each
distinct pattern of Ws finds every fusion that FRed keeps.
"""

from __future__ import annotations

from typing import NamedTuple

from harmonist.comparative.ercs import Ercs
from harmonist.data.arrays import Array, column_masks, distinct_rows
from harmonist.progress import tracked

MOST_WORK = 2 * 10**6


class Condition(NamedTuple):
    """At least one of `w` dominates all of `l`."""

    w: tuple[int, ...]
    l: tuple[int, ...]


def basis(signs: Array, *, skeletal: bool = True) -> list[Condition] | None:
    """The skeletal or the most informative basis of consistent rows. None if it is too costly."""
    signs = signs[(signs < 0).any(axis=1)]
    signs = signs[distinct_rows(signs)[0]]
    patterns = set(column_masks((signs > 0).T))
    if len(patterns) * signs.shape[1] * (1 + len(signs) // 5000) > MOST_WORK:
        return None
    ercs = Ercs.of(signs)
    found: dict[tuple[int, ...], tuple[int, Condition]] = {}
    for pattern in tracked("Finding ranking conditions", patterns):
        rows = ercs.demote(barred=pattern).rows
        losers = [k for k, l in enumerate(ercs.l) if l & rows]
        winners = tuple(k for k, w in enumerate(ercs.w) if w & rows and not ercs.l[k] & rows)
        residue = 0
        for k in winners:
            residue |= rows & ~ercs.w[k]
        if new := [k for k in losers if not ercs.l[k] & residue]:
            condition = Condition(winners, tuple(new if skeletal else losers))
            found[(*winners, -1, *losers)] = (-len(losers), condition)
    return [condition for _, condition in sorted(found.values())]

"""Typology by growing languages one input at a time. The work is polynomial in their number.

When a winner cannot be added, the solver names the rows to blame. The winners behind those rows
are remembered as a forbidden combination, which spares most later calls.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from harmonist.data.arrays import Array, offsets_of
from harmonist.progress import tracked

S = TypeVar("S")


class Grown(NamedTuple, Generic[S]):
    winners: tuple[int, ...]
    chosen: int  # the same winners, as a set of their numbers across all tableaux
    state: S


def grow(
    options: Sequence[Sequence[Array]],
    given: Array,
    start: S,
    extend: Callable[[Array, S], S | list[int]],
    most: int,
) -> list[Grown[S]] | None:
    """`options[t][k]` has the rows that make candidate k win tableau t. None past `most` languages.

    `extend` takes all the rows so far and the last state, and returns a state or a conflict.
    """
    first = offsets_of([len(candidates) for candidates in options]).tolist()
    languages = [Grown((), 0, start)]
    for t, candidates in enumerate(options):
        forbidden: list[list[int]] = [[] for _ in candidates]
        grown = []
        for winners, chosen, state in tracked(f"Adding input {t + 1} of {len(options)}", languages):
            parts = [given, *(options[s][k] for s, k in enumerate(winners))]
            rows, ends = np.concatenate(parts), np.cumsum([len(part) for part in parts])
            for k, added in enumerate(candidates):
                if any(combination & chosen == combination for combination in forbidden[k]):
                    continue
                outcome = extend(np.concatenate([rows, added]), state)
                if isinstance(outcome, list):
                    blamed = set((np.searchsorted(ends, outcome, "right") - 1).tolist()) - {-1, t}
                    forbidden[k].append(sum(1 << first[s] + winners[s] for s in blamed))
                else:
                    grown.append(Grown((*winners, k), chosen | 1 << first[t] + k, outcome))
            if len(grown) > most:
                return None
        languages = grown
    return languages

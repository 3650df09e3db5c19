"""The maps between rankings and weights. Magri (2010), sections 2.3 and 3.

A comparative row is a sequence of `W` (1), `L` (-1) and `E` (0). Numbers in brackets are the
paper's.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from itertools import groupby, permutations
from math import factorial, inf, prod
from typing import TypeAlias

from harmonist.data.exact import Exact, Number, exact
from harmonist.errors import error

W, E, L = 1, 0, -1
Row: TypeAlias = Sequence[Exact]


def rows(*patterns: str) -> list[tuple[int, ...]]:
    """Comparative rows from strings such as "WLe"."""
    letters = {"W": W, "L": L, "E": E}
    if wrong := [p for p in patterns if not set(p.upper()) <= letters.keys()]:
        raise error(f"“{wrong[0]}” is not a comparative row.", "Use only W, L and e.")
    return [tuple(letters[letter] for letter in pattern.upper()) for pattern in patterns]


def derived_row(row: Row) -> tuple[int, ...]:
    """(38): each W becomes 1, and each L becomes minus the number of Ws."""
    w = sum(entry > 0 for entry in row)
    return tuple(1 if entry > 0 else -w if entry < 0 else 0 for entry in row)


def is_derived(numeric: Sequence[Number], row: Row) -> bool:
    """(41): positive for each W, zero for each e, zero or negative for each L."""
    return all(
        a > 0 if entry > 0 else a <= 0 if entry < 0 else a == 0
        for a, entry in zip(numeric, row, strict=True)
    )


def split_row(row: Row) -> list[tuple[Exact, ...]]:
    """(44): equivalent rows with one L each. A row without an L stays as it is."""
    return [
        tuple(entry if entry > 0 or k == kept else E for k, entry in enumerate(row))
        for kept, entry in enumerate(row)
        if entry < 0
    ] or [tuple(row)]


def strata_of(weights: Sequence[Number]) -> list[list[int]]:
    """Constraints of equal weight, heaviest first."""
    order = sorted(range(len(weights)), key=lambda k: -weights[k])
    return [list(tied) for _, tied in groupby(order, key=weights.__getitem__)]


def derived_rankings(weights: Sequence[Number]) -> Iterator[tuple[int, ...]]:
    """(39): every way to break the ties of descending weight, one at a time."""
    strata = strata_of(weights)
    orders = [permutations(stratum) for stratum in strata]
    current = [next(order) for order in orders]
    while True:
        yield tuple(k for stratum in current for k in stratum)
        for at in reversed(range(len(strata))):
            if following := next(orders[at], None):
                current[at] = following
                break
            orders[at] = permutations(strata[at])
            current[at] = next(orders[at])
        else:
            return


def count_derived_rankings(weights: Sequence[Number]) -> int:
    return prod(factorial(len(stratum)) for stratum in strata_of(weights))


def undominated(row: Row, values: Sequence[Number]) -> list[int]:
    """(58): the Ls that no W strictly outweighs."""
    top = max((v for entry, v in zip(row, values, strict=True) if entry > 0), default=-inf)
    return [k for k, entry in enumerate(row) if entry < 0 and values[k] >= top]


def all_derived_rankings_fit(row: Row, weights: Sequence[Number]) -> bool:
    """The test in (56), in linear time: the row has a W, and no L is undominated."""
    return any(entry > 0 for entry in row) and not undominated(row, weights)


def ranking_weights(ranking: Sequence[int], differences: Iterable[Row]) -> list[Exact]:
    """Claim 1, (27): the k-th constraint from the bottom weighs (δ + 1)^k.

    δ is the largest difference. The paper assumes integers; where a positive difference is below
    1, δ is divided by the least of them.
    """
    entries = {exact(entry) for row in differences for entry in row}
    least = min((entry for entry in entries if 0 < entry < 1), default=1)
    base = exact(1 + Fraction(max([0, *entries, *(-entry for entry in entries)]) or 1) / least)
    height = {k: len(ranking) - place for place, k in enumerate(ranking)}
    return [base ** height[k] for k in range(len(ranking))]

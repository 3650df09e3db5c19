"""Any HG update rule becomes an OT rule, given a map from comparative rows. Magri's Claim 13."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from harmonist.comparative.reduction import (
    E,
    L,
    Row,
    W,
    all_derived_rankings_fit,
    derived_row,
    is_derived,
    strata_of,
    undominated,
)

Update: TypeAlias = Callable[[Sequence[Any], Sequence[Any]], Sequence[Any]]


def perceptron(row: Row, weights: Sequence[Any]) -> list[Any]:
    """(53): add the row to the weights."""
    return [weight + entry for weight, entry in zip(weights, row, strict=True)]


def sign_map(row: Row, weights: Sequence[Any]) -> Row:
    """(85a), which lifts the perceptron to the GLA."""
    return row


def cautious_map(row: Row, weights: Sequence[Any]) -> Row:
    """(86a), which lifts the perceptron to (66)."""
    return derived_row(row)


def general_map(row: Row, weights: Sequence[Any]) -> Row:
    """(87a), which lifts the perceptron to (79)."""
    high = undominated(row, weights)
    w, l = row.count(W), len(high)
    return [l if entry == W else -w if k in high else 0 for k, entry in enumerate(row)]


def lift(update: Update, mapping: Update) -> Update:
    """(84b): an OT rule for `learn`. Both arguments take a row and the current weights."""

    def lifted(row: Sequence[Any], weights: Sequence[Any]) -> Sequence[Any]:
        return update(mapping(row, weights), weights)

    return lifted


class Counterexample(NamedTuple):
    """`condition` is 88, 89 or 90."""

    condition: int
    row: tuple[int, ...]
    weights: tuple[int, ...]
    mapped: tuple[Any, ...]


def find_counterexample(
    mapping: Update, *, constraints: int = 4, single_l: bool = False, nonnegative: bool = False
) -> Counterexample | None:
    """Try every small row and weight vector on which an update is due. None is not a proof."""
    heights = (0, 1, 2, 3, 7) if nonnegative else (0, 1, 2, 3, -1, -4)
    for n in range(2, constraints + 1):
        for row in product((W, L, E), repeat=n):
            if W not in row or (single_l and row.count(L) > 1):
                continue
            by_order: dict[str, tuple[Any, ...]] = {}
            for weights in product(heights, repeat=n):
                if all_derived_rankings_fit(row, weights):
                    continue
                mapped = tuple(mapping(row, weights))
                holds = {
                    88: is_derived(mapped, row),
                    89: by_order.setdefault(str(strata_of(weights)), mapped) == mapped,
                    90: sum(a * b for a, b in zip(mapped, weights, strict=True)) <= 0,
                }
                for condition in (number for number, met in holds.items() if not met):
                    return Counterexample(condition, row, weights, mapped)
    return None

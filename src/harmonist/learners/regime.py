"""The settings of a noisy learner, and the record of one run."""

from __future__ import annotations

from dataclasses import dataclass
from typing import NamedTuple

from harmonist.data.arrays import Array
from harmonist.learners.lifting import Update
from harmonist.learners.rules import BASE, Rule


@dataclass(frozen=True)
class Regime:
    """`trials` data are shared equally among the stages; each stage's plasticity is the last
    one's times `decrement`. Tuples follow the constraints."""

    rule: Rule | Update
    start: tuple[float, ...]
    strategy: str = "OptimalityTheory"
    noise: float = 2.0
    trials: int = 400_000
    stages: int = 4
    plasticity: float = 1.0
    decrement: float = 0.1
    spreading: float = 0.1
    plasticities: tuple[float, ...] | None = None
    leak: float = 0.0
    fixed: tuple[tuple[int, int], ...] = ()
    base: float = float(BASE)


class History(NamedTuple):
    """After `seen[k]` data there had been `updates[k]` errors, and the values were `values[k]`."""

    seen: Array
    updates: Array
    values: Array

"""The theories of Keller (2006), section 4, as predictors of acceptability.

Each rival of Linear OT gives a candidate a number: its place, or a probability. One nonnegative
slope takes that to the rating scale. Grammar and slope both minimise the training error (17).
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import permutations
from typing import TYPE_CHECKING, TypeAlias

import numpy as np

from harmonist.data.arrays import Array
from harmonist.data.merging import merge_equal
from harmonist.data.tableaux import Tableaux
from harmonist.grammars.noisy import STRATEGIES
from harmonist.grammars.pairwise import Contests
from harmonist.grammars.prediction import places
from harmonist.grammars.weighting import log_softmax
from harmonist.progress import listening, tick
from harmonist.regression.linear_ot import Arguments

if TYPE_CHECKING:
    from harmonist.grammars.sampling import Sampler

Predictor: TypeAlias = Callable[[Array], Array]
TITLES = {
    "lot": "Linear OT",
    "hg": "Harmonic Grammar (signed)",
    "ot": "Standard OT (harmonic order)",
    "stochastic-ot": "Stochastic OT",
    "pairwise-fixed": "POT′ (one ranking)",
    "pairwise": "POT′ (with noise)",
    "maxent": "MaxEnt",
}
MOST_CONSTRAINTS, MOST_CANDIDATES = 20, 2_000
_NOISE, _SAMPLES, _EXHAUSTIVE = 2.0, 2_000, 6


class Rivals:
    def __init__(self, data: Tableaux, seed: int) -> None:
        self.distinct, self.place = merge_equal(data)
        self.seed, self.n = seed, len(data.names)

    @property
    def searchable(self) -> bool:
        return self.n <= MOST_CONSTRAINTS and len(self.distinct.outputs) <= MOST_CANDIDATES

    def predict(self, model: str, train: Arguments) -> Array:
        """Every candidate's score, up to a constant for each set, from the training data."""
        weights = train.weights(signed=model == "hg")
        if model in ("lot", "hg"):
            return train.harmony(weights)
        predictor: Predictor = {
            "ot": self._place,
            "stochastic-ot": self._chance_of_winning,
            "pairwise-fixed": lambda values: self._contests.acceptability(values, 0),
            "pairwise": lambda values: self._contests.acceptability(values, _NOISE),
            "maxent": self._maxent,
        }[model]

        def scaled(values: Array) -> Array:
            raw: Array = np.nan_to_num(predictor(values))[self.place]
            centred = train.centre(raw)
            size = train.set_size @ centred**2
            slope = (train.set_size * centred) @ train.centred_scores / size if size > 1e-18 else 0
            return max(slope, 0) * raw

        def loss(values: Array) -> float:
            tick(f"Fitting {TITLES[model]}", 0)
            return train.squared_error(scaled(values))

        if model in ("ot", "pairwise-fixed"):
            return scaled(_best_ranking(loss, weights))
        starts = [weights / (weights.max() or 1) * spread for spread in (1, 4, 16)]
        finest, floor = (
            0.05 if model == "stochastic-ot" else 0.002,
            0 if model == "maxent" else -np.inf,
        )
        return scaled(_compass_search(loss, min(starts, key=loss), finest, floor))

    def _place(self, values: Array) -> Array:
        return -places(self.distinct, self.distinct.violations[:, np.argsort(-values)])

    def _maxent(self, weights: Array) -> Array:
        data = self.distinct
        return np.exp(log_softmax(-(data.violations @ weights), data.offsets, data.owner))

    @cached_property
    def _contests(self) -> Contests:
        return Contests(self.distinct)

    @cached_property
    def _sampler(self) -> Sampler:
        from harmonist.grammars.sampling import Sampler

        return Sampler(self.distinct, STRATEGIES["OptimalityTheory"], _NOISE)

    def _chance_of_winning(self, values: Array) -> Array:
        """The same draws serve every try, so that the search sees no sampling noise."""
        with listening(None):
            return self._sampler.probabilities(values, _SAMPLES, self.seed)


def _best_ranking(loss: Callable[[Array], float], weights: Array) -> Array:
    """Heights of the constraints: the best of all orders, or with many a local best."""
    best = np.argsort(np.argsort(weights, kind="stable")).astype(float)
    if len(best) <= _EXHAUSTIVE:
        return min((np.array(order) for order in permutations(best)), key=loss)

    def moves(heights: Array) -> Iterator[Array]:
        for k, slot in np.ndindex(len(heights), len(heights) + 1):
            moved = np.where(np.arange(len(heights)) == k, slot - 0.5, heights)
            yield np.argsort(np.argsort(moved)).astype(float)

    while loss(better := min(moves(best), key=loss)) < loss(best):
        best = better
    return best


def _compass_search(
    loss: Callable[[Array], float], values: Array, finest: float, floor: float
) -> Array:
    """Try a step up and down for each value, and halve the step when none helps."""
    least, step = loss(values), 4.0
    for _ in range(150):
        before = least
        for direction in np.vstack([np.eye(len(values)), -np.eye(len(values))]):
            if (found := loss(tried := np.maximum(values + step * direction, floor))) < least:
                values, least = tried, found
        if least > before * (1 - 1e-4) - 1e-12 and (step := step / 2) < finest:
            break
    return values

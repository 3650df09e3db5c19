"""Splitting data into parts to train on and parts to test on."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from harmonist.data.arrays import Array
from harmonist.data.ratings import Ratings
from harmonist.data.tableaux import Tableaux
from harmonist.errors import error
from harmonist.regression.linear_ot import Arguments


class Fold(NamedTuple):
    """Each candidate's mean or count in the two parts. `noise` is the squared error per pair that
    sampling alone leaves in the test means, or NaN."""

    train: Array
    test: Array
    noise: float = np.nan


def _dealt(count: int, folds: int, generator: np.random.Generator) -> Array:
    return generator.permutation(count) % folds


def judgment_units(data: Tableaux, ratings: Ratings | None) -> list[str]:
    """What can be held out of these data."""
    assert data.judgments is not None
    sets = (data.totals(~np.isnan(data.judgments)) > 1).sum()
    return [*(ratings.samples if ratings else ()), *["sets"] * bool(sets > 1)]


def judgment_folds(
    data: Tableaux, ratings: Ratings | None, unit: str, folds: int, seed: int
) -> Iterator[Fold]:
    assert data.judgments is not None
    generator, count = np.random.default_rng(seed), len(data.outputs)
    if unit == "sets":
        part = np.full(len(data.inputs), -1)
        usable = data.totals(~np.isnan(data.judgments)) > 1
        part[usable] = _dealt(int(usable.sum()), folds, generator)
        for k in range(part.max() + 1):
            held = part[data.owner] == k
            noise = _split_half(data, ratings, held[ratings.candidate]) if ratings else np.nan
            train, test = (np.where(side, data.judgments, np.nan) for side in (~held, held))
            yield Fold(train, test, noise)
        return
    assert ratings is not None
    codes = ratings.samples[unit]
    part = _dealt(codes.max() + 1, folds, generator)[codes]
    for k in range(part.max() + 1):
        held = part == k
        train, test = ratings.means(count, ~held), ratings.means(count, held)
        noise = _disagreement(data, train, test) * (1 - held.mean())
        yield Fold(train, test, _split_half(data, ratings, held) if np.isnan(noise) else noise)


def _disagreement(data: Tableaux, first: Array, second: Array) -> float:
    return Arguments(data, first - second).mse(np.zeros(len(first)))


def _split_half(data: Tableaux, ratings: Ratings, held: Array) -> float:
    """Two halves of the raters differ by four times the noise in their joint mean."""
    raters = np.arange(len(held)) if ratings.participant is None else ratings.participant
    half = _dealt(raters.max() + 1, 2, np.random.default_rng(0))[raters] == 0
    means = (ratings.means(len(data.outputs), held & side) for side in (half, ~half))
    return _disagreement(data, *means) / 4


def frequency_folds(data: Tableaux, unit: str, folds: int, seed: int) -> list[Fold]:
    """By `inputs`, which tests new forms, or by `tokens`, which tests only new utterances."""
    generator, counts = np.random.default_rng(seed), data.counts
    if unit == "tokens":
        if (counts != np.round(counts)).any():
            raise error(
                "Frequencies that are not whole numbers have no tokens.", "Hold out inputs."
            )
        tests = list(generator.multinomial(counts.astype(int), [1 / folds] * folds).T.astype(float))
    else:
        part = np.full(len(data.inputs), -1)
        seen = data.totals(counts) > 0
        part[seen] = _dealt(int(seen.sum()), folds, generator)
        tests = [counts * (part[data.owner] == k) for k in range(part.max() + 1)]
    return [Fold(counts - test, test) for test in tests if test.sum() > 0 and (counts - test).any()]

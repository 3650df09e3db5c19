"""A whole MaxEnt analysis: errors, information criteria, tests, cross-validation and refits."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from math import erfc, inf, log, sqrt
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from harmonist.data.arrays import Array
from harmonist.data.merging import levelled, merge_equal
from harmonist.data.tableaux import Tableaux
from harmonist.progress import tracked
from harmonist.regression.folds import Fold
from harmonist.regression.maxent import Likelihood, Optimum, Prior
from harmonist.regression.quadratic import Quadratic
from harmonist.regression.separation import unbounded


class DropTest(NamedTuple):
    statistic: float
    p: float


class MaxEntProblem:
    """The data with equal tableaux merged, ready to be fitted to any counts."""

    def __init__(self, data: Tableaux, temperature: float = 1.0, *, signed: bool = False) -> None:
        self.data, self.temperature, self.signed = data, temperature, signed
        self.merged, self.place = merge_equal(levelled(data))

    def likelihood(self, counts: Array) -> Likelihood:
        pooled = np.bincount(self.place, counts, len(self.merged.outputs))
        return Likelihood(self.merged, pooled, self.temperature)

    def fit(self, counts: Array, prior: Prior) -> Optimum:
        return self.likelihood(counts).maximise(prior, signed=self.signed)

    def held_out(self, folds: Sequence[Fold], prior: Prior) -> float:
        """The log likelihood of every test part under the fit to the rest."""
        fits = ((fold, self.fit(fold.train, prior)) for fold in tracked("Cross-validating", folds))
        return sum(self.likelihood(fold.test)(fit.weights) for fold, fit in fits)


class MaxEntAnalysis:
    def __init__(self, problem: MaxEntProblem, prior: Prior, level: float = 0.95) -> None:
        self.problem, self.prior, self.level = problem, prior, level
        self.likelihood = likelihood = problem.likelihood(problem.data.counts)
        self.optimum = likelihood.maximise(prior, signed=problem.signed)
        self.unbounded = unbounded(likelihood, self.optimum.weights, prior, signed=problem.signed)
        evenly = 1 / problem.merged.sizes[problem.merged.owner]
        self.design = Quadratic(likelihood.derivatives(evenly)[1])

    @cached_property
    def errors(self) -> Array:
        """From the curvature at the optimum, the Gaussian prior's included."""
        curvature = Quadratic(self.optimum.information + np.diag(self.prior.precision))
        errors = np.sqrt(np.diag(curvature.inverse))
        return np.where(curvature.identified & ~self.unbounded, errors, np.nan)

    @property
    def bounds(self) -> tuple[Array, Array]:
        half = NormalDist().inv_cdf((1 + self.level) / 2) * self.errors
        low, high = self.optimum.weights - half, self.optimum.weights + half
        return low if self.problem.signed else np.maximum(low, 0), high

    @property
    def criteria(self) -> dict[str, float]:
        """Every constraint counts as a parameter, and every token as an observation."""
        k, n = len(self.optimum.weights), float(self.likelihood.counts.sum())
        aic = 2 * k - 2 * self.optimum.log_likelihood
        aicc = aic + (2 * k * k + 2 * k) / (n - k - 1) if n > k + 1 else inf
        return {"aic": aic, "aicc": aicc, "bic": k * log(n) - 2 * self.optimum.log_likelihood}

    @cached_property
    def drop_tests(self) -> list[DropTest]:
        """Likelihood ratios, between fits without a prior.

        Zero is on the bound of a nonnegative weight, so half the null distribution lies at 0 and
        the chi-squared tail is halved (Self and Liang 1987).
        """
        flat, signed = Prior.none(len(self.prior.mu)), self.problem.signed
        full = self.optimum if self.prior.flat else self.likelihood.maximise(flat, signed=signed)
        start = None if np.abs(full.weights).max() > 15 else full.weights
        tests = []
        for k in tracked("Dropping each constraint", range(len(flat.mu))):
            reduced = self.likelihood.maximise(flat, signed=signed, start=start, without=k)
            statistic = 2 * (full.log_likelihood - reduced.log_likelihood)
            tail = erfc(sqrt(max(statistic, 0) / 2)) / (1 if signed else 2)
            real = statistic > 1e-10 * self.likelihood.counts.sum()
            tests.append(DropTest(statistic, tail) if real else DropTest(0.0, 1.0))
        return tests

    def refits(self, times: int, seed: int) -> Array:
        """Weights fitted to samples from the fitted grammar, each as large as the data."""
        data, generator = self.problem.merged, np.random.default_rng(seed)
        chances = np.exp(self.likelihood.log_probabilities(self.optimum.weights))
        tokens = np.ceil(data.totals(self.likelihood.counts) - 1e-6).astype(int)
        groups = [
            np.flatnonzero(data.sizes[data.owner] == k).reshape(-1, k) for k in set(data.sizes)
        ]
        found = []
        for _ in tracked("Refitting", range(times)):
            counts = np.zeros(len(chances))
            for members in groups:
                counts[members] = generator.multinomial(
                    tokens[data.owner[members[:, 0]]], chances[members]
                )
            likelihood = Likelihood(data, counts, self.problem.temperature)
            found.append(likelihood.maximise(self.prior, signed=self.problem.signed).weights)
        return np.array(found)

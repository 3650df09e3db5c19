"""MaxEnt by Newton's method. Goldwater and Johnson (2003).

It minimises −log likelihood + Σ (w − μ)²/(2σ²) + λ·Σ|w|. Each step solves the local quadratic
under the bounds. Tableaux are taken in blocks, so that no copy of the violations is made.
"""

from __future__ import annotations

from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from harmonist.data.arrays import Array
from harmonist.data.tableaux import Tableaux
from harmonist.grammars.weighting import log_softmax
from harmonist.progress import tick

_BLOCK_CELLS = 500_000
_MOST_STEPS = 200
_LENGTHS = [0.5**k for k in range(80)]


class Prior(NamedTuple):
    """`sigma` is infinite where there is no Gaussian prior."""

    mu: Array
    sigma: Array
    l1: float = 0.0

    @classmethod
    def none(cls, constraints: int) -> Prior:
        return cls(np.zeros(constraints), np.full(constraints, np.inf))

    @property
    def precision(self) -> Array:
        return self.sigma**-2.0

    @property
    def flat(self) -> bool:
        return not self.l1 and not self.precision.any()

    def penalty(self, weights: Array) -> float:
        return float(
            self.precision @ (weights - self.mu) ** 2 / 2 + self.l1 * np.abs(weights).sum()
        )


class Optimum(NamedTuple):
    weights: Array
    log_likelihood: float
    converged: bool
    information: Array  # the Hessian of −log likelihood, without the prior


class Likelihood:
    def __init__(self, data: Tableaux, counts: Array, temperature: float = 1.0) -> None:
        self.data, self.counts, self.temperature = data, counts, temperature
        self.tokens = data.totals(counts)[data.owner]

    def log_probabilities(self, weights: Array) -> Array:
        harmony = self.data.violations @ (weights / -self.temperature)
        return log_softmax(harmony, self.data.offsets, self.data.owner)

    def __call__(self, weights: Array) -> float:
        return float(self.counts @ self.log_probabilities(weights))

    @cached_property
    def _blocks(self) -> list[tuple[slice, Array, Array]]:
        """Rows, the starts of their tableaux, and the sizes of those."""
        offsets, rows = self.data.offsets, max(_BLOCK_CELLS // len(self.data.names), 1)
        cuts = {
            0,
            len(offsets) - 1,
            *np.searchsorted(offsets, range(0, offsets[-1], rows)).tolist(),
        }
        return [
            (slice(offsets[a], offsets[b]), offsets[a:b] - offsets[a], self.data.sizes[a:b])
            for a, b in pairwise(sorted(cuts))
        ]

    def derivatives(self, probability: Array) -> tuple[Array, Array]:
        """The gradient and the Hessian of −log likelihood where candidates have these chances."""
        n = len(self.data.names)
        gradient, hessian = np.zeros(n), np.zeros((n, n))
        for rows, starts, sizes in self._blocks:
            profiles, chance = self.data.violations[rows], probability[rows, None]
            centred = profiles - profiles[starts].repeat(sizes, axis=0)  # constants become 0
            centred -= np.add.reduceat(centred * chance, starts).repeat(sizes, axis=0)
            gradient += self.counts[rows] @ centred
            centred *= np.sqrt(chance * self.tokens[rows, None])
            hessian += centred.T @ centred
        return gradient / self.temperature, hessian / self.temperature**2

    def maximise(
        self, prior: Prior, *, signed: bool, start: Array | None = None, without: int | None = None
    ) -> Optimum:
        """`without` holds one weight at zero."""
        free = np.arange(len(prior.mu)) != without
        weights = np.zeros(len(free)) if start is None else start * free
        logs = self.log_probabilities(weights)
        precision = prior.precision
        loss, converged = prior.penalty(weights) - self.counts @ logs, False
        tolerance = 1e-13 * self.counts.sum()
        for done in range(_MOST_STEPS):
            tick("Fitting", done)
            gradient, information = self.derivatives(np.exp(logs))
            gradient += precision * (weights - prior.mu)
            moving = free & (signed | (weights > 0) | (gradient + prior.l1 < 0))
            hessian = (information + np.diag(precision))[moving][:, moving]
            step = np.zeros(len(free))
            step[moving] = _newton_step(
                hessian, gradient[moving], weights[moving], prior.l1, signed
            )
            gain = -gradient @ step - prior.l1 * (np.abs(weights + step) - np.abs(weights)).sum()
            converged = bool(gain <= tolerance + 1e-14 * abs(loss))
            for length in _LENGTHS[: 1 if converged else None]:
                tried = self.log_probabilities(moved := weights + length * step)
                lower = prior.penalty(moved) - self.counts @ tried
                if lower <= loss - 1e-4 * length * gain + converged * tolerance:
                    weights, logs, loss = moved, tried, lower
                    break
            else:
                break
            if converged:
                break
        return Optimum(weights + 0.0, float(self.counts @ logs), converged, information)


def _newton_step(hessian: Array, gradient: Array, weights: Array, l1: float, signed: bool) -> Array:
    if not len(weights):
        return weights
    if not (signed and l1):
        return _bounded_step(hessian, gradient + l1, None if signed else weights)
    split = np.vstack([np.eye(len(weights)), -np.eye(len(weights))])  # w = w⁺ − w⁻
    parts = np.maximum(split @ weights, 0)
    return _bounded_step(split @ hessian @ split.T, split @ gradient + l1, parts) @ split


def _bounded_step(hessian: Array, gradient: Array, room: Array | None) -> Array:
    """The best step that goes no lower than −room. A slight ridge steadies flat directions."""
    scale = np.sqrt(np.where(hessian.diagonal() > 1e-100, hessian.diagonal(), 1))
    scaled = hessian / scale / scale[:, None]
    scaled.flat[:: len(scale) + 1] += 1e-9
    step: Array = np.linalg.solve(scaled, -gradient / scale) / scale
    if room is None or (step >= -room).all():
        return step
    from scipy.optimize import nnls

    root = np.linalg.cholesky(scaled).T
    return nnls(root, root @ ((room + step) * scale), maxiter=100 * len(scale))[0] / scale - room  # type: ignore[no-any-return]

"""Weights with no finite best value, because raising them rules out only unobserved candidates."""

from __future__ import annotations

import numpy as np

from harmonist.data.arrays import Array, distinct_rows
from harmonist.data.tableaux import violation_ranges
from harmonist.regression.maxent import Likelihood, Prior
from harmonist.regression.quadratic import Quadratic


def unbounded(likelihood: Likelihood, weights: Array, prior: Prior, *, signed: bool) -> Array:
    """Which weights can run off. Only candidates that the fit has all but ruled out are suspects;
    a linear program seeks a direction that hurts them and leaves all others as they are."""
    data, none = likelihood.data, np.zeros(len(weights), dtype=bool)
    expected = np.exp(likelihood.log_probabilities(weights)) * likelihood.tokens
    suspect = (likelihood.counts == 0) & (likelihood.tokens > 0)
    suspect &= expected < 1e-9 * likelihood.counts.sum()
    if prior.l1 or prior.precision.all() or not suspect.any():
        return none
    others = likelihood.derivatives(~suspect / data.totals(~suspect)[data.owner])[1]
    spans = violation_ranges(data)
    units = np.where(spans.any(axis=0), spans.max(axis=0), 1)  # so that no column's scale matters
    others = others / units / units[:, None]
    directions = Quadratic(others + np.diag(prior.precision > 0) * (1 + others.max())).flat
    seen = np.where(likelihood.counts > 0, np.arange(len(suspect)), 0)
    observed = np.maximum.reduceat(seen, data.offsets[:-1])[data.owner[suspect]]
    differences = data.violations[suspect] - data.violations[observed]
    differences = differences[distinct_rows(differences)[0]] / units
    differences = differences[differences.any(axis=1)]
    if not directions.size or not differences.size:
        return none
    costs = np.round(differences @ directions / np.abs(differences).max(axis=1, keepdims=True), 10)
    direction = _widest(costs if signed else np.vstack([costs, np.round(directions, 10)]))
    if (costs @ direction).max() < 0.5:
        return none
    moved = directions @ (np.linalg.pinv(costs, 1e-8) @ costs @ direction if signed else direction)
    return (np.abs(moved) > 1e-6 * min(1, np.abs(moved).max())) & differences.any(axis=0)  # type: ignore[no-any-return]


def _widest(rows: Array) -> Array:
    """A direction on which no row is negative, and as many as possible reach 1."""
    from scipy import sparse
    from scipy.optimize import linprog

    m, n = rows.shape
    found = linprog(
        np.r_[np.zeros(n), -np.ones(m)],
        A_ub=sparse.hstack([sparse.csr_array(-rows), sparse.eye_array(m)]),
        b_ub=np.zeros(m),
        bounds=[(None, None)] * n + [(0, 1)] * m,
    )
    return np.zeros(n) if found.x is None else np.array(found.x[:n])

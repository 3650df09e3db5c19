"""Maximum-margin weights: the shortest θ with rows · θ ≥ 1. Magri (2010), (107).

This is least distance programming (Lawson and Hanson 1974, chapter 23), with rows added on demand.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from harmonist.data.arrays import Array
from harmonist.data.exact import Exact, exact, nearby
from harmonist.solvers.linear_program import least_margin


def shortest_weights(
    rows: Array, margin: int = 1, floors: Sequence[Exact] | None = None
) -> list[Exact] | None:
    """Signs are free unless there are floors. None if floating point finds nothing that checks."""
    n = rows.shape[1]
    matrix, needed = (rows / margin).astype(float), np.ones(len(rows))
    if floors is not None:
        matrix = np.vstack([matrix, np.eye(n)])
        needed = np.concatenate([needed, np.array(floors, dtype=float)])
    floats = least_distance(matrix, needed)
    weights = nearby(floats, 10**4)
    if (least_margin(rows, weights) or margin) != margin:
        weights = [exact(float(f"{weight:.12g}")) for weight in floats]
    if floors is not None:
        weights = [max(weight, floor) for weight, floor in zip(weights, floors, strict=True)]
    least = least_margin(rows, weights)
    if least is None or least >= margin:
        return weights
    return [exact(weight * margin / least) for weight in weights] if least > 0 else None


def least_distance(matrix: Array, needed: Array) -> Array:
    """The shortest x with matrix · x ≥ needed, in floating point."""
    from scipy.optimize import nnls

    n = matrix.shape[1]
    weights, added = np.zeros(n), np.empty(0, dtype=int)
    while True:
        slack = matrix @ weights - needed
        slack[added] = 0
        worst = np.argsort(slack)[: 4 * n]
        if not len(worst := worst[slack[worst] < -1e-9]):
            return weights
        added = np.concatenate([added, worst])
        system = np.vstack([matrix[added].T, needed[added]])
        support = added[nnls(system, np.eye(n + 1)[n], maxiter=100 * len(added))[0] > 0]
        weights = np.linalg.lstsq(matrix[support], needed[support])[0]

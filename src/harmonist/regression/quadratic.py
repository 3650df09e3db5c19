"""A sum of squares given by its Gram matrix: its minimum, and what it leaves undetermined."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from harmonist.data.arrays import Array
from harmonist.errors import listed
from harmonist.solvers.margin import least_distance

_FLAT = 1e-11


class Quadratic:
    """Rank is judged after scaling each column, so a constraint's units do not matter."""

    def __init__(self, gram: Array) -> None:
        self.varies = np.diag(gram) > 0
        self.scale = np.sqrt(np.where(self.varies, np.diag(gram), 1))
        values, vectors = np.linalg.eigh(gram / np.outer(self.scale, self.scale))
        solid = values > _FLAT * max(values.max(), 1)
        self._roots, self._vectors, self._flat = (
            np.sqrt(values[solid]),
            vectors[:, solid],
            vectors[:, ~solid],
        )
        self.rank = int(solid.sum())

    @cached_property
    def identified(self) -> Array:
        return self.estimable(np.eye(len(self.scale)))

    def estimable(self, combinations: Array) -> Array:
        """Which weighted sums of the weights (one in each row) the data determine."""
        scaled = combinations / self.scale
        return np.linalg.norm(scaled @ self._flat, axis=1) <= 1e-6 * np.linalg.norm(scaled, axis=1)  # type: ignore[no-any-return]

    @cached_property
    def flat(self) -> Array:
        """Orthonormal columns for the directions in which the sum does not change."""
        return np.linalg.qr(self._flat / self.scale[:, None])[0]

    @cached_property
    def inverse(self) -> Array:
        """The Moore-Penrose inverse."""
        half = self._vectors / self._roots / self.scale[:, None]
        half = half - self.flat @ (self.flat.T @ half)
        return half @ half.T  # type: ignore[no-any-return]

    def minimum(self, target: Array, *, signed: bool) -> Array:
        """The shortest w that minimises w·Gw/2 − target·w, with w ≥ 0 unless `signed`."""
        root = self._roots[:, None] * self._vectors.T * self.varies
        fitted = (target / self.scale) @ self._vectors / self._roots

        def if_as_good(shorter: Array, weights: Array) -> Array:
            """Where columns differ vastly in size, rounding can spoil a flat move."""
            drift = np.linalg.norm(root @ ((shorter - weights) * self.scale))
            return shorter if drift <= 1e-7 * np.linalg.norm(fitted) else weights

        free = if_as_good(self.inverse @ target, root.T @ (fitted / self._roots**2) / self.scale)
        if signed or (free >= 0).all():
            return free
        from scipy.optimize import nnls

        # Huge steps in flat directions could fit rounding noise, so those get a slight cost.
        # A second pass, with that cost centred on the first answer, removes its bias.
        system = np.vstack([root, 1e-5 * self._flat.T])
        scaled = np.zeros(len(free))
        for _ in range(2 if self.flat.size else 1):
            goal = np.r_[fitted, system[self.rank :] @ scaled]
            scaled = nnls(system, goal, maxiter=100 * len(free))[0]
        weights: Array = scaled / self.scale
        if self.flat.size and (size := weights.max()):
            core = weights - self.flat @ (self.flat.T @ weights)
            shortest = core + self.flat @ least_distance(self.flat, -core / size) * size
            weights = if_as_good(np.maximum(shortest, 0), weights)
        return self.cleaned(weights)

    def cleaned(self, weights: Array) -> Array:
        """With zero for each weight whose effect is lost in rounding."""
        effects = np.abs(weights) * self.scale * self.varies
        return np.where(effects > 1e-12 * effects.max(), weights, 0.0)

    def warnings(self, names: Sequence[str]) -> list[str]:
        found = []
        if idle := [name for name, varies in zip(names, self.varies, strict=True) if not varies]:
            found.append(
                f"Not identified, as no observed candidates differ on them: {listed(idle)}."
            )
        linked = np.abs(self._flat @ self._flat.T) > 1e-9
        left = set(np.flatnonzero(self.varies & ~self.identified).tolist())
        while left:
            group = {min(left)}
            while (wider := set(np.flatnonzero(linked[list(group)].any(axis=0)).tolist())) - group:
                group |= wider
            left -= group
            found.append(self._confounded(sorted(group), names))
        return found

    def _confounded(self, group: list[int], names: Sequence[str]) -> str:
        members = np.isin(np.arange(len(names)), group)
        freedom = round(float((self._flat[group] ** 2).sum()))
        only_sum = freedom == len(group) - 1 and self.estimable(members[None].astype(float))[0]
        return (
            f"The weights of {listed(names[k] for k in group)} are not identified: "
            + ("only their sum is" if only_sum else "other values fit equally well")
            + ". Add candidates that tell them apart."
        )

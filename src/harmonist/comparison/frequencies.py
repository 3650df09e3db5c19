"""The probabilistic models as predictors of held-out frequencies."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from harmonist.data.arrays import Array
from harmonist.data.tableaux import Tableaux
from harmonist.grammars.noisy import DEFAULT_STRATEGY, default_samples
from harmonist.learners.regime import Regime
from harmonist.learners.rules import RULES
from harmonist.regression.inference import MaxEntProblem
from harmonist.regression.maxent import Prior

TITLES = {
    "maxent": "MaxEnt",
    "maxent-signed": "MaxEnt (signed)",
    "stochastic-ot": "Stochastic OT",
    "noisy-hg": "Noisy HG",
    "uniform": "Baseline: all candidates alike",
}
SMOOTHING = 0.001


def predict(model: str, data: Tableaux, train: Array, seed: int) -> Array:
    """Every candidate's probability, from the training counts alone."""
    n = len(data.names)
    if model == "uniform":
        return 1 / data.sizes[data.owner]
    if model.startswith("maxent"):
        problem = MaxEntProblem(data, signed=model != "maxent")
        weights = problem.fit(train, Prior.none(n)).weights
        return np.exp(problem.likelihood(train).log_probabilities(weights))[problem.place]
    from harmonist.learners.training import Trainer

    regime = Regime(RULES["gla"], (100.0,) * n, DEFAULT_STRATEGY[model])
    trainer = Trainer(replace(data, frequencies=train, winners=None), regime)
    samples = max(1000, default_samples(data) // 10)
    return trainer.sampler.probabilities(trainer.run(seed).values[-1], samples, seed)


def score(data: Tableaux, counts: Array, probability: Array) -> Array:
    """[log likelihood, summed absolute error in shares, candidates] on these counts.

    A little of the uniform distribution is mixed in, or one unsampled output would cost everything.
    """
    smoothed = (1 - SMOOTHING) * probability + SMOOTHING / data.sizes[data.owner]
    totals = data.totals(counts)[data.owner]
    seen = totals > 0
    errors = np.abs(counts[seen] / totals[seen] - probability[seen])
    return np.array([counts @ np.log(smoothed), errors.sum(), seen.sum()])

"""Noisy learning in ordinary Python, on the same draws as the compiled loop. It takes any rule.

It looks at every candidate and draws noise for every constraint.
"""

from __future__ import annotations

from collections.abc import Sequence
from math import exp

import numpy as np

from harmonist.comparative.reduction import strata_of
from harmonist.data.arrays import Array
from harmonist.data.tableaux import Tableaux
from harmonist.grammars.draws import NOISE, PICK, STEP, TIE, bits, normal, uniform
from harmonist.grammars.noisy import STRATEGIES, Strategy
from harmonist.grammars.sampling import LARGEST_EXPONENT
from harmonist.learners.kernel import Corpus, RuleData, datum, restore_fixed
from harmonist.learners.regime import Regime
from harmonist.learners.rules import Form, Rule, apply


def train(
    data: Tableaux,
    regime: Regime,
    corpus: Corpus,
    settings: RuleData,
    values: Array,
    run_key: int,
    start: int,
    stop: int,
    plasticity: float,
) -> int:
    errors, strategy = 0, STRATEGIES[regime.strategy]
    for trial in range(start, stop):
        key = bits(run_key, trial)
        observed = datum(corpus, key)
        span = data.span(data.owner[observed])
        noisy = [v + regime.noise * normal(key, NOISE + k) for k, v in enumerate(values.tolist())]
        predicted = span.start + _winner(data.violations[span], noisy, strategy, uniform(key, TIE))
        if predicted != observed:
            errors += 1
            steps = plasticity * (1 + regime.spreading * normal(key, STEP)) * settings.plasticities
            good, bad = data.violations[observed], data.violations[predicted]
            values[:] = _updated(regime, settings, good, bad, values, noisy, steps, key)
            values -= values.mean() if settings.recentre else 0
            restore_fixed(settings, values, key, plasticity)
    return errors


def _winner(profiles: Array, noisy: list[float], strategy: Strategy, chance: float) -> int:
    excess = profiles - profiles.min(axis=0)
    if strategy.ranked:
        costs = np.column_stack([excess[:, tied].sum(axis=1) for tied in strata_of(noisy)]).tolist()
    else:
        raw = [exp(min(v, LARGEST_EXPONENT)) for v in noisy] if strategy.exponential else noisy
        costs = sum(max(w, strategy.floor) * excess[:, k] for k, w in enumerate(raw)).tolist()  # type: ignore[union-attr]
    least = min(costs)
    if strategy.sampled:
        cumulative = np.cumsum(np.exp(least - np.array(costs)))
        return int(np.searchsorted(cumulative[:-1], chance * cumulative[-1], "right"))
    tied = [k for k, cost in enumerate(costs) if cost == least]
    return tied[int(chance * len(tied))]


def _updated(
    regime: Regime,
    settings: RuleData,
    good: Array,
    bad: Array,
    values: Array,
    noisy: list[float],
    steps: Array,
    key: int,
) -> Sequence[float] | Array:
    rule = regime.rule
    row = bad - good if settings.sized else np.sign(bad - good).astype(int)
    if not isinstance(rule, Rule):
        return values + steps * (np.array(rule(tuple(row.tolist()), tuple(noisy)), float) - noisy)  # type: ignore[no-any-return]
    if rule.form == Form.RAW_MARKS:
        return _by_raw_marks(settings, good, bad, values, steps)
    if rule.form == Form.ONE_AT_RANDOM:
        steps = steps * (np.arange(len(row)) == int(uniform(key, PICK) * len(row)))
    if rule.form not in (Form.PIVOT, Form.PIVOT_WITH_VACATION):
        steps = steps * (1 + values * np.where(row > 0, -settings.rise_leak, settings.fall_leak))
    return apply(rule, row.tolist(), values.tolist(), noisy, steps.tolist(), regime.base)


def _by_raw_marks(
    settings: RuleData, good: Array, bad: Array, values: Array, steps: Array
) -> Array:
    """Praat's weighted all. Where both forms violate a constraint, the rise takes both counts."""
    if not (bad > 0).any():
        return values
    for marks, sign, leak in ((good, -1, -settings.fall_leak), (bad, 1, settings.rise_leak)):
        steps = steps * np.where(marks > 0, marks, 1) if settings.sized else steps
        values = values + sign * (marks > 0) * steps * (1 - values * leak) / max(
            (marks > 0).sum(), 1
        )
    return values

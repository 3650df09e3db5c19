"""The compiled loop for noisy learning. The rule arrives as data, so numba can cache the code.

`plain_loop` says the same in ordinary Python, and the tests hold the two together step for step.
"""

from __future__ import annotations

from math import inf
from typing import NamedTuple

from harmonist.data.arrays import Array
from harmonist.grammars.draws import DATUM, PICK, STEP, bits, compiled, inlined, normal, uniform
from harmonist.grammars.noisy import Strategy
from harmonist.grammars.sampling import Arena, Scratch, u, winner
from harmonist.learners.rules import Demote, Form

_ALL, _UNDOMINATED, _HIGHEST = map(int, Demote)
_ADDITIVE, _TRUNCATED, _MULTIPLICATIVE, _PIVOT, _VACATION, _ONE, _RAW = map(int, Form)


class Corpus(NamedTuple):
    violations: Array
    owner: Array
    attested: Array
    alias: Array
    share: Array


class RuleData(NamedTuple):
    form: int
    demote: int
    rise: Array  # by the numbers of constraints promoted and demoted
    fall: Array
    needs_w: bool
    sized: bool
    rise_leak: float
    fall_leak: float
    recentre: bool
    base: float
    spreading: float
    plasticities: Array
    fixed: Array


@compiled
def train(
    arena: Arena,
    scratch: Scratch,
    strategy: Strategy,
    noise: float,
    corpus: Corpus,
    rule: RuleData,
    values: Array,
    run_key: int,
    start: int,
    stop: int,
    plasticity: float,
) -> int:
    """Learn in place from the data numbered `start` up to `stop`. Returns the count of errors."""
    errors = 0
    for trial in range(start, stop):
        key = bits(run_key, trial)
        observed = datum(corpus, key)
        t = corpus.owner[u(observed)]
        predicted = winner(arena, scratch, strategy, noise, values, t, key)
        if predicted == observed:
            continue
        errors += 1
        step = plasticity * (1 + rule.spreading * normal(key, STEP))
        active = arena.active[arena.active_starts[t] : arena.active_starts[t + 1]]
        good, bad = corpus.violations[u(observed)], corpus.violations[u(predicted)]
        if rule.form == _RAW:
            _by_raw_marks(rule, values, good, bad, step)
        elif rule.form in (_PIVOT, _VACATION):
            _below_pivot(rule, values, good, bad, step, active, scratch.noisy)
        else:
            _promote_and_demote(rule, values, good, bad, step, active, scratch.noisy, key)
        if rule.recentre:
            _recentre(values)
        if len(rule.fixed):
            restore_fixed(rule, values, key, plasticity)
    return errors


@inlined
def datum(corpus: Corpus, key: int) -> int:
    spot = uniform(key, DATUM) * len(corpus.share)
    cell = u(spot)
    own, other = corpus.attested[cell], corpus.alias[cell]
    return own if spot - cell < corpus.share[cell] else other  # type: ignore[no-any-return]


@inlined
def _promote_and_demote(
    rule: RuleData,
    values: Array,
    good: Array,
    bad: Array,
    step: float,
    active: Array,
    noisy: Array,
    key: int,
) -> None:
    w, l, highest, bar = 0, 0, -1, -inf
    for j in range(len(active)):
        gap = bad[u(active[j])] - good[u(active[j])]
        w += gap > 0
        if rule.demote == _UNDOMINATED and gap > 0:
            bar = max(bar, noisy[j])
        elif rule.demote == _HIGHEST and gap < 0 and noisy[j] > bar:
            highest, bar = j, noisy[j]
    if rule.needs_w and not w:
        return
    for j in range(len(active)):
        l += (bad[u(active[j])] < good[u(active[j])]) & (noisy[j] >= bar)
    l = min(l, 1) if rule.demote == _HIGHEST else l
    only = int(uniform(key, PICK) * len(values)) if rule.form == _ONE else -1
    for j in range(len(active)):
        k = u(active[j])
        gap = bad[k] - good[k]
        if only >= 0 and active[j] != only:
            continue
        if gap > 0:
            move = rule.rise[u(w), u(l)] * (1 - values[k] * rule.rise_leak)
        elif gap < 0 and (j == highest if rule.demote == _HIGHEST else noisy[j] >= bar):
            move = -rule.fall[u(w), u(l)] * (1 + values[k] * rule.fall_leak)
        else:
            continue
        change = step * rule.plasticities[k] * (move * abs(gap) if rule.sized else move)
        if rule.form == _MULTIPLICATIVE:
            values[k] *= rule.base**change
        elif rule.form == _TRUNCATED and change != 0:
            values[k] = max(values[k] + change, 0.0)
        else:
            values[k] += change


@compiled
def _below_pivot(
    rule: RuleData, values: Array, good: Array, bad: Array, step: float, active: Array, noisy: Array
) -> None:
    top, pivot, room = -inf, 0.0, 0
    for j, k in enumerate(active):
        if bad[k] > good[k] and noisy[j] > top:
            top, pivot = noisy[j], values[k]
    if top == -inf:
        return
    for k in active:
        room += rule.form == _VACATION and bad[k] < good[k] and values[k] >= pivot
    for k in range(len(values)):
        if values[k] < pivot:
            values[k] -= room * (step * rule.plasticities[k])
        elif bad[k] < good[k]:
            values[k] = pivot - step * rule.plasticities[k]


@compiled
def _by_raw_marks(rule: RuleData, values: Array, good: Array, bad: Array, step: float) -> None:
    w = l = 0
    for k in range(len(values)):
        w, l = w + (bad[k] > 0), l + (good[k] > 0)
    for k in range(len(values) if w else 0):
        size = step * rule.plasticities[k]
        if good[k] > 0:
            size *= good[k] if rule.sized else 1.0
            values[k] -= size * (1 + values[k] * rule.fall_leak) / l
        if bad[k] > 0:
            size *= bad[k] if rule.sized else 1.0
            values[k] += size * (1 - values[k] * rule.rise_leak) / w


@compiled
def _recentre(values: Array) -> None:
    mean = values.sum() / len(values)
    for k in range(len(values)):
        values[k] -= mean


@compiled
def restore_fixed(rule: RuleData, values: Array, key: int, plasticity: float) -> None:
    """Lower the lower member of each broken pair by fresh steps. The pairs have no cycle.

    A gap of more than a thousand steps is closed at once, so that this always ends.
    """
    drawn, broken = 0, True
    while broken:
        broken = False
        for pair in range(len(rule.fixed)):
            higher, lower = rule.fixed[pair, 0], rule.fixed[pair, 1]
            size = max(plasticity, 1e-12 * abs(values[higher]), 1e-300)
            if values[lower] - values[higher] > 1000 * size:
                values[lower] = values[higher]
            while values[lower] >= values[higher] and abs(values[higher]) < inf:
                drawn, broken = drawn + 1, True
                values[lower] -= size * (1 + rule.spreading * normal(bits(key, STEP), drawn))

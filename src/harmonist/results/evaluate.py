"""What a grammar predicts."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from harmonist.comparative.pairs import attested
from harmonist.data.arrays import Array
from harmonist.data.tableaux import Tableaux
from harmonist.display.report import Block, Plot, Series, Table, Text, number
from harmonist.errors import listed
from harmonist.grammars.noisy import NoisyGrammar
from harmonist.grammars.prediction import Prediction
from harmonist.grammars.ranking import TIES, Ranking
from harmonist.grammars.store import Grammar, describe
from harmonist.grammars.weighting import MaxEnt
from harmonist.results.base import Result, View, sizes
from harmonist.results.comparisons import values_table
from harmonist.results.tableaux import Drawing, flattened, predictions

_MOST_POINTS = 3000


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class EvaluateResult(Result):
    _data: Tableaux
    _grammar: Grammar
    _prediction: Prediction
    _acceptability: Sequence[float] | None = None
    _equivalent: Mapping[str, Any] | None = None
    _title = "Evaluation"

    @property
    def grammar(self) -> Grammar:
        return self._grammar

    def _facts(self) -> dict[str, Any]:
        data, prediction = self._data, self._prediction
        extra = {} if self._acceptability is None else {"acceptability": self._acceptability}
        facts = {"tableaux": predictions(data, prediction, **extra), **describe(self._grammar)}
        if self._equivalent:
            facts["equivalent"] = self._equivalent
        if data.counts.any() and prediction.probability is not None:
            facts["fit"] = fit_measures(data, prediction.probability)
        elif data.counts.any():
            facts["mismatches"] = [data.title(t) for t in self._mismatches()]
        return facts

    def _mismatches(self) -> list[int]:
        seen = attested(self._data) > 0
        wrong = self._data.totals(seen != self._prediction.optimal) * self._data.totals(seen)
        return list(np.flatnonzero(wrong).tolist())

    def _main(self) -> Table:
        return flattened(self._known["tableaux"])

    def _blocks(self, view: View) -> Iterator[Block]:
        data, prediction = self._data, self._prediction
        yield sizes(data)
        yield Text(self._description())
        if data.counts.any() and prediction.probability is not None:
            yield Text(fit_sentence(fit_measures(data, prediction.probability)))
            yield frequency_plot(data, prediction.probability)
        elif data.counts.any():
            wrong = listed(map(data.title, self._mismatches()))
            yield Text(
                f"The winners are not the attested outputs for {wrong}."
                if wrong
                else "The winners are exactly the attested outputs."
            )
        if self._equivalent:
            key = "weights" if "weights" in self._equivalent else "copies"
            caption = {
                "weights": "Subset Theorem: these weights give the same order on these data.",
                "copies": "Superset Theorem: one pooled stratum with these "
                "copies gives the same order.",
            }[key]
            yield values_table(data, key.title(), list(self._equivalent[key].values()), caption)
        extra: dict[str, Any] = (
            {"Order": prediction.place.tolist()} if prediction.probability is None else {}
        )
        if self._acceptability is not None:
            extra["POT′"] = self._acceptability
        yield from Drawing(data, self._grammar, prediction).tables(view, always=True, **extra)

    def _description(self) -> str:
        grammar = self._grammar
        if isinstance(grammar, Ranking):
            ties = f" {TIES[grammar.ties]}" * any(len(stratum) > 1 for stratum in grammar.strata)
            return f"Ranking: {grammar}.{ties} Candidates that tie all win."
        if isinstance(grammar, NoisyGrammar):
            samples = self.options.get("samples")
            how = (
                f"{samples:,} evaluations of each input, seed {self.options['seed']}"
                if samples
                else "exact"
            )
            return f"{grammar.strategy} with noise {grammar.noise:g}. P is a probability ({how})."
        if isinstance(grammar, MaxEnt):
            return f"MaxEnt: P is proportional to exp(H / {grammar.temperature:g})."
        return "H is minus the weighted sum of violations. Candidates that tie all win."


def fit_measures(data: Tableaux, probability: Array) -> dict[str, float]:
    """Predicted against observed shares, over the candidates of inputs that have data."""
    errors = np.abs(data.shares - probability)[~np.isnan(data.shares)]
    seen = data.counts > 0
    with np.errstate(divide="ignore"):
        likelihood = data.counts[seen] @ np.log(probability[seen])
    return {
        "mean_absolute_error": float(errors.mean()),
        "root_mean_squared_error": float(np.sqrt((errors**2).mean())),
        "largest_error": float(errors.max()),
        "log_likelihood": float(likelihood),
    }


def fit_sentence(measures: Mapping[str, float]) -> str:
    mean, root, largest, likelihood = (number(value, 4) for value in measures.values())
    return (
        f"Against the observed shares, the mean absolute error is {mean}, the root mean squared "
        f"error {root} and the largest error {largest}. "
        + (
            "Some attested output never won."
            if likelihood == "–"
            else f"Log likelihood: {likelihood}."
        )
    )


def observed_plot(observed: Array, predicted: Array, quantity: str) -> Plot:
    points = np.unique(np.column_stack([predicted, observed])[~np.isnan(observed)], axis=0)
    x, y = points[:: len(points) // _MOST_POINTS + 1].T.tolist()
    caption = f"Observed against predicted {quantity}."
    return Plot("fit", caption, "scatter", [Series(quantity, x, y)], "Predicted", "Observed")


def frequency_plot(data: Tableaux, probability: Array) -> Plot:
    return observed_plot(data.shares, probability, "shares")

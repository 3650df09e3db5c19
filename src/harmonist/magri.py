"""The parts of Magri (2010), for work on rows and weight vectors directly. See docs/magri.md."""

from harmonist.comparative.reduction import (
    all_derived_rankings_fit,
    count_derived_rankings,
    derived_rankings,
    derived_row,
    is_derived,
    ranking_weights,
    rows,
    split_row,
    undominated,
)
from harmonist.learners.lifting import (
    cautious_map,
    find_counterexample,
    general_map,
    lift,
    perceptron,
    sign_map,
)
from harmonist.solvers.fourier_motzkin import fourier_motzkin

__all__ = [
    "all_derived_rankings_fit",
    "cautious_map",
    "count_derived_rankings",
    "derived_rankings",
    "derived_row",
    "find_counterexample",
    "fourier_motzkin",
    "general_map",
    "is_derived",
    "lift",
    "perceptron",
    "ranking_weights",
    "rows",
    "sign_map",
    "split_row",
    "undominated",
]

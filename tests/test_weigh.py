from fractions import Fraction

import numpy as np
import pytest
from helpers import from_rows, least_sum, pair_numbers, random_rows
from scipy.optimize import minimize

import harmonist
from harmonist.solvers import linear_program


@pytest.fixture(params=["integer simplex", "HiGHS"])
def either_solver(request, monkeypatch):
    monkeypatch.setattr(linear_program, "FEW_CONSTRAINTS", 0 if request.param == "HiGHS" else 40)


def scores(rows, result):
    return [
        sum(Fraction(str(a)) * w for a, w in zip(r, result.weights.values(), strict=True))
        for r in rows
    ]


@pytest.mark.parametrize("floor", [1, 0, 0.5])
def test_least_sum_and_conflicts_agree_with_scipy(either_solver, floor):
    verdicts = set()
    for rows in random_rows(6, 150, most_constraints=7, most_rows=12, largest=3):
        result, total = harmonist.weigh(from_rows(rows), floor=floor), least_sum(rows, floor)
        verdicts.add(result.consistent)
        assert result.consistent == (total is not None)
        if result.consistent:
            assert float(result.sum) == pytest.approx(total)
            assert min(scores(rows, result)) >= 1 and min(result.weights.values()) >= floor
            continue
        conflict = [rows[k] for k in pair_numbers(result.conflict)]
        assert least_sum(conflict) is None
        for k in range(len(conflict)) if len(conflict) > 1 else ():
            assert least_sum(conflict[:k] + conflict[k + 1 :]) is not None
    assert verdicts == {True, False}


def test_decimals_are_exact(either_solver):
    rows = [[0.1, -0.3], [-0.5, 1.7]]
    assert min(scores(rows, harmonist.weigh(from_rows(rows)))) == 1
    assert not harmonist.weigh(from_rows([[0.1, -0.3], [-0.3, 0.9]])).consistent


def test_weights_past_floating_point_are_still_found(either_solver):
    rows = [[0] * k + [1, -9] + [0] * (28 - k) for k in range(29)]
    result = harmonist.weigh(from_rows(rows))
    assert result.weights["C1"] == (9**30 - 1) // 8


def test_many_constraints_go_through_highs():
    rng = np.random.default_rng(0)
    rows = rng.integers(-1, 2, (400, 60))
    rows = (rows * np.sign(rows @ rng.uniform(1, 9, 60))[:, None]).astype(int).tolist()
    result = harmonist.weigh(from_rows(rows))
    assert float(result.sum) == pytest.approx(least_sum(rows), rel=1e-6)
    assert min(scores(rows, result)) >= 1


def test_maximum_margin_agrees_with_a_general_optimiser():
    for rows in random_rows(7, 80, largest=2):
        if (result := harmonist.weigh(from_rows(rows), method="margin")).consistent:
            matrix, n = np.array(rows), len(rows[0])
            holds = {"type": "ineq", "fun": lambda w, m=matrix: m @ w - 1}
            found = minimize(
                lambda w: w @ w, np.ones(n), constraints=holds, bounds=[(0, None)] * n, tol=1e-12
            )
            assert [float(w) for w in result.weights.values()] == pytest.approx(found.x, abs=1e-4)
            assert min(scores(rows, result)) >= 1


def test_ranking_method_says_when_only_the_ranking_is_missing():
    result = harmonist.weigh("example:gang", method="ranking")
    assert not result.consistent and result.weights_exist


def test_least_sum_equals_praats(praat, tmp_path):
    harmonist.write("example:cv", tmp_path / "cv.OTGrammar")
    weights = praat("""
        grammar = Read from file: "cv.OTGrammar"
        Set decision strategy: "HarmonicGrammar"
        pairs = Read from file: "cv.PairDistribution"
        plusObject: grammar
        Find positive weights: 1, 1
        selectObject: grammar
        for k to 4
            value = Get ranking value: k
            appendInfoLine: value
        endfor
    """)
    assert sum(map(float, weights)) == harmonist.weigh("example:cv").sum


def test_violations_that_are_all_tiny_get_exact_weights():
    assert harmonist.weigh(from_rows([[1e-30]])).to_dict()["weights"] == {"C1": 10**30}

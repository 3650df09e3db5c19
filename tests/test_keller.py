"""Keller (2006): his tables and theorems, and the estimates against explicit pairs."""

from itertools import combinations

import numpy as np
import pytest
from helpers import names, random_tableaux, table
from scipy.optimize import nnls

import harmonist
from harmonist import HarmonistError, Ranking, Weighting, compare, evaluate, fit, keller


def judged(tableaux, scores):
    return table(tableaux, "judgment", scores)


def weights(result):
    return list(result.weights.values())


def column(result, key):
    return [candidate[key] for candidate in result.tableaux[0]["candidates"]]


@pytest.mark.parametrize("signed", [False, True])
def test_least_squares_agrees_with_explicit_pairs(signed):
    rng = np.random.default_rng(1)
    for tableaux in random_tableaux(1, 200):
        scores = [
            [round(rng.normal(), 3) if rng.random() < 0.85 else "" for _ in t] for t in tableaux
        ]
        rated = [
            [(np.array(p), s) for p, s in zip(t, ss, strict=True) if s != ""]
            for t, ss in zip(tableaux, scores, strict=True)
        ]
        pairs = [(a - b, y - x) for members in rated for (a, x), (b, y) in combinations(members, 2)]
        if not pairs:
            continue
        rows, gaps = (np.array(side, dtype=float) for side in zip(*pairs, strict=True))
        expected = np.linalg.lstsq(rows, gaps)[0] if signed else nnls(rows, gaps)[0]
        result = fit(judged(tableaux, scores), signed=signed)
        assert result.pairs == len(pairs) and (signed or min(weights(result)) >= 0)
        assert result.mse == pytest.approx(np.mean((rows @ expected - gaps) ** 2), abs=1e-9)
        assert result.mse == pytest.approx(np.mean((rows @ weights(result) - gaps) ** 2), abs=1e-9)
        assert result.identified == (np.linalg.matrix_rank(rows) == rows.shape[1])
        assert np.linalg.norm(weights(result)) <= np.linalg.norm(expected) + 1e-7


def test_table_2_harmonies_orders_and_probabilities():
    weighted = evaluate("example:keller-2", "C1=4, C2=3, C3=1")
    assert (column(weighted, "harmony"), column(weighted, "place")) == (
        [-4, -5, -1, -4],
        [2, 3, 1, 2],
    )
    assert column(evaluate("example:keller-2", "C1 >> C2 >> C3"), "place") == [2, 3, 1, 4]
    chances = column(evaluate("example:keller-2", weighted, model="maxent"), "probability")
    assert chances == pytest.approx([0.0445, 0.0164, 0.8945, 0.0445], abs=1e-4)


def test_10_to_15_the_arguments_and_their_exact_solution():
    result = fit("example:keller-2", arguments=True)
    assert result.exact and weights(result) == [4, 3, 1] and result.mse == 0 and result.saturated
    assert [(*a["differences"].values(), a["equals"]) for a in result.arguments] == [
        (0, 0, -1, -1), (0, 1, 0, 3), (-1, 1, 1, 0), (0, 1, 1, 4), (-1, 1, 2, 1), (-1, 0, 1, -3),
    ]  # fmt: skip
    assert "saturated" in result.warnings[0]


def test_16_17_inconsistent_arguments():
    result = fit(
        judged([[[0, 1, 1], [0, 1, 2], [0, 0, 1], [1, 0, 0], [1, 1, 0]]], [[-4, -5, -1, -4, -8]])
    )
    assert not result.exact and not result.saturated and result.pairs == 10
    assert [*weights(result), result.mse] == pytest.approx([17 / 4, 7 / 2, 3 / 4, 1 / 8])


def test_larger_sets_weigh_more_and_negative_weights_are_not_merely_clipped():
    result = fit(judged([[[0], [1]], [[0], [1], [2]]], [[0, -1], [0, -2, -4]]))
    assert [*weights(result), result.mse] == pytest.approx([13 / 7, 3 / 14])
    data = judged([[[0, 0], [1, 0], [1, 1]]], [[0, -3, -1]])
    assert [*weights(fit(data)), fit(data).mse] == pytest.approx([2, 0, 2])
    assert weights(fit(data, signed=True)) == [3, -2]


@pytest.mark.parametrize(
    ("number", "expected", "pairwise"),
    [
        (3, [2, 0, 1], [1, 1 / 2, 0]),
        (4, [4, 1], [1, 2 / 3, 1 / 3, 0]),
        (5, [1, 0, 1], [1, 1 / 2, 0]),
    ],
)
def test_tables_3_to_5(number, expected, pairwise):
    data = harmonist.example(f"keller-{number}")
    result = fit(data)
    assert weights(result) == expected and result.mse == 0 and result.identified == (number == 4)
    assert ("not identified" in " ".join(result.warnings)) == (number != 4)
    ranked = evaluate(data, " >> ".join(data.names), pairwise=True)
    assert column(ranked, "acceptability") == pytest.approx(pairwise)
    assert column(evaluate(data, weights=0, model="stochastic-ot"), "probability")[1] == 0
    errors = {model: score["training_mse"] for model, score in compare(data).models.items()}
    assert max(errors["lot"], errors["hg"], errors["pairwise"]) < 1e-4
    assert (errors["pairwise-fixed"] > 0.1) == (errors["ot"] > 0.1) == (number == 5)
    assert (errors["stochastic-ot"] > 0.1) == (number != 5)


def test_footnote_2_noise_lets_pairwise_ot_tie_table_5():
    result = evaluate(
        "example:keller-5",
        weights="C3=101.2183, C1=100, C2=0",
        model="stochastic-ot",
        pairwise=True,
    )
    assert column(result, "acceptability") == pytest.approx([5 / 6, 1 / 3, 1 / 3], abs=1e-4)


def test_18_the_subset_theorem():
    data = harmonist.example("keller-2")
    weighting = keller.subset_weights(Ranking(["C1", "C2", "C3"]), data)
    assert column(evaluate(data, weighting), "harmony") == [-12, -15, -3, -27]
    for tableaux in random_tableaux(18, 60):
        tableaux = [[[v / 2 - 0.5 for v in profile] for profile in t] for t in tableaux]
        found = keller.subset_weights(Ranking(names(len(tableaux[0][0]))), table(tableaux)).weights
        for profiles in tableaux:
            assert sorted(profiles) == sorted(
                profiles, key=lambda p: np.dot(p, list(found.values()))
            )


def test_the_superset_theorem():
    data = harmonist.example("keller-2")
    copies, unit = keller.superset_copies(Weighting({"C1": 2, "C2": 1.5, "C3": 0.5}), data)
    assert (copies, unit) == ({"C1": 4, "C2": 3, "C3": 1}, 0.5)
    assert evaluate(data, "C1=4, C2=3, C3=0", equivalent=True).equivalent["copies"]["C3"] == 0
    with pytest.raises(HarmonistError, match="negative weight of C2"):
        keller.superset_copies(Weighting({"C1": 1, "C2": -1, "C3": 1}), data)


def test_the_russian_means(corpus):
    result = fit(corpus / "ratings/russian-questions-means.csv")
    assert [*weights(result), result.mse] == pytest.approx(
        [0.246053, 0.756579, 1.180263, 0.023914], abs=1e-6
    )


def test_compare_prefers_the_model_behind_the_data_and_fits_on_training_data_alone():
    options = {"ratings": "example:extraction-ratings", "scale": "log"}
    result = compare("example:extraction", **options)
    errors = {model: score["mse"] for model, score in result.models.items()}
    assert errors["lot"] == fit("example:extraction", **options).predictivity["participants"]["mse"]
    assert errors["lot"] < errors["ot"] < errors["stochastic-ot"] < result.baseline
    opposed = judged([[[0, 1], [1, 0]], [[0, 1], [1, 0]]], [[1, 0], [0, 1]])
    assert [score["mse"] for score in compare(opposed).models.values()] == pytest.approx([4] * 7)


def test_compare_on_frequencies():
    result = compare("example:deletion")
    scores = {model: score["log_likelihood"] for model, score in result.models.items()}
    assert "maxent" in result.best and scores["uniform"] == pytest.approx(1200 * np.log(0.5))
    by_fit = fit("example:deletion", holdout="inputs").cross_validation[0]["log_likelihood"]
    assert scores["maxent"] == pytest.approx(by_fit, abs=0.2)


def test_a_small_group_has_only_its_own_degrees_of_freedom():
    from scipy import stats

    gaps = 10 + np.random.default_rng(0).normal(size=40)
    ratings = "input,candidate,score,who,group\n" + "".join(
        f"i0,o{c},{-c * gap},p{p},{'few' if p < 3 else 'many'}\n"
        for p, gap in enumerate(gaps)
        for c in (0, 1)
    )
    design = "input,candidate,A\ni0,o0,0\ni0,o1,1\n"
    found = fit(design, ratings=ratings, score="score", participant="who", group="group").to_dict()
    for group, sample in (("few", gaps[:3]), ("many", gaps[3:])):
        expected = stats.ttest_1samp(sample, 0).confidence_interval()
        assert found["groups"][group]["intervals"]["A"] == pytest.approx(list(expected))


@pytest.mark.parametrize("signed", [False, True])
def test_the_units_of_unidentified_constraints_do_not_change_the_fit(signed):
    profiles = np.array([[0, 0, 1, 1], [2, 1, 1, 1], [1, 1, 0, 1]]) * [1e6, 1e-6, 1e-6, 1e6]
    result = fit(table([profiles.tolist()], "judgment", [[4, 3, 5]]), signed=signed)
    harmony = -profiles @ list(result.weights.values())
    assert harmony - harmony[0] == pytest.approx([0, -1, 1], abs=1e-6)


def test_a_group_of_one_participant_has_no_interval():
    ratings = "input,candidate,score,who,group\n" + "".join(
        f"i0,o{c},{-c * gap},p{p},{'many' if p else 'one'}\n"
        for p, gap in enumerate([2, 1, 3])
        for c in (0, 1)
    )
    design = "input,candidate,A\ni0,o0,0\ni0,o1,1\n"
    result = fit(design, ratings=ratings, score="score", participant="who", group="group")
    assert not any(result.to_dict()["groups"]["one"]["intervals"].get("A") or [])
    assert "nan" not in str(result).split()

"""Magri (2010), claim by claim and example by example, with the paper's misprints corrected."""

import random
from fractions import Fraction
from itertools import islice, permutations, product
from math import factorial

import numpy as np
import pytest
from helpers import fits, fitting_rankings, from_rows, least_sum, random_rows, values

import harmonist
from harmonist import learn, magri
from harmonist.comparative.ercs import Ercs

ROW_58, START_58 = (
    ["WWeLeL"],
    dict(zip([f"C{k}" for k in range(1, 7)], (10, 5, 20, 15, 100, 5), strict=True)),
)


def dot(row, weights):
    return sum(a * w for a, w in zip(row, weights, strict=True))


def consistent_rows(seed, count, **shape):
    return (rows for rows in random_rows(seed, count, **shape) if fitting_rankings(rows))


def staircase(n):
    """Consistent, but with an exponentially small margin."""
    return ["e" * k + "WL" + "W" * (n - k - 2) for k in range(n - 1)]


def test_examples_13_15_24_the_voicing_system_has_one_ranking():
    result = harmonist.rank("example:voicing")
    assert result.strata == [["Ident[voice]/Onset"], ["*[+voice]"], ["Ident[voice]"]]
    assert result.rankings == 1


def test_examples_9_19_28_the_voicing_system_weighs_8_2_4():
    assert tuple(harmonist.weigh("example:voicing", method="ranking").weights.values()) == (8, 2, 4)
    tableaux = harmonist.evaluate("example:voicing", "Fpos=8, Fgen=2, M=4").tableaux
    assert [t["candidates"][0]["harmony"] - t["candidates"][1]["harmony"] for t in tableaux] == [
        6,
        2,
    ]


def test_claim_1_every_fitting_ranking_gives_weights():
    for rows in consistent_rows(1, 150, largest=4):
        rows = [[Fraction(a, 4) if k % 2 else a for k, a in enumerate(row)] for row in rows]
        for order in islice(fitting_rankings(rows), 5):
            assert all(dot(row, magri.ranking_weights(order, rows)) > 0 for row in rows)
        assert harmonist.weigh(from_rows(rows), method="ranking").least_margin > 0


def test_claim_1_uses_exact_big_integers():
    assert (
        harmonist.weigh("example:diagonal-200", method="ranking").to_dict()["weights"]["C1"]
        == 2**200
    )


def test_examples_29_30_37_a_gang_effect_has_weights_but_no_ranking():
    assert tuple(harmonist.weigh("example:gang").weights.values()) == (3, 2, 2)
    assert not harmonist.rank("example:gang").consistent
    derived = [magri.derived_row(row) for row in magri.rows("WLe", "WeL", "LWW")]
    assert derived == [(1, -1, 0), (1, 0, -1), (-2, 1, 1)] and least_sum(derived, 0) is None


def test_examples_35_36_38_derived_rows():
    assert [magri.derived_row(row) for row in magri.rows("eWL", "WWL")] == [(0, 1, -1), (1, 1, -2)]


def test_examples_39_40_derived_rankings_are_lazy_and_counted():
    assert list(magri.derived_rankings((100, 10, 50))) == [(0, 2, 1)]
    assert set(magri.derived_rankings((100, 50, 50))) == {(0, 1, 2), (0, 2, 1)}
    assert next(magri.derived_rankings([0] * 40)) == tuple(range(40))
    assert magri.count_derived_rankings([0] * 40) == factorial(40)


def test_claims_2_and_3_derived_rows_have_weights_just_when_a_ranking_exists():
    for rows in random_rows(2, 200):
        derived, fitting = [magri.derived_row(row) for row in rows], fitting_rankings(rows)
        result = harmonist.weigh(from_rows(derived), floor=0)
        assert result.consistent == bool(fitting)
        if fitting:
            assert set(magri.derived_rankings(list(result.weights.values()))) <= fitting
        for order in islice(fitting, 5):
            weights = magri.ranking_weights(order, derived)
            assert list(magri.derived_rankings(weights)) == [order]
            assert all(dot(row, weights) > 0 for row in derived)


def test_claim_4_and_41_every_sign_derived_tableau_has_weights():
    rng = random.Random(4)
    for rows in consistent_rows(4, 100):
        numeric = [[a * rng.randint(a > 0, 5) for a in row] for row in rows]
        assert all(map(magri.is_derived, numeric, rows)) and least_sum(numeric, 0) is not None
    assert not magri.is_derived((0, -1), (1, -1))


def test_example_43_negative_weights_mislead_until_rows_are_split_as_in_44():
    (row,), weights = magri.rows("WLL"), (-4, -3, -3)
    assert dot(magri.derived_row(row), weights) == 2 and not magri.all_derived_rankings_fit(
        row, weights
    )
    assert magri.split_row(row) == magri.rows("WLe", "WeL")
    assert magri.split_row((1, 0)) == [(1, 0)]


def test_claim_5_any_signed_solution_of_split_rows_gives_rankings_that_fit():
    def negative_solver(matrix):
        result = learn(from_rows(matrix.tolist()), rule="perceptron")
        return [w - 1000 * bool(not matrix.sum(axis=1).any()) for w in result.values.values()]

    lowest = 0
    for rows in consistent_rows(5, 100):
        result = harmonist.rank(from_rows(rows), solver=negative_solver)
        assert set(magri.derived_rankings(list(result.weights.values()))) <= fitting_rankings(rows)
        lowest = min(lowest, *result.weights.values())
    assert lowest < 0


@pytest.mark.parametrize("answer", [None, [0.0] * 3, [float("nan")] * 3, [1]])
def test_a_failing_solver_is_never_blamed_on_the_data(answer):
    result = harmonist.rank("example:voicing", solver=lambda rows: answer)
    assert result.consistent and result.weights is None and len(result.strata) == 3
    assert "data are consistent, but the solver" in result.warnings[0]


def test_the_reduction_survives_where_floating_point_does_not():
    result = harmonist.rank(from_rows(staircase(30)), method="weights")
    assert result.weights and result.strata == [[f"C{k}"] for k in range(1, 31)]


def test_46_fourier_motzkin_takes_the_steps_of_rcd_and_any_order_gives_its_verdict():
    rng = random.Random(46)
    for rows in random_rows(46, 200):
        n, derived = len(rows[0]), [magri.derived_row(row) for row in rows]
        for order in (rng.sample(range(n), n), None):
            found = magri.fourier_motzkin(derived, n, order)
            assert (found.weights is not None) == bool(fitting_rankings(rows))
            assert not found.weights or (
                min(found.weights) >= 0 < min(dot(r, found.weights) for r in derived)
            )
        if found.weights:
            assert [step.constraints for step in found.rounds] == Ercs.of(
                np.array(rows)
            ).demote().strata


def test_claim_6_and_53_the_perceptron_converges_within_its_bound():
    voicing, gang = (learn(f"example:{name}", rule="perceptron") for name in ("voicing", "gang"))
    assert (voicing.updates, values(voicing), gang.updates, values(gang)) == (
        7,
        (3, -1, 1),
        22,
        (4, 2, 3),
    )
    truncated = learn("example:voicing", rule="truncated-perceptron")
    assert (truncated.updates, values(truncated)) == (4, (2, 0, 1))
    for rows, rule in product(
        consistent_rows(6, 60, largest=2), ("perceptron", "truncated-perceptron")
    ):
        result = learn(from_rows(rows), rule=rule, order="random")
        assert result.converged and result.updates <= result.bound
        assert all(dot(row, values(result)) > 0 for row in rows)


def test_56_the_linear_test_agrees_with_enumeration():
    for row, weights in product(product((1, 0, -1), repeat=4), product(range(3), repeat=4)):
        expected = all(fits(row, order) for order in magri.derived_rankings(weights))
        assert magri.all_derived_rankings_fit(row, weights) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("demotion", (10, 5, 20, 14, 100, 5)),
        ("gla-undominated", (11, 6, 20, 14, 100, 5)),
        ("gla", (11, 6, 20, 14, 100, 4)),
        ("magri", (11, 6, 20, 13, 100, 5)),
    ],
)
def test_example_58_under_rules_59_61_85_79(rule, expected):
    assert values(learn(from_rows(ROW_58), rule=rule, start=START_58, max_updates=1)) == expected


def test_example_60_demotion_takes_three_updates_in_any_order():
    for seed in range(5):
        result = learn("example:voicing", rule="demotion", order="random", seed=seed)
        assert (result.updates, values(result)) == (3, (0, -2, -1))


@pytest.mark.parametrize("rule", ["gla", "gla-undominated"])
def test_example_62_the_gla_cycles_on_paters_tableau(rule):
    result = learn("example:pater", rule=rule, trace=True)
    assert result.ending == "cycling" and not result.converged
    assert [step["input"][-1] for step in result.trace[:6]] == list("123423")
    assert set(result.trace[5]["values"].values()) == {1}
    before, after = (list(result.trace[k]["values"].values()) for k in (-1 - len(result.cycle), -1))
    assert len({a - b for a, b in zip(after, before, strict=True)}) == 1
    assert learn("example:pater", rule=rule, order="random").ending == "cycling"
    assert (
        values(smaller := learn("example:pater-4", rule=rule)) == (5, 4, 3, 2)
        and smaller.updates == 21
    )
    assert learn("example:pater", rule=rule, start="C1=0, C2=2, ...=-2").converged


def test_the_gla_cycles_and_magri_converges_on_the_corpus_file(corpus):
    assert learn(corpus / "otsoft/pater.txt", rule="gla").ending == "cycling"
    assert learn(corpus / "otsoft/pater.txt").updates == 25


def test_65_66_and_footnote_9_the_cautious_rules_take_different_paths():
    half = Fraction(1, 2)
    fractional, whole = (
        learn("example:voicing", rule=rule) for rule in ("cautious", "cautious-integer")
    )
    assert (fractional.updates, values(fractional)) == (2, (half, -half, 0))
    assert (whole.updates, values(whole)) == (3, (1, -1, 0))
    assert learn("example:pater", rule="cautious").updates == 20


@pytest.mark.parametrize(
    "rule", ["cautious", "cautious-integer", "magri", "demotion", "edcd", "calibrated"]
)
def test_claims_7_and_12_convergence_within_the_proved_bound(rule):
    for seed, rows in enumerate(consistent_rows(7, 150, most_constraints=6)):
        start = {"C1": seed % 7 - 3} if rule[0] == "m" or rule.startswith("cautious") else None
        result = learn(
            from_rows(rows), rule=rule, order=("cyclic", "random")[seed % 2], seed=seed, start=start
        )
        assert result.converged and result.updates <= result.bound
        assert set(magri.derived_rankings(values(result))) <= fitting_rankings(rows)


def test_claim_8_every_cautious_update_is_a_perceptron_update():
    for rows in consistent_rows(8, 100):
        split = [part for row in rows for part in magri.split_row(row)]
        before = [0] * len(rows[0])
        for step in learn(from_rows(split), rule="cautious-integer", trace=True).trace:
            derived = magri.derived_row(split[int(step["input"][1:])])
            assert dot(derived, before) <= 0
            assert (before := magri.perceptron(derived, before)) == list(step["values"].values())


@pytest.mark.parametrize("n", [3, 4, 5, 6, 11, 12])
def test_claim_9_and_74_the_diagonal_tableau(n):
    for order in ("cyclic", "random"):
        result = learn(f"example:diagonal-{n}", rule="cautious-integer", order=order)
        assert result.updates == Fraction(n * (n * n - 1), 12) + (n % 2 == 0) * Fraction(n * n, 8)
        assert result.bound == Fraction(n * (n * n - 1), 6)


@pytest.mark.parametrize(("n", "updates"), [(5, 25), (7, 98), (10, 475), (20, 7150)])
def test_claim_10_and_75_paters_tableau(n, updates):
    result, inverse_square = (
        learn(f"example:pater-{n}"),
        Fraction(n * (n * n - 1) * (4 * n * n - 1), 180),
    )
    assert (result.updates, result.bound) == (updates, 6 * inverse_square)
    assert (result.margin, result.radius) == pytest.approx((inverse_square**-0.5, 6**0.5))


def test_103_107_and_footnote_10_the_margin():
    assert learn(from_rows([[1, 0], [2, -1], [2, 1]]), rule="perceptron").margin == 1
    derived = [magri.derived_row(row) for row in magri.rows("WLWee", "eWLWe", "eeWLW", "eeeWL")]
    assert learn(from_rows(derived), rule="perceptron").updates == 92


def test_79_is_one_step_and_leaves_dominated_losers_alone():
    assert values(learn(from_rows(["WLL"]))) == (2, -1, -1)
    assert learn(from_rows(["LWeLW", "WLeLW", "WWWLL"])).updates == 8
    assert learn(from_rows(["LWWLL", "WeWLL", "eeLWL"])).updates == 11
    assert [learn(from_rows(staircase(n))).updates for n in (5, 6, 7)] == [74, 529, 2953]


def test_claim_11_and_81_an_ot_error_is_an_hg_error_on_the_mapped_row():
    assert magri.find_counterexample(magri.general_map) is None


def test_85_to_91_the_checker_finds_where_each_map_fails():
    found = magri.find_counterexample(magri.sign_map, nonnegative=True)
    assert found.condition == 90 and dot(found.mapped, found.weights) > 0
    assert not all(fits(found.row, order) for order in magri.derived_rankings(found.weights))
    assert magri.find_counterexample(magri.cautious_map).condition == 90
    assert magri.find_counterexample(magri.cautious_map, single_l=True) is None
    assert magri.find_counterexample(magri.cautious_map, nonnegative=True) is None
    assert magri.find_counterexample(lambda row, _: [abs(a) for a in row]).condition == 88
    by_size = lambda row, w: [a * (1 + abs(sum(w))) for a in magri.general_map(row, w)]  # noqa: E731
    assert magri.find_counterexample(by_size).condition == 89


def test_claim_13_and_84_lifting_gives_the_papers_rules():
    general = magri.lift(magri.perceptron, magri.general_map)
    doubling = magri.lift(
        lambda row, w: [x * Fraction(2) ** a for a, x in zip(row, w, strict=True)],
        magri.general_map,
    )
    for rows in consistent_rows(13, 80):
        built_in = learn(data := from_rows(rows))
        assert values(learn(data, rule=general)) == values(built_in)
        assert values(learn(data, rule=doubling, start=1)) == tuple(
            Fraction(2) ** v for v in values(built_in)
        )
    assert (
        learn(
            "example:pater", rule=magri.lift(magri.perceptron, magri.sign_map), max_updates=50
        ).ending
        == "cap"
    )


def test_footnote_5_the_multiplicative_rule_needs_a_small_base():
    data = from_rows([[2, -1], [-1, 1]])
    assert learn(data, rule="multiplicative", base=2).ending == "cycling"
    assert learn(data, rule="multiplicative").updates == 1


@pytest.mark.parametrize("rows", [["Le", "WL"], ["ee"], ["WL", "LW"]])
@pytest.mark.parametrize("rule", ["magri", "cautious", "demotion", "gla", "edcd", "perceptron"])
def test_14_inconsistent_data_end_honestly(rows, rule):
    for cap in (None, 200):
        result = learn(from_rows(rows), rule=rule, max_updates=cap)
        negative_weights_would_do = rule == "perceptron" and rows[0] == "Le"
        assert result.ending == ("converged" if negative_weights_would_do else "inconsistent")


def test_a_cap_on_consistent_data_is_not_called_inconsistency():
    result = learn("example:pater", max_updates=24)
    assert (result.ending, result.updates, result.conflict) == ("cap", 24, [])
    assert learn("example:pater", max_updates=25).converged


def test_a_given_sequence_and_its_trace():
    result = learn("example:voicing", sequence="/da/, 2", trace=True)
    assert result.ending == "sequence" and [step["input"] for step in result.trace] == [
        "/da/",
        "/rad/",
    ]
    assert result.trace[0]["changes"][0] == {"input": "/da/", "from": ["da", "ta"], "to": ["da"]}


def test_markedness_starts_high_and_fixed_rankings_hold_throughout():
    result = learn("example:cv", start="markedness", apriori="NoCoda >> Onset", trace=True)
    assert result.options["start"] == {"Onset": 10, "NoCoda": 10, "Max": 0, "Dep": 0}
    assert result.converged and result.trace
    assert all(step["values"]["NoCoda"] > step["values"]["Onset"] for step in result.trace)


def test_random_order_follows_the_frequencies():
    data = "input,candidate,frequency,A,B,C\nx,a,90,,1,\n,b,0,1,,\ny,c,10,,,1\n,d,0,1,,\n"
    first = [learn(data, order="random", seed=s, max_updates=1).values["B"] for s in range(300)]
    assert 250 < first.count(-1) < 290


def test_derived_rankings_are_exactly_those_that_respect_the_weights():
    for weights in product(range(3), repeat=4):
        expected = [
            o for o in permutations(range(4)) if [weights[k] for k in o] == sorted(weights)[::-1]
        ]
        assert sorted(magri.derived_rankings(weights)) == expected


def test_the_multiplicative_rule_refuses_powers_that_it_could_never_work_out():
    with pytest.raises(harmonist.HarmonistError, match="too much for the multiplicative rule"):
        learn(from_rows([[1, -(10**12)]]), rule="multiplicative")

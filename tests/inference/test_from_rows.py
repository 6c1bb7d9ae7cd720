"""Variances from the rows, against slow formulas and simulations with a known truth."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import assess_core as ac
from assess_core.analyses.explanation.coefficients import coefficients
from assess_core.inference.contest import Contest
from assess_core.inference.differences import Difference
from assess_core.metrics.catalogue import METRICS
from assess_core.study.final_model import fit_final
from tests.simulated import run, two_classes


def placements(scores, events):
    """Each row's share of concordant pairs, less the AUC, over its class's size: by comparing every pair."""
    wins = (scores[events, None] > scores[~events]) + (scores[events, None] == scores[~events]) / 2
    terms = np.zeros(len(scores))
    terms[events], terms[~events] = wins.mean(axis=1) - wins.mean(), wins.mean(axis=0) - wins.mean()
    sizes = np.where(events, events.sum(), (~events).sum())
    return terms / sizes, sizes


def test_folds_give_delongs_variance_plus_the_share_that_is_noise():
    result = run(ac.Dataset(two_classes(150, (0.6, 0.3, 0)), "y", 1), ["lda"], ac.KFold(5))
    variance = 0
    for _, fold in result.held_out_predictions("lda").groupby("split"):
        terms, sizes = placements(fold["predicted"].to_numpy(), (fold["observed"] == "1").to_numpy())
        variance += (terms**2 * sizes / (sizes - 1)).sum() / 25
    held_out, apparent = result.summary().loc["lda", ["estimate", "apparent"]]
    noise = (apparent - held_out) / (apparent - 0.5)
    assert noise > 0.05
    assert result.evidence().estimates["lda"].se ** 2 == pytest.approx(variance * (1 + noise))


def test_the_margin_does_not_jump_with_the_seed():
    data = ac.Dataset(two_classes(2000), "y", 1)
    margins = [
        ac.assess(data, ["lda"], ac.KFold(5), seed=seed).evidence().estimates["lda"].se for seed in range(8)
    ]
    assert max(margins) < 1.03 * min(margins)


def test_groups_get_obuchowskis_clustered_variance():
    frame = two_classes(300).assign(g=np.arange(300) // 3)
    frame["x0"] += np.random.default_rng(1).normal(size=100)[frame["g"]]
    result = run(ac.Dataset(frame, "y", 1, group="g"), [ac.Score("x0")])
    terms, _ = placements(frame["x0"].to_numpy(), frame["y"].to_numpy() == 1)
    expected = np.sqrt((np.bincount(frame["g"], terms) ** 2).sum() * 100 / 99)
    assert result.evidence(method="delong").estimates["x0"].se == pytest.approx(expected, rel=0.005)
    assert "each group as one" in result.evidence().method_text


def test_a_few_copied_rows_leave_delongs_test_as_it_was():
    frame, scores = two_classes(1500, (0.5, 0.4)), [ac.Score("x0"), ac.Score("x1")]
    frame = pd.concat([frame, frame[:3]], ignore_index=True)
    copied = run(ac.Dataset(frame, "y", 1), scores)
    apart = run(
        ac.Dataset(
            frame.assign(x0=frame["x0"] + 1e-9 * frame.index, x1=frame["x1"] + 1e-9 * frame.index), "y", 1
        ),
        scores,
    )
    assert copied.data.units is not None and apart.data.units is None and copied.evidence().method == "delong"
    assert copied.differences()["p_value"].item() == pytest.approx(
        apart.differences()["p_value"].item(), abs=0.005
    )


def test_one_group_in_each_fold_gives_the_t_interval_over_groups():
    data = ac.Dataset(two_classes(300).assign(g=np.arange(300) // 50), "y", 1, group="g")
    result = run(data, [ac.Score("x0")], ac.GroupedKFold(6))
    found = result.evidence().estimates["x0"]
    assert (found.se, found.spread.df <= 5) == (pytest.approx(result.per_split()["x0"].sem()), True)


def test_a_score_in_five_large_groups_gets_a_usable_interval_that_holds():
    rng, groups, found = np.random.default_rng(0), np.arange(1000) % 5, []
    for _ in range(200):
        y = rng.integers(2, size=1000)
        frame = pd.DataFrame({"x": 1.4 * y + rng.normal(size=1000), "y": y, "g": groups})
        data = ac.Dataset(frame, "y", 1, group="g", as_is=True)
        found.append(run(data, [ac.Score("x")]).evidence().estimates["x"].interval(0.95))
    found, truth = pd.DataFrame(found), stats.norm.cdf(1.4 / np.sqrt(2))
    assert ((found["lower"] < truth) & (truth < found["upper"])).mean() > 0.92
    assert (found["upper"] - found["lower"]).mean() < 0.09


def test_a_metric_without_an_influence_falls_back_and_says_so(monkeypatch):
    monkeypatch.setitem(METRICS, "plain", replace(METRICS["auc"], key="plain", influence=None))
    result = run(ac.Dataset(two_classes(), "y", 1), ["lda"], ac.KFold(5))
    assert result.evidence("plain").estimates["lda"].se ** 2 == pytest.approx(
        result.per_split()["lda"].var() * 0.45
    )
    assert "corrected t" in result.verdict("plain").text


def contest(figures, se=1.0):
    between = lambda i, j: Difference(figures[int(i)] - figures[int(j)], se, np.inf)  # noqa: E731
    return Contest.of([*map(str, range(len(figures)))], between, 1, 0.95)


@pytest.mark.parametrize(("n_models", "point"), [(2, 1.96), (3, 1.96), (4, 2.06), (6, 2.23), (10, 2.42)])
def test_the_critical_points_are_dunnetts_but_never_under_the_two_sided_one(n_models, point):
    assert contest(np.zeros(n_models)).margins[0, 1] == pytest.approx(point, abs=0.04)


def test_the_true_best_is_kept_and_the_loss_is_bounded():
    rng, truths, held = np.random.default_rng(0), np.array([0, -0.01, -0.01, -1.5, -1.5]), []
    margins = contest(truths).margins
    for figures in truths + rng.normal(0, np.sqrt(0.5), (2000, 5)):
        found, chosen = contest(figures), figures.argmax()
        vars(found)["margins"] = margins
        held.append(
            (
                not found.is_ruled_out[0],
                -truths[chosen] <= found.distance(str(chosen))[2],
                found.is_ruled_out[3],
            )
        )
    kept, bounded, ruled_out = np.mean(held, axis=0)
    assert 0.94 < kept < 0.98 and 0.95 < bounded < 1 and ruled_out > 0.3


def test_the_rows_to_settle_would_just_rule_the_rival_out():
    growth = contest([1.0, 0.0]).growth_to_settle("1", 0.01)
    assert [contest([1.0, 0.0], 1 / np.sqrt(share * growth)).is_ruled_out[1] for share in (0.98, 1.02)] == [
        False,
        True,
    ]


def test_odds_ratios_from_four_unequal_groups_hold_the_truth():
    rng, groups, covered = np.random.default_rng(0), np.repeat(range(4), [240, 40, 20, 20]), []
    for _ in range(150):
        x = rng.normal(size=320)
        frame = pd.DataFrame({"x": x, "g": groups, "y": rng.random(320) < stats.logistic.cdf(0.8 * x)})
        result = run(ac.Dataset(frame, "y", group="g", as_is=True), ["logistic"], ac.Holdout())
        table = coefficients(fit_final(result, "logistic")).table
        covered.append(table.at[1, "lower"] <= 0.8 <= table.at[1, "upper"])
    assert np.mean(covered) >= 0.93

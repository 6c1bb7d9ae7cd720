"""Figures on the shipped examples, against those of R in tests/reference/values.json."""

import numpy as np
import pytest
from scipy.stats import norm

import assess_core as ac
from assess_core.examples import EXAMPLES
from assess_core.inference.intervals import holm
from tests.simulated import R, complete_example, folds_by_position, run

Z = norm.ppf(0.975)


def exactly(value, tolerance=1e-10):
    return pytest.approx(value, abs=tolerance, rel=0)


@pytest.mark.parametrize("example", ["markers", "credit"])
def test_scores(example):
    expected = R["scores"][example]
    result = run(complete_example(example), [ac.Score(name) for name in expected["columns"]])
    for name, figures in expected["columns"].items():
        estimate, lower, upper, _ = result.summary("auc").loc[name]
        assert [estimate, lower, upper] == exactly([figures["auc"], *figures["delong_ci95"]])
        hanley_upper = result.summary("auc", method="hanley_mcneil").loc[name, "upper"]
        assert (hanley_upper - estimate) / Z == exactly(figures["hanley_mcneil_se"])
        assert list(result.summary("gini").loc[name])[:3] == exactly(
            [2 * v - 1 for v in (estimate, lower, upper)]
        )
        keys = {"partial_auc": "partial_auc_80_100", "central_auc": "partial_auc_25_75", "ks": "ks_signed"}
        for metric, key in keys.items():
            assert result.per_split(metric)[name].item() == exactly(figures[key])
    for ours, pair in zip(result.differences("auc").itertuples(), expected["paired_delong"], strict=True):
        assert (ours.model, ours.other) == (pair["first"], pair["second"])
        assert [ours.difference, ours.lower, ours.upper] == exactly([pair["difference"], *pair["ci95"]])
        assert ours.p_value == pytest.approx(pair["p"], rel=1e-8, abs=0)


def test_one_test_set_and_mcnemar():
    expected = R["scores"]["credit_half"]
    rival = ac.Model("logistic", name="rival", columns=expected["mcnemar"]["rival_columns"])
    models = [ac.Model("logistic", columns=expected["columns"]), rival]
    result = run(complete_example("credit"), models, [(range(0, 1000, 2), range(1, 1000, 2))])
    for metric in ("auc", "brier", "log_loss"):
        assert result.summary(metric).loc["logistic", "estimate"] == exactly(expected[metric], 1e-7)
    found = result.mcnemar().iloc[0]
    assert list(found[["only_model_right", "only_other_right", "p_value"]]) == exactly(
        [expected["mcnemar"][key] for key in ("only_model_right", "only_rival_right", "p")]
    )


@pytest.mark.parametrize(
    ("example", "key"),
    [("credit", "logistic"), ("credit", "lda"), ("heart", "logistic"), ("heart", "lda"), ("heart", "qda")],
)
def test_models_on_fixed_folds(example, key):
    data, expected = complete_example(example), R["models"][example][key]
    model = ac.Model(key, columns=expected.get("columns"), params={"shrinkage": 0} if key == "qda" else {})
    result = run(data, [model], folds_by_position(data.n_rows, 10))
    assert result.predictions[key].apparent[:10] == exactly(expected["first10"], 1e-7)
    assert result.summary("auc").loc[key, "apparent"] == exactly(expected["apparent_auc"])
    assert list(result.per_split("auc")[key]) == exactly(expected["fold_auc"])


@pytest.mark.parametrize("example", ["credit", "heart"])
def test_leave_one_out_lda_and_weighted_logistic(example):
    expected = R["models"][example]
    left_out = run(complete_example(example), ["lda"], ac.LeaveOneOut()).predictions["lda"].test
    assert left_out[:10] == exactly(expected["lda_leave_one_out_first10"], 1e-7)
    weighted = run(complete_example(example, weight="w"), ["logistic"], ac.Holdout())
    expected = expected["weighted_logistic"]
    assert weighted.predictions["logistic"].apparent[:10] == exactly(expected["first10"], 1e-7)
    assert weighted.summary("auc")["apparent"].item() == exactly(expected["apparent_weighted_auc"])


@pytest.mark.parametrize("estimator", ["out_of_bag", "optimism", ".632", ".632+"])
def test_bootstrap_estimates_on_stored_resamples(estimator):
    expected = R["models"]["heart"]["bootstrap"]
    models = [ac.Model(key, columns=expected["columns"]) for key in ("logistic", "lda")]
    scheme = ac.Bootstrap(estimator=estimator, resamples=expected["resamples"])
    result = run(complete_example("heart"), models, scheme)
    assert result.summary("auc").loc["logistic", "estimate"] == exactly(expected["logistic_auc"][estimator])
    assert result.summary("error").loc["lda", "estimate"] == exactly(expected["lda_error"][estimator])


def test_least_squares():
    expected = R["models"]["auto"]["all_columns"]
    found = run(complete_example("auto"), ["linear"], ac.LeaveOneOut()).summary("rmse").loc["linear"]
    assert [found["estimate"] ** 2, found["apparent"] ** 2] == exactly(
        [expected["loo_mse"], expected["apparent_mse"]], 1e-7
    )


@pytest.mark.parametrize("key", ["lda", "weak_lda"])
def test_three_classes(key):
    expected = R["models"]["penguins"][key]
    data = ac.Dataset(EXAMPLES["penguins"].load()[[*expected["columns"], "species"]].dropna(), "species")
    result = run(data, ["lda"], ac.KFold(3))
    np.testing.assert_allclose(result.predictions["lda"].apparent[:10], expected["first10"], atol=1e-7)
    found = [result.summary(metric)["apparent"].item() for metric in ("auc", "auc_ovr", "error")]
    one_against_rest = np.mean([*expected["one_against_rest_auc"].values()])
    assert found == exactly([expected["hand_till_auc"], one_against_rest, expected["apparent_errors"] / 342])


def test_holm_also_beside_a_missing_p_value():
    adjusted = holm(np.array([np.nan, *R["holm"]["p"]]))
    assert np.isnan(adjusted[0])
    assert adjusted[1:] == exactly(R["holm"]["adjusted"])

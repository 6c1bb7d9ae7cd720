"""The metrics of calls, calibration and relative error, against scikit-learn."""

from functools import cache, partial

import numpy as np
import pandas as pd
import pytest
from scipy.optimize import brentq
from scipy.special import expit, logit, softmax
from sklearn import metrics as sk
from sklearn.linear_model import LogisticRegression

import assess_core as ac
from assess_core.metrics.catalogue import METRICS, metrics_for
from assess_core.metrics.options import configured
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Numeric
from tests.simulated import outcome_of

CLASSES = ("a", "b", "c", "d")


def drawn(n_classes, weighted, seed=0, n_rows=300):
    """With many ties."""
    rng = np.random.default_rng(seed)
    y = rng.choice(n_classes, n_rows, p=np.arange(1, n_classes + 1) / sum(range(n_classes + 1)))
    p = softmax((np.eye(n_classes)[y] + rng.normal(size=(n_rows, n_classes))).round(), axis=1)
    return Sample(
        outcome_of("binary" if n_classes == 2 else "multiclass", y, n_classes),
        p[:, 1] if n_classes == 2 else p,
        rng.integers(1, 9, n_rows) / 3 if weighted else None,
    )


def metric(key, n_classes, **options):
    return configured(key, drawn(n_classes, False).outcome, **options)


def of_the_rest(score):
    """Specificity and NPV are the recall and precision of all the other classes."""

    def figure(y, calls, *, average, sample_weight):
        each = [score(y != code, calls != code, sample_weight=sample_weight) for code in np.unique(y)]
        weights = np.bincount(y, sample_weight) if average == "weighted" else None
        return each if average is None else np.average(each, weights=weights)

    return figure


OF_A_CLASS = {
    "sensitivity": sk.recall_score,
    "precision": sk.precision_score,
    "f1": sk.f1_score,
    "specificity": of_the_rest(sk.recall_score),
    "npv": of_the_rest(sk.precision_score),
}
OF_ALL = {
    "accuracy": sk.accuracy_score,
    "balanced_accuracy": sk.balanced_accuracy_score,
    "mcc": sk.matthews_corrcoef,
    "kappa": sk.cohen_kappa_score,
}


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("n_classes", [2, 4])
def test_metrics_of_calls_equal_scikit_learns(n_classes, weighted):
    sample = drawn(n_classes, weighted)
    calls = (sample.predicted >= 0.5) * 1 if n_classes == 2 else sample.predicted.argmax(axis=1)
    for key, score in OF_ALL.items():
        assert metric(key, n_classes)(sample) == pytest.approx(
            score(sample.codes, calls, sample_weight=sample.weights), abs=1e-12
        )
    for key, score in OF_A_CLASS.items():
        theirs = partial(score, sample.codes, calls, sample_weight=sample.weights)
        expected = {way: theirs(average=way) for way in ("macro", "weighted")} | dict(
            zip(CLASSES, theirs(average=None), strict=False)
        )
        expected[None] = expected["b" if n_classes == 2 else "macro"]
        ours = {way: metric(key, n_classes, average=way)(sample) for way in expected}
        assert ours == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("average", ["macro", "weighted"])
def test_rankings_of_each_class_equal_scikit_learns(average, weighted):
    sample = drawn(4, weighted)
    for key, score in (("auc_ovr", sk.roc_auc_score), ("average_precision", sk.average_precision_score)):
        expected = score(
            np.eye(4)[sample.codes], sample.predicted, average=average, sample_weight=sample.weights
        )
        assert metric(key, 4, average=average)(sample) == pytest.approx(expected, abs=1e-12)


def test_calibration_costs_and_net_benefit_equal_their_definitions():
    sample = drawn(2, True)
    y, p, w = sample.codes, sample.predicted, sample.weights
    line = LogisticRegression(C=np.inf, solver="newton-cholesky", tol=1e-14).fit(logit(p)[:, None], y, w)
    (_, false_alarms), (misses, found) = sk.confusion_matrix(y, p >= 0.2, sample_weight=w, normalize="all")
    for key, options, expected in (
        ("calibration_slope", {}, line.coef_[0, 0]),
        (
            "calibration_intercept",
            {},
            brentq(lambda shift: w @ (y - expit(logit(p) + shift)), -5, 5, xtol=1e-14),
        ),
        ("observed_expected", {}, (w @ y) / (w @ p)),
        ("net_benefit", {"threshold": 0.2}, found - false_alarms / 4),
        ("cost", {"costs": (4, 1)}, 4 * misses + false_alarms),
    ):
        assert metric(key, 2, **options)(sample) == pytest.approx(expected, abs=1e-9)


def test_mape_equals_scikit_learns_and_is_undefined_at_zero():
    y, guess, w = np.random.default_rng(0).uniform(1, 9, (3, 50))
    assert METRICS["mape"](Sample(Numeric(y), guess, w)) == pytest.approx(
        sk.mean_absolute_percentage_error(y, guess, sample_weight=w)
    )
    result = ac.assess(ac.Dataset(pd.DataFrame({"y": y * (y > 2), "p": guess}), "y"), [ac.Predicted("p")])
    assert "since some outcomes are 0" in result.verdict("mape").text


@pytest.mark.parametrize("n_classes", [2, 4])
def test_each_influence_is_the_slope_in_that_rows_weight(n_classes):
    sample = drawn(n_classes, True, n_rows=80)
    for entry in (
        each
        for each in METRICS.values()
        if each.influence and sample.outcome.offers(each.needs) and each.key != "ks"
    ):
        for average in ("macro", "weighted", "a") if entry.averages else (None,):
            own = metric(entry.key, n_classes, average=average)
            steps = (1e-5 * (np.arange(80) == row) for row in range(0, 80, 9))
            slopes = [
                (own(sample.reweighted(1 + step)) - own(sample.reweighted(1 - step))) / 2e-5 for step in steps
            ]
            np.testing.assert_allclose(
                own.influence(sample, own.options)[::9], slopes, atol=2e-6, err_msg=own.label
            )


@cache
def three_scales():
    rng = np.random.default_rng(0)
    x = rng.normal(size=3000)
    frame = pd.DataFrame(
        {"timid": expit(x / 3), "right": expit(x), "bold": expit(3 * x + rng.normal(size=3000) / 9)}
    )
    data = ac.Dataset(frame.assign(y=rng.random(3000) < expit(x)), "y", True)
    return ac.assess(data, map(ac.Predicted, frame.columns))


def test_a_target_picks_no_winner_by_its_extreme():
    result = three_scales()
    verdict = result.verdict("calibration_slope")
    assert (verdict.best, verdict.recommended, verdict.standing("worse")) == (
        "right",
        "right",
        ["bold", "timid"],
    )
    with pytest.raises(ac.InputError, match="cannot pick a model"):
        ac.Study(result).decide(judging={"metric": "calibration_slope"})


def test_the_scorecard_says_when_the_best_ranker_is_badly_calibrated():
    result = three_scales()
    card = ac.Study(result).analysis("scorecard")
    assert result.verdict().recommended == "bold"
    assert "bold is miscalibrated" in card.text and "right beats it on Brier score and log loss" in card.text
    assert card.tables["scorecard"]["brier"].to_dict() == result.summary("brier")["estimate"].to_dict()


def share_right(y, calls):
    return np.mean(y == calls)


def weighted_share_right(y, calls, sample_weight=None):
    return np.average(y == calls, weights=sample_weight)


@pytest.mark.parametrize(
    ("scheme", "function"),
    [
        (ac.KFold(4, 2), share_right),
        (ac.KFold(4, 2), sk.accuracy_score),
        (ac.Holdout(), share_right),
        (ac.Holdout(), weighted_share_right),
    ],
)
def test_a_users_metric_gets_intervals_and_a_verdict(scheme, function, example_data):
    result = ac.assess(example_data("heart"), ["lda", "tree"], scheme)
    own = ac.Metric("Share right", function, needs="calls", low=0, high=1)
    ours, theirs = result.summary("accuracy"), result.summary(own)
    np.testing.assert_allclose(theirs["estimate"], ours["estimate"], rtol=1e-4)  # Folds differ by a row.
    assert ((theirs["upper"] - theirs["lower"]) / (ours["upper"] - ours["lower"])).between(0.8, 2).all()
    assert "Share right" in result.verdict(own).text


@pytest.mark.parametrize(
    "scheme", [ac.KFold(4, 2), ac.Holdout(), ac.Bootstrap(12), ac.LeaveOneOut(), ac.ThreeWay(3)]
)
@pytest.mark.parametrize("key", ["heart", "penguins", "auto"])
def test_every_metric_has_an_interval_under_every_scheme(key, scheme, example_data):
    data = example_data(key)
    result = ac.assess(data, ["baseline", "lda" if data.classes else "linear"], scheme)
    for entry in metrics_for(data.target, with_targets=True):
        if not (entry.ranks and isinstance(scheme, ac.LeaveOneOut)):
            estimate, lower, upper, _ = result.summary(entry.key).iloc[1]
            assert lower <= estimate <= upper, entry.key
            assert result.verdict(entry.key).best, entry.key


def test_a_baseline_has_no_correlation_and_no_slope():
    classes = ac.assess(ac.example("penguins"), ["baseline"]).summary("mcc").loc["baseline"]
    assert classes[["estimate", "lower", "upper"]].tolist() == pytest.approx([0, 0, 0], abs=1e-12)
    number = ac.assess(ac.example("auto"), ["baseline", "linear"]).summary("calibration_slope")["estimate"]
    assert np.isnan(number["baseline"]) and number["linear"] == pytest.approx(1, abs=0.05)


def test_the_scorecard_claims_no_agreement_where_its_stars_are_on_another_model():
    study = ac.Study(ac.assess(ac.example("penguins"), ["lda", "ridge"], ac.KFold(3)))
    card = study.analysis("scorecard")
    assert card.tables["scorecard"]["brier"].idxmin() != study.verdict.recommended
    assert card.text.startswith("Some metrics favour lda. Allowing for 7 metrics")


@pytest.mark.parametrize(
    ("judging", "remedy"),
    [({"metric": "cost", "costs": (5, 1)}, "miss_cost"), ({"metric": ac.Metric("mine", max)}, "verdict")],
)
def test_a_judging_that_a_study_cannot_hold_names_the_remedy(judging, remedy):
    study = ac.Study(ac.assess(ac.example("heart"), ["lda"], ac.KFold(3)))
    with pytest.raises(ac.InputError, match=remedy):
        study.decide(judging=judging)

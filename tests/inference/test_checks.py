import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.examples import EXAMPLES
from tests.simulated import run

FOLDS = ac.KFold(5, 2)


def simulated(n_rows, n_columns, signal, *, numeric=False):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(n_rows, n_columns)))
    outcome = signal * frame[0] + rng.logistic(size=n_rows)
    return ac.Dataset(frame.assign(y=outcome if numeric else outcome > 0), "y")


def severities(result):
    return {finding.code: finding.severity for finding in result.checks()}


@pytest.mark.parametrize("key", EXAMPLES)
def test_the_examples_raise_no_alarm(example_data, key):
    data = example_data(key)
    models = list(map(ac.Score, EXAMPLES[key].scores)) or ["baseline", "ridge", "tree", "knn"]
    assert set(severities(run(data, models, ac.KFold(3))).values()) <= {"info"}


@pytest.mark.parametrize(
    "scheme", [FOLDS, ac.Holdout(), ac.LeaveOneOut(), ac.LeavePairOut(200), ac.Bootstrap(20)]
)
def test_a_sound_run_has_no_findings_under_any_scheme(scheme):
    assert run(simulated(200, 2, 2), ["lda"], scheme).checks() == []


def test_noise_overfits_and_does_not_beat_the_baseline():
    result = run(simulated(120, 60, 0), ["lda"], FOLDS)
    assert severities(result) == {"no_better_than_baseline": "warning", "overfitting": "warning"}
    assert f"{result.summary().apparent.item():.2f} against" in result.checks()[1].message


def test_overfitting_in_a_model_that_is_not_recommended_is_a_note():
    result = run(simulated(200, 60, 2), ["lda", ac.Model("lda", name="small", columns=["0"])], FOLDS)
    assert severities(result) == {"overfitting": "info"}


@pytest.mark.parametrize("numeric", [False, True])
def test_too_good_to_be_true(numeric):
    result = run(simulated(300, 2, 100, numeric=numeric), ["linear" if numeric else "lda"], FOLDS)
    assert severities(result) == {"too_good_to_be_true": "warning"}


def test_failed_and_unconverged_fits():
    result = run(simulated(200, 2, 2), ["lda", "logistic"], FOLDS)
    spoilt = {
        "lda": replace(result.predictions["lda"], unconverged=(0, 1)),
        "logistic": replace(result.predictions["logistic"], failures={3: "Out of memory."}),
    }
    failed, unconverged = ac.Assessment(result.plan, spoilt).checks()
    assert (failed.code, failed.severity, unconverged.code) == ("failed_fits", "error", "unconverged_fits")
    assert "1 of 10 splits" in failed.message and "Out of memory" in failed.message
    assert "lda (2 fits)" in unconverged.message


@pytest.mark.parametrize(("unit", "digits"), [(1e-5, r"0\.0000\d{2,3}"), (1000, r"[\d,]+")])
def test_sentences_give_the_digits_that_the_interval_supports_in_any_units(unit, digits):
    frame = simulated(60, 30, 0, numeric=True).frame
    frame = frame.assign(y=unit * frame["y"])
    noise = run(ac.Dataset(frame, "y"), ["linear"], ac.KFold(3))
    assert re.search(rf"\({digits} against {digits}\)", noise.checks()[-1].message)
    assert re.search(rf"linear, {digits} \(p", noise.permutation_test(n_permutations=1).text)
    leaky = frame[["0", "y"]].assign(refund=frame["y"] + unit * frame["1"] / 20)
    doubted = run(ac.Dataset(leaky, "y"), ["linear"], ac.KFold(3))
    assert re.search(rf"RMSE is {digits} with 'refund', and {digits} without", doubted.verdict().headline)

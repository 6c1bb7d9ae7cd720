"""The first page, the scored file and the analyses tell one story."""

import io
import re

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from tests.worlds import GRADES, patients, ratings


def study_of(frame, *models, **roles):
    return ac.Study(ac.assess(ac.Dataset(frame, "y", **roles), models or ["logistic"], ac.KFold(3)))


@pytest.fixture(scope="module")
def binary():
    return study_of(patients(400, 0), "logistic", "lda")


@pytest.fixture(scope="module")
def graded():
    return study_of(ratings(300, 0), order=GRADES)


def test_the_first_page_says_that_a_prevalence_was_assumed_and_what_the_cut_off_then_means(binary):
    study = binary.decide(prevalence=0.02, threshold=0.5)
    share = study.data.target.values.mean()
    odds = (0.02 / 0.98) / (share / (1 - share))
    said = f"the threshold of 0.5 means a probability of {odds / (1 + odds):.3g}."
    text = study.analysis("overview").text
    assert "assume a population with 2% of events" in text and said in text
    assert any(said in finding.message for finding in study.score(patients(30, 1)).findings)


def test_after_a_recalibration_the_scored_file_gives_the_cut_off_on_the_new_scale(binary):
    study = binary.validate(patients(600, 1, shift=-1.2)).decide(recalibrate="intercept")
    scored = study.score(patients(300, 2))
    (message,) = (each.message for each in scored.findings if each.code == "calls_not_recalibrated")
    cut_off = float(re.search(r"cut-off is ([\d.]+) on", message)[1])
    risks = scored.frame.groupby("call")["recalibrated_probability_yes"]
    assert risks.max()["no"] - 0.001 < cut_off < risks.min()["yes"] + 0.001 and cut_off < 0.4
    assert "recalibrated on the second file" in study.analysis("overview").text


@pytest.mark.parametrize("threshold", [0.1, 0.5])
def test_the_reasons_speak_for_the_call(binary, threshold):
    rows, study = patients(200, 1), binary.decide(reasons=3, threshold=threshold)
    scored, parts = study.score(rows).frame, study.contributions(rows).drop(columns="base")
    for call, verb, sign in (("yes", "raises", 1), ("no", "lowers", -1)):
        called = scored[scored["call"] == call]
        reasons = called[["reason_1", "reason_2", "reason_3"]].stack().dropna()
        assert len(called) and called["reason_1"].notna().all() and reasons.str.contains(verb).all()
        support = sign * parts.loc[called.index]
        expected = support.idxmax(axis=1).where(support.max(axis=1) > 0, "no")
        assert list(called["reason_1"].str.split().str[0]) == list(expected)


def test_the_reasons_are_about_the_class_that_the_costs_decide(graded):
    study = graded.decide(reasons=1, costs={"poor": dict.fromkeys(GRADES[1:], 6)})
    scored = study.score(ratings(100, 1)).frame
    assert (scored["decision"] != scored["predicted_y"]).any()
    assert all(
        f"'{row.decision}'" in row.reason_1 and "raises" in row.reason_1 for row in scored.itertuples()
    )


def test_a_grade_that_is_flagged_is_explained_with_those_above_it(graded):
    rows, study = ratings(20, 1), graded.decide(event="good", reasons=1)
    scored = study.score(rows).frame
    chances = scored["probability_good"] + scored["probability_excellent"]
    np.testing.assert_allclose(study.contributions(rows).sum(axis=1), chances)
    assert scored["reason_1"].str.contains("'good' or above").all()


def test_the_first_page_signs_no_cut_off_that_the_scored_file_lacks(graded):
    text = graded.analysis("overview").text
    assert "call" not in graded.score(ratings(5, 1)).frame
    assert "Flag" not in text and "the class that is likeliest" in text
    held_out = graded.result.held_out_predictions("logistic")
    calls = held_out.iloc[:, 3:].to_numpy().argmax(axis=1)
    near = np.mean(abs(calls - held_out["observed"].map(GRADES.index).astype(int)) <= 1)
    assert f"at most one grade off for {1000 * near:,.0f}." in text


def test_only_the_delivered_model_is_given_as_an_order(binary):
    other = next(name for name in binary.result.names if name != binary.verdict.recommended)
    binary.decide(model=other).report(file := io.BytesIO())
    report = file.getvalue().decode()
    assert set(re.findall("Use (logistic|lda)", report)) == {other}
    assert f"The comparison favours {binary.verdict.recommended}" in report


def test_metrics_are_said_to_agree_only_where_several_rank_the_models():
    scores = [ac.Score("a"), ac.Score("c")]
    text = study_of(patients(300, 0), *scores).analysis("scorecard", metrics=["auc", "brier"]).text
    assert text.startswith("Only the AUC ranks the models here, and a has the best figure.")
    assert "agree" not in study_of(patients(300, 0)).analysis("scorecard").text


def test_a_cohort_whose_outcome_has_another_name_and_other_labels_can_be_matched(binary):
    cohort = patients(300, 1)
    coded = cohort.assign(died=np.where(cohort["y"] == "yes", 2, 1)).drop(columns="y")
    assert binary.validate(coded).obstacle("cohort")
    binary.validate(coded, outcome="died", labels={2: "yes", 1: "no"}).save(file := io.BytesIO())
    matched = ac.load_study(file).analysis("cohort")
    pd.testing.assert_frame_equal(
        matched.tables["figures"], binary.validate(cohort).analysis("cohort").tables["figures"]
    )
    assert "'died' was taken as the outcome" in matched.text and "'2' as 'yes'" in matched.text
    for wrong, why in (
        ({"outcome": "dead"}, "died"),
        ({"outcome": "a"}, "is a predictor"),
        ({"labels": {2: "yes"}}, "Name its outcome"),
        ({"outcome": "died", "labels": {2: "maybe"}}, "no label 'maybe'"),
        ({"outcome": "died", "labels": {3: "yes"}}, "no label '3'"),
    ):
        with pytest.raises(ac.InputError, match=why):
            binary.validate(coded, **wrong)

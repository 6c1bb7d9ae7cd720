import io
import json

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LogisticRegression

import assess_core as ac
from assess_app.command import main
from assess_core.analyses.cohort.side_by_side import side_by_side
from assess_core.analyses.cohort.trial import trial_of
from tests.analyses.test_list import check_each_analysis_can_be_shown, check_surfaces_agree
from tests.worlds import dated, patients


def study_of(frame, model="logistic", scheme=None, **roles):
    return ac.Study(ac.assess(ac.Dataset(frame, "y", **roles), [model], scheme or ac.KFold(5)))


def reopened(study):
    study.save(file := io.BytesIO())
    return ac.load_study(io.BytesIO(file.getvalue()))


@pytest.fixture(scope="module")
def study():
    return study_of(patients(3000, 0))


def test_a_like_cohort_holds_and_reaches_every_surface(study):
    validated = study.validate(dated(patients(1500, 1))).decide(period="day")
    assert "ranks as well" in validated.analysis("cohort").text and "cohort" not in study.analyses
    assert "No predictor is shown to have drifted" in validated.analysis("drift").text
    assert "Leave logistic as it is" in validated.analysis("recalibration").text
    assert "no decay over the 12 periods" in validated.analysis("over_time").text
    check_surfaces_agree(validated)


def test_a_shifted_risk_is_found_and_the_scored_file_repairs_it(study):
    cohort, fresh = patients(3000, 2, shift=1), patients(20_000, 3, shift=1)
    validated = study.validate(cohort).decide(recalibrate="intercept")
    assert "too low" in validated.analysis("cohort").text and "too low" in validated.analysis("overview").text
    line = validated.analysis("recalibration").tables["recalibration"].loc["intercept"]
    assert line["intercept"] == pytest.approx(1, abs=0.15) and line["upper"] < 0
    scored = reopened(validated).score(fresh).frame
    assert scored["recalibrated_probability_yes"].mean() == pytest.approx(
        (fresh["y"] == "yes").mean(), abs=0.02
    )
    assert scored["call"].equals(study.score(fresh).frame["call"])
    assert "not_recalibrated" in [
        each.code for each in study.decide(recalibrate="slope").score(fresh[:9]).findings
    ]


def test_a_weaker_signal_is_worse_and_needs_a_slope(study):
    validated = study.validate(patients(3000, 4, strength=0.4))
    assert "does worse" in validated.analysis("cohort").text
    assert "new intercept and slope" in validated.analysis("recalibration").text


def test_net_benefit_and_rates_equal_a_recount(study):
    cohort, decided = patients(500, 5), study.decide(threshold=0.3)
    flagged, events = decided.score(cohort).frame["call"] == "yes", cohort["y"] == "yes"
    figures = decided.validate(cohort).analysis("cohort").tables["figures"]["estimate"]
    assert figures["net_benefit"] == pytest.approx(
        (flagged & events).mean() - (flagged & ~events).mean() * 3 / 7
    )
    assert figures["sensitivity"] == pytest.approx(flagged[events].mean())


def test_drift_needs_no_outcomes(study):
    cohort = dated(patients(1200, 6).drop(columns="y"))
    cohort.loc[600:, "c"] += 1.5
    validated = study.validate(cohort).decide(period="day")
    drift = validated.analysis("drift").tables["drift"]
    assert "cohort" not in validated.analyses and list(drift.index[drift["psi"] > drift["limit"]]) == ["c"]
    assert "drift in 'c', first seen in 2022Q3" in validated.analysis("over_time").text
    check_each_analysis_can_be_shown(validated, ["overview", "drift", "over_time", "methods", "tripod"])


def test_the_studys_own_rows_and_a_lacking_column_are_named(study):
    assert "no test" in study.validate(study.data.frame).analysis("cohort").text
    with pytest.raises(ac.InputError, match="lacks 'a'"):
        study.validate(patients(50, 1).drop(columns="a"))


@pytest.mark.parametrize("classes", [["no", "yes"], ["no"]], ids=["both classes", "one class"])
@pytest.mark.parametrize("n_rows", [3, 12])
def test_a_tiny_or_one_class_cohort_gets_words_and_charts(study, n_rows, classes):
    validated = study.validate(patients(99, 7).query("y in @classes")[:n_rows])
    assert any(words in validated.analysis("cohort").text for words in ("too few", "cannot be judged"))
    check_each_analysis_can_be_shown(validated, ["overview", "cohort", "recalibration", "drift", "methods"])


def test_a_cohort_is_kept_even_for_a_model_that_cannot_be_refitted():
    validated = study_of(patients(400, 0), LogisticRegression()).validate(patients(300, 1))
    before, after = (each.analysis("cohort").tables["figures"] for each in (validated, reopened(validated)))
    pd.testing.assert_frame_equal(before, after)


def test_the_tested_model_is_the_one_delivered():
    train, test = patients(400, 0), patients(200, 1)
    study = study_of(train, ac.Model("forest", params={"n_estimators": 10}), ac.TestFile(), test=test)
    judged = study.result.held_out_predictions("forest")["predicted"]
    np.testing.assert_allclose(
        study.decide(fit_on="training").final_model().predict_proba(test)[:, 1], judged
    )
    assert not np.allclose(study.final_model().predict_proba(test)[:, 1], judged)
    with pytest.raises(ac.InputError, match="one test set"):
        study_of(train).decide(fit_on="training")


def test_a_cohort_with_shorter_follow_up_is_judged_on_every_row():
    def followed(seed, longest):
        frame, rng = patients(1500, seed), np.random.default_rng(seed)
        event, end = rng.exponential(6 * np.exp(-frame["a"])), rng.uniform(0, longest, len(frame))
        return frame.assign(y=(event <= end) * 1, years=np.minimum(event, end))

    cohort = followed(1, 7)
    text = study_of(followed(0, 100), horizon={"years": 5}).validate(cohort).analysis("cohort").text
    assert "set aside" not in text and "are not shown to be off" in text


@pytest.mark.parametrize("kind", ["binary", "numeric"])
def test_decay_is_dated(kind):
    frame = dated(patients(6000, 8, kind=kind, strength=np.where(np.arange(6000) < 4000, 1, 0.2)))
    study = study_of(frame, "ridge", ac.ForwardInTime(), time="day")
    assert (
        "decayed since 2023Q1" in study.analysis("over_time").text
        and "It ages" in study.analysis("overview").text
    )


def test_a_centre_with_one_class_is_shown_with_its_reason():
    frame = patients(1500, 9)
    frame.loc[frame["ward"] == "q", "y"] = "no"
    found = study_of(frame, scheme=ac.LeaveGroupOut(), group="ward").analysis("by_group")
    assert "'q' has no rows of class 'yes'" in found.text and len(found.tables["groups"]) == 10
    pooled = found.tables["pooled"].loc["auc"]
    assert (
        pooled["groups"] == 9
        and pooled["new_lower"] < pooled["lower"] < pooled["upper"] < pooled["new_upper"]
    )


@pytest.mark.parametrize("model", [ac.Model("logistic", select=2), ac.Model("lasso", params={"alpha": 0.04})])
def test_stability_counts_what_is_chosen(model):
    chosen = study_of(patients(600, 0), model).analysis("stability", n_resamples=20).tables["chosen"]["share"]
    assert chosen["a"] == 1 and chosen["b"] > 0.9 and chosen["d"] < 0.4


def test_stability_has_the_spread_that_theory_gives():
    frame = patients(400, 0, kind="numeric")[["a", "b", "y"]]
    rows = study_of(frame, "linear").analysis("stability").tables["rows"]
    x = np.column_stack([np.ones(400), frame[["a", "b"]]])
    errors = np.sqrt(np.diag(x @ np.linalg.solve(x.T @ x, x.T)))
    assert np.mean((rows["upper"] - rows["lower"]) / (2 * 1.96 * errors)) == pytest.approx(1, abs=0.12)


def test_likelihood_ratios_agree_with_the_log_method(study):
    (found, alarms), (missed, cleared) = study.analysis("threshold").tables["confusion"].to_numpy()
    ratio = found / (found + missed) / (alarms / (alarms + cleared))
    error = np.sqrt(1 / found - 1 / (found + missed) + 1 / alarms - 1 / (alarms + cleared))
    row = study.analysis("likelihood_ratios").tables["ratios"].iloc[0]
    np.testing.assert_allclose(row, ratio * np.exp(np.array([0, -1.96, 1.96]) * error), rtol=0.005)


def test_the_command_validates_a_saved_study_and_reports_it(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for seed, name in enumerate(("old.csv", "new.csv")):
        patients(400, seed).to_csv(name, index=False)
    run = ["run", "old.csv", "--outcome", "y", "--models", "logistic", "--save", "s.assess", "--json"]
    assert main([*run, "--validate", "new.csv", "--added-value", "a,b", "--gaps", "ward", "--case", "3"]) == 0
    assert {"cohort", "added_value", "gaps", "case"} <= json.loads(capsys.readouterr().out)["analyses"].keys()
    assert main(["report", "s.assess", "-o", "r.html", "--title", "<Wards>", "--omit", "gains"]) == 0
    page = (tmp_path / "r.html").read_text()
    assert "<h1>&lt;Wards&gt;" in page and "another cohort</h2>" in page and "Gains and lift</h2>" not in page
    assert main(["report", "s.assess", "-o", "s.assess"]) == main([*run, "--validate", "absent.csv"]) == 2


@pytest.mark.parametrize("level", [0.8, 0.95, 0.99])
def test_a_perfect_auc_leaves_room_for_what_the_rows_could_have_missed(study, level):
    cohort = patients(400, 5).query("a + 0.6 * b > 1 or a + 0.6 * b < -1")
    cohort = cohort.assign(y=np.where(cohort["a"] + 0.6 * cohort["b"] > 0, "yes", "no"))
    figures = side_by_side(trial_of(study.decide(judging={"level": level}).validate(cohort))).loc["auc"]
    assert (figures["estimate"], figures["upper"]) == (1, 1)
    assert 1 - figures["lower"] == pytest.approx(-np.log(1 - level) / len(cohort), rel=0.15)


def test_the_column_that_dates_the_rows_is_not_said_to_drift():
    frame = patients(1200, 0).assign(year=np.repeat(np.arange(2001, 2013), 100))
    assert (
        "No predictor is shown to have drifted"
        in study_of(frame).decide(period="year").analysis("over_time").text
    )

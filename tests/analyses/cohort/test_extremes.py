"""Validation where events vanish, ranks are perfect, or the rows were sampled in different ways."""

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from tests.analyses.cohort.test_cohort import study_of
from tests.worlds import dated, patients


@pytest.fixture(scope="module")
def study():
    return study_of(patients(900, 0))


def test_a_test_file_is_taken_to_the_true_prevalence_from_its_own_share_of_events():
    test = patients(2000, 1, shift=-2.7)
    study = study_of(patients(900, 0, shift=0.8), scheme=ac.TestFile(), test=test)
    study = study.decide(prevalence=0.05, fit_on="training", recalibrate="intercept")
    assert "against 5% observed" in study.analysis("cohort").text
    assert study.score(test).frame["recalibrated_probability_yes"].mean() == pytest.approx(0.05, abs=0.01)


def test_only_the_training_rows_count_as_enough_for_a_model_that_is_fitted_to_them():
    study = study_of(patients(100, 0), scheme=ac.TestFile(), test=patients(2000, 1))
    assert "enough rows: the table has 2,100" in study.analysis("sample_size").text
    frozen = study.decide(fit_on="training")
    assert "too few rows: the training part has 100" in frozen.analysis("sample_size").text
    assert "It learnt from 100 cases" in frozen.analysis("overview").text


@pytest.mark.parametrize("n_left", [0, 3])
def test_a_collapse_of_the_event_rate_is_decay(study, n_left):
    cohort = dated(patients(730, 1), "2021-01-01", "2022-12-31")
    cohort.loc[365:, "y"] = ["yes"] * n_left + ["no"] * (365 - n_left)
    text = study.validate(cohort).decide(period="day").analysis("over_time").text
    assert "Since 2022, its predictions have been higher" in text


def test_a_cohort_without_events_shows_that_the_risks_are_too_high(study):
    validated = study.validate(patients(400, 1).assign(y="no"))
    assert "probabilities are too high" in validated.analysis("cohort").text
    assert "probabilities are too high" in validated.analysis("overview").text


def test_centres_without_events_count_in_the_pooled_level():
    frame = patients(1200, 0).assign(centre=np.arange(1200) % 6)
    frame.loc[frame["centre"] < 2, "y"] = "no"
    pooled = study_of(frame, group="centre").analysis("by_group").tables["pooled"]
    assert (pooled["groups"]["auc"], pooled["groups"]["observed_expected"]) == (4, 6)
    assert pooled["new_lower"]["observed_expected"] < 0.1


def test_perfect_centres_pool_to_a_perfect_figure():
    frame = patients(300, 0).assign(centre=np.arange(300) % 5, y=lambda rows: (rows["a"] > 0) * 1)
    study = study_of(frame[["a", "centre", "y"]], group="centre")
    pooled = study.analysis("by_group").tables["pooled"]
    assert list(pooled.loc["auc", ["estimate", "upper", "new_upper"]]) == [1, 1, 1]
    assert 0.9 < pooled["new_lower"]["auc"] < 1 and pooled["new_upper"]["brier"] <= 1


def test_an_outcome_without_noise_can_be_pooled():
    frame = patients(600, 0).assign(centre=np.arange(600) % 6, y=lambda rows: (3 * rows["a"] - 10) * 1e-4)
    groups = study_of(frame, "linear", group="centre").analysis("by_group").tables["groups"]
    np.testing.assert_allclose(groups["calibration_slope"], 1)


@pytest.mark.parametrize("cohort", [patients(8, 1), patients(900, 0)], ids=["tiny", "the same rows"])
def test_a_cohort_that_is_no_test_is_not_called_one(study, cohort):
    text = study.validate(cohort).analysis("overview").text
    assert "In a separate test" not in text and "has not been tested in another place" in text


def test_swapped_labels_are_said_to_reverse_the_model(study):
    validated = study.validate(patients(600, 1).replace({"y": {"yes": "no", "no": "yes"}}))
    assert "the wrong way round" in validated.analysis("cohort").text
    assert "That reverses the model" in validated.analysis("recalibration").text


def test_a_file_without_outcomes_does_not_hide_the_studys_own_decay():
    frame = dated(patients(3000, 0, strength=np.repeat([2, 0.3], [2000, 1000])))
    study = ac.Study(ac.assess(ac.Dataset(frame, "y", time="day"), ["logistic"]))
    later = dated(patients(600, 1), "2024-01-01", "2024-12-31").drop(columns="y")
    text = study.validate(later.assign(a=later["a"] + 2)).analysis("over_time").text
    assert "has decayed since 2023" in text and "drift in 'a'" in text and "first seen in 2024" in text
    assert "month of day" not in text


def test_a_new_category_is_the_one_that_the_drift_table_names(study):
    cohort = patients(1000, 1)
    cohort.loc[:199, "ward"] = "new"
    row = study.validate(cohort).analysis("drift").tables["drift"].loc["ward"]
    assert (row["study"], row["cohort"]) == ("0% new", "20% new")


def test_a_centre_is_a_segment_of_independent_rows():
    frame = patients(1200, 0).assign(centre=np.arange(1200) % 4)
    table = study_of(frame, group="centre").decide(segment="centre").analysis("segments").tables["segments"]
    assert not table["thin"].any() and pd.notna(table["auc_lower"]).all()


@pytest.mark.parametrize("shift", [1.5, 5])
def test_a_last_period_without_events_neither_hides_an_earlier_step_nor_leaves_the_average(study, shift):
    cohort = dated(patients(1200, 1), "2021-01-01", "2022-12-31")
    cohort.loc[300:, "a"] += shift
    cohort.loc[cohort["day"] >= "2022-10-01", "y"] = "no"
    found = study.validate(cohort).decide(period="day").analysis("over_time")
    since = found.tables["periods"].loc["2021Q3":]
    assert since["observed_expected"].iloc[-1] == 0
    mean = np.average(since["observed_expected"], weights=since["rows"])
    assert "Since 2021Q3, its predictions have been higher" in found.text
    assert f"to {mean:.3f} on average" in found.text


def test_a_year_has_no_comma_and_a_date_can_be_changed():
    cars = ac.example("auto").frame[["year", "weight", "mpg"]]
    cars["sold"] = pd.date_range("2020-01-01", periods=len(cars))
    study = ac.Study(ac.assess(ac.Dataset(cars, "mpg", as_is=True), ["linear"], ac.Holdout()))
    assert "where year is 1970" in study.analysis("effects", columns=["year"]).text
    assert "(1970 to 1982)" in str(study.score(cars.head().assign(year=2030)).findings)
    asked = {"case": {"row": 1, "changes": {"sold": pd.Timestamp("2020-07-01")}}}
    assert "2020-07-01" in study.decide(extra_analyses=asked).analysis("case").text

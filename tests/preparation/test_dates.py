"""Dates predict by their parts and their gaps, and by themselves only forward in time."""

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.analyses.cohort.drift import PREDICTIONS
from tests.simulated import flights, run

GAP = "days from booked to departs"


def dated(dates, **more):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {"when": dates, "x": rng.normal(size=len(dates)), "y": rng.normal(size=len(dates)), **more}
    )


def parts_of(frame, **roles):
    return [
        name.removesuffix(" of when") for name in ac.Dataset(frame, "y", **roles).predictors if name != "x"
    ]


def test_the_parts_are_those_of_the_standard_library():
    frame = flights(200)
    made = ac.Dataset(frame, "late").frame
    for row in made.head(40).to_dict("records"):
        departs, booked = row["departs"].to_pydatetime(), row["booked"].to_pydatetime()
        assert row["hour of departs"] == departs.hour
        assert row["weekday of departs"] == departs.strftime("%A")
        assert row["month of departs"] == departs.strftime("%B")
        assert row["day of the year of departs"] == departs.timetuple().tm_yday
        assert row[GAP] == pytest.approx((departs - booked).total_seconds() / 86400, abs=1e-12)


@pytest.mark.parametrize(
    ("step", "n_rows", "expected"),
    [
        ("min", 600, []),
        ("h", 200, ["hour"]),
        ("D", 200, ["weekday"]),
        ("D", 400, ["weekday", "month", "day of the year"]),
        ("W", 120, ["month", "day of the year"]),
        ("MS", 120, ["month"]),
        ("ME", 120, ["month"]),
        ("YS", 120, []),
    ],
)
def test_only_a_part_that_recurs_is_a_predictor(step, n_rows, expected):
    assert parts_of(dated(pd.date_range("1990-01-01", periods=n_rows, freq=step))) == expected


def test_a_part_that_the_table_has_already_is_not_made_again():
    days = pd.date_range("2020-01-01", periods=400)
    assert parts_of(dated(days, m=days.month, n=days.day_of_year), exclude=["m", "n"]) == ["weekday"]


def test_ignoring_a_date_ignores_its_parts_and_one_part_can_be_ignored_alone():
    frame = dated(pd.date_range("2020-01-01", periods=400))
    assert parts_of(frame, exclude=["when", "month of when"]) == []
    assert parts_of(frame, exclude=["month of when"]) == ["weekday", "day of the year"]


def test_a_date_of_birth_predicts_by_itself_and_by_the_age():
    frame = flights(100).rename(columns={"booked": "birth date"})
    predictors = ac.Dataset(frame, "late").predictors
    assert [name for name in predictors if "birth" in name] == [
        "birth date",
        "days from birth date to departs",
    ]


def test_dates_held_as_text_give_the_same_figures_and_scores():
    frame = flights(300).drop(columns="remark")
    written = frame.astype({"booked": "str", "departs": "str"})
    studies = [ac.Study(run(ac.Dataset(each, "late"), ["ridge"], ac.KFold(3))) for each in (frame, written)]
    pd.testing.assert_frame_equal(*(study.result.summary() for study in studies))
    scores = [study.score(rows).frame["probability_yes"] for study in studies for rows in (frame, written)]
    np.testing.assert_allclose(scores, [scores[0]] * 4)


def test_explanations_name_the_part():
    frame = flights().drop(columns="remark")
    study = ac.Study(run(ac.Dataset(frame, "late"), ["lightgbm"], ac.KFold(2))).decide(reasons=1)
    assert "relies most on hour of departs" in study.analysis("importance").text
    assert study.score(frame.head(50)).frame["reason_1"].str.startswith("hour of departs = ").mean() > 0.5
    assert "Of 'departs', models see the hour, weekday" in " ".join(study.data.notes)


def test_a_model_that_names_a_date_gets_its_parts():
    data = ac.Dataset(flights(100), "late")
    (model,) = run(data, [ac.Model("ridge", columns=["fare", "booked"])], ac.KFold(2)).plan.models
    assert model.columns == ("fare", "weekday of booked", "month of booked", "day of the year of booked")


def test_one_months_file_is_not_said_to_have_drifted():
    study = ac.Study(run(ac.Dataset(flights(), "late"), ["ridge"], ac.KFold(2)))
    later = flights(6000, seed=1, first="2024-01-01")
    scored = study.score(later[later["departs"].dt.month == 3])
    assert {name for each in scored.findings if each.severity != "info" for name in each.columns} <= {
        PREDICTIONS
    }
    with pytest.raises(ac.InputError, match="lacks 'booked'"):
        study.score(later.drop(columns="booked"))


def test_a_gap_that_tells_the_outcome_is_one_question_about_its_date():
    frame = flights(400).drop(columns="remark")
    delays = np.where(frame["late"] == "yes", 90, 0) + np.arange(400) % 20
    frame["stamp"] = frame["departs"] + pd.to_timedelta(delays, "min")
    result = run(ac.Dataset(frame, "late"), ["ridge"], ac.KFold(3))
    assert result.verdict().headline.startswith("Is 'stamp' known before the outcome is?")
    with_it, without = result.doubt.figures
    assert with_it > 0.99 > 0.85 > without


def test_a_date_that_is_named_like_an_ending_is_asked_about():
    def asked(name):
        data = ac.Dataset(flights(100).rename(columns={"departs": name}), "late")
        return [each.columns for each in ac.check(data) if each.code == "late_date"]

    assert asked("closedAt") == [("closedAt",)]
    assert asked("expected_delivery") == asked("departs") == []


def test_a_drifting_outcome_is_given_within_the_period_and_on_later_rows():
    frame = dated(pd.date_range("2020-01-01", periods=380))
    frame["y"] = np.random.default_rng(1).normal(size=380).cumsum()
    result = run(ac.Dataset(frame, "y"), ["lightgbm"], ac.KFold(3))
    assert result.verdict().headline.startswith("Will the model be used only on rows from the period")
    within, later = result.doubt.figures
    assert later > 1.5 * within


def test_the_date_itself_is_a_trend_only_forward_in_time():
    frame = dated(pd.date_range("2020-01-01", periods=200))
    data = ac.Dataset(frame.assign(y=frame["y"] + np.arange(200) / 10), "y", time="when")
    forward, shuffled = (run(data, ["linear"], scheme) for scheme in (None, ac.KFold(3)))
    assert "when" in forward.plan.models[0].columns
    assert "when" not in shuffled.plan.models[0].columns
    assert forward.summary("rmse")["estimate"].item() < 1.3
    steady = run(ac.Dataset(frame, "y", time="when"), ["linear"])
    assert "when" not in steady.plan.models[0].columns


def test_a_saved_study_scores_alike(tmp_path):
    frame = flights(200)
    study = ac.Study(run(ac.Dataset(frame, "late", exclude=["booked", GAP]), ["ridge"], ac.KFold(2)))
    study.save(tmp_path / "flights.study")
    again = ac.load_study(tmp_path / "flights.study")
    pd.testing.assert_frame_equal(again.score(frame).frame, study.score(frame).frame)


def test_a_datasets_frame_can_be_read_again():
    data = ac.Dataset(flights(100), "late")
    again = ac.Dataset(data.frame, "late")
    assert (again.parts, again.predictors) == (data.parts, data.predictors)

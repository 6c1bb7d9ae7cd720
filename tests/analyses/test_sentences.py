"""A sentence agrees with the figures that stand beside it."""

import re

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.learn import case_study as case_study_lesson
from assess_app.learn import own_table, resampling
from assess_core.analyses.complexity.criteria import why_they_differ
from assess_core.analyses.complexity.words import likelihood_blocks
from assess_core.teaching import case_study
from assess_core.wording import percent, three_digits
from tests.analyses.cohort.test_cohort import study_of
from tests.worlds import dated, patients, policies


@pytest.fixture(scope="module")
def study():
    return study_of(patients(900, 0))


def over_time(study, cohort):
    cohort = dated(cohort, "2021-01-01", "2022-12-31")
    return study.validate(cohort).decide(period="day").analysis("over_time")


def only(model, frame):
    return ac.Study(ac.assess(ac.Dataset(frame, "y"), [model], ac.KFold(3)))


def test_a_baseline_without_a_precision_is_beaten_on_the_default_metric():
    frame = patients(400, 0, shift=-1)
    curve = ac.complexity_curve(ac.Dataset(frame, "y"), "ridge", ac.KFold(3), values=[1, 10])
    assert np.isnan(curve.evidence("precision").estimates["baseline"].value)
    assert curve.choice("precision").text.startswith("Use penalty")


def test_criteria_that_are_withheld_explain_no_difference():
    curve = ac.complexity_curve(ac.Dataset(patients(100, 0), "y"), "ridge", ac.KFold(3), values=[1, 10])
    simple, rich = curve.sweep.members
    picks = {"Recommended": simple, "One standard error": simple, "Best held-out": rich, "AIC": np.nan}
    assert "AIC" not in why_they_differ(curve.sweep, pd.DataFrame({"value": picks}))


def test_the_widest_gap_need_not_involve_the_largest_group():
    rng = np.random.default_rng(0)
    band = np.repeat(["middle", "low", "high"], [500, 300, 300])
    x = rng.normal(size=len(band)) + (band == "high") - (band == "low")
    frame = pd.DataFrame({"x": x, "band": band, "y": (x + rng.normal(size=len(x)) > 0) * 1})
    found = only("logistic", frame).analysis("gaps", column="band")
    rates = found.tables["groups"].query("measure == 'selection_rate'").set_index("group")["estimate"]
    assert found.answer.startswith(
        f"By 'band', the widest clear gap is in the selection rate: {percent(rates['high'])} for 'high', "
        f"against {percent(rates['low'])} for 'low'."
    )


def test_each_column_drifts_from_its_own_period(study):
    cohort = patients(2920, 1)
    cohort.loc[725:, "a"] += 2
    cohort.loc[2185:, "b"] += 2
    found = over_time(study, cohort)
    moved = found.tables["drift"].query("psi > limit").groupby("column")["period"].first()
    assert moved["a"] < moved["b"]
    for column in "ab":
        assert re.search(rf"'{column}'[^;]*?first seen in (\w+)", found.text)[1] == moved[column]


def test_the_drift_table_writes_a_date_as_a_date():
    frame = dated(patients(201, 0), "2021-01-01", "2021-07-20")
    study = ac.Study(ac.assess(ac.Dataset(frame, "y", keep=["day"]), ["logistic"], ac.KFold(3)))
    assert (
        study.validate(frame).analysis("drift").tables["drift"]["study"]["day"].startswith("mean 2021-04-11")
    )


def test_a_change_quotes_the_figures_of_its_periods(study):
    cohort = patients(730, 1)
    cohort.loc[365:, "y"] = "no"
    found = over_time(study, cohort)
    before, after = re.search(r"O/E ratio went from (\S+) to (\S+) on average", found.text).groups()
    ratios, rows = (found.tables["periods"][name] for name in ("observed_expected", "rows"))
    assert float(after) == ratios["2022"] == 0
    assert before == three_digits(np.average(ratios[:-1], weights=rows[:-1]))


def test_constant_predictions_are_not_blamed_on_too_few_rows(study):
    cohort = patients(1000, 1)
    cohort = cohort.assign(**{name: cohort[name][0] for name in cohort.columns.drop("y")})
    for text in (over_time(study, cohort).text, study.validate(cohort).analysis("cohort").text):
        assert "every row of the second file the same prediction" in text
        assert "too few rows" not in text and "Recalibrate" not in text


def test_stability_sets_small_movements_beside_the_spread_that_they_are_judged_by(study):
    def figures(text):
        moves, width, spread = map(float, re.findall(r"(\S+) percentage points", text))
        assert moves > 0 and ("owes much to chance" in text) == (width >= 2 * spread)
        assert ("is small" in text) == (width < spread)
        return width >= 2 * spread

    flat = only(ac.Model("ridge", params={"alpha": 1e7}), patients(300, 0))
    assert figures(flat.analysis("stability", n_resamples=20).text)
    assert not figures(study.analysis("stability", n_resamples=20).text)


def test_a_penalised_model_is_not_told_to_try_one():
    text = only("ridge", patients(60, 0)).analysis("sample_size").text
    assert "too few rows" in text and "or a penalised model" not in text


def test_a_year_has_no_comma_and_zero_no_sign():
    assert list(map(three_digits, [1972.4, 9999.6, 25_000])) == ["1972", "10,000", "25,000"]
    assert percent(-0.001) == "0%"


@pytest.mark.parametrize("role", ["group", "weight"])
def test_table_one_falls_back_on_delongs_intervals(role, monkeypatch):
    data = ac.Dataset(patients(150, 0).assign(extra=1 + np.arange(150) // 3), "y", **{role: "extra"})
    fitted = case_study.ten_splits(data, 3, 0.3, 0, ac.Runtime(workers=1))
    monkeypatch.setattr(own_table, "followed", lambda: (fitted, case_study.resubstitution(fitted)))
    view = case_study_lesson.LESSON.ideas["table1"].draw(table="yours", level=0.95, method="hanley_mcneil")
    assert "with DeLong's intervals" in view.sentence


def test_the_holdout_lesson_says_when_whole_rows_change_the_share_of_events():
    draw = resampling.LESSON.ideas["holdout"].draw
    assert "13% events, not 10%" in draw(n=50, prevalence=0.1, repeats=2, seed=0).sentence
    assert "Rounding" not in draw(n=100, prevalence=0.1, repeats=2, seed=0).sentence


@pytest.mark.parametrize("model", ["logistic", "a"])
def test_each_cut_off_is_put_down_to_the_rule_that_chose_it(model):
    result = ac.assess(ac.Dataset(patients(200, 0), "y"), ["logistic", ac.Score("a")], ac.KFold(2))
    found = ac.Study(result).decide(model=model).analysis("cut_offs")
    thresholds = found.tables["cut_offs"]["threshold"]
    assert thresholds["logistic"] == 0.5 != thresholds["a"]
    assert "For logistic, it is set by hand, or is 0.5. For a, it has the highest sum of" in found.text


@pytest.mark.parametrize(
    ("judging", "said"),
    [
        ({}, "CI. Calls are made from a probability of 0.5."),
        ({"metric": "f1", "threshold": 0.2}, "calls are made from a threshold of 0.2. Other calls are made"),
        ({"metric": "f1", "thresholds": {"logistic": 0.3}}, "of 0.3 for logistic. Other calls are made"),
        ({"metric": "cost"}, "calls are made by the lowest expected cost. Other calls are made"),
    ],
)
def test_the_table_of_metrics_names_the_thresholds_that_it_used(study, judging, said):
    assert said in study.decide(judging=judging, miss_cost=4).analysis("scorecard").text


def test_a_caution_beside_a_criterion_is_not_headed_as_a_reason_to_withhold_it():
    data = ac.Dataset(policies(200, 0, level=20).drop(columns="cost"), "claims", exposure="years")
    *_, table = likelihood_blocks(ac.complexity_curve(data, "variables", ac.KFold(2)))
    fullest = table.shown.iloc[-1]
    assert fullest["AIC"] and fullest["Note"].startswith("The counts vary")

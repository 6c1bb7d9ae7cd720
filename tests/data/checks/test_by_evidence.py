"""Traps under neutral names, on simulated tables, each beside the honest column that it resembles."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.metrics import roc_auc_score

import assess_core as ac
from assess_core.data.checks import passed
from assess_core.data.guess import guess_outcome


@pytest.fixture
def event(frame):
    return (frame["y"] == "yes").to_numpy()


@pytest.fixture
def visits(rng):
    """Five rows for each of 80 cases, whose outcome is pure chance."""
    owner = rng.permutation(np.repeat(np.arange(80), 5))
    x = rng.normal(size=(80, 4))[owner] + rng.normal(0, 0.1, (400, 4))
    return pd.DataFrame(x.round(2)).add_prefix("x").assign(y=rng.integers(2, size=80)[owner]), owner


@pytest.mark.parametrize("label", ["{number}", "Kunde {number}", "ab-{number}/{row}", "{row}_{number}"])
def test_grouping_by_the_entity_that_was_found_takes_away_the_false_signal(visits, found, rng, label):
    frame, owner = visits
    numbers = rng.choice(9000, 80, replace=False)[owner] + 1000
    frame["v"] = [label.format(number=number, row=row) for row, number in enumerate(numbers)]
    frame["v"] = numbers if label == "{number}" else frame["v"]
    finding = found(frame, as_is=True)["repeated_entity"]
    assert "80 values in 400 rows" in finding.message and "less in the outcome" in finding.message
    before, after, untouched = (
        ac.assess(ac.Dataset(frame, "y", **roles), ["knn"], ac.KFold(5)).summary()["estimate"].iloc[0]
        for roles in ({"as_is": True}, finding.fix.arguments, {})
    )
    assert before > 0.65 and untouched == after < 0.55


def test_an_entity_shows_in_a_large_table_and_in_its_predictors_alone(found, rng):
    owner = rng.permutation(np.repeat(np.arange(20_000), 2))
    x = rng.normal(size=(20_000, 3))[owner] + rng.normal(0, 0.1, (40_000, 3))
    frame = pd.DataFrame(x).assign(v=owner * 7 % 20_011, y=rng.integers(2, size=40_000))
    assert found(frame)["repeated_entity"].columns == ("v",)


def test_a_rounded_measurement_that_decides_everything_is_no_entity(found, rng):
    size = rng.integers(60, size=600)
    frame = pd.DataFrame(size[:, None] + rng.normal(0, 3, (600, 4))).assign(
        v=size, y=size + rng.normal(0, 9, 600)
    )
    assert "repeated_entity" not in found(frame)


def test_the_same_row_in_both_classes(frame, found):
    twice = pd.concat([frame, frame[:12].replace({"y": {"yes": "no", "no": "yes"}})], ignore_index=True)
    finding = found(twice)["conflicting_rows"]
    assert finding.rows == (*range(12), *range(400, 412))
    assert ac.Dataset(twice, "y", **finding.fix.arguments).n_rows == 388
    assert "conflicting_rows" not in found(frame[["age", "region", "y"]])


LEAKS = {
    "exceptions": lambda event, u: np.where(event ^ (u < 0.04), "a", "b"),
    "gaps with exceptions": lambda event, u: np.where(event ^ (u < 0.05), u, np.nan),
    "filled for a few non-events": lambda event, u: np.where(~event & (u < 0.2), u, np.nan),
    "one level for one class": lambda event, u: np.where(event & (u < 0.4), "c", np.where(u < 0.6, "a", "b")),
    "rare levels": lambda event, u: np.where(event & (u < 0.6), (u * 40).astype(int) + 2, u > 0.5).astype(
        str
    ),
}


@pytest.mark.parametrize("leak", LEAKS)
def test_a_leak_need_not_be_perfect(frame, found, event, rng, leak):
    def leaks(event):
        findings = found(frame.assign(v=LEAKS[leak](event, rng.random(400))))
        return [(each.severity, each.columns) for code, each in findings.items() if code.startswith("leak")]

    assert leaks(event) == [("warning", ("v",))]
    assert leaks(rng.permutation(event)) == []


def test_a_gap_can_give_a_number_away(frame, found):
    table = frame.drop(columns="y").assign(v=frame["age"].where(frame["income"] > 35))
    assert "where income is high" in found(table, "income")["leak_by_missingness"].message


@pytest.mark.parametrize(("name", "shift"), [("v", 0), ("p_hat", 1.5)])
def test_another_models_probabilities_become_a_score(frame, found, name, shift):
    frame[name] = expit((frame["age"] - 45) / 15 - (frame["income"] - 30) / 10 - 0.8 + shift).round(3)
    assert found(frame)["model_predictions"].fix.role == "existing score"
    assert not ac.check(ac.Dataset(frame, "y"), scores=[name])


def test_a_share_that_predicts_well_is_not_taken_for_a_probability(frame, found, event, rng):
    assert "model_predictions" not in found(frame.assign(v=rng.beta(6 + 3 * event, 3)))


@pytest.mark.parametrize(("column", "code"), [("income", -200), ("income", 999), ("age", -1), ("age", 99)])
def test_a_missing_code_in_a_predictor_or_the_outcome(frame, found, column, code):
    frame.loc[:14, column] = code
    for outcome in ("y", column):
        finding = found(frame, outcome)["missing_code"]
        assert finding.rows == tuple(range(15)) and finding.fix.arguments == {
            "missing": {column: [str(code)]}
        }
        assert "missing_code" not in found(frame, outcome, **finding.fix.arguments)


def test_tails_scales_and_true_zeros_are_no_codes(frame, found, rng):
    honest = {
        "tail": rng.pareto(1, 400).round(),
        "scale": rng.integers(-1, 5, 400),
        "spend": rng.gamma(2, 50, 400).round() * (rng.random(400) < 0.6),
        "percentile": rng.integers(0, 130, 400).clip(max=99),
    }
    assert "missing_code" not in found(frame.assign(**honest))


def test_follow_up_time_is_named_even_once_it_is_ignored(frame, found, rng):
    event_time, end = rng.exponential(2500, 400), rng.uniform(900, 2400, 400)
    frame = frame.assign(v=np.minimum(event_time, end).round(), y=(event_time < end).astype(int))
    for positive, remedy in ((0, "exclude"), (1, "horizon")):
        finding = found(frame, positive=positive)["follow_up_time"]
        assert finding.question and "where y is '1'" in finding.message and remedy in finding.fix.arguments
    assert found(frame, exclude=["v"])["follow_up_time"].severity == "warning"
    assert "follow_up_time" not in found(frame, **finding.fix.arguments)
    assert "follow_up_time" not in found(frame.assign(v=rng.gamma(3 - frame["y"], 100)))


def test_a_frames_totals_row_is_left_out_by_the_fix(frame, found):
    table = frame.drop(columns="y")
    table.loc[400] = [table["age"].mean().round(1), table["income"].sum(), "Kaikki"]
    finding = found(table, "income")["summary_rows"]
    assert finding.rows == (400,) and finding.is_applied
    assert found(table, "income", **finding.fix.arguments) == {}


@pytest.mark.parametrize(("step", "is_sorted"), [(0.02, True), (0.3, False), (1e-5, False)])
def test_ids_with_gaps_are_set_aside_but_amounts_are_not(frame, rng, step, is_sorted):
    numbers = (10_000 if is_sorted else 70_000_000) + rng.geometric(step, 400).cumsum()
    amounts = np.sort(rng.lognormal(12, 0.6, 400).round())
    table = frame.assign(v=numbers if is_sorted else rng.permutation(numbers), w=amounts)
    assert list(ac.Dataset(table, "y").set_aside_columns) == ["v"]


def test_sorted_numbers_that_could_be_measured_get_a_warning_and_stay(frame, found, rng):
    finding = found(frame.assign(v=rng.integers(2, 60, 400).cumsum()))["id_column"]
    assert (finding.severity, finding.fix.arguments) == ("warning", {"exclude": ["v"]})


def test_a_repeated_id_is_not_guessed_as_the_outcome(frame):
    assert guess_outcome(frame[["age", "income"]].assign(patient_id=np.arange(400) // 4)) != "patient_id"


@pytest.mark.parametrize("role", ["group", "weight", "time"])
def test_blanks_in_a_role_are_a_finding(frame, found, role):
    frame["v"] = np.where(np.arange(400) < 30, np.nan, np.arange(400) // 4)
    assert found(frame, **{role: "v"})["missing_role"].rows == tuple(range(30))


def test_a_row_that_outweighs_the_rest(frame, found, rng):
    assert found(frame.assign(w=[3000, *[1] * 399]), weight="w")["uneven_weights"].rows[0] == 0
    assert "uneven_weights" not in found(frame.assign(w=rng.lognormal(size=400)), weight="w")


def test_each_file_has_its_own_share_of_missing_outcomes(frame, found):
    frame.loc[380:, "y"] = None
    finding = found(frame[:300], test=frame[300:])["missing_outcome"]
    assert finding.severity == "warning" and "20 rows of the test file (20%)" in finding.message


def test_a_test_file_without_one_of_three_classes_still_gets_an_auc(frame):
    test = frame[300:].query("region != 'west'")
    result = ac.assess(ac.Dataset(frame[:300], "region", test=test), ["lda"])
    rows = result.held_out_predictions("lda")
    areas = [roc_auc_score(rows["observed"] == each, rows[f"p({each})"]) for each in ("north", "south")]
    assert result.summary().loc["lda", "estimate"] == pytest.approx(np.mean(areas))
    assert "untested_class" in [each.code for each in result.findings]


def test_infinity_and_ordered_categories_rank(frame, event):
    risk = frame["age"] - frame["income"]
    frame["odds"] = risk.mask(risk > 30, np.inf).mask(risk < 0, -np.inf)
    frame["grade"] = pd.cut(risk, [-99, 5, 25, 99], labels=["low", "medium", "high"])
    result = ac.assess(ac.Dataset(frame, "y"), [ac.Score("odds"), ac.Score("grade")])
    truths = {
        "odds": roc_auc_score(event, risk.clip(-0.001, 30.001)),
        "grade": roc_auc_score(event, frame["grade"].cat.codes),
    }
    assert result.summary()["estimate"].to_dict() == pytest.approx(truths)
    for name, truth in truths.items():
        assert ac.Study(result).decide(model=name).score(frame).promise.estimate == pytest.approx(truth)


def test_the_passed_list_names_only_what_was_looked_for(frame):
    sought = [" ".join(passed(ac.Dataset(frame, "y", **roles), [])) for roles in ({}, {"group": "age"})]
    assert "one customer's" in sought[0] and "one customer's" not in sought[1]


def test_a_warning_about_the_table_reaches_the_overview_and_the_comparison(frame):
    frame.loc[:14, "income"] = -200
    study = ac.Study(ac.assess(ac.Dataset(frame, "y"), ["lda"]))
    assert all("looks like a code" in study.analysis(name).text for name in ("overview", "comparison"))


def test_follow_up_with_no_common_end_is_known_by_its_name(frame, found, rng):
    event_time, end = rng.exponential(2000, 400), rng.gamma(6, 500, 400)
    frame, times = frame.assign(y=(event_time < end).astype(int)), np.minimum(event_time, end).round()
    assert "follow_up_time" in found(frame.assign(rfstime=times))
    assert "follow_up_time" not in found(frame.assign(balance=times))

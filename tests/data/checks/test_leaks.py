import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

import assess_core as ac
from assess_core.data.checks.strength import sample_rows, strength

LEAKS = {
    "another coding": lambda event, rng: np.where(event, "closed", "open"),
    "a threshold": lambda event, rng: event + rng.random(len(event)) / 2,
    "a threshold the other way": lambda event, rng: rng.random(len(event)) / 2 - event,
    "several reasons": lambda event, rng: np.where(
        event, rng.choice(["a", "c"], len(event)), rng.choice(["b", "d"], len(event))
    ),
    "a middle code": lambda event, rng: np.where(event, 2, rng.choice([1, 3], len(event))),
}


@pytest.mark.parametrize("kind", LEAKS)
def test_a_column_that_restates_the_outcome_is_named_with_its_exclusion(frame, rng, found, kind):
    frame["later"] = LEAKS[kind]((frame.y == "yes").to_numpy(), rng)
    leak = found(frame)["leak_by_value"]
    assert (leak.severity, leak.columns, leak.fix.role) == ("error", ("later",), "ignored")
    assert found(frame, exclude=leak.fix.columns) == {}


def test_an_amount_that_only_some_events_have(frame, rng, found):
    frame["written_off"] = (frame.y == "yes") * (rng.random(400) < 0.6) * rng.gamma(2, 100, 400)
    assert "is other than '0' in 6" in found(frame)["leak_by_value"].message


@pytest.mark.parametrize(("share", "severity"), [(1, "error"), (0.6, "warning")])
@pytest.mark.parametrize("values", [[1.5, 2.5, 7.0], ["price", "moved"]])
def test_a_column_that_is_filled_in_only_for_events(frame, rng, found, share, severity, values):
    frame["reason"] = pd.Series(rng.choice(values, 400)).where((frame.y == "yes") & (rng.random(400) < share))
    assert found(frame)["leak_by_missingness"].severity == severity


def test_a_date_that_is_filled_in_only_for_events_is_never_a_predictor(frame):
    frame["left_on"] = pd.Series(pd.date_range("2020", periods=400)).where(frame.y == "yes")
    assert "left_on" not in ac.Dataset(frame, "y").predictors


def test_missingness_that_is_merely_risky_is_no_leak(frame, rng, found):
    frame["income"] = frame.income.mask(rng.random(400) < np.where(frame.y == "yes", 0.5, 0.1))
    assert found(frame) == {}


def test_a_rare_event_is_not_lost_in_the_sample(rng, found):
    event = np.arange(200_000) % 8000 == 0
    table = pd.DataFrame(
        {"x": rng.normal(size=len(event)), "later": event + rng.random(len(event)) / 2, "y": event}
    )
    assert found(table)["leak_by_value"].columns == ("later",)


def test_leaks_of_a_number_and_of_several_classes(frame, found):
    assert found(frame.assign(cubed=frame.income**3), "income")["leak_by_value"].columns == ("cubed",)
    assert found(frame.assign(code=frame.region.str[0]), "region")["leak_by_value"].columns == ("code",)


def test_many_leaks_share_one_finding(frame, rng):
    copies = {f"c{number}": (frame.y == "yes") + rng.random(400) / 2 for number in range(9)}
    findings = ac.check(ac.Dataset(frame.assign(**copies), "y"))
    assert len(findings) == 6
    assert {name for finding in findings for name in finding.fix.columns} == set(copies)


def test_a_dominant_column_gets_a_note_and_no_alarm(rng, found):
    table = pd.DataFrame(rng.normal(size=(2000, 6)), columns=list("abcdef"))
    table["y"] = 1.6 * table.a + 0.4 * table.b + rng.logistic(size=2000) > 1
    (note,) = found(table).values()
    assert (note.code, note.severity, note.columns) == ("dominant_column", "info", ("a",))
    assert f"{roc_auc_score(table.y, table.a):.2f}" in note.message


@pytest.mark.parametrize(("n_rows", "n_events"), [(12, 3), (60, 30), (100, 5)])
def test_noise_in_many_columns_is_no_leak(rng, found, n_rows, n_events):
    for _ in range(3):
        noise = pd.DataFrame(rng.normal(size=(n_rows, 100))).mask(rng.random((n_rows, 100)) < 0.1)
        assert set(found(noise.assign(y=np.arange(n_rows) < n_events))) <= {
            "few_events",
            "many_predictors",
            "imbalance",
        }


def test_strength_is_the_gini_of_a_ranking_and_nothing_for_many_random_categories(frame, rng):
    frame["score"] = ((frame.y == "yes") + rng.normal(size=400)).round(1)
    data = ac.Dataset(frame.assign(code=rng.integers(0, 200, 400).astype(str)), "y")
    rows = sample_rows(data.target, 1)
    gini = 2 * roc_auc_score(frame.y, frame.score) - 1
    assert strength(data.column("score"), data.target, rows) == pytest.approx(gini)
    assert abs(strength(data.column("code"), data.target, rows)) < 0.15


def test_a_leak_with_many_values_and_one_common_one_is_not_taken_for_a_group(frame, rng, found):
    is_event, detail = frame.y == "yes", rng.integers(15, size=400)
    reasons = np.where(is_event, detail, np.where(rng.random(400) < 0.6, 99, 15 + detail))
    findings = found(frame.assign(reason=[f"{each} stated" for each in reasons]))
    assert "leak_by_value" in findings and "repeated_entity" not in findings

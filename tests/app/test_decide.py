import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.analyses.threshold.decision import decide
from tests.app.work import reopened

TABS = ["Rates", "Costs", "Gains and lift", "Precision-recall", "Calibration", "Segments"]


@pytest.fixture
def open_on(dashboard):
    def open_page(data, models, scheme=None, **decisions):
        return dashboard("decide", workspace=reopened(ac.assess(data, models, scheme), decisions))

    return open_page


@pytest.fixture(scope="module")
def _credit(example_data):
    frame = example_data("credit").frame
    data = ac.Dataset(frame[[*frame.columns[:3], "age", "credit_risk"]], "credit_risk", "bad")
    return reopened(ac.assess(data, ["baseline", "logistic", ac.Score("age")], ac.KFold(5, 2)))


@pytest.fixture
def credit(dashboard, _credit):
    return dashboard("decide", workspace=_credit.copy())


def every_tab(page):
    """The text of each tab, none of which may show an error."""
    texts = {}
    for tab in TABS:
        texts[tab] = page.open_tab("decide", tab).text
        assert not page.app.error
    return texts


def test_costs_are_kept_and_show_that_the_usual_threshold_is_dear(credit):
    assert credit.workspace.study.decisions == {}
    credit.set("button_group", "Choose the threshold", "costs").set("number_input", "Cost of a miss", 5.0)
    assert "more than flagging everyone" in credit.text
    decision = decide(credit.workspace.run.result, credit.workspace.study.decisions)
    assert (decision.decisions.rule, decision.decisions.miss_cost) == ("costs", 5)
    assert credit.widget("slider", "Threshold").value == decision.threshold
    assert credit.go("plan").go("decide").widget("number_input", "Cost of a miss").value == 5
    credit.set("button_group", "Choose the threshold", "fixed")
    assert credit.widget("number_input", "Exact threshold").value == decision.threshold


def test_the_slider_takes_over_from_a_rule_and_a_new_model_starts_afresh(credit):
    credit.set("button_group", "Choose the threshold", "capacity").set("number_input", "Capacity (%)", 35.0)
    assert "fit within 35%" in credit.text
    credit.set("slider", "Threshold", 0.25)
    assert "probability of 0.25 or more" in credit.text
    assert credit.widget("button_group", "Choose the threshold").value == "fixed"
    credit.set("selectbox", "Model", "age")
    assert "when age is 52.5 or more" in credit.text


def test_a_true_prevalence_changes_precision_only_until_it_is_cleared(credit):
    def shown():
        return [credit.widget("metric", label).value for label in ("Sensitivity", "Precision")]

    credit.open_tab("decide", "Rates")
    before = shown()
    credit.set("text_input", "True prevalence (%)", "1")
    assert credit.workspace.study.decisions["prevalence"] == 0.01
    assert shown()[0] == before[0]
    assert shown()[1] != before[1]
    assert "1% of the rows are events" in every_tab(credit)["Calibration"]
    credit.open_tab("decide", "Rates").set("text_input", "True prevalence (%)", "")
    assert shown() == before


@pytest.mark.parametrize(
    ("scheme", "ranks"),
    [
        (ac.Holdout(), True),
        (ac.Bootstrap(10), True),
        (ac.ThreeWay(2), True),
        (ac.LeaveOneOut(), False),
        (ac.LeavePairOut(10), False),
    ],
    ids=str,
)
def test_every_scheme_works_or_says_why_not(open_on, example_data, scheme, ranks):
    frame = example_data("heart").frame[["sex", "age", "disease"]].iloc[:80]
    texts = every_tab(open_on(ac.Dataset(frame, "disease", "yes"), ["lda"], scheme, rule="youden"))
    assert ("The top tenth" if ranks else "gives no ROC curve") in texts["Gains and lift"]
    assert "They average" in texts["Calibration"]


def test_the_baseline_is_no_better_than_chance(credit):
    texts = every_tab(credit.set("selectbox", "Model", "baseline"))
    assert "every row the same value" in texts["Costs"]
    assert "a lift of 1.0" in texts["Gains and lift"]


def test_outcomes_and_a_score_alone_are_a_complete_use(open_on):
    rng, name = np.random.default_rng(0), "![i](x)"
    events = rng.random(200) < 0.3
    frame = pd.DataFrame(
        {"y": np.where(events, "<b>x</b>", "**x**"), name: rng.normal(600 - 60 * events, 50).round()}
    )
    page = open_on(ac.Dataset(frame, "y", "<b>x</b>"), [ac.Score(name, higher_is_positive=False)])
    texts = every_tab(page)
    assert 500 < page.widget("slider", "Threshold").value < 650
    assert "or less" in page.text
    assert "no calibration to check" in texts["Calibration"]
    assert not any(raw in text for text in texts.values() for raw in (name, "<b>"))
    assert page.charts
    assert "<b>x" not in str(page.charts)


def test_a_numeric_outcome_has_segments(open_on, example_data):
    page = open_on(example_data("auto"), ["linear"], ac.KFold(3))
    page.open_tab("decide.numbers", "Segments").set("selectbox", "Segments of", "weight")
    assert "By 'weight', the RMSE runs from" in page.text


def test_an_excluded_column_makes_segments_only_once_it_is_chosen(open_on, example_data):
    frame = example_data("auto").frame[["weight", "year", "mpg"]]
    page = open_on(ac.Dataset(frame, "mpg", exclude=["year"]), ["linear"], ac.KFold(3))
    assert "By 'weight'" in page.open_tab("decide.numbers", "Segments").text
    assert "By 'year'" in page.set("selectbox", "Segments of", "year").text


def test_one_class_is_judged_against_the_rest(open_on, example_data):
    page = open_on(example_data("penguins"), ["lda"], ac.KFold(3))
    page.set("button_group", "Decision", True).set("selectbox", "The event", "Adelie")
    assert "Flag cases as 'Adelie'" in every_tab(page)["Segments"]


def test_a_run_in_which_every_model_failed(open_on, example_data):
    page = open_on(example_data("heart"), [ac.Model("knn", params={"metric": "unheard of"})], ac.KFold(2))
    assert "Every model failed" in page.text

import pytest

import assess_core as ac
from assess_core.engine import run as engine
from assess_core.examples import EXAMPLES
from assess_core.metrics.catalogue import metrics_for
from tests.app.work import HEART, workspace_for

TABS = ["Differences", "How sure?", "Tests", "Checks"]
"""Besides the leaderboard, which is open on arrival."""
FEW = ac.Dataset(HEART[["age", "sex", "vessels_coloured", "disease"]][:120], "disease")


def open_tab(page, title):
    return page.open_tab("compare", title)


def test_the_page_shows_the_cores_own_numbers(dashboard):
    page = dashboard("compare", "heart")
    result = page.workspace.run.result
    best, board = result.summary().loc[result.verdict().best], page.app.table[0].value
    assert result.verdict().headline in page.text
    assert board.iloc[0, :4].tolist() == [
        best.name,
        f"{best.estimate:.3f}",
        f"{best.lower:.3f} to {best.upper:.3f}",
        f"{best.apparent:.4f}",
    ]
    assert [trace["name"] for trace in page.charts[0]["data"] if trace.get("name")] == result.names
    assert open_tab(page, "How sure?").app.metric[-1].value == f"{result.after_selection().estimate:.3f}"
    assert " ".join(page.workspace.study.verdict.details) in page.text


@pytest.mark.parametrize("example", ["heart", "markers", "auto", "penguins"])
def test_every_metric_draws_without_a_refit(dashboard, monkeypatch, example):
    page = dashboard("compare", example)
    monkeypatch.delattr(engine, "run_plan")
    metrics = list(metrics_for(page.workspace.choices.data.target))
    for metric in metrics[::3] if example == "markers" else metrics:  # Those of heart, here on scores.
        page.set("selectbox", "Metric", metric.key)
        assert metric.noun in page.text


@pytest.mark.parametrize(
    "scheme",
    [ac.Holdout(), ac.Bootstrap(20), ac.ThreeWay(5), ac.FiveByTwo(), ac.LeaveOneOut(), ac.LeavePairOut(10)],
    ids=lambda scheme: scheme.key,
)
def test_every_tab_draws_under_every_scheme(dashboard, scheme):
    page = dashboard("compare", workspace=workspace_for(FEW, ["baseline", "lda", "ridge"], scheme))
    assert "McNemar" not in page.text and "F test" not in page.text
    assert ("gives no ROC curve" in page.text) == scheme.key.startswith("leave")
    for title in TABS:
        open_tab(page, title)
        assert ("McNemar's test counts" in page.text) == (title == "Tests" and scheme.key == "holdout")
        assert "F test" not in page.text


@pytest.mark.parametrize(
    ("example", "tab", "axis"),
    [("auto", "Residuals", "Observed − predicted"), ("penguins", "Confusion matrix", "Observed class")],
)
def test_other_outcomes_get_their_own_charts(dashboard, example, tab, axis):
    page = open_tab(dashboard("compare", example), tab)
    assert page.charts[-1]["layout"]["yaxis"]["title"]["text"] == axis


def test_a_larger_negligible_difference_makes_rivals_as_good(dashboard, example_data):
    few = ac.Model("lda", name="few", columns=["chest_pain", "vessels_coloured", "st_depression"])
    page = dashboard("compare", workspace=workspace_for(example_data("heart"), [few, "lda"], ac.KFold(3)))
    assert "Use lda." in page.set("text_input", "Negligible difference", "0").answer
    assert "as good as lda, and simpler" in page.set("text_input", "Negligible difference", "0.1").text


def test_a_backwards_score_can_be_reversed_in_one_click(dashboard):
    data = ac.Dataset(EXAMPLES["credit"].load(), "credit_risk", "bad", ["age"])
    page = dashboard("compare", workspace=workspace_for(data, [], scores=(ac.Score("age"),)))
    before = page.workspace.run.result.summary()["estimate"].item()
    after = page.click("Reverse age").workspace.run.result.summary()["estimate"].item()
    assert before < 0.5
    assert after == pytest.approx(1 - before)


@pytest.mark.parametrize("others", [[], ["lda"]])
def test_a_failed_model_is_shown_as_failed(dashboard, others):
    broken = ac.Model("tree", params={"criterion": "no such thing"})
    page = dashboard("compare", workspace=workspace_for(FEW, [*others, broken], ac.KFold(3)))
    assert page.app.table[0].value["Standing"].iloc[-1] == "Not ranked"
    assert "tree failed in 3 of 3 splits" in page.text
    for title in TABS:
        assert "tree failed in 3 of 3 splits" in open_tab(page, title).text


def test_the_permutation_test_runs_on_request(dashboard):
    page = open_tab(
        dashboard("compare", workspace=workspace_for(FEW, ["lda"], ac.KFold(3))),
        "Tests",
    )
    assert "permutation_test" not in page.workspace.study.analyses
    assert "0 of 19 shuffles" in page.set("selectbox", "Shuffles", 19).click("Run the test").text
    assert "permutation_test" not in page.workspace.study.analyses
    page.set("checkbox", "In the report", True)
    assert "0 of 19 shuffles" in page.workspace.study.analysis("permutation_test").text
    assert "permutation_test" not in page.set("checkbox", "In the report", False).workspace.study.analyses


def test_a_changed_plan_marks_the_result_stale_until_it_is_run_again(dashboard):
    page = dashboard("plan", "heart").set("number_input", "Seed", 7).go("compare")
    assert "These results are stale" in page.text
    assert "stale" not in page.click("Run again").text
    assert page.workspace.run.result.plan.seed == 7

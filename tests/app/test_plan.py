import pytest

import assess_core as ac
from assess_core.resampling import SCHEMES
from tests.app.work import HEART, workspace_for

SCHEME = "How the rows are split"
DATA = ac.Dataset(HEART, "disease")


@pytest.fixture
def page(dashboard):
    return dashboard("plan", workspace=workspace_for(DATA), run=False)


def pick_models(page, keys):
    page.app.pills[0].set_value(keys)
    return page.settle()


def test_the_default_plan_runs_untouched(page):
    assert "6 models, judged by stratified 10-fold cross-validation, repeated 5 times: 306 fits" in page.text
    names = page.click("Run").workspace.run.result.names
    assert names == ["Baseline", "LDA", "Logistic", "Ridge", "Additive", "LightGBM"]
    assert not page.go("plan").go("compare").go("plan").workspace.is_stale, "Looking changes nothing"


def test_every_scheme_draws_its_picture_or_says_why_not(page):
    for key, scheme in SCHEMES.items():
        if key != "all_rows":
            page.set("selectbox", SCHEME, key)
            needs_more = key in ("grouped", "leave_group_out", "forward", "test_file", "own_folds")
            assert scheme.when in page.text
            assert (len(page.app.error), len(page.charts)) == (needs_more, not needs_more)


def test_choices_reach_the_plan_and_outlast_a_page_change(page):
    pick_models(page, ["lda", "ridge"])
    page.set("selectbox", SCHEME, "repeated_holdout").set("number_input", "Repeats", 4).set(
        "number_input", "Penalty", 2.5
    )
    plan = page.go("compare").go("plan").workspace.sketch().completed()
    assert plan.scheme == ac.RepeatedHoldout(4, 0.3)
    assert [(model.name, model.params) for model in plan.models] == [("LDA", {}), ("Ridge", {"alpha": 2.5})]


def test_tuning_takes_the_place_of_a_typed_value(page):
    pick_models(page, ["ridge"]).set("number_input", "Penalty", 2.5)
    page.set("checkbox", "Tune inside each training part", True)
    assert len(page.workspace.sketch().completed().models[0].grid) == 5
    assert f"{51 * 26:,} fits" in page.text


def test_a_variant_on_some_columns_can_be_added_and_removed(dashboard):
    page = dashboard("plan", workspace=workspace_for(DATA, ["ridge"], ac.KFold(3)))
    page.set("text_input", "Name", "small").set("multiselect", "Columns", ["age", "sex"]).click(
        "Add to the plan"
    )
    assert page.workspace.sketch().completed().models[-1] == ac.Model(
        "lda", name="small", columns=["age", "sex"]
    )
    assert ": 4 fits" in page.text
    assert (page.widget("text_input", "Name").value, page.widget("multiselect", "Columns").value) == ("", [])
    assert (
        "already a model called 'small'"
        in page.set("text_input", "Name", "small").click("Add to the plan").text
    )
    assert not page.click("Remove").workspace.is_stale


def test_no_model_is_a_message(page):
    assert "Choose at least one model" in pick_models(page, []).text


@pytest.mark.parametrize(
    "example",
    [
        "auto",
        "penguins",
    ],
)
def test_other_tables_have_default_models_that_run(dashboard, example):
    page = dashboard("plan", example, run=False).set("selectbox", SCHEME, "holdout")
    assert page.click("Run").workspace.run.result.verdict().beats_baseline


def test_markers_can_be_combined_in_one_click(dashboard):
    page = dashboard("plan", "markers", run=False).click("Add a logistic model that combines them")
    figures = page.click("Run").workspace.run.result.summary()["estimate"]
    assert (len(figures), figures.idxmax()) == (4, "Combined")


def test_a_score_that_runs_backwards_is_pointed_out_before_the_run(dashboard):
    page = dashboard("plan", "markers", run=False)
    assert "under 0.5" not in page.text
    assert "The AUC of radius is under 0.5" in page.set("checkbox", "Higher means the event", False).text

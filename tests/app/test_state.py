"""Choices outlast what should not touch them, and go with what they were made for."""

import io
from functools import partial

import pandas as pd
import pytest

import assess_core as ac
from assess_app.data import loading
from assess_app.plan.models import add_model
from assess_app.workspace import MOST_STEPS, Run
from assess_core.analyses.contents import reported
from assess_core.assessment import carry_out
from assess_core.examples import EXAMPLES
from tests.app.test_data import make, read_again, upload
from tests.app.work import HEART, run_plan, workspace_for

SCHEME = "How the rows are split"


@pytest.fixture(scope="module")
def _finished():
    return run_plan(workspace_for(ac.Dataset(HEART, "disease"), ["lda", "ridge", "tree"], ac.KFold(3)))


@pytest.fixture
def workspace(_finished):
    return _finished.copy()


@pytest.fixture
def visit(dashboard, workspace):
    return partial(dashboard, workspace=workspace)


def test_the_judging_outlasts_a_run_from_another_page(visit):
    page = visit("compare")
    page.set("selectbox", "Metric", "brier").set("button_group", "Confidence level", 0.9)
    page.go("plan").set("number_input", "Seed", 4).go("deliver").click("Run again")
    assert page.workspace.run.result.plan.seed == 4
    assert "Brier score" in page.text and "90% CI" in page.text and "AUC" not in page.text


def test_a_metric_that_was_never_chosen_does_not_stay(dashboard):
    workspace = workspace_for(ac.Dataset(HEART[:80], "disease"), ["lda"], ac.LeaveOneOut())
    page = dashboard("compare", workspace=workspace)
    assert page.widget("selectbox", "Metric").value == "brier"
    page.go("plan").set("selectbox", SCHEME, "holdout").click("Run")
    assert page.widget("selectbox", "Metric").value == "auc"


def test_a_cut_off_by_hand_stays_with_its_model(visit):
    page = visit("decide")
    page.set("selectbox", "Model", "lda").set("number_input", "Exact threshold", 0.27).go("deliver")
    assert "0.5 or more" in page.set("selectbox", "Model", "tree").text
    assert "0.27 or more" in page.set("selectbox", "Model", "lda").text
    assert "default" not in page.text


def test_decisions_belong_to_their_outcome(visit):
    page = visit("decide")
    page.set("slider", "Threshold", 0.3).set("text_input", "True prevalence (%)", "5")
    before = page.workspace.study.decisions
    page.go("data").set("selectbox", "Outcome", "sex").go("decide")
    assert "they are for 'disease'" in page.text and page.workspace.study.decisions == before
    assert page.click("Run again").workspace.study.decisions == {}
    page.go("data").set("selectbox", "Outcome", "disease").go("decide").click("Run again")
    assert page.workspace.study.decisions == before


def test_an_outcome_changed_and_changed_back_leaves_the_plan_as_it_was(visit):
    page = visit("data")
    page.set("selectbox", "Event class", "no")
    before = run_plan(page.workspace).choices
    assert "linear" in [
        model.key for model in page.set("selectbox", "Outcome", "age").workspace.choices.models
    ]
    assert "'age' is now the outcome. 'disease' is now a predictor." in page.text
    assert page.set("selectbox", "Outcome", "disease").workspace.choices.inputs == before.inputs
    assert not page.workspace.is_stale


def test_a_parameter_has_one_value(visit):
    page = visit("plan")
    page.set("selectbox", "Model", "tree").set("number_input", "Leaves", 2)
    for models in (["lda"], ["lda", "tree"]):
        page.app.pills[0].set_value(models)
        page.settle()
    ran = page.click("Run").workspace.run.result.plan.models[-1]
    assert page.go("plan").widget("number_input", "Leaves").value == ran.settings["max_leaf_nodes"]
    assert not page.workspace.is_stale


def test_a_refused_value_stays_in_its_box_and_bars_the_run(visit):
    page = visit("plan")
    page.set("selectbox", SCHEME, "holdout").widget("number_input", "Test share").set_value(20.0)
    page.click("Run")  # In the same message, as when the box is left by clicking the button.
    assert page.workspace.is_stale and page.widget("button", "Run").disabled
    assert page.widget("number_input", "Test share").value == 20 and "not 20" in page.text
    assert not page.set("number_input", "Test share", 0.2).widget("button", "Run").disabled
    assert page.click("Run").workspace.run.result.plan.scheme == ac.Holdout(0.2)


def test_a_model_added_twice_never_replaces_another(workspace):
    for columns in (["age", "sex"], ["age", "cholesterol"]):
        add_model(workspace, ac.Model("logistic", name="2 variables", columns=columns))
    added = [(model.name, model.columns[1]) for model in workspace.sketch().completed().models[-2:]]
    assert added == [("2 variables", "sex"), ("2 variables (2)", "cholesterol")]


def test_a_variant_cannot_take_the_name_of_a_pill(visit):
    page = visit("plan")
    assert (
        "already a model called 'QDA'" in page.set("text_input", "Name", "QDA").click("Add to the plan").text
    )
    assert (
        page.set("text_input", "Name", "")
        .click("Add to the plan")
        .workspace.sketch()
        .completed()
        .models[-1]
        .name
        == "LDA (2)"
    )


def test_a_score_named_like_a_model_can_be_run(heart):
    data = ac.Dataset(heart.rename(columns={"age": "Ridge"}), "disease", exclude=["Ridge"])
    assert (
        workspace_for(data, scores=(ac.Score("Ridge"),)).sketch().completed().candidates[-1].name
        == "Ridge (2)"
    )


def test_a_wrong_upload_is_undone_with_everything_it_replaced(visit):
    page = visit("decide")
    page.set("slider", "Threshold", 0.3).go("data")
    before = page.workspace.steps[-1]
    upload(page, b"to do,done\nring the bank,no\nwrite the report,yes\n", "note.txt")
    assert page.workspace.choices.file.name == "note.txt" and "plan start afresh" in page.text
    assert page.click("Undo").workspace.steps[-1] is before and not page.workspace.is_stale
    assert page.click("Redo").workspace.choices.file.name == "note.txt"


def test_a_corrected_file_keeps_the_roles_the_plan_and_the_decisions(visit):
    page = visit("decide")
    page.set("slider", "Threshold", 0.3).go("data")
    before = page.workspace.choices
    upload(page, before.file.frame.iloc[1:], "corrected.csv")
    after = page.workspace.choices
    assert (after.file.name, after.roles, after.models, after.scheme) == (
        "corrected.csv",
        before.roles,
        before.models,
        before.scheme,
    )
    assert "are kept" in page.text and page.workspace.is_stale
    assert page.go("plan").click("Run").workspace.study.decision.threshold == 0.3


def test_undoing_another_table_brings_back_the_results_that_its_run_replaced(workspace):
    before = workspace.run
    loading.load_example(workspace, EXAMPLES["markers"])
    run_plan(workspace).undo()
    assert workspace.run is before and not workspace.is_stale
    workspace.redo()
    assert workspace.run.result.names == ["radius", "concavity", "texture"]


def test_a_run_that_ends_after_its_table_was_undone_replaces_nothing(workspace):
    before = workspace.run
    loading.load_example(workspace, EXAMPLES["markers"])
    late = Run(workspace.choices, carry_out(workspace.sketch().completed()))
    workspace.undo()
    workspace.land(late)
    assert workspace.run is before


def test_a_sheet_is_taken_up_where_it_was_left(dashboard, heart, cheap_defaults):
    with pd.ExcelWriter(book := io.BytesIO(), engine="xlsxwriter") as writer:
        heart.to_excel(writer, sheet_name="Heart", index=False)
        EXAMPLES["auto"].load().head(50).to_excel(writer, sheet_name="Cars", index=False)
    page = make(upload(dashboard("data"), book.getvalue(), "book.xlsx"), "age", "ignored")
    before = run_plan(page.workspace).steps[-1]
    assert run_plan(read_again(page, "selectbox", "Sheet", "Cars").workspace).choices.data.outcome == "mpg"
    after = read_again(page.settle(), "selectbox", "Sheet", "Heart").workspace.steps[-1]
    assert (after.choices, after.run) == (before.choices, before.run)


def test_a_name_alone_changes_nothing_and_a_bulk_change_can_be_undone(visit):
    page = visit("data")
    before = page.workspace.choices
    page.widget("text_input", "Names or ranges of columns").set_value("age")
    assert "Choose what to make of" in page.click("Apply").text and page.workspace.choices is before
    assert "and 'vessels_coloured' are now ignored" in make(page, "age", "the only predictors").text
    assert page.click("Undo").workspace.choices is before


@pytest.mark.parametrize("role", ["group", "ID"])
def test_a_column_that_is_displaced_is_ignored_with_a_notice(visit, role):
    page = visit("data")
    make(make(page, "age", role), "cholesterol", role)
    assert "'age' is now ignored" in page.text and "age" not in page.workspace.choices.data.predictors


def test_a_time_column_overrules_a_scheme_that_would_shuffle_it(visit):
    page = visit("data")
    assert "keeps time in order" in make(page, "age", "time").text
    assert page.workspace.sketch().completed().scheme.key == "forward"


def test_a_fold_column_overrules_the_scheme_with_no_word_of_time(dashboard, heart):
    data = ac.Dataset(heart.assign(part=heart.index % 3), "disease")
    page = dashboard("data", workspace=workspace_for(data, ["lda"], ac.Holdout()), run=False)
    assert "The scheme is now the recommended one." in make(page, "part", "fold").text


def test_complexity_goes_on_without_a_predictor_that_is_ignored(visit):
    page = visit("data")
    page.workspace.view |= {
        "complexity.family": "variables",
        "complexity.columns": ["age", "sex", "chest_pain"],
    }
    make(page, "sex", "ignored").go("complexity")
    assert not page.app.error and page.widget("multiselect", "Predictors, in the order they enter").value == [
        "age",
        "chest_pain",
    ]


def test_what_complexity_shows_can_join_the_report(workspace, visit):
    workspace.view |= {"complexity.family": "ridge", "complexity.values.ridge": "1 1000"}
    page = visit("complexity")
    offers = [each for each in page.app.checkbox if each.label == "In the report"]
    offers[0].set_value(True)
    (entry,) = reported(page.settle().workspace.study, "complexity")
    assert page.workspace.study.analysis("complexity").blocks[0].content in page.text
    page.go("deliver").set("checkbox", entry.title, False)
    assert not reported(page.workspace.study, "complexity")


def test_the_way_back_is_bounded_and_moves_of_one_control_are_one_step(workspace):
    for cost in range(2, 9):
        workspace.decide("the cost", miss_cost=cost)
    workspace.undo()
    assert workspace.study.decisions == {}
    for number in range(MOST_STEPS):
        add_model(workspace, ac.Model("lda", name=f"copy {number}"))
    assert len(workspace.steps) == MOST_STEPS

"""What the pages show is what is delivered, and looking decides nothing."""

import io
from functools import cache, partial

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_core.analyses.contents import contents
from tests.app.test_data import make, read_again, upload
from tests.app.work import reopened
from tests.worlds import patients

TICK = "checkbox", "In the report"


@cache
def two_classes():
    frame = patients(240, 0).assign(patient=[f"P{number}" for number in range(240)])
    result = ac.assess(ac.Dataset(frame, "y", identifier="patient"), ["logistic", "lda"], ac.KFold(3))
    return reopened(result, {"model": "logistic"})


@pytest.fixture
def visit(dashboard):
    return partial(dashboard, workspace=two_classes().copy())


@pytest.fixture
def penguins(dashboard, example_data):
    result = ac.assess(example_data("penguins"), ["naive_bayes"], ac.KFold(3))
    return dashboard("decide", workspace=reopened(result))


def added(page):
    return [entry.title for entry in contents(page.workspace.study) if entry.subject]


def test_going_back_to_every_class_gives_up_the_cut_off(penguins):
    penguins.set("button_group", "Decision", True).set("selectbox", "The event", "Gentoo")
    penguins.set("slider", "Threshold", 0.3).set("button_group", "Decision", False)
    assert "Your cut-off is no longer used" in penguins.text
    penguins.set("number_input", "Chinstrap called Adelie", 5.0)
    study = penguins.workspace.study
    assert (caution := study.class_decision.caution) in penguins.text and caution
    for text in (penguins.go("deliver").text, study.analysis("overview").text):
        assert "lowest expected cost" in text and "calling 'Chinstrap' 'Adelie' costs 5" in text
        assert caution in text and "Flag" not in text
    assert study.score(study.data.frame.head()).added[-3:] == ("decision", "expected_cost", "remarks")

    penguins.go("decide").set("button_group", "Decision", True)
    assert not penguins.workspace.study.given.costs
    assert penguins.click("Undo").workspace.study.given == study.given


def test_looking_at_another_class_flags_none(penguins):
    for name in ("explain", "validate"):
        penguins.go(name).set("selectbox", "The event", "Gentoo")
    assert (
        "'Gentoo'"
        in penguins.go("decide")
        .open_tab("decide.classes", "Calibration")
        .set("selectbox", "For", "Gentoo")
        .text
    )
    assert penguins.workspace.study.decisions == {}


def test_looking_at_another_model_delivers_it_only_when_asked(visit):
    page = visit("explain")
    before = page.workspace.study.decisions
    assert page.set("selectbox", "Look at", "lda").answer.startswith("lda relies most on")
    assert "logistic is still the one that is delivered" in page.go("validate").text
    assert page.go("deliver").answer == "Use logistic." and page.workspace.study.decisions == before
    page.go("explain").set(*TICK, True)
    assert added(page) == ["What drives the model: with lda"]
    assert page.click("Deliver lda instead").go("deliver").answer == "Use lda."


def test_cases_what_ifs_and_gaps_gather_in_one_list_that_can_be_pruned(visit):
    page = visit("explain")
    page.open_tab("explain", "One case").set("number_input", "Row of the table", 4).set(*TICK, True)
    page.set("text_input", "ID", "P17")
    assert page.widget("number_input", "Row of the table").value == 18 and not page.widget(*TICK).value
    page.set("text_input", "a", "2.5").set(*TICK, True)
    assert "No row has the ID 'Q1'" in page.set("text_input", "ID", "Q1").text
    page.open_tab("explain", "Gaps between groups")
    for column in ("ward", "b"):
        page.set("selectbox", "Groups of", column).set(*TICK, True)
    page.go("decide", "Segments").set("selectbox", "Segments of", "c").set(*TICK, True)
    wanted = ["Segments: by c", "One case: row 4", "One case: ID P17, if a were 2.5"]
    wanted += ["Gaps between groups: ward", "Gaps between groups: b"]
    assert added(page) == wanted

    page.go("deliver").set("checkbox", wanted[1], False)
    assert added(page) == [wanted[0], *wanted[2:]]
    assert added(page.click("Undo")) == wanted


def test_two_added_values_stand_side_by_side(visit):
    page = visit("validate")
    page.tab = {"validate.tab.sample_size": "Added value"}
    page.settle()
    for column in "ab":
        page.set("multiselect", "The marker, or a block of columns", [column]).click("Find the added value")
        page.set(*TICK, True)
    assert [title.split(": ")[1] for title in added(page)] == ["a", "b"]


def test_a_box_for_per_cent_takes_the_sign_and_a_threshold_of_twenty_is_refused(visit):
    page = visit("decide")
    assert page.set("text_input", "True prevalence (%)", "2%").workspace.study.given.prevalence == 0.02
    assert "below 100%" in page.set("text_input", "True prevalence (%)", "200").text
    assert "Write 20% as 0.2" in page.set("number_input", "Exact threshold", 20.0).text
    assert "assume a population with 2% of events" in page.go("deliver").text
    assert "a probability of 0.5 or more" in page.text


def test_a_margin_does_not_follow_to_another_metric(visit):
    page = visit("compare")
    page.open_tab("compare", "Challenger").set("selectbox", "Champion: the model in use", "lda")
    assert page.set("text_input", "Margin", "0.05").workspace.study.given.margin == 0.05
    assert page.set("selectbox", "Metric", "brier").widget("text_input", "Margin").value == ""
    assert "0.05" not in page.workspace.study.analysis("champion").blocks[0].content


@pytest.mark.parametrize("name", ["y", "died"])
def test_a_cohort_with_a_coded_outcome_is_matched_on_the_page(visit, name):
    page = visit("validate")
    cohort = patients(200, 1)
    upload(page, cohort.drop(columns="y").assign(**{name: (cohort["y"] == "yes") * 1}), "new.csv")
    if name != "y":
        page.set("selectbox", "Its outcome", name)
    page.set("selectbox", "'1' means", "yes").set("selectbox", "'0' means", "no").click("Match the outcome")
    expected = page.workspace.study.validate(cohort, name="new.csv").analysis("cohort")
    assert page.answer == expected.blocks[0].content and "match its outcome" not in page.text


def test_a_type_neither_bars_another_sheet_nor_is_lost_with_a_corrected_file(dashboard):
    frame, book = patients(80, 0).assign(code=np.arange(80) % 4), io.BytesIO()
    with pd.ExcelWriter(book, engine="xlsxwriter") as writer:
        frame.to_excel(writer, sheet_name="First", index=False)
        frame.drop(columns="code").to_excel(writer, sheet_name="Second", index=False)
    page = make(upload(dashboard("data"), book.getvalue(), "book.xlsx"), "code", "type category")
    assert read_again(page, "selectbox", "Sheet", "Second").workspace.choices.file.sheet == "Second"
    upload(page.click("Undo"), frame[1:], "corrected.csv")
    assert "are kept" in page.text and len(page.workspace.choices.data.column("code").levels) == 4


def test_the_untouched_plan_runs_from_data(dashboard, cheap_defaults):
    page = upload(dashboard("data"), patients(120, 0)).click("Compare the models")
    assert page.app.title[0].value == "Compare" and page.answer.startswith("Use ")

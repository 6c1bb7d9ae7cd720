import numpy as np
import pytest

from assess_app.glossary import TERMS
from assess_app.learn import lesson
from assess_core.charts.marks import line
from benchmarks.lessons import LESSONS

IDEAS = {f"{page}/{slug}": idea for page, each in LESSONS.items() for slug, idea in each.ideas.items()}


@pytest.mark.parametrize("bad", ["nan", "-7", "1e99", "<b>", "9" * 5000, "²"])
def test_a_bad_value_gives_the_default(bad):
    for idea in IDEAS.values():
        names = [
            name for name, control in idea.controls.items() if (bad, type(control)) != ("-7", lesson.Typed)
        ]
        assert idea.read(dict.fromkeys([*names, "seed"], bad)) == idea.read({})


def test_every_term_links_to_an_idea():
    assert {f"{page}/{idea}" for page, ideas in TERMS.items() for idea in ideas} <= IDEAS.keys()


@pytest.mark.parametrize("page", LESSONS)
def test_next_leads_through_every_idea(dashboard, page):
    shown = dashboard(page, idea="no such idea")
    for place, idea in enumerate(LESSONS[page].ideas.values()):
        if place:
            shown.click("Next")
        assert idea.try_this in shown.text
        assert shown.charts
        assert not shown.app.error
    assert shown.widget("button", "Next").disabled


def query(shown):
    return {
        name: value[0] if isinstance(value, list) else value for name, value in shown.app.query_params.items()
    }


def test_controls_and_a_new_sample_are_written_to_the_url(dashboard):
    shown = dashboard("roc", idea="threshold", separation="3").set("select_slider", "Threshold", -1.0)
    before = shown.text
    assert shown.click("New sample").text != before
    assert query(shown) == {"idea": "threshold", "threshold": "-1.0", "separation": "3.0", "seed": "1"}
    assert dashboard("roc", **query(shown)).text == shown.text


def test_the_reader_can_defeat_a_line(dashboard):
    shown = dashboard("vc_dimension", points="four", events="AB")
    assert "A line separates your labels" in shown.text
    assert "No line separates" in shown.set("pills", "Which are events", ["A", "C"]).text


def test_mistyped_scores_stay_in_their_box_with_the_cause(dashboard):
    shown = dashboard("roc", idea="steps", step="5")
    assert "area under it is 0.833" in shown.text
    shown.set("text_input", "Scores of the events", "0,9 0,8")
    assert "decimal mark" in shown.text
    assert shown.widget("text_input", "Scores of the events").value == "0,9 0,8"
    shown.set("text_input", "Scores of the events", "0.9")
    assert "area under it is 1.000" in shown.text
    assert not shown.app.error


def test_the_case_study_follows_a_visitors_table_outside_the_shared_cache(dashboard):
    lesson._shared_view.cache_clear()
    shown = dashboard("case_study", "heart", run=False, table="yours").click("Run on my table")
    assert "Fitted to all 303 rows" in shown.text
    assert "0.829 and 0.830" in shown.click("Next").text
    assert "On held-out rows" in shown.click("Next").text
    assert "On held-out rows" not in shown.click("New sample").text
    assert lesson._shared_view.cache_info().currsize == 0


@pytest.mark.parametrize(("example", "message"), [(None, "no data yet"), ("auto", "two classes")])
def test_the_case_study_says_what_it_lacks(dashboard, example, message):
    assert message in dashboard("case_study", example, run=False, table="yours").text


def test_a_set_of_no_lines_can_be_drawn():
    assert len(line(np.empty((0, 2)), np.empty((0, 2)), "#000000")["x"]) == 0


def test_next_and_back_keep_each_ideas_settings(dashboard):
    shown = dashboard("bias_variance").set("select_slider", "Degree of the polynomial", 7)
    before = shown.click("New sample").text
    assert "At degree 5" in shown.click("Next").text
    assert shown.click("Back").text == before


def test_the_case_study_stays_on_a_visitors_table_past_the_phases(dashboard):
    shown = dashboard("case_study", "heart", run=False, idea="crisp_dm", table="yours")
    shown.set("radio", "Phase", "data").click("Back").click("Run on my table")
    assert "of your table" in shown.text
    shown.set("radio", "Table", "simulated").click("Next").click("Back")
    assert "of the simulated table" in shown.text


def test_fewer_points_keep_the_readers_labels_and_place(dashboard):
    shown = dashboard("vc_dimension", idea="sine", n="6", events="236", zoom="6")
    assert query(shown.set("select_slider", "Points", 3)) == {
        "idea": "sine",
        "n": "3",
        "events": "23",
        "zoom": "3",
    }
    assert IDEAS["vc_dimension/shattering"].read({"points": "three", "events": "BD"})["events"] == "B"


@pytest.mark.parametrize("scheme", IDEAS["resampling/schemes"].controls["scheme"].options)
def test_a_scheme_offers_only_controls_that_change_its_picture(dashboard, scheme):
    idea, app = IDEAS["resampling/schemes"], dashboard("resampling", scheme=scheme).app

    def drawn(**query):
        return idea.view(idea.read({"scheme": scheme, **query})).charts[0].table()

    def changes(**query):
        return not drawn().equals(drawn(**query))

    labels = [widget.label for widget in (*app.select_slider, *app.button)]
    assert ("Folds or repeats" in labels, "New sample" in labels) == (changes(splits="3"), changes(seed="1"))


def test_lessons_are_linked_outside_tooltips(dashboard):
    shown = dashboard("compare", "markers")
    assert "[Lesson](roc?idea=threshold)" in shown.text
    assert "(resampling?idea=schemes)" in shown.go("plan").text
    assert "(roc?idea=prevalence)" in shown.go("decide").text

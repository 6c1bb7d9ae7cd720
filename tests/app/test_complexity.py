import pandas as pd
import pytest

import assess_core as ac
from assess_app import running
from assess_core.examples import EXAMPLES
from tests.app.work import workspace_for

ABOUT = "About the charts"


@pytest.fixture
def page(dashboard):
    """The page on an example, with its widgets set beforehand so that no other family is fitted."""

    def open_page(example, family, *, values="", frame=None):
        described = EXAMPLES[example]
        if frame is None:
            whole = described.load()
            frame = whole[[*whole.columns.drop(described.outcome)[:5], described.outcome]][:400]
        data = ac.Dataset(frame, described.outcome, described.positive)
        workspace = workspace_for(data)
        workspace.view |= {"complexity.family": family, f"complexity.values.{family}": values}
        return dashboard("complexity", workspace=workspace, run=False)

    return open_page


def on_tab(shown, title):
    shown.open_tab("complexity", title)
    assert not shown.app.error
    return shown.text


def test_the_choice_joins_the_plan_as_that_very_model(page):
    shown = page("auto", "degree", values="1 2")
    assert "Use degree 2" in shown.text
    shown.click("Add to the plan")
    assert shown.workspace.choices.models[-1] == ac.Model(
        "linear", name="Least squares, degree 2", params={"degree": 2}
    )
    assert shown.widget("button", "In the plan").disabled
    shown.go("plan")
    assert shown.workspace.choices.models[-1].reshaping == {"degree": 2}


@pytest.mark.parametrize(
    ("example", "family", "values", "answer", "detail"),
    [
        ("direct_mail", "variables", "1 3", "variables", "h is exact"),
        ("penguins", "tree", "2 4", "leaves", "Name an event class"),
    ],
)
def test_other_families_reach_the_plan(page, example, family, values, answer, detail):
    shown = page(example, family, values=values)
    assert answer in shown.answer
    assert ["Recommended"] in [trace.get("text") for trace in shown.charts[0]["data"]]
    assert detail in on_tab(shown, ABOUT)
    buttons = shown.click("Add to the plan").go("plan").app.button
    assert [button.label for button in buttons].count("Remove") == 1


def test_every_tab_draws_for_two_classes(page):
    shown = page("heart", "ridge", values="1 100 10000", frame=EXAMPLES["heart"].load())
    assert len(shown.charts) == 3
    assert "training rows" in on_tab(shown, "Would more rows help?")
    about, dimensions = (on_tab(shown, title) for title in (ABOUT, "Measured VC dimension"))
    assert "cannot be told apart" in about
    assert "no such count" in shown.open_tab("complexity", "AIC and BIC").app.info[0].value
    assert "h is a proxy" in about
    assert "a guide and not a guarantee" in about
    assert "The measured h is" in dimensions
    on_tab(shown, ABOUT)
    assert "h is measured" in shown.set("toggle", "Use the measured h", True).text


def test_a_penalty_falls_to_the_right(page):
    chart = page("auto", "ridge").charts[0]
    assert chart["layout"]["xaxis"]["autorange"] == "reversed"


def test_forward_selection_withholds_the_tests(page):
    shown = page("auto", "forward", values="0 1 2")
    assert "likelihood-ratio tests are withheld" in on_tab(shown, "AIC and BIC")
    assert "Test against the row above" not in shown.app.table[-1].value
    assert "practical form" in on_tab(shown, ABOUT)
    assert "Measuring the VC dimension is for" in on_tab(shown, "Measured VC dimension")


def test_slow_work_waits_for_its_button(page, monkeypatch):
    monkeypatch.setattr(running, "_UNASKED_SECONDS", 0)
    shown = page("auto", "ridge")
    assert not shown.charts
    assert "Use penalty" in shown.click("Fit the family").text


def test_new_roles_drop_the_old_curve(page, monkeypatch):
    shown = page("auto", "ridge")
    monkeypatch.setattr(running, "_UNASKED_SECONDS", 0)
    assert (
        "Use penalty" not in shown.go("data").set("selectbox", "Outcome", "horsepower").go("complexity").text
    )


@pytest.mark.parametrize(("values", "message"), [("1,5 2", "decimal point"), ("0 3", "degree must be")])
def test_bad_values_are_explained(page, values, message):
    assert message in page("auto", "degree", values=values).text


def test_only_categories_cannot_bend(page):
    frame = pd.DataFrame({"colour": list("abc") * 20, "mpg": [1.5 * row % 17 for row in range(60)]})
    assert "needs a numeric predictor" in page("auto", "degree", frame=frame).text

import io

import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from tests.app.test_data import upload
from tests.app.work import run_plan
from tests.imported import files


@pytest.mark.parametrize(("kind", "tool"), [("numeric", files.tidymodels), ("four", files.caret)])
def test_a_long_file_reaches_the_champions_answer_and_a_report_with_no_option_typed(dashboard, kind, tool):
    answer = "Switch: boost is better than production."
    page = upload(dashboard("data"), tool(files.long_table(kind, n_repeats=1))).click(
        "Judge these predictions"
    )
    assert answer in page.text
    assert "the file's own" in page.open_tab("compare", "Leaderboard").text
    study = page.go("deliver").workspace.study
    study.report(report := io.BytesIO())
    assert answer in report.getvalue().decode()
    study.save(saved := io.BytesIO())
    reopened = upload(dashboard("data"), saved.getvalue(), "cv.assess")
    assert answer in reopened.text and "stale" not in reopened.text


def backwards():
    table = files.long_table(n_repeats=1).query("model == 'net'")
    return pd.DataFrame(
        {"id": table["case"], "truth": (table["truth"] == "bad") * 1, "phat": 1 - table["value"]}
    )


def test_an_unclear_file_gets_one_question_and_its_answer_can_be_corrected(dashboard):
    frame = backwards()
    page = upload(dashboard("data"), frame)
    assert "Which class does a high value of 'phat' predict?" in page.text
    page.click("0").click("Judge these predictions")
    right = roc_auc_score(frame["truth"], -frame["phat"])
    assert page.workspace.study.result.summary()["estimate"].item() == pytest.approx(right)
    assert "holds the predictions of 1 model" in page.go("data").click("Correct the layout").text
    assert "Correct the layout" in [button.label for button in page.click("Cancel").app.button]


def test_a_table_can_be_declined_and_another_file_added_to_it(dashboard):
    frame = backwards()
    page = upload(dashboard("data"), frame).click("It is an ordinary table")
    assert page.workspace.choices.models and not page.workspace.choices.scores
    page = upload(page, pd.DataFrame({"id": frame["id"], "p_new": 1 - frame["phat"]}), "new.csv", nth=-1)
    assert [each.name for each in page.click("Add these predictions").workspace.choices.scores] == ["new"]


def test_decisions_outlast_a_corrected_layout_and_another_models_predictions(dashboard):
    frame = backwards()
    page = upload(dashboard("data"), frame).click("0").click("Judge these predictions")
    page.workspace.decide("the costs", miss_cost=5, author="Ada")
    decisions = page.workspace.study.decisions
    page.go("data").click("Correct the layout").click("Judge these predictions")
    assert not page.workspace.is_stale and page.workspace.study.decisions == decisions
    upload(page.go("data"), pd.DataFrame({"id": frame["id"], "p_new": 1 - frame["phat"]}), "new.csv", nth=-1)
    study = run_plan(page.click("Add these predictions").workspace).study
    assert (len(study.result.names), study.decisions) == (2, decisions)

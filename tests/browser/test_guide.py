"""The guide's four walk-throughs, as they are written. RETAKE_PICTURES=1 also retakes their pictures."""

import os

import pandas as pd

from benchmarks.driver import ROOT

EXAMPLES = ROOT / "assess_core/examples"


def take_picture(visitor, name):
    if os.environ.get("RETAKE_PICTURES"):
        visitor.page.set_viewport_size({"width": 1280, "height": 800})
        visitor.page.mouse.move(1270, 795)
        visitor.settle(quiet_ms=1000).screenshot(ROOT / f"docs/images/{name}.png")


def downloaded(visitor, label):
    with visitor.page.expect_download() as download:
        visitor.click(label)
    return download.value.path()


def compared(visitor):
    visitor.click("Compare the models").page.wait_for_url("**/compare")
    return visitor.settle()


def test_from_a_table_to_a_report(visit):
    visitor = compared(visit().open().upload(EXAMPLES / "credit.csv"))
    assert "Use Ridge" in visitor.text and "AUC of 0.79" in visitor.text
    take_picture(visitor, "compare")
    visitor.go("Decide").pick("Costs").type("Cost of a miss", "5")
    assert "a probability of 0.19" in visitor.text
    take_picture(visitor, "decide")
    report = downloaded(visitor.go("Deliver"), "Report").read_text()
    assert "Use Ridge" in report and "The model saves" in report


def test_from_follow_up_to_a_validated_risk(visit):
    visitor = visit().open().upload(EXAMPLES / "members.csv")
    assert "by 24 months" in visitor.text
    assert "by risk group" in compared(visitor).tab("Follow-up").text
    visitor.go("Validate").click("Validate on a second file").upload(EXAMPLES / "members_second_gym.csv")
    assert "ranks as well" in visitor.text and "too low" in visitor.text
    take_picture(visitor, "validate")
    assert "gains a column" in visitor.tab("Recalibration").pick("New intercept").text
    report = downloaded(visitor.go("Deliver"), "Report").read_text()
    assert "In a separate test on members_second_gym.csv" in report and "TRIPOD" in report
    visitor.tab("Score a new file").upload(EXAMPLES / "members_second_gym.csv")
    scored = pd.read_csv(downloaded(visitor, "Scored CSV"))
    assert (scored["recalibrated_probability_cancelled"] > scored["probability_cancelled"]).all()


def test_from_another_tools_predictions_to_the_champions_answer(visit):
    visitor = visit().open().upload(EXAMPLES / "credit_predictions.csv").click("Judge these predictions")
    take_picture(visitor, "champion")
    assert "Switch: forest is better than current." in visitor.text


def test_a_lecturers_class(visit):
    lecturer = visit().open().go("Resampling")
    lecturer.choose("Idea", "7 of 7 · A hundred intervals against the truth")
    lecturer.page.get_by_role("slider", name="70/30 splits in each study").press("End")
    lecturer.settle(quiet_ms=600).click("New sample")
    print(lecturer.text, lecturer.page.url)
    take_picture(lecturer, "lesson")

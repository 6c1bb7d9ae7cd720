"""The guide's four walk-throughs, as they are written. RETAKE_PICTURES=1 also retakes their pictures."""

import os

import pandas as pd

from benchmarks import ROOT
from benchmarks.main_path import take_main_path
from tests.browser.steps import answer, download, resize, seen

EXAMPLES = ROOT / "assess_core/examples"


def take_picture(visitor, name):
    if os.environ.get("RETAKE_PICTURES"):
        resize(visitor, height=800).page.mouse.move(1270, 795)
        visitor.settle(quiet_ms=1000).screenshot(ROOT / f"docs/images/{name}.png")


def test_from_a_table_to_a_report_in_five_pages_and_few_words(visitor, tmp_path):
    def on_arriving_at(title):
        if title == "Compare":
            assert "Use Ridge" in answer(visitor) and "AUC of 0.79" in seen(visitor)
            for name in ("roc_curves", "metric_by_split"):
                box = visitor.page.locator(f".st-key-{name}").bounding_box()
                assert box["y"] + box["height"] <= 720
            take_picture(visitor, "compare")
        if title == "Decide":
            assert "a probability of 0.19" in answer(visitor.pick("Costs").type("Cost of a miss", "5"))
            take_picture(visitor, "decide")

    words, downloaded = take_main_path(visitor, EXAMPLES / "credit.csv", on_arriving_at)
    assert list(words) == ["Start", "Data", "Compare", "Decide", "Deliver"]
    assert sum(words.values()) < 660
    report = downloaded.path().read_text()
    assert "Use Ridge." in report and "The model saves" in report
    assert download(visitor, "Save the study", tmp_path).name == "credit.assess"

    contents = visitor.unfold("What goes into the report").page.locator("details", has_text="Calibration")
    for title in ("Calibration", "Gains and lift"):  # The list stays open while it is pruned.
        contents.get_by_text(title, exact=True).click(timeout=20_000)
        visitor.settle()
    pruned = download(visitor, "Report", tmp_path).read_text()
    assert "<h2>Calibration" in report and "<h2>Calibration" not in pruned


def test_from_follow_up_to_a_validated_risk(visitor, tmp_path):
    assert "by 24 months" in seen(visitor.upload(EXAMPLES / "members.csv"))
    visitor.click("Compare the models").page.wait_for_url("**/compare")
    assert "by risk group" in seen(visitor.settle().tab("Follow-up"))
    visitor.go("Validate").click("Validate on a second file").upload(EXAMPLES / "members_second_gym.csv")
    assert "ranks as well" in answer(visitor) and "too low" in seen(visitor)
    take_picture(visitor, "validate")
    assert "gains a column" in seen(visitor.tab("Recalibration").pick("New intercept"))
    report = download(visitor.go("Deliver"), "Report", tmp_path).read_text()
    assert "In a separate test on members_second_gym.csv" in report and "TRIPOD" in report
    visitor.tab("Score a new file").upload(EXAMPLES / "members_second_gym.csv")
    scored = pd.read_csv(download(visitor, "Scored CSV", tmp_path))
    assert (scored["recalibrated_probability_cancelled"] > scored["probability_cancelled"]).all()


def test_from_another_tools_predictions_to_the_champions_answer(visitor):
    """test_docs.py runs the gate that follows."""
    visitor.upload(EXAMPLES / "credit_predictions.csv").click("Judge these predictions")
    assert "Use forest" in answer(visitor)
    assert "Switch: forest is better than current." in seen(visitor)
    take_picture(visitor, "champion")


def test_a_lecturers_class(visitor):
    visitor.go("Resampling").choose("Idea", "7 of 7 · A hundred intervals against the truth")
    visitor.page.get_by_role("slider", name="70/30 splits in each study").press("End")
    first = answer(visitor.settle(quiet_ms=600))
    assert answer(visitor.click("New sample")) != first
    assert all(part in visitor.page.url for part in ("idea=intervals", "splits=50", "seed="))
    take_picture(visitor, "lesson")

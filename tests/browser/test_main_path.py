from benchmarks import ROOT
from benchmarks.main_path import take_main_path
from tests.browser.steps import download


def test_a_report_is_five_clicks_away_and_the_curves_are_in_view_on_arrival(visitor, tmp_path):
    bottoms = []

    def look(title):
        for name in ("roc_curves", "metric_by_split") if title == "Compare" else ():
            box = visitor.page.locator(f".st-key-{name}").bounding_box()
            bottoms.append(box["y"] + box["height"])

    words, report = take_main_path(visitor, ROOT / "assess_core/examples/credit.csv", look)
    assert list(words) == ["Start", "Data", "Compare", "Decide", "Deliver"]
    assert sum(words.values()) < 660
    assert len(bottoms) == 2 and max(bottoms) <= 720
    assert "Use Ridge." in report.path().read_text()

    contents = (
        visitor.unfold("What goes into the report").page.locator("details").filter(has_text="Calibration")
    )
    for title in ("Calibration", "Gains and lift"):  # The list stays open while it is pruned.
        contents.get_by_text(title, exact=True).click(timeout=20_000)
        visitor.settle()
    pruned = download(visitor, "Report", tmp_path).read_text()
    assert "<h2>Calibration" in report.path().read_text() and "<h2>Calibration" not in pruned

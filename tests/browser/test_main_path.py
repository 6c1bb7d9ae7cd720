from benchmarks.driver import ROOT
from benchmarks.main_path import take_main_path


def test_a_report_is_five_clicks_away_and_the_curves_are_in_view_on_arrival(visit):
    visitor, bottoms = visit(), []

    def look(title):
        for name in ("roc_curves", "metric_by_split") if title == "Compare" else ():
            box = visitor.page.locator(f".st-key-{name}").bounding_box()
            bottoms.append(box["y"] + box["height"])

    words, report = take_main_path(visitor, ROOT / "assess_core/examples/credit.csv", look)
    assert list(words) == ["Start", "Data", "Compare", "Decide", "Deliver"]
    assert sum(words.values()) < 660
    assert len(bottoms) == 2 and max(bottoms) <= 720
    assert "Use Ridge." in report.path().read_text()

import re

import pytest
from playwright.sync_api import expect


def click_on_curve(visitor, along):
    """Click a few pixels beside a point of the ROC curve, as a hand would, and return that point."""
    plot = visitor.page.locator(".st-key-threshold_roc .js-plotly-plot")
    plot.scroll_into_view_if_needed()
    markers = plot.locator(".scatterlayer .trace").nth(1).locator(".point")
    marker = markers.nth(int(along * markers.count()))
    box = marker.bounding_box()
    visitor.page.mouse.move(box["x"], box["y"], steps=3)
    visitor.page.wait_for_timeout(200)
    visitor.page.mouse.click(box["x"], box["y"])
    return marker.evaluate("marker => marker.__data__.y")


def sensitivity(visitor):
    return float(visitor.page.get_by_test_id("stMetricValue").first.inner_text().rstrip("%")) / 100


def test_a_click_on_the_roc_curve_and_the_slider_move_one_threshold(visitor):
    visitor.pick_example("markers").go("Decide").tab("Rates")
    answer, slider = visitor.page.locator(".st-key-answer"), visitor.page.get_by_role("slider")

    for along in (0.2, 0.7, 0.2):
        before = answer.inner_text()
        height = click_on_curve(visitor, along)
        expect(answer).not_to_have_text(before)
        assert sensitivity(visitor.settle()) == pytest.approx(height, abs=0.04)
        threshold = float(re.search(r"is ([\d.]+) or more", answer.inner_text())[1])
        assert float(visitor.page.get_by_test_id("stSliderThumbValue").inner_text()) == pytest.approx(
            threshold, rel=0.01
        )

    before, found = answer.inner_text(), sensitivity(visitor)
    slider.press("PageDown")
    expect(answer).not_to_have_text(before)
    assert sensitivity(visitor.settle()) > found

    moved = answer.inner_text()
    visitor.page.reload()
    expect(answer).to_have_text(moved)

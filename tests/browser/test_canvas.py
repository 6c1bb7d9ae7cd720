import pytest
from playwright.sync_api import expect


def x_range(plot):
    return plot.evaluate("plot => plot.layout.xaxis.range")


def zoom_in(visitor, plot):
    plot.scroll_into_view_if_needed()
    box, mouse = plot.locator(".nsewdrag").bounding_box(), visitor.page.mouse
    mouse.move(box["x"] + 0.3 * box["width"], box["y"] + 0.2 * box["height"])
    mouse.down()
    mouse.move(box["x"] + 0.6 * box["width"], box["y"] + 0.8 * box["height"], steps=5)
    mouse.up()
    visitor.settle(quiet_ms=500)


def press_tool(visitor, plot, name):
    plot.hover()
    plot.get_by_role("button", name=name).click()
    visitor.settle(quiet_ms=500)


def test_a_chart_is_updated_in_place_and_resets_to_its_present_axes(visitor):
    visitor.pick_example("markers").tab("Differences")
    # A handle, unlike a locator, would not follow a chart that had been built afresh.
    plot = visitor.page.get_by_role("figure", name="differences")
    element, first = plot.element_handle(), x_range(plot)
    visitor.choose("Metric", "KS")
    second = x_range(element)
    assert second != pytest.approx(first, rel=0.05)
    assert element.evaluate("plot => plot.isConnected")

    zoom_in(visitor, plot)
    assert x_range(plot) != pytest.approx(second, rel=0.05)
    press_tool(visitor, plot, "Reset axes")
    assert x_range(plot) == pytest.approx(second, rel=0.01)

    zoom_in(visitor, plot)
    assert x_range(plot) != pytest.approx(second, rel=0.05)
    plot.locator(".nsewdrag").dblclick(force=True, delay=30)
    visitor.settle(quiet_ms=500)
    assert x_range(plot) == pytest.approx(second, rel=0.01)


def test_a_chart_follows_the_theme_the_window_and_the_full_screen(visitor):
    visitor.go("Bias and variance")
    plot = visitor.page.locator(".canvas").first
    paper = plot.locator(".main-svg").first
    expect(paper).to_have_css("background-color", "rgb(255, 255, 255)")
    visitor.page.emulate_media(color_scheme="dark")
    expect(paper).to_have_css("background-color", "rgb(17, 22, 28)")

    wide, shown = paper.bounding_box(), plot.locator(".scatterlayer .trace")
    curves = shown.count()
    plot.locator(".legend .traces").first.click()
    expect(shown).not_to_have_count(curves)
    press_tool(visitor, plot, "Full screen")
    assert paper.bounding_box() == {"x": 0, "y": 0, **visitor.page.viewport_size}
    assert shown.count() < curves
    press_tool(visitor, plot, "Full screen")
    assert paper.bounding_box() == wide

    visitor.page.set_viewport_size({"width": 1000, "height": 720})
    visitor.settle(quiet_ms=500)
    assert paper.bounding_box()["width"] == pytest.approx(plot.bounding_box()["width"], abs=1)
    assert paper.bounding_box()["width"] < wide["width"] - 20


def test_a_lost_download_of_plotly_is_said(visit):
    visitor = visit()
    visitor.page.route("**/plotly.min.js", lambda route: route.abort())
    expect(visitor.open("roc").page.get_by_test_id("stMain")).to_contain_text("charts could not be loaded")

import struct

import pytest
from playwright.sync_api import expect

from tests.browser.steps import resize


def test_tabs_stay_in_place_and_cards_are_whole_on_a_small_laptop(visitor):
    resize(visitor, width=1024).pick_example("markers")
    for name in ("Metrics", "Checks", "Differences"):
        tab = visitor.page.get_by_role("tab", name=name)
        tab.evaluate("tab => tab.scrollIntoView({ block: 'center' })")
        top = tab.bounding_box()["y"]
        tab.click()
        visitor.settle()
        assert tab.bounding_box()["y"] == pytest.approx(top, abs=2)

    texts = visitor.go("Decide").tab("Rates").page.locator("[class*=st-key-cards_] :is(p, div)")
    assert texts.count()
    assert (
        texts.evaluate_all("all => all.filter(text => text.scrollWidth > text.clientWidth + 1).length") == 0
    )


def test_the_focus_stays_on_the_page_after_a_fix(visitor, tmp_path):
    rows = (f"{row % 2},{row * 7 % 11},{row * 5 % 13},{row % 2}" for row in range(80))
    (file := tmp_path / "leak.csv").write_text("\n".join(["outcome,a,b,leak", *rows]))
    visitor.upload(file)
    fix = visitor.page.locator(
        "[data-testid=stHorizontalBlock]:has([data-testid=stAlert]) .stButton button"
    ).first
    pressed = fix.element_handle()
    fix.press("Enter")
    visitor.page.wait_for_function("button => !button.isConnected", arg=pressed)
    focused = visitor.settle().page.get_by_test_id("stMain").locator(":focus")
    assert focused.count() == 1
    expect(focused).to_have_css("outline-style", "solid")


def test_in_the_dark_pills_are_bright_and_pictures_are_saved_on_white(visitor):
    visitor.page.emulate_media(color_scheme="dark")
    page = resize(visitor, width=1024).go("VC dimension and SRM").page
    expect(page.locator("button[data-variant=pills][aria-pressed=true] p").first).to_have_css(
        "color", "rgb(255, 255, 255)"
    )
    plot, saved = page.locator(".canvas").first, {}
    for kind in ("PNG", "SVG"):
        plot.hover()
        with page.expect_download() as download:
            plot.get_by_role("button", name=f"Download as {kind}").click()
        saved[download.value.suggested_filename] = download.value.path().read_bytes()
    assert struct.unpack(">II", saved["shattering_chart_1.png"][16:24]) == (2880, 1800)
    drawing = saved["shattering_chart_1.svg"].decode()
    assert "fill: rgb(255, 255, 255)" in drawing.split("<defs")[0]
    assert "rgb(232, 236, 241)" not in drawing

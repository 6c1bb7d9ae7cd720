import re

import pytest
from playwright.sync_api import expect

import assess_core as ac
from assess_app.shell import PAGES
from assess_app.widgets import UNEXPECTED
from assess_core.examples import EXAMPLES
from benchmarks.driver import Visitor, serving

TITLES = {stem: title for group in PAGES.values() for stem, (title, _) in group.items()}


def test_from_an_upload_to_the_charts(visit, tmp_path):
    frame = EXAMPLES["heart"].load()
    frame.to_csv(tmp_path / "patients.csv", sep=";", decimal=",", index=False)
    visitor = visit().open().upload(tmp_path / "patients.csv").go("Plan")
    visitor.choose("How the rows are split", "Repeated holdout").click("Run")
    visitor.page.wait_for_url("**/compare")
    expected = ac.assess(ac.Dataset(frame, "disease"), ["lda"], ac.RepeatedHoldout()).summary().loc["lda"]
    assert (
        f"LDA{expected.estimate:.3f}{expected.lower:.3f} to {expected.upper:.3f}{expected.apparent:.4f}"
        in visitor.settle().text
    )

    roc = visitor.page.locator(".st-key-roc_curves")
    expect(roc.locator(".legendtext")).to_have_text(
        ["Baseline", "LDA", "Logistic", "Ridge", "Additive", "LightGBM"]
    )
    area = roc.locator(".nsewdrag").bounding_box()
    assert area["width"] == pytest.approx(area["height"], abs=2)
    visitor.page.mouse.move(area["x"] + 0.3 * area["width"], area["y"] + 0.1 * area["height"], steps=4)
    expect(roc.locator(".hovertext")).to_contain_text(re.compile(r"Threshold: 0\.\d+"))
    assert visitor.tab("How sure?").page.locator(".st-key-distance_from_best .point").count() == 5

    visitor.choose("Metric", "Brier score")
    visitor.page.get_by_role("tab", name="Differences").click()
    assert visitor.settle().page.locator(".st-key-metric_by_split .point").count() >= 6 * 10
    expect(visitor.page.locator(".st-key-metric_by_split .xtitle")).to_have_text(
        "Brier score (lower is better)"
    )
    with visitor.page.expect_download() as download:
        visitor.page.locator(".st-key-metric_by_split-csv button").first.click()
    assert ac.read_table(download.value.path()).frame.shape == (10, 7)


# Holds back what the server sends, so that the browser still polls for a page that the server has left.
SLOW_NETWORK = """
const listen = WebSocket.prototype.addEventListener;
WebSocket.prototype.addEventListener = function (kind, listener) {
    const late = event => setTimeout(listener, window.delay ?? 0, event);
    listen.call(this, kind, kind === "message" ? late : listener);
};
const every = window.setInterval;
window.setInterval = (action, ms) => every(action, window.delay && ms === 500 ? 100 : ms);
"""


def test_a_late_poll_of_a_job_does_not_empty_the_page_that_it_led_to(visit):
    visitor = visit()
    visitor.context.add_init_script(SLOW_NETWORK)
    visitor.run_example("heart").go("Plan").click("Forest")
    visitor.page.get_by_text("Parameters, tuning and variable selection").click()
    visitor.settle().choose("Model", "Forest").type("Trees", "30")
    visitor.page.evaluate("window.delay = 1000")
    visitor.page.get_by_role("button").filter(has=visitor.page.get_by_text("Run", exact=True)).click()
    visitor.page.wait_for_url("**/compare")
    visitor.page.wait_for_timeout(3000)
    expect(visitor.page.locator(".st-key-roc_curves")).to_contain_text("Forest")
    assert visitor.settle().page.url.endswith("/compare")


def check_page_is_whole(visitor, stem):
    expect(visitor.page).to_have_url(re.compile(rf"/{stem}(\?|$)"))
    expect(visitor.page).to_have_title(f"{TITLES[stem]} · Model Assessment")
    expect(visitor.page.get_by_test_id("stSidebarNavLink")).to_have_count(len(TITLES))
    assert UNEXPECTED not in visitor.text
    assert "not found" not in visitor.page.content().lower().split("<body")[1]


def test_a_cold_link_works_and_leads_to_each_page(browser):
    # On a server that nobody has visited, Streamlit runs the linked page without app.py.
    with serving() as (address, _):
        visitor = Visitor(browser, address)
        for stem in ("compare", "data"):
            check_page_is_whole(visitor.open(stem), stem)
        for stem, title in TITLES.items():
            check_page_is_whole(visitor.go(title), stem)
        visitor.context.close()


def test_a_refresh_keeps_the_work_and_a_link_gives_none_away(visit):
    owner = visit().run_example("markers").choose("Metric", "Gini").tab("How sure?")
    before = owner.page.get_by_text("has the best Gini").text_content()
    stranger = visit()
    stranger.page.goto(owner.page.url)
    expect(stranger.page.get_by_text("There is no data yet")).to_be_visible()
    stranger.run_example("heart")

    owner.page.reload()
    expect(owner.page.get_by_text("Expect a Gini")).to_be_visible()
    owner.tab("How sure?")
    assert before in owner.settle().text
    assert "concavity" in before
    assert "concavity" not in stranger.text

    owner.click("Clear my work").click("Clear it").page.reload()
    expect(owner.page.get_by_text("There is no data yet")).to_be_visible()
    assert "radius" not in owner.settle().text


def test_a_run_leaves_the_pages_usable_and_cancel_reaches_only_its_owner(visit):
    def start_slow_run(visitor):
        visitor.go("Plan").click("Forest").click("Boosting").click("Neural net")
        visitor.page.get_by_role("button").filter(has=visitor.page.get_by_text("Run", exact=True)).click()
        expect(visitor.page.get_by_role("button", name="Cancel")).to_be_in_viewport()

    first, second = visit(height=560).run_example("heart"), visit().run_example("heart")
    start_slow_run(first)
    first.page.get_by_role("link", name="Compare").click()
    expect(first.page.get_by_text("These results are stale")).to_be_visible()
    first.page.reload()
    expect(first.page.get_by_role("button", name="Cancel")).to_be_visible()
    second.go("Plan").click("Lasso").page.get_by_role("button").filter(
        has=second.page.get_by_text("Run", exact=True)
    ).click()
    first.page.get_by_role("button", name="Cancel").click()
    # The quicker models may have finished by now, and are then kept.
    leaderboard = first.settle().text.split("Leaderboard")[-1]
    assert "Ridge" in leaderboard
    assert "Forest" not in leaderboard
    second.page.wait_for_url("**/compare")
    assert "Lasso" in second.settle().text

from itertools import product

import pytest
from playwright.sync_api import expect

import assess_core as ac
from assess_core.models.default import default_models
from benchmarks.driver import Visitor, serving
from tests.browser.test_deliver import answer, download

# Holds back messages in both directions. What the browser sends arrives in bursts, as after a stall.
DELAYS = """
const listen = WebSocket.prototype.addEventListener, send = WebSocket.prototype.send, held = [];
WebSocket.prototype.addEventListener = function (kind, listener) {
    const late = event => setTimeout(listener, window.down ?? 0, event);
    listen.call(this, kind, kind === "message" ? late : listener);
};
WebSocket.prototype.send = function (message) {
    held.push(message.slice());
    setTimeout(() => held.splice(0).forEach(each => send.call(this, each)), window.up ?? 0);
};
"""


@pytest.fixture(scope="module")
def right():
    result = ac.assess(data := ac.example("credit"), default_models(data))
    threshold = ac.Study(result).decide(rule="costs", miss_cost=5).decision.threshold
    assert 0.1 < threshold < 0.3
    return threshold


def click_plus_four_times(visitor):
    plus = visitor.page.get_by_test_id("stNumberInputStepUp").first
    for _ in range(4):
        plus.dispatch_event("click")
        visitor.page.wait_for_timeout(200)


def type_five(visitor):
    visitor.page.get_by_role("spinbutton", name="Cost of a miss").fill("5")


def test_quick_clicks_under_delay_deliver_the_right_cut_off(visit, right, tmp_path):
    visitor = visit()
    visitor.context.add_init_script(DELAYS)
    visitor.run_example("credit")
    for enter, (down, up) in product((click_plus_four_times, type_five), ((700, 0), (0, 450), (300, 900))):
        visitor.go("Decide").page.get_by_role("radio", name="Costs").click()
        expect(visitor.settle().page.get_by_role("spinbutton", name="Cost of a miss")).to_have_value("1")
        visitor.page.evaluate(f"window.down = {down}; window.up = {up}")
        enter(visitor)
        visitor.page.get_by_role("link", name="Deliver").click()
        expect(visitor.page.get_by_role("heading", name="Deliver")).to_be_visible()
        visitor.page.wait_for_timeout(2 * (down + up))
        visitor.settle().page.evaluate("window.down = window.up = 0")
        assert f"probability of {right:g} or more" in visitor.settle().text
        saved = ac.load_study(download(visitor, "Save the study", tmp_path))
        assert (saved.choices.rule, saved.choices.miss_cost, saved.decision.threshold) == ("costs", 5, right)
        visitor.click("Undo").click("Undo")


def test_a_duplicated_tab_gets_its_own_copy(visit):
    first = visit().run_example("markers")
    verdict, original = answer(first), first.page
    with first.context.expect_page() as opened:
        original.evaluate("window.open(location.href)")  # Copies the session storage, as duplicating does.
    first.page = opened.value
    expect(first.page.locator(".st-key-answer")).to_have_text(verdict)
    first.settle().go("Data").click("Load another table").click("Heart disease").page.wait_for_url(
        "**/compare"
    )
    assert answer(first.settle()) != verdict
    first.page.close()

    first.page = original
    assert answer(first.go("Decide").go("Compare")) == verdict
    original.reload()
    expect(original.locator(".st-key-answer")).to_have_text(verdict)


def test_a_value_that_is_refused_cannot_be_run_past(visit):
    visitor = visit().run_example("heart").go("Plan").choose("How the rows are split", "Holdout")
    run = visitor.page.get_by_role("button").filter(has=visitor.page.get_by_text("Run", exact=True))
    visitor.page.get_by_role("spinbutton", name="Test share").fill("20")
    run.click()
    expect(run).to_be_disabled()
    assert visitor.settle().page.url.endswith("/plan")
    assert "stale" in visitor.go("Compare").text
    assert "Test share must" not in visitor.go("Plan").text


def test_a_restart_is_said_to_have_lost_the_work(browser):
    with serving() as (address, _):
        visitor = Visitor(browser, address).run_example("markers")
    with serving(port=int(address.rpartition(":")[2])):
        expect(visitor.page.get_by_role("link", name="Decide")).to_be_enabled()
        expect(visitor.page.get_by_role("combobox", name="Metric")).to_be_enabled()
        assert "Your work is no longer on the server" in visitor.go("Decide").text
        visitor.context.close()

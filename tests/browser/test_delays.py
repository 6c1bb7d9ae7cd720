from playwright.sync_api import expect

import assess_core as ac
from tests.browser.steps import delay, download


def click_plus_four_times(visitor):
    plus = visitor.page.get_by_test_id("stNumberInputStepUp").first
    for _ in range(4):
        plus.dispatch_event("click")
        visitor.page.wait_for_timeout(200)


def type_five(visitor):
    visitor.page.get_by_role("spinbutton", name="Cost of a miss").fill("5")


def test_quick_clicks_under_delay_deliver_the_right_cut_off(visitor, saved_study, tmp_path):
    right = ac.load_study(saved_study).decide(rule="costs", miss_cost=5).decision.threshold
    assert 0.1 < right < 0.3
    visitor.upload(saved_study)
    for enter, down, up in (
        (click_plus_four_times, 700, 0),
        (click_plus_four_times, 300, 900),
        (type_five, 700, 0),
        (type_five, 0, 450),
    ):
        visitor.go("Decide").pick("Costs")
        expect(visitor.page.get_by_role("spinbutton", name="Cost of a miss")).to_have_value("1")
        delay(visitor, down=down, up=up)
        enter(visitor)
        visitor.page.get_by_role("link", name="Deliver").click()
        expect(visitor.page.get_by_role("heading", name="Deliver")).to_be_visible()
        visitor.page.wait_for_timeout(2 * (down + up))
        delay(visitor.settle())
        assert f"probability of {right:g} or more" in visitor.settle().text
        saved = ac.load_study(download(visitor, "Save the study", tmp_path))
        assert (saved.choices.rule, saved.choices.miss_cost, saved.decision.threshold) == ("costs", 5, right)
        visitor.click("Undo").click("Undo")


def test_a_late_poll_of_a_job_does_not_empty_the_page_that_it_led_to(visitor, saved_study, hold):
    visitor.upload(saved_study).go("Plan").click("LDA")
    hold.touch()
    delay(visitor, down=1000)
    visitor.button("Run").click()
    expect(visitor.page.locator(".st-key-job")).to_be_visible()
    hold.unlink()
    visitor.page.wait_for_url("**/compare")
    visitor.page.wait_for_timeout(3000)
    expect(visitor.page.locator(".st-key-roc_curves")).to_contain_text("LDA")
    assert visitor.settle().page.url.endswith("/compare")

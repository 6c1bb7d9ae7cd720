"""Whose work a browser tab shows."""

from playwright.sync_api import expect

from tests.browser.steps import answer


def test_a_duplicated_tab_gets_a_copy_and_a_refresh_keeps_the_work_until_it_is_cleared(visitor, saved_study):
    visitor.pick_example("markers").choose("Metric", "Gini").tab("How sure?")
    verdict, original = answer(visitor), visitor.page
    certainty = original.get_by_text("has the best Gini").text_content()
    assert "concavity" in certainty

    with visitor.context.expect_page() as opened:
        original.evaluate("window.open(location.href)")  # Copies the session storage, as duplicating does.
    visitor.page = duplicate = opened.value
    expect(duplicate.locator(".st-key-answer")).to_have_text(verdict)
    visitor.settle().go("Data").click("Load another table")
    duplicate.get_by_test_id("stPopoverBody").locator("[type=file]").set_input_files(saved_study)
    duplicate.wait_for_url("**/compare")
    assert "concavity" not in visitor.settle().text
    duplicate.close()

    visitor.page = original
    assert answer(visitor.go("Plan").go("Compare")) == verdict
    original.reload()
    expect(original.locator(".st-key-answer")).to_have_text(verdict)
    expect(original.get_by_text("Expect a Gini")).to_be_visible()
    assert certainty in visitor.tab("How sure?").text

    visitor.click("Clear my work").click("Clear it").page.reload()
    expect(original.get_by_text("There is no data yet")).to_be_visible()
    assert "radius" not in visitor.settle().text

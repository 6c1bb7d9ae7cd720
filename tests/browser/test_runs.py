from playwright.sync_api import expect

from tests.browser.steps import resize


def press_run(visitor):
    visitor.button("Run").click()
    expect(visitor.page.get_by_role("button", name="Cancel")).to_be_in_viewport()


def test_a_link_gives_no_work_away_and_cancel_reaches_only_its_owner(visitor, visit, saved_study, hold):
    first, second = resize(visitor, height=560).upload(saved_study), visit()
    second.page.goto(first.page.url)
    expect(second.page.get_by_text("There is no data yet")).to_be_visible()
    first.go("Plan").click("Forest")
    second.go("Data").upload(saved_study).go("Plan").click("LDA")
    hold.touch()
    press_run(first)
    first.page.get_by_role("link", name="Compare").click()
    expect(first.page.get_by_text("These results are stale")).to_be_visible()
    press_run(second)
    first.page.get_by_role("button", name="Cancel").click()
    expect(first.page.locator(".st-key-job")).not_to_be_attached()
    hold.unlink()
    leaderboard = first.settle().text.split("Leaderboard")[-1]
    assert "Ridge" in leaderboard
    assert "Forest" not in leaderboard and "LDA" not in leaderboard
    second.page.wait_for_url("**/compare")
    assert "LDA" in second.settle().text and "Forest" not in second.text


def test_a_value_that_is_refused_cannot_be_run_past(visitor, saved_study):
    run = visitor.upload(saved_study).go("Plan").choose("How the rows are split", "Holdout").button("Run")
    visitor.page.get_by_role("spinbutton", name="Test share").fill("20")
    run.click()
    expect(run).to_be_disabled()
    assert visitor.settle().page.url.endswith("/plan")
    assert "stale" in visitor.go("Compare").text
    assert "Test share must" not in visitor.go("Plan").text

"""A real server, killed with no warning."""

import time
from functools import partial

from playwright.sync_api import expect

from benchmarks.driver import own_path, serving
from tests.browser.steps import answer, new_visitor, rigged

SEES_AN_EMPTY_PAGE = """
new MutationObserver(() => (window.wasEmpty ||= document.body?.textContent.includes("no data yet")))
    .observe(document, { childList: true, subtree: true });
"""


def wait_until_saved(folder, words):
    deadline = time.monotonic() + 300
    while not any(words in path.read_text() for path in folder.glob("*/work.json")):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def test_work_outlives_a_kill_during_a_run_and_during_a_save_for_its_owner_alone(browser, tmp_path):
    folder = tmp_path / "kept"
    launch = partial(serving, command=rigged(tmp_path), ASSESS_WORK_FOLDER=str(folder))
    with launch() as (address, server):
        stranger = new_visitor(browser, address).run_example("markers")
        owner = new_visitor(browser, address).open(first_link := own_path(server))
        assert "key" not in owner.page.url
        verdict = answer(owner.pick_example("markers"))
        expect(owner.page.get_by_test_id("stSidebar")).to_contain_text("Kept in")
        wait_until_saved(folder, ".assess")
        (tmp_path / "hold").touch()
        owner.go("Data").choose("Event class", "benign").go("Compare")
        owner.button("Run again").click()
        expect(owner.page.locator(".st-key-job")).to_be_visible()
        wait_until_saved(folder, '"positive": "benign"')

        owner.context.add_init_script(SEES_AN_EMPTY_PAGE)
        owner.page.reload()
        expect(owner.page.locator(".st-key-job")).to_be_visible()
        assert not owner.page.evaluate("window.wasEmpty")
        server.kill()
    owner.page.close()
    (tmp_path / "hold").unlink()

    launch = partial(launch, port=int(address.rpartition(":")[2]))
    with launch() as (_, server):
        expect(stranger.page.get_by_role("link", name="Decide")).to_be_enabled()
        expect(stranger.page.get_by_role("combobox", name="Metric")).to_be_enabled()
        assert "Your work is no longer on the server" in stranger.go("Decide").text
        stranger.open(first_link)
        assert "Resume" not in stranger.text and "no data yet" in stranger.go("Compare").text
        stranger.context.close()
        owner.page = owner.context.new_page()
        assert answer(owner.open(own_path(server)).click("Resume")) == verdict
        (tmp_path / "kill").touch()
        owner.button("Run again").click()
        assert server.wait(300) < 0
    owner.page.close()
    (tmp_path / "kill").unlink()
    assert list(folder.glob("*/*.partial"))

    with launch() as (_, server):
        owner.page = owner.context.new_page()
        owner.open(own_path(server)).page.close()
        owner.page = owner.context.new_page()  # The browser remembers the secret for a later tab.
        assert answer(owner.open().click("Resume")) == verdict
        owner.click("Clear my work").click("Clear it")
        assert not list(folder.iterdir())
        owner.context.close()

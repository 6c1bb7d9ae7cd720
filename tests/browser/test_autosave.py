"""A real server, killed with no warning."""

import sys
import time
from functools import partial

from playwright.sync_api import expect

from benchmarks.driver import Visitor, own_path, serving
from tests.browser.test_deliver import answer

# The dashboard, but a file named "run" makes runs stall, and one named "save" has a save kill it half way.
RIGGED = """
import os, pathlib, signal, sys, time
from assess_app.command import main
from assess_app.jobs import JobQueue

switches, fsync, run = pathlib.Path(sys.argv.pop(1)), os.fsync, JobQueue._run

def stalled(*arguments):
    while (switches / "run").exists():
        time.sleep(0.1)
    run(*arguments)

def killed(descriptor):
    if (switches / "save").exists() and os.fstat(descriptor).st_size > 10_000:  # The study, not the index.
        os.ftruncate(descriptor, os.fstat(descriptor).st_size // 2)
        os.kill(os.getpid(), signal.SIGKILL)
    fsync(descriptor)

JobQueue._run, os.fsync = stalled, killed
main()
"""
SEES_AN_EMPTY_PAGE = """
new MutationObserver(() => (window.wasEmpty ||= document.body?.textContent.includes("no data yet")))
    .observe(document, { childList: true, subtree: true });
"""


def wait_until_saved(folder, words):
    deadline = time.monotonic() + 300
    while not any(words in path.read_text() for path in folder.glob("*/work.json")):
        assert time.monotonic() < deadline
        time.sleep(0.1)


def press(visitor, label):
    visitor.page.get_by_role("button").filter(has=visitor.page.get_by_text(label, exact=True)).first.click()


def test_work_outlives_a_kill_during_a_run_and_during_a_save_for_its_owner_alone(browser, tmp_path):
    folder, command = tmp_path / "kept", [sys.executable, "-c", RIGGED, str(tmp_path)]
    launch = partial(serving, command=command, ASSESS_WORK_FOLDER=str(folder))
    with launch() as (address, server):
        owner = Visitor(browser, address).open(first_link := own_path(server))
        assert "key" not in owner.page.url
        verdict = answer(owner.run_example("markers"))
        expect(owner.page.get_by_test_id("stSidebar")).to_contain_text("Kept in")
        wait_until_saved(folder, ".assess")
        (tmp_path / "run").touch()
        owner.go("Data").choose("Event class", "benign").go("Compare")
        press(owner, "Run again")
        expect(owner.page.locator(".st-key-job")).to_be_visible()
        wait_until_saved(folder, '"positive": "benign"')

        owner.context.add_init_script(SEES_AN_EMPTY_PAGE)
        owner.page.reload()
        expect(owner.page.locator(".st-key-job")).to_be_visible()
        assert not owner.page.evaluate("window.wasEmpty")
        server.kill()
    owner.page.close()
    (tmp_path / "run").unlink()

    launch = partial(launch, port=int(address.rpartition(":")[2]))
    with launch() as (_, server):
        stranger = Visitor(browser, address).open(first_link)
        assert "Resume" not in stranger.text and "no data yet" in stranger.go("Compare").text
        stranger.context.close()
        owner.page = owner.context.new_page()
        assert answer(owner.open(own_path(server)).click("Resume")) == verdict
        (tmp_path / "save").touch()
        press(owner, "Run again")
        assert server.wait(300) < 0
    owner.page.close()
    (tmp_path / "save").unlink()
    assert list(folder.glob("*/*.partial"))

    with launch() as (_, server):
        owner.page = owner.context.new_page()
        owner.open(own_path(server)).page.close()
        owner.page = owner.context.new_page()  # The browser remembers the secret for a later tab.
        assert answer(owner.open().click("Resume")) == verdict
        owner.click("Clear my work").click("Clear it")
        assert not list(folder.iterdir())
        owner.context.close()

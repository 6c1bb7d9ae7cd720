import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from assess_app.shell import PAGES
from assess_app.widgets import UNEXPECTED
from benchmarks import ROOT
from benchmarks.driver import serving
from tests.browser.steps import download, new_visitor

TITLES = {stem: title for group in PAGES.values() for stem, (title, _) in group.items()}


@pytest.fixture
def site(tmp_path):
    """The README's install command builds a wheel, and puts it here. Its dependencies are at hand."""
    site = tmp_path / "site"
    only_ours = ["--no-deps", "--no-index", "--no-build-isolation", "--no-compile", "--target", site]
    subprocess.run([sys.executable, "-m", "pip", "install", ".", *only_ours], cwd=ROOT, check=True)
    return site


def check_page_is_whole(visitor, stem):
    expect(visitor.page).to_have_url(re.compile(rf"/{stem}(\?|$)"))
    expect(visitor.page).to_have_title(f"{TITLES[stem]} · Model Assessment")
    expect(visitor.page.get_by_test_id("stSidebarNavLink")).to_have_count(len(TITLES))
    assert UNEXPECTED not in visitor.text
    assert "not found" not in visitor.page.content().lower().split("<body")[1]


def test_the_wheel_serves_every_page_from_a_cold_link_under_a_base_path(browser, site, tmp_path):
    assert {path.name for path in site.iterdir() if path.suffix != ".dist-info"} == {
        "assess_app",
        "assess_core",
        "bin",
    }
    where = [sys.executable, "-c", "import assess_app; print(assess_app.__file__)"]
    found = subprocess.check_output(
        where, cwd=tmp_path, env=os.environ | {"PYTHONPATH": str(site)}, text=True
    )
    assert found.startswith(str(site))

    settings = {"PYTHONPATH": str(site), "STREAMLIT_SERVER_BASE_URL_PATH": "assess"}
    with serving(command=[site / "bin/assess"], cwd=tmp_path, **settings) as (address, _):
        visitor = new_visitor(browser, address)
        # On a server that nobody has visited, Streamlit runs the linked page without app.py.
        for stem in ("compare", "data"):
            check_page_is_whole(visitor.open(f"assess/{stem}"), stem)
        for stem, title in TITLES.items():
            check_page_is_whole(visitor.go(title), stem)

        assert "Leaderboard" in visitor.go("Data").pick_example("markers").text
        expect(visitor.page.locator(".canvas .main-svg").first).to_be_visible()
        expect(visitor.page.locator("h1")).to_have_css("color", "rgb(28, 37, 48)")
        assert "concavity" in download(visitor.go("Deliver"), "Report", tmp_path).read_text()
        visitor.context.close()

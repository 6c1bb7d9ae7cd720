import os
from pathlib import Path

import pytest

import assess_core as ac
from benchmarks.driver import chromium, chromium_path, serving
from tests.browser.steps import delay, new_visitor, resize, rigged, start_over

# Chromium would parse Plotly and Streamlit again to find their line numbers, optimise code that is soon
# thrown away, and collect a small heap often.
LESS_WORK = (
    "--js-flags=--no-enable-lazy-source-positions --no-flush-bytecode --no-turbofan "
    "--min-semi-space-size=64 --initial-old-space-size=1024"
)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if item.path.parent == Path(__file__).parent:
            item.add_marker("browser")


@pytest.fixture(scope="session")
def browser():
    if chromium_path() is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on the PATH.")
    with chromium(LESS_WORK) as launched:
        yield launched


@pytest.fixture(scope="session")
def switches(tmp_path_factory):
    return tmp_path_factory.mktemp("switches")


@pytest.fixture(scope="session")
def address(browser, switches):
    with serving(command=rigged(switches)) as (url, _):
        yield url


@pytest.fixture
def hold(switches):
    """Jobs wait from `hold.touch()` until `hold.unlink()`, so that a run need not be slow to be seen."""
    yield (switch := switches / "hold")
    switch.unlink(missing_ok=True)


@pytest.fixture
def visit(browser, address):
    """visit() is a new person in a browser of their own. No page may make an outside request."""
    visitors = []

    def arrive(**options):
        visitors.append(new_visitor(browser, address, **options))
        return visitors[-1]

    yield arrive
    for visitor in visitors:
        visitor.context.close()
        assert visitor.outside_requests == []


@pytest.fixture(scope="session")
def idle_visitors():
    return []


@pytest.fixture
def visitor(browser, address, idle_visitors, request):
    """Someone on the start page, with no work.

    Their tab passes from test to test unless one fails, since a new one takes seconds to load its scripts.
    """
    visitor = idle_visitors.pop() if idle_visitors else new_visitor(browser, address).open()
    delay(visitor)
    visitor.page.emulate_media(color_scheme="light")
    start_over(resize(visitor))
    earlier_failures = request.session.testsfailed
    yield visitor
    outside = visitor.outside_requests
    visitor.requests.clear()
    if request.session.testsfailed == earlier_failures:
        idle_visitors.append(visitor)
    else:
        visitor.context.close()
    assert outside == []


@pytest.fixture(scope="session")
def saved_study(tmp_path_factory):
    """A file that leads to a fitted model's results with no run."""
    path = tmp_path_factory.mktemp("study") / "heart.assess"
    ac.save_study(ac.assess(ac.example("heart"), [ac.Model("ridge", name="Ridge")], ac.KFold(5)), path)
    return path

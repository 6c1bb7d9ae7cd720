import subprocess
import sys
from pathlib import Path

import pytest

from assess_app.shell import PAGES
from assess_app.text import literal
from assess_core.examples import EXAMPLES, Example

ROOT = Path(__file__).parents[2]


def test_every_page_is_in_the_navigation():
    assert {path.stem for path in (ROOT / "pages").glob("*.py")} == {
        stem for group in PAGES.values() for stem in group
    }


@pytest.mark.parametrize("page", ["plan", "compare", "complexity", "decide", "deliver"])
def test_an_empty_page_offers_the_button_that_fills_it(dashboard, page):
    empty = dashboard(page)
    assert "There is no data yet" in empty.text
    assert not empty.widget("button", "Run the credit example").disabled


# Every page has the same button, but Complexity then starts a job of its own.
@pytest.mark.parametrize("page", ["compare", "complexity"])
def test_the_button_of_an_empty_page_fills_it(dashboard, page, cheap_defaults, monkeypatch):
    narrow = EXAMPLES["credit"].load().head(200)[["age", "credit_risk"]]
    monkeypatch.setattr(Example, "load", lambda example: narrow)
    empty = dashboard(page)
    assert "There is no data yet" not in empty.click("Run the credit example").text
    assert empty.workspace.run.result.data.outcome == "credit_risk"


def test_clearing_drops_the_work(dashboard):
    page = dashboard("compare", "markers").click("Clear it")
    assert (page.workspace.steps, page.workspace.run) == ((), None)


def test_the_landing_page_loads_neither_scikit_learn_nor_scipy():
    code = (
        "import sys; from streamlit.testing.v1 import AppTest;"
        "app = AppTest.from_file('app.py', default_timeout=60).run();"
        "assert app.button and not app.exception;"
        "print(sorted({'sklearn', 'scipy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=ROOT, text=True).strip() == "[]"


@pytest.mark.parametrize(
    ("text", "markdown"),
    [
        ("credit_risk = bad (30.0%).", "credit_risk = bad (30.0%)."),
        ("**x** _y_", r"\*\*x\*\* \_y\_"),
        ("![i](x) <b>", r"!\[i\](x) \<b\>"),
        ("$a$ :smile: a->b", "` $a$ ` ` :smile: ` ` a->b `"),
        ("`x`:y", "`` `x`:y ``"),
        ("1. a\n\n# b", r"1\. a \# b"),
        ("- a", r"\- a"),
    ],
)
def test_users_text_is_not_read_as_markdown(text, markdown):
    assert literal(text) == markdown

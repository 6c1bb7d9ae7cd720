import numpy as np
import pandas as pd

from assess_app.shell import PAGES
from assess_app.widgets import UNEXPECTED

OUTCOME, EVENT, OTHER = "![i](/leak1)", '<img src="/leak2">', "**no** $a$"
SCORE, SEGMENT = "<b>x</b> :smile: %{x}", "[link](/leak3) =1+1"
NAMES = ["**x**", "$a$", "<i>y</i>", "![j](/leak4)", "=1+1", "`z`"]


def text_with_no_leak(visitor):
    assert visitor.page.locator('img[src*="leak"], a[href*="leak"]').count() == 0
    return visitor.text


def test_awkward_names_appear_as_typed_on_every_page_and_cause_no_request(visitor, tmp_path):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(300, len(NAMES))).round(3), columns=NAMES)
    signal = frame.sum(axis=1)
    frame[SEGMENT] = rng.choice(["![k](/leak5)", '<a href="/leak6">b</a>'], len(frame))
    frame[SCORE] = (signal + rng.normal(size=len(frame))).round(3)
    frame[OUTCOME] = np.where(signal + rng.logistic(size=len(frame)) > 1, EVENT, OTHER)
    path = tmp_path / "**a** ![b](c).csv"
    frame.to_csv(path, index=False)

    visitor.upload(path).go("Plan").choose("How the rows are split", "Repeated holdout")
    visitor.page.get_by_text("Add a model on columns of your choice").click()
    visitor.page.get_by_role("textbox", name="Name").fill(SCORE)
    visitor.page.keyboard.press("Enter")
    visitor.settle().click("Add to the plan").click("Run").page.wait_for_url("**/compare")
    assert SCORE in visitor.settle().page.locator(".st-key-roc_curves .legendtext").all_text_contents()

    main, seen = visitor.page.get_by_test_id("stMain"), {}
    for title, _ in PAGES["Assess"].values():
        seen[title] = text_with_no_leak(visitor.go(title))
        for tab in main.get_by_role("tab").all()[1:]:
            tab.click()
            seen[title] += text_with_no_leak(visitor.settle())
        assert UNEXPECTED not in seen[title]
        assert path.name in visitor.page.get_by_test_id("stSidebar").text_content()

    assert all(name in seen["Data"] for name in (*NAMES, OUTCOME, EVENT))
    assert SCORE in seen["Plan"]
    assert SCORE in seen["Compare"]
    assert EVENT in seen["Decide"]
    assert [url for url in visitor.requests if "leak" in url] == []

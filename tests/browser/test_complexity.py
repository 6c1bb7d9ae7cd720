import pytest
from playwright.sync_api import expect


@pytest.mark.parametrize(
    ("example", "family", "answer", "tab", "detail"),
    [
        (
            "direct_mail",
            "Number of variables, in a given order",
            "variables",
            "Notes on the fits",
            "h is exact",
        ),
        ("auto", "Polynomial degree", "Use degree", "AIC and BIC", "BIC gives"),
        ("penguins", "Tree size", "leaves", "What each criterion chooses", "cannot be told apart"),
    ],
)
def test_from_a_family_to_the_plan(visit, example, family, answer, tab, detail):
    visitor = visit().run_example(example).go("Complexity").choose("What to vary", family)
    expect(visitor.page.locator(".st-key-answer")).to_contain_text(answer)
    expect(visitor.page.locator(".st-key-complexity_curve .scatterlayer .trace")).to_have_count(6)
    visitor.page.get_by_role("tab", name=tab).click()
    expect(visitor.page.get_by_test_id("stMain")).to_contain_text(detail)
    visitor.settle().click("Add to the plan").go("Plan")
    expect(visitor.page.get_by_role("button", name="Remove")).to_have_count(1)

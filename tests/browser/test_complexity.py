from playwright.sync_api import expect

from assess_core.examples import EXAMPLES


def test_from_a_family_to_the_plan(visitor, tmp_path):
    EXAMPLES["auto"].load()[["horsepower", "year", "mpg"]].to_csv(table := tmp_path / "cars.csv", index=False)
    visitor.upload(table).go("Complexity").choose("What to vary", "Polynomial degree")
    expect(visitor.page.locator(".st-key-answer")).to_contain_text("Use degree")
    expect(visitor.page.locator(".st-key-complexity_curve .scatterlayer")).to_contain_text("Recommended")
    for name in ("complexity_curve", "bias_and_variance", "structural_risk"):
        expect(visitor.page.locator(f".st-key-{name} .main-svg").first).to_be_in_viewport(ratio=1)
    expect(visitor.page.get_by_role("button", name="Add to the plan")).to_be_in_viewport(ratio=1)
    expect(visitor.tab("AIC and BIC").page.get_by_test_id("stMain")).to_contain_text("BIC gives")
    visitor.click("Add to the plan").go("Plan")
    expect(visitor.page.get_by_role("button", name="Remove")).to_have_count(1)

"""People's whole jobs, each of which ends with something to hand over."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

import assess_core as ac
from assess_app.widgets import UNEXPECTED
from tests.browser.test_predictions import downloaded
from tests.worlds import patients, policies


def seen(visitor, name):
    """The page's text. JOURNEY_PICTURES names a folder for a picture of each step."""
    if folder := os.environ.get("JOURNEY_PICTURES"):
        visitor.screenshot(Path(folder, f"{name}.png"), whole=True)
    assert UNEXPECTED not in visitor.text
    return visitor.text


def run(visitor):
    visitor.go("Plan").click("Run").page.wait_for_url("**/compare")
    return visitor.settle()


def test_a_credit_analyst_goes_from_a_messy_workbook_to_a_report_and_reasons(visit, tmp_path):
    loans = ac.example("credit").frame
    total = pd.DataFrame([{loans.columns[0]: "Total", **loans.select_dtypes("number").sum()}])
    with pd.ExcelWriter(book := tmp_path / "Loan book.xlsx") as writer:
        pd.DataFrame(["Loan book, extract for review"]).to_excel(writer, header=False, index=False)
        pd.concat([loans[:900], total]).to_excel(writer, startrow=2, index=False)
    loans[900:].drop(columns="credit_risk").to_csv(tmp_path / "next.csv", sep=";", index=False)
    visitor = run(visit().open().upload(book))
    visitor.go("Decide").pick("Costs").type("Cost of a miss", "5")
    assert "relies most on" in seen(visitor.go("Explain"), "drivers")
    visitor.page.get_by_text("In the report").click()
    for tab, words in (
        ("Effects", "runs from"),
        ("Weak segments", "segment"),
        ("Gaps between groups", "not a ruling"),
    ):
        assert words in seen(visitor.tab(tab), tab)
    before = seen(visitor.tab("One case"), "case")
    assert (
        "if duration_months were 60" in visitor.type("duration_months", "60").text and " were " not in before
    )
    visitor.go("Deliver").type("What the rows are", "loans").type("Title", "Loan review")
    assert "Of 1,000 loans" in seen(visitor, "deliver")
    report = downloaded(visitor, "Report", tmp_path / "report.html").read_text()
    assert all(
        words in report for words in ("<h1>Loan review", "900 loans", "The model saves", "What drives")
    )
    visitor.tab("Score a new file").choose("For each row", "3 reasons").upload(tmp_path / "next.csv")
    assert "100 rows scored" in seen(visitor, "scored")
    scored = pd.read_csv(downloaded(visitor, "Scored CSV", tmp_path / "scored.csv"))
    assert scored["reason_1"].str.contains("the chance of 'bad'").all()
    assert list(scored["reason_1"].str.contains("raises")) == list(scored["call"] == "bad")


def test_a_clinical_researcher_validates_on_a_second_cohort(visit, tmp_path):
    for seed, name in enumerate(("development.csv", "validation.csv")):
        frame, rng = patients(900, seed).drop(columns="y"), np.random.default_rng(seed)
        event, end = rng.exponential(8 * np.exp(-frame["a"] - 0.7 * seed)), rng.uniform(3, 30, len(frame))
        frame.assign(years=np.minimum(event, end).round(2), died=(event <= end) * 1).to_csv(
            tmp_path / name, index=False
        )
    visitor = visit(height=1000).open().upload(tmp_path / "development.csv")
    visitor.choose("Predict it as", "the time to an event").type("Horizon (years)", "5")
    assert "died = 1 by 5 years" in seen(visitor, "horizon")
    assert "Kaplan-Meier risk by risk group" in seen(run(visitor).tab("Follow-up"), "follow_up")
    assert "enough rows" in seen(visitor.go("Validate"), "validate")
    visitor.click("Validate on a second file").upload(tmp_path / "validation.csv")
    assert all(
        words in seen(visitor, "cohort") for words in ("ranks as well", "too low", "900 of the 900 rows")
    )
    assert "new intercept" in seen(visitor.tab("Recalibration").pick("New intercept"), "recalibration")
    assert "drifted" in seen(visitor.tab("Populations"), "populations")
    assert "bootstrap refits" in seen(visitor.tab("Stability").click("Check the stability"), "stability")
    visitor.page.get_by_text("In the report").click()
    visitor.settle()
    report = downloaded(visitor.go("Deliver"), "Report", tmp_path / "report.html").read_text()
    assert all(
        words in report for words in ("In a separate test on validation.csv", "Stability</h2>", "TRIPOD")
    )
    reopened = visit().open().upload(downloaded(visitor, "Save the study", tmp_path / "study.assess"))
    assert "on validation.csv" in reopened.go("Validate").text


def test_a_table_of_prices_ends_in_a_scored_file_with_ranges(visit, tmp_path):
    houses = patients(1500, 0, kind="numeric").assign(
        price=lambda rows: (2e5 * np.exp(0.4 * rows["y"])).round()
    )
    houses[:1000].drop(columns="y").to_csv(tmp_path / "sold.csv", index=False)
    houses[1000:].drop(columns="y").to_csv(tmp_path / "new.csv", index=False)
    visitor = run(
        visit().open().upload(tmp_path / "sold.csv").unfold("1 note").click("Add models on the log scale")
    )
    assert "(log)" in seen(visitor.go("Decide").choose("In the scored file", "90% ranges"), "numbers")
    assert "90% of outcomes" in seen(visitor.tab("Prediction intervals"), "ranges")
    visitor.go("Deliver").tab("Score a new file").upload(tmp_path / "new.csv")
    scored = pd.read_csv(downloaded(visitor, "Scored CSV", tmp_path / "scored.csv"))
    assert 0.85 < scored["price"].between(scored["lower"], scored["upper"]).mean() < 0.95


def test_an_actuary_goes_from_claims_to_a_lift_chart_and_expected_claims(visit, tmp_path):
    book = policies(2500, 0).drop(columns="cost")
    book.to_csv(tmp_path / "book.csv", index=False)
    book[:50].drop(columns="claims").to_csv(tmp_path / "renewals.csv", index=False)
    visitor = visit().open().upload(tmp_path / "book.csv")
    assert "'years' is the exposure" in seen(visitor, "claims")
    assert "per row" in visitor.choose("Exposure", "None: every row counts as 1").text
    assert "Lorenz curves" in seen(run(visitor.choose("Exposure", "years")), "lorenz")
    assert "the observed rate is" in seen(visitor.go("Decide").tab("Double lift"), "lift")
    visitor.go("Deliver").tab("Score a new file").upload(tmp_path / "renewals.csv")
    scored = pd.read_csv(downloaded(visitor, "Scored CSV", tmp_path / "scored.csv"))
    assert np.corrcoef(np.log(scored["predicted_claims"] / scored["years"]), scored["a"])[0, 1] > 0.85

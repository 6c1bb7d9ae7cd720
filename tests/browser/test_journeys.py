"""People's whole jobs, each of which ends with something to hand over. Two classes are in test_handover."""

import numpy as np
import pandas as pd
from playwright.sync_api import expect

import assess_core as ac
from tests.browser.steps import download, resize, run_briefly, seen, start_over
from tests.imported import files
from tests.worlds import patients, policies


def test_a_clinical_researcher_sets_a_horizon_and_checks_a_validated_study(visitor, tmp_path):
    """test_guide.py has the steps between: the run, the second file and its recalibration."""
    for seed, name in enumerate(("development.csv", "validation.csv")):
        frame, rng = patients(400, seed)[["a", "b"]], np.random.default_rng(seed)
        event, end = rng.exponential(8 * np.exp(-frame["a"] - 0.7 * seed)), rng.uniform(3, 30, len(frame))
        frame.assign(years=np.minimum(event, end).round(2), died=(event <= end) * 1).to_csv(
            tmp_path / name, index=False
        )
    resize(visitor, height=1000).upload(tmp_path / "development.csv")
    visitor.choose("Predict it as", "the time to an event").type("Horizon (years)", "5")
    assert "died = 1 by 5 years" in seen(visitor)

    data = ac.Dataset(pd.read_csv(tmp_path / "development.csv"), "died", horizon={"years": 5})
    study = ac.Study(ac.assess(data, ["cox"], ac.KFold(3))).validate(tmp_path / "validation.csv")
    study.save(saved := tmp_path / "validated.assess")
    assert "on validation.csv" in seen(start_over(visitor).upload(saved).go("Validate"))
    assert "drifted" in seen(visitor.tab("Populations"))
    assert "bootstrap refits" in seen(visitor.tab("Stability").click("Check the stability"))
    visitor.page.get_by_text("In the report").click()
    assert "Stability</h2>" in download(visitor.settle().go("Deliver"), "Report", tmp_path).read_text()


def test_a_table_of_prices_ends_in_a_scored_file_with_ranges(visitor, tmp_path):
    houses = patients(1500, 0, kind="numeric").assign(
        price=lambda rows: (2e5 * np.exp(0.4 * rows["y"])).round()
    )
    houses[:1000].drop(columns="y").to_csv(tmp_path / "sold.csv", index=False)
    houses[1000:].drop(columns="y").to_csv(tmp_path / "new.csv", index=False)
    run_briefly(visitor.upload(tmp_path / "sold.csv").unfold("1 note").click("Add models on the log scale"))
    assert "(log)" in seen(visitor.go("Decide").choose("In the scored file", "90% ranges"))
    assert "90% of outcomes" in seen(visitor.tab("Prediction intervals"))
    visitor.go("Deliver").tab("Score a new file").upload(tmp_path / "new.csv")
    scored = pd.read_csv(download(visitor, "Scored CSV", tmp_path))
    assert 0.85 < scored["price"].between(scored["lower"], scored["upper"]).mean() < 0.95


def test_an_actuary_goes_from_claims_to_a_lift_chart_and_expected_claims(visitor, tmp_path):
    book = policies(2500, 0).drop(columns="cost")
    book.to_csv(tmp_path / "book.csv", index=False)
    book[:50].drop(columns="claims").to_csv(tmp_path / "renewals.csv", index=False)
    visitor.upload(tmp_path / "book.csv")
    assert "'years' is the exposure" in seen(visitor)
    assert "per row" in visitor.choose("Exposure", "None: every row counts as 1").text
    assert "Lorenz curves" in seen(run_briefly(visitor.choose("Exposure", "years")))
    assert "the observed rate is" in seen(visitor.go("Decide").tab("Double lift"))
    visitor.go("Deliver").tab("Score a new file").upload(tmp_path / "renewals.csv")
    scored = pd.read_csv(download(visitor, "Scored CSV", tmp_path))
    assert np.corrcoef(np.log(scored["predicted_claims"] / scored["years"]), scored["a"])[0, 1] > 0.85


def test_a_long_file_reaches_the_champions_answer_and_a_report_with_no_option_typed(visitor, tmp_path):
    files.scikit_learn(files.long_table("binary")).to_csv(source := tmp_path / "cv.csv", index=False)
    answer = "Switch: boost is better than production."
    assert answer in visitor.upload(source).click("Judge these predictions").text
    expect(visitor.tab("Leaderboard").click("Method").page.get_by_text("the file's own")).to_be_visible()
    assert answer in download(visitor.go("Deliver"), "Report", tmp_path).read_text()

"""What the pages show is what the report, the workbook, the script and the saved study hold."""

import re
import runpy

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

import assess_core as ac
from assess_core.analyses.threshold.sentences import headline
from assess_core.examples import EXAMPLES
from tests.browser.steps import answer, download, run_briefly, seen, start_over

MARKUP = ["<img src=x onerror=window.ran=1>", "</script><script>window.ran=1</script>", "{{7*7}} $a$ **x**"]


def read_offline(browser, report):
    """The report's text, once every chart is drawn with no network, error or script of the user's."""
    context, trouble = browser.new_context(offline=True), []
    page = context.new_page()
    page.on(
        "request", lambda request: request.url.startswith(("file:", "data:")) or trouble.append(request.url)
    )
    page.on("pageerror", trouble.append)
    page.goto(report.as_uri())
    expect(page.locator(".chart .cartesianlayer")).to_have_count(page.locator("figure").count())
    assert page.locator("figure").count() >= 6 and not page.evaluate("window.ran") and trouble == []
    text = page.locator("body").inner_text()
    context.close()
    return text


def messy_workbook(loans, path):
    """With a title above the rows and a total below them."""
    total = pd.DataFrame([{loans.columns[0]: "Total", **loans.select_dtypes("number").sum()}])
    with pd.ExcelWriter(path) as writer:
        pd.DataFrame(["Loan book, extract for review"]).to_excel(writer, header=False, index=False)
        pd.concat([loans, total]).to_excel(writer, startrow=2, index=False)
    return path


def test_a_credit_analyst_goes_from_a_messy_workbook_to_a_report_and_reasons(visitor, browser, tmp_path):
    loans = ac.example("credit").frame.iloc[:, [*range(6), -1]]
    run_briefly(visitor.upload(messy_workbook(loans[:900], tmp_path / "Loan book.xlsx")))
    visitor.go("Decide").pick("Costs").type("Cost of a miss", "5")
    assert "relies most on" in seen(visitor.go("Explain"))
    visitor.page.get_by_text("In the report").click()
    assert "runs from" in seen(visitor.tab("Effects"))
    assert "segment" in seen(visitor.tab("Weak segments"))
    assert "not a ruling" in seen(visitor.tab("Gaps between groups"))
    assert " were " not in seen(visitor.tab("One case"))
    assert "if duration_months were 60" in visitor.type("duration_months", "60").text
    visitor.go("Deliver").type("What the rows are", "loans").type("Title", "Loan review")
    assert "Of 1,000 loans" in seen(visitor)
    promise = answer(visitor)
    report, saved = download(visitor, "Report", tmp_path), download(visitor, "Save the study", tmp_path)
    rule = answer(visitor.go("Decide"))

    study = ac.load_study(saved)
    decision = study.decision
    assert (study.choices.miss_cost, decision.threshold < 0.3) == (5, True)
    for words in ("<h1>Loan review", "900 loans", "The model saves", "What drives"):
        assert words in report.read_text()
    text = read_offline(browser, report)
    assert text.index(promise) < text.index(study.verdict.headline) < text.index("The data")
    assert headline(decision) in text and headline(decision) in rule

    start_over(visitor).upload(saved)
    assert answer(visitor.go("Decide")) == rule
    assert answer(visitor.go("Deliver")) == promise

    # Half of them are in the study, and the columns are in another order.
    applicants = loans[850:950].drop(columns="credit_risk").iloc[:, ::-1]
    applicants.to_csv(tmp_path / "next.csv", sep=";", index=False)
    visitor.tab("Score a new file").choose("For each row", "3 reasons").upload(tmp_path / "next.csv")
    assert "100 rows scored" in seen(visitor)
    scored = pd.read_csv(download(visitor, "Scored CSV", tmp_path))
    chances, is_flagged = study.result.predictions[decision.model].apparent[850:], scored["call"] == "bad"
    np.testing.assert_allclose(scored["probability_bad"][:50], chances, atol=1e-6)
    assert list(is_flagged[:50]) == list(chances >= decision.threshold)
    assert scored["reason_1"].str.contains("the chance of 'bad'").all()
    assert list(scored["reason_1"].str.contains("raises")) == list(is_flagged)


def test_the_charts_the_workbook_and_the_script_agree_and_text_stays_text(
    visitor, browser, tmp_path, monkeypatch, capsys
):
    frame = EXAMPLES["heart"].load()
    frame = frame.rename(columns=dict(zip(frame.columns, MARKUP, strict=False)))
    frame["disease"] = frame["disease"].replace({"yes": "<b>yes</b>"})
    frame.to_csv(tmp_path / "it's.csv", sep=";", decimal=",", index=False)
    run_briefly(visitor.upload(tmp_path / "it's.csv"))
    expected = ac.assess(ac.Dataset(frame, "disease"), ["lda"], ac.RepeatedHoldout()).summary().loc["lda"]
    assert (
        f"LDA{expected.estimate:.3f}{expected.lower:.3f} to {expected.upper:.3f}{expected.apparent:.4f}"
        in visitor.text
    )

    roc = visitor.page.locator(".st-key-roc_curves")
    expect(roc.locator(".legendtext")).to_have_text(
        ["Baseline", "LDA", "Logistic", "Ridge", "Additive", "LightGBM"]
    )
    area = roc.locator(".nsewdrag").bounding_box()
    assert area["width"] == pytest.approx(area["height"], abs=2)
    visitor.page.mouse.move(area["x"] + 0.3 * area["width"], area["y"] + 0.1 * area["height"], steps=4)
    expect(roc.locator(".hovertext")).to_contain_text(re.compile(r"Threshold: 0\.\d+"))
    assert visitor.tab("How sure?").page.locator(".st-key-distance_from_best .point").count() == 5

    visitor.choose("Metric", "Brier score").tab("Differences")
    assert visitor.page.locator(".st-key-metric_by_split .point").count() >= 6 * 10
    expect(visitor.page.locator(".st-key-metric_by_split .xtitle")).to_have_text(
        "Brier score (lower is better)"
    )
    with visitor.page.expect_download() as started:
        visitor.page.locator(".st-key-metric_by_split-csv button").first.click()
    assert ac.read_table(started.value.path()).frame.shape == (10, 7)

    text = read_offline(browser, download(visitor.go("Deliver"), "Report", tmp_path))
    assert all(name in text for name in [*MARKUP, "<b>yes</b>"])

    shown = pd.read_excel(download(visitor, "Excel", tmp_path), "Summary", index_col=0, engine="calamine")
    script = download(visitor.tab("Methods and script"), "Script", tmp_path)
    monkeypatch.chdir(tmp_path)
    again = runpy.run_path(script.name)["result"].summary("brier")
    assert capsys.readouterr().out.splitlines()[0].split(". ")[0] in text
    pd.testing.assert_frame_equal(again, shown, rtol=1e-12, check_names=False, check_dtype=False)

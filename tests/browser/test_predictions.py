from playwright.sync_api import expect

from tests.imported import files


def downloaded(visitor, label, path):
    with visitor.page.expect_download() as download:
        visitor.click(label)
    download.value.save_as(path)
    return path


def test_a_long_file_reaches_the_champions_answer_and_a_report_with_no_option_typed(visit, tmp_path):
    files.scikit_learn(files.long_table("binary")).to_csv(source := tmp_path / "cv.csv", index=False)
    answer = "Switch: boost is better than production."
    visitor = visit().open().upload(source).click("Judge these predictions")
    assert answer in visitor.text
    expect(visitor.tab("Leaderboard").click("Method").page.get_by_text("the file's own")).to_be_visible()
    visitor.go("Deliver")
    assert answer in downloaded(visitor, "Report", tmp_path / "report.html").read_text()
    reopened = visit().open().upload(downloaded(visitor, "Save the study", tmp_path / "cv.assess"))
    assert answer in reopened.text and "stale" not in reopened.text

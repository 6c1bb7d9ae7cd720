from playwright.sync_api import expect

from assess_core.examples import EXAMPLES
from tests.browser.steps import resize

MARKUP = ["**x**", "$a$", "<b>x</b>", "![i](x)", "=1+1", "![i](pixel.png)"]


def test_an_untidy_file_is_mended_on_the_page_and_a_bad_one_loses_nothing(visitor, tmp_path):
    heart = EXAMPLES["heart"].load().sort_values("disease").rename(columns={"disease": "outcome"})
    heart.insert(0, "n", range(len(heart)))
    heart["chest_pain"] = heart.chest_pain.replace("asymptomatic", "None")
    heart["cholesterol"] = heart.cholesterol.astype(object).mask(heart.n == 1, "?").mask(heart.n == 2, " ")
    heart["treated"] = heart.outcome
    heart["age"] = heart.age.astype(object).mask(heart.n == 3, "OK")
    heart.loc[heart.index[-3:], "outcome"] = ["YES", None, None]
    heart.to_csv(tmp_path / "heart.csv", index=False, sep=";", decimal=",")
    (tmp_path / "empty.csv").touch()

    resize(visitor, height=1400).upload(tmp_path / "heart.csv")
    visitor.page.get_by_text("other checks found nothing").click()
    visitor.settle()
    for words in (
        "'treated' restates",
        "row number or an ID: 'n'",
        "spellings of one class",
        "missing in 2 rows",
    ):
        assert words in visitor.text
    visitor.click("Undo this").page.get_by_role("tab", name="Preview").click()
    expect(
        visitor.page.get_by_role("region", name="Rows of the table").locator("td", has_text="OK").first
    ).to_be_attached()
    visitor.page.get_by_test_id("stSidebar").get_by_role("button", name="Undo").click()
    assert "It is read as numbers" in visitor.settle().text
    assert "from 13 predictors" in visitor.click("No, ignore this column").text
    visitor.page.get_by_role("tab", name="Columns").click()

    names = visitor.page.get_by_role("textbox", name="Names or ranges of columns")
    names.fill("age-cholestrol")
    visitor.choose("Make them", "the only predictors")
    assert "Did you mean 'cholesterol'?" in visitor.click("Apply").text
    names.fill("age-cholesterol")
    assert "from 5 predictors" in visitor.click("Apply").text

    grid = visitor.page.get_by_test_id("stDataFrame").filter(visible=True)
    expect(grid.locator("td", has_text="4 categories: None")).to_be_attached()
    expect(grid.locator("td", has_text="126 to 564")).to_be_attached()
    # The grid is a canvas, so the role of its second row is found by position.
    cell = {"x": 240, "y": 87}
    grid.hover(position=cell)
    for _ in range(2):
        visitor.settle()
        grid.click(position=cell, delay=80)
    visitor.page.get_by_role("option", name="segment").click()
    assert "4 predictors, 1 outcome, 1 segment" in visitor.settle().text

    visitor.click("Load another table").page.get_by_test_id("stPopoverBody").locator(
        "[type=file]"
    ).set_input_files(tmp_path / "empty.csv")
    expect(visitor.page.get_by_text("The file is empty")).to_be_visible()
    visitor.page.keyboard.press("Escape")
    assert "from 4 predictors" in visitor.settle().text


def test_names_and_labels_with_markup_appear_as_typed(visitor, tmp_path):
    frame = EXAMPLES["markers"].load()
    frame = frame.assign(
        **dict.fromkeys(MARKUP, 1),
        target=frame.diagnosis.map({"benign": MARKUP[2], "malignant": MARKUP[5]}),
    )
    frame.drop(columns="diagnosis").to_csv(tmp_path / "__f__.csv", index=False)
    visitor.upload(tmp_path / "__f__.csv")
    assert f"target is '{MARKUP[5]}'" in visitor.text
    assert f"Used: target is '{MARKUP[2]}'" in visitor.text
    assert "__f__.csv was read" in visitor.text
    note = visitor.page.get_by_test_id("stAlert").filter(has_text="the same in every row").text_content()
    assert all(f"'{name}'" in note for name in MARKUP)
    assert not [url for url in visitor.requests if url.endswith(("/x", "pixel.png"))]

"""What is typed and left by a click on a download is in the file."""

import assess_core as ac
from assess_core.examples import EXAMPLES
from tests.browser.steps import answer


def downloaded(visitor, label, press):
    with visitor.page.expect_download() as started:
        press(visitor.button(label))
    return started.value.path()


def test_typed_text_is_in_the_file_however_quick_or_slow_the_click(visitor):
    visitor.pick_example("markers").go("Deliver")
    for number, held_ms in enumerate((0, 0, 60, 200, 500)):
        visitor.page.get_by_label("Author").fill(author := f"Writer {number}")
        saved = downloaded(visitor, "Save the study", lambda button, held=held_ms: button.click(delay=held))
        assert ac.load_study(saved).given.author == author
    visitor.page.get_by_label("Author").fill("The last writer")
    assert "The last writer" in downloaded(visitor, "Report", lambda button: button.click()).read_text()


def test_a_download_waits_for_the_job_that_an_edit_has_just_started(visitor, tmp_path):
    table = tmp_path / "new.csv"
    EXAMPLES["markers"].load().head(20).to_csv(table, index=False)
    visitor.pick_example("markers").go("Deliver").tab("Score a new file").upload(table)
    button = visitor.page.get_by_role("button", name="Scored CSV").element_handle()
    visitor.page.get_by_role("combobox", name="Model").first.click()
    option = visitor.page.get_by_role("option").filter(has_text="texture").element_handle()
    # Both at once, since the button goes while the file is scored again.
    both = "(button, option) => { option.click(); setTimeout(() => setTimeout(() => button.click()), 5); }"
    at_once = downloaded(visitor, "Scored CSV", lambda _: button.evaluate(both, option)).read_text()
    assert "texture" in answer(visitor.settle())
    assert at_once == downloaded(visitor, "Scored CSV", lambda button: button.click()).read_text()

"""What is typed and left by a click on a download is in the file."""

import assess_core as ac


def downloaded(visitor, label, press):
    button = visitor.page.get_by_role("button").filter(has=visitor.page.get_by_text(label, exact=True))
    with visitor.page.expect_download() as started:
        press(button)
    return started.value.path()


def test_typed_text_is_in_the_file_however_quick_or_slow_the_click(visit):
    visitor = visit().run_example("markers").go("Deliver")
    for number, held_ms in enumerate((0, 0, 60, 200, 500)):
        visitor.page.get_by_label("Author").fill(author := f"Writer {number}")
        saved = downloaded(visitor, "Save the study", lambda button, held=held_ms: button.click(delay=held))
        assert ac.load_study(saved).given.author == author
    visitor.page.get_by_label("Author").fill("The last writer")
    assert "The last writer" in downloaded(visitor, "Report", lambda button: button.click()).read_text()

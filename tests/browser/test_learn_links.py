from playwright.sync_api import expect


def picture(visitor):
    visitor.page.locator(".js-plotly-plot .main-svg").first.wait_for()
    charts = visitor.page.locator(".js-plotly-plot").evaluate_all(
        "all => all.map(plot => JSON.stringify(plot.data))"
    )
    return visitor.page.locator(".st-key-answer").inner_text(), charts


def test_a_link_opened_cold_shows_the_same_picture_and_back_undoes_a_step(visit):
    lecturer = visit().open("resampling?idea=bootstrap&n=oops")
    first = picture(lecturer)
    assert "of 50 rows" in first[0]
    lecturer.page.get_by_text("Median", exact=True).click()
    expect(lecturer.page.locator(".st-key-answer")).to_contain_text("Median")
    lecturer.page.get_by_role("slider", name="Rows").press("ArrowRight")
    expect(lecturer.page.locator(".st-key-answer")).to_contain_text("of 100 rows")
    before = picture(lecturer.settle())
    shown = picture(lecturer.click("New sample"))
    assert first != before != shown
    student = visit(dark=True).open(lecturer.page.url.rsplit("/", 1)[1])
    assert picture(student) == shown
    for part in (".js-plotly-plot", "[data-testid=stSlider]", ".st-key-lesson_prompt"):
        expect(student.page.locator(part).last).to_be_in_viewport(ratio=1)
    lecturer.page.go_back()
    assert picture(lecturer.settle()) == before

"""A lecturer at a projector hands a link to a student."""

from playwright.sync_api import expect

from tests.browser.steps import answer

CUT_OR_COVERED = """plot => {
    const frame = plot.getBoundingClientRect();
    const tools = plot.querySelector(".modebar").getBoundingClientRect();
    return [...plot.querySelectorAll(".main-svg text")].filter(text => {
        const { left, right, top, bottom } = text.getBoundingClientRect();
        const isCut = left < frame.left - 1 || right > frame.right + 1 || bottom > frame.bottom + 2;
        return isCut || (right > tools.left && bottom > tools.top && top < tools.bottom);
    }).map(text => text.textContent);
}"""


def picture(visitor):
    visitor.page.locator(".js-plotly-plot .main-svg").first.wait_for()
    charts = visitor.page.locator(".js-plotly-plot").evaluate_all(
        "all => all.map(plot => JSON.stringify(plot.data))"
    )
    return answer(visitor), charts


def test_a_link_opened_cold_shows_the_same_picture_and_back_undoes_a_step(visitor, visit):
    lecturer = visitor.open("resampling?idea=bootstrap&n=oops")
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


def swipe(visitor, target, across, down):
    box, screen = target.bounding_box(), visitor.context.new_cdp_session(visitor.page)
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    for step in range(11):
        finger = {"x": x + across * step / 10, "y": y + down * step / 10}
        screen.send(
            "Input.dispatchTouchEvent",
            {"type": "touchMove" if step else "touchStart", "touchPoints": [finger]},
        )
    screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    visitor.settle(quiet_ms=500)


def test_a_student_follows_the_lecturers_link_on_a_phone(visitor, visit):
    lecturer = visitor.open("resampling").click("Next")
    lecturer.page.get_by_role("slider", name="Rows").press("ArrowRight")
    lecturer.page.wait_for_url("**n=200*")
    shown = answer(lecturer.settle())

    student = visit(width=390, height=760, dark=True, touch=True)
    page = student.open(lecturer.page.url.rsplit("/", 1)[1]).page
    assert answer(student) == shown
    expect(page.locator(".canvas")).to_be_in_viewport(ratio=1)
    expect(page.locator(".canvas .modebar")).to_be_attached()
    assert page.locator(".canvas").evaluate(CUT_OR_COVERED) == []

    track = page.get_by_role("group", name="Rows")
    thumb = track.locator("div:has(> div > input)")
    for start in (track, thumb):
        page.get_by_test_id("stMain").evaluate("main => main.scrollTo(0, 0)")
        swipe(student, start, -50, -150)
        assert page.get_by_test_id("stMain").evaluate("main => main.scrollTop") > 50
        assert answer(student) == shown
    swipe(student, thumb, 110, 5)
    assert "n=400" in page.url
    track.tap(position={"x": 10, "y": track.bounding_box()["height"] / 2})
    page.wait_for_url("**n=50*")

    # The lecturer looks something up, and finds the lesson as it was.
    assert answer(lecturer.go("Data").go("Resampling")) == shown

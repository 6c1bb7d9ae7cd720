"""The time to redraw each lesson after a control moves: the server's with nothing cached, and Chromium's."""

import importlib
import statistics
import time

from assess_app.learn.lesson import OWN_TABLE, Choice, Marks, Slider
from assess_app.shell import PAGES
from benchmarks.driver import Visitor, chromium, serving
from benchmarks.redraw import slider_moves
from benchmarks.timing import limit_row, shown

LIMIT_SECONDS = 0.3
LESSONS = {page: importlib.import_module(f"assess_app.learn.{page}").LESSON for page in PAGES["Learn"]}


def values_of(control, settings):
    """Every value of a control as it is written in a URL, or for marks and text the extreme ones."""
    if isinstance(control, Slider):
        return [str(option) for option in control.allowed(settings)]
    if isinstance(control, Choice):
        return [option for option in control.options if option != OWN_TABLE]
    if isinstance(control, Marks):
        return ["", control.allowed(settings)]
    return ["0.7", " ".join(map(str, range(12)))]


def one_step_away(idea):
    """For each control, and for the seed, settings that are next to the defaults."""
    defaults = idea.read({})
    for name, control in idea.controls.items():
        values, current = values_of(control, defaults), str(defaults[name])
        place = values.index(current) if current in values else 0
        yield idea.read({name: values[place + 1 if place + 1 < len(values) else place - 1]})
    if idea.is_random:
        yield idea.read({"seed": "1"})


def redraw_seconds(idea, settings):
    start = time.perf_counter()
    for chart in idea.draw(**settings).charts:
        chart.figure.to_json()
    return time.perf_counter() - start


def measure() -> list[tuple[str, str, str, str]]:
    rows = []
    for lesson in LESSONS.values():
        slowest = {}
        for slug, idea in lesson.ideas.items():
            redraw_seconds(idea, idea.read({}))  # The visitor has the default picture before them.
            slowest[slug] = max(redraw_seconds(idea, settings) for settings in one_step_away(idea))
        slug, seconds = max(slowest.items(), key=lambda item: item[1])
        work = f"{lesson.title}: the slowest control of {len(slowest)} ideas ({slug})"
        rows.append(limit_row(work, seconds, LIMIT_SECONDS))
    return [*rows, in_the_browser()]


def in_the_browser():
    """The first slider of every idea that has one, moved a step and back."""
    times = []
    with serving() as (address, _), chromium() as browser:
        visitor = Visitor(browser, address)
        for page, lesson in LESSONS.items():
            for slug, idea in lesson.ideas.items():
                sliders = [name for name, control in idea.controls.items() if isinstance(control, Slider)]
                if sliders:
                    defaults, keys = idea.read({}), ["ArrowLeft", "ArrowRight"]
                    if defaults[sliders[0]] == idea.controls[sliders[0]].allowed(defaults)[0]:
                        keys.reverse()
                    times.append(slider_moves(visitor.open(f"{page}?idea={slug}"), keys)[1])
    work = f"The median slider of {len(times)} ideas, redrawn in Chromium (slowest {shown(max(times))})"
    return limit_row(work, statistics.median(times), LIMIT_SECONDS)

"""The server's time to redraw each lesson after a control moves, with nothing cached for the new settings."""

import importlib
import time

from assess_app.learn.lesson import OWN_TABLE, Choice, Marks, Slider
from assess_app.shell import PAGES

TARGET_SECONDS = 0.3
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


def redraw_seconds(idea, settings, clock):
    start = clock()
    for chart in idea.draw(**settings).charts:
        chart.figure.to_json()
    return clock() - start


def measure(clock=time.perf_counter) -> list[tuple[str, str, str, str]]:
    rows = []
    for lesson in LESSONS.values():
        slowest = {}
        for slug, idea in lesson.ideas.items():
            redraw_seconds(idea, idea.read({}), clock)  # The visitor has the default picture before them.
            slowest[slug] = max(redraw_seconds(idea, settings, clock) for settings in one_step_away(idea))
        slug, seconds = max(slowest.items(), key=lambda item: item[1])
        work = f"{lesson.title}: the slowest control of {len(slowest)} ideas ({slug})"
        rows.append(
            (work, f"{seconds:.3f} s", f"target {TARGET_SECONDS} s", f"{seconds / TARGET_SECONDS:.2f}×")
        )
    return rows


if __name__ == "__main__":
    for row in measure():
        print(*row, sep=" | ")

"""A first visit, and changing the metric on Compare, timed in Chromium."""

import statistics
import time

import assess_core as ac
from assess_core.metrics.catalogue import metrics_for
from benchmarks.driver import Visitor, chromium, serving
from benchmarks.timing import limit_row, shown

# From the click on an option until the chart of that metric has been painted.
_CHANGE = """async ([label]) => {
    const all = selector => [...document.querySelectorAll(selector)];
    const option = all('[role="option"]').find(item => item.innerText.trim() === label);
    const start = performance.now();
    option.click();
    const drawn = () => all(".xtitle").some(title => title.textContent.startsWith(label + " ("));
    while (!drawn() && performance.now() - start < 30000) await new Promise(requestAnimationFrame);
    if (!drawn()) throw new Error(`No chart of ${label} was drawn.`);
    return (performance.now() - start) / 1000;
}"""


def measure():
    with serving() as (address, _), chromium() as browser:
        visitor = Visitor(browser, address).open()
        start = time.perf_counter()
        visitor.page.locator(".st-key-example-credit button").first.click()
        visitor.page.locator(".xtitle", has_text="AUC (").first.wait_for()
        first, changes = time.perf_counter() - start, []
        for metric in metrics_for(ac.example("credit").target)[1:]:
            visitor.settle().page.get_by_role("combobox", name="Metric").click()
            visitor.page.get_by_role("option", name=metric.label, exact=True).wait_for()
            changes.append(visitor.page.evaluate(_CHANGE, [metric.label]))
    yield limit_row("One click to results on a fresh server (credit)", first, 10)
    work = f"The median change of metric on Compare, click to chart (slowest {shown(max(changes))})"
    yield limit_row(work, statistics.median(changes), 0.5)

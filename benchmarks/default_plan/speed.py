"""The default plan's speed and the former cliffs, beside scikit-learn and the first release.

Two real files are used if BENCH_BANK and BENCH_DIRECT_MAIL give their paths.
"""

import contextlib
import json
import os
import re
import subprocess
import sys
import tempfile
import time

import numpy as np
import psutil
from sklearn.model_selection import cross_validate

import assess_core as ac
from assess_core.engine.refit import fitted, fitter_for
from assess_core.models.default import default_models
from benchmarks import release
from benchmarks.default_plan import job
from benchmarks.driver import Visitor, chromium, serving
from benchmarks.resampling import linear
from benchmarks.timing import shown, side_by_side

BANK, DIRECT_MAIL = os.environ.get("BENCH_BANK"), os.environ.get("BENCH_DIRECT_MAIL")
REAL = [("credit",), *([("bank", BANK)] if BANK else [])]


def apart(*work, old=False):
    """What the job prints, with the peak memory of its process and workers."""
    root = release.folder() if old else release.ROOT
    command = [sys.executable, job.__file__, json.dumps(work)]
    env = os.environ | {"PYTHONPATH": str(root)}
    process, peak = psutil.Popen(command, cwd=root, env=env, stdout=subprocess.PIPE), 0
    while process.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children(True)]))
        time.sleep(0.05)
    return json.loads(process.stdout.read()) | {"peak": peak}


def agree(new, old, tolerance):
    shared = new["figures"].keys() & old["figures"].keys()
    np.testing.assert_allclose(
        *([each["figures"][key] for key in shared] for each in (new, old)), atol=tolerance
    )


def faster(work, new, old, key="seconds"):
    return work, shown(new[key]), f"{release.COMMIT} {shown(old[key])}", f"{old[key] / new[key]:.1f}× faster"


def estimates(work, found):
    return (
        f"Estimates for {work}",
        f"{shown(found['estimate'])}, {found['memory_estimate'] / 1e6:,.0f} MB",
        f"measured {shown(found['seconds'])}, {found['peak'] / 1e6:,.0f} MB",
        f"{found['estimate'] / found['seconds']:.2f}× and {found['memory_estimate'] / found['peak']:.2f}×",
    )


def versus_cross_validate(name, *arguments):
    """The peer refits our own final pipelines, so the models are the same, on the same splits."""
    data = job.TABLES[name](*arguments)
    models, found = default_models(data), {}
    plan = ac.assess(data, models).plan
    pipelines = [fitted(fitter_for(plan, data, model), model)[0] for model in plan.models]
    x, splits = data.frame[list(data.predictors)], [(split.train, split.test) for split in plan.splits]

    def ours():
        found["ours"] = ac.assess(job.TABLES[name](*arguments), models).summary()["estimate"]

    def peer():
        runs = (
            cross_validate(each, x, data.target.codes, cv=splits, scoring="roc_auc", n_jobs=2)
            for each in pipelines
        )
        found["peer"] = [run["test_score"].mean() for run in runs]

    mine, theirs = side_by_side(ours, peer, repeats=3)
    np.testing.assert_allclose(found["ours"], found["peer"], atol=0.002)
    return (
        f"The default plan on {name}",
        shown(mine),
        f"cross_validate {shown(theirs)}",
        f"{theirs / mine:.1f}× faster",
    )


def peers():
    yield from (versus_cross_validate(*table) for table in REAL)
    if DIRECT_MAIL:
        frame = job.paper_columns(DIRECT_MAIL).frame.rename(columns={"objective": "y"})
        yield linear("LDA + logistic, the real direct-mail columns, 100 splits", frame)
        yield linear("The same without the checks of the table", frame, as_is=True)
        yield estimates(
            "that", apart("run", ("direct_mail", DIRECT_MAIL), ["lda", "logistic"], ("RepeatedHoldout", 100))
        )


def first_verdicts():
    for table in REAL:
        new, old = (apart("run", table, old=old) for old in (False, True))
        agree(new, old, 0.005)
        yield faster(f"A first verdict on {table[0]}, in Python with the libraries loaded", new, old, "first")
        yield estimates("its default plan", new)


def _click_to_verdict(browser, table, root):
    with serving(cwd=root, PYTHONPATH=str(root)) as (address, _):
        visitor = Visitor(browser, address).open()
        if table[0] == "credit":
            button = visitor.page.locator(".st-key-example-credit button").first
        else:
            button = visitor.upload(table[1]).go("Plan").page.get_by_role("button", name="Run").first
        start = time.perf_counter()
        button.click()
        visitor.page.locator(".st-key-answer", has_text=re.compile("^Use |leads|best")).wait_for()
        spent = time.perf_counter() - start
        visitor.settle().context.close()
        return {"seconds": spent}


def in_the_browser():
    with chromium() as browser:
        for table in REAL:
            new, old = (_click_to_verdict(browser, table, root) for root in (release.ROOT, release.folder()))
            yield faster(f"A first verdict on {table[0]}, from the click on a fresh server", new, old)


def classes():
    old = apart("run", ("classes",), old=True)
    for label, plan in (("the default plan", ()), ("the release's plan", (old["models"], ("KFold", 10, 5)))):
        new = apart("run", ("classes",), *plan)
        agree(new, old, 0.002)
        yield faster(f"5,000 × 15 with 30 classes, {label}", new, old)
        yield estimates("that", new)


def wide():
    with tempfile.TemporaryDirectory() as folder:
        new, old = (apart("score", folder, old=old) for old in (False, True))
    agree(new, old, 1e-6)
    yield faster("Scoring 300 × 10,000", new, old)
    yield estimates("its default plan", apart("run", ("numbers", 300, 10_000), None, ("KFold", 10)))


def levels():
    for label, models in (("the linear models", ["lda", "logistic", "ridge"]), ("the default plan", None)):
        few, many = (apart("run", ("levels", count), models) for count in (49, 51))
        ratio = f"{many['seconds'] / few['seconds']:.2f}× the time"
        yield (
            f"50,000 rows, 51 levels, {label}",
            shown(many["seconds"]),
            f"49 levels {shown(few['seconds'])}",
            ratio,
        )
        yield estimates("that", many)


def large():
    yield estimates(
        "a million rows of 30 columns, LDA + logistic",
        apart("run", ("numbers", 10**6, 30), ["lda", "logistic"]),
    )
    yield estimates("the default plan on them", apart("run", ("numbers", 10**6, 30)))
    yield estimates("20,000 rows with 100 categories of 3,000 levels", apart("run", ("categories",)))


def efforts():
    yield estimates(
        "a thorough run on 5,000 rows of 30 columns", apart("whole", ("bent", 5000, 30), "thorough")
    )
    yield estimates(
        "a quick run on 100,000 rows with dates and text", apart("whole", ("tickets", 10**5), "quick")
    )


def measure():
    for part in (efforts, peers, first_verdicts, in_the_browser, classes, wide, levels, large):
        yield from part()

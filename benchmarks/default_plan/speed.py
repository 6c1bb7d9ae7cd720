"""The default plan's speed beside scikit-learn and on awkward tables, and how good its estimates are.

Two real files are used if BENCH_BANK and BENCH_DIRECT_MAIL give their paths.
"""

import os

import numpy as np
from sklearn.model_selection import cross_validate

import assess_core as ac
from assess_core.engine.refit import fitted, fitter_for
from assess_core.models.default import default_models
from benchmarks.default_plan import job
from benchmarks.resampling import linear
from benchmarks.timing import in_own_process, shown, side_by_side

BANK, DIRECT_MAIL = os.environ.get("BENCH_BANK"), os.environ.get("BENCH_DIRECT_MAIL")
REAL = [("credit",), *([("bank", BANK)] if BANK else [])]


def measured(work, *arguments):
    found, peak = in_own_process(work, *arguments)
    return found | {"peak": peak}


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
            "that",
            measured(job.run, ("direct_mail", DIRECT_MAIL), ["lda", "logistic"], ("RepeatedHoldout", 100)),
        )


def first_verdicts():
    for table in REAL:
        found = measured(job.run, table)
        yield f"A first verdict on {table[0]}, with the libraries loaded", shown(found["first"]), "", ""
        yield estimates("its default plan", found)


def classes():
    yield estimates("the default plan on 5,000 × 15 with 30 classes", measured(job.run, ("classes",)))


def wide():
    taken, _ = in_own_process(job.score)
    yield "Scoring 300 × 10,000", shown(taken), "", ""
    yield estimates("its default plan", measured(job.run, ("numbers", 300, 10_000), None, ("KFold", 10)))


def levels():
    for label, models in (("the linear models", ["lda", "logistic", "ridge"]), ("the default plan", None)):
        few, many = (measured(job.run, ("levels", count), models) for count in (49, 51))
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
        measured(job.run, ("numbers", 10**6, 30), ["lda", "logistic"]),
    )
    yield estimates("the default plan on them", measured(job.run, ("numbers", 10**6, 30)))
    yield estimates("20,000 rows with 100 categories of 3,000 levels", measured(job.run, ("categories",)))


def efforts():
    yield estimates(
        "a thorough run on 5,000 rows of 30 columns", measured(job.whole, ("bent", 5000, 30), "thorough")
    )
    yield estimates(
        "a quick run on 100,000 rows with dates and text", measured(job.whole, ("tickets", 10**5), "quick")
    )


def measure():
    for part in (efforts, peers, first_verdicts, classes, wide, levels, large):
        yield from part()

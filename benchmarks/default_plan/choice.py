"""The default plan's choice, against the best model of the catalogue on fresh rows."""

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

import assess_core as ac
from assess_core.assessment import Assessment
from assess_core.engine.fitter import Fitter
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.plan import make_plan
from assess_core.engine.problem import Problem
from assess_core.metrics.catalogue import METRICS
from assess_core.metrics.sample import Sample
from assess_core.models.catalogue import suited_to
from assess_core.models.default import default_models
from benchmarks.default_plan.tables import CONFIRMING, TUNING, divided

CLOSE = 0.01


def truths(data, fresh, models):
    """Each model's figure on the fresh rows, after a fit to all of the user's."""
    both = ac.Dataset(data.frame, data.outcome, data.positive, data.set_aside_columns, test=fresh)
    plan, metric = make_plan(both, models), METRICS[data.target.strength_metric]
    fitter, split = Fitter(Problem.of(both, plan.models, 0)), plan.splits[0]
    with one_quiet_thread():
        fits = {model.name: fitter.fit([model], [split])[0][0].values for model in plan.models}
    observed = both.target.take(split.test)
    return pd.Series(
        {name: metric(Sample(observed, each)) for name, each in fits.items() if each is not None}
    )


def figures(table):
    """The default's choice, the one that it would make without the additive model, and every truth."""
    data, fresh = divided(table)
    result = ac.assess(data, default_models(data), runtime=ac.Runtime(workers=1))
    fewer = Assessment(result.plan.with_only(set(result.names) - {"additive"}), result.predictions)
    keys = [model.key for model in suited_to(data) if not (model.obstacle or model.is_blend)]
    return result.verdict().recommended, fewer.verdict().recommended, truths(data, fresh, keys)


def rows_for(name, tables):
    found = Parallel(2)(delayed(figures)(table) for table in tables)
    for label, place in (("The default's choice", 0), ("The same without the additive model", 1)):
        behind = np.array([each[2].max() - each[2][each[place]] for each in found])
        misses = [f"{table.name} {gap:.3f}" for table, gap in zip(tables, behind, strict=True) if gap > CLOSE]
        yield (
            f"{label}, {len(tables)} {name} tables",
            f"{behind.mean():.4f} behind on average",
            f"the best of the catalogue; misses: {', '.join(misses) or 'none'}",
            f"within {CLOSE} on {np.mean(behind <= CLOSE):.0%}",
        )
    winners = pd.Series([each[2].idxmax() for each in found]).value_counts()
    yield f"Best on the {name} tables", "", "", ", ".join(f"{key} {count}" for key, count in winners.items())


def repeats():
    """How much wider the default's intervals are than with five repeats, where it takes fewer."""
    ratios = []
    for table in (each for each in TUNING if each.n_rows > 1000):
        data = divided(table)[0]
        summaries = (
            ac.assess(data, default_models(data)[1:], each).summary() for each in (None, ac.KFold(10, 5))
        )
        fewer, five = (summary["upper"] - summary["lower"] for summary in summaries)
        ratios += list(fewer / five)
    return (
        "Width of the intervals, past 1,000 rows",
        "",
        "5 repeats",
        f"{np.mean(ratios):.3f}×, at most {max(ratios):.3f}×",
    )


def measure():
    return [*rows_for("tuning", TUNING), *rows_for("confirming", CONFIRMING), repeats()]

"""How often 90% prediction intervals hold the outcomes of fresh rows: public, simulated and later in time."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import expit

import assess_core as ac
from assess_core.models.default import default_models
from benchmarks.coverage.study import ONE_CORE, Study, markdown, percent, seed_from
from benchmarks.default_plan.tables import Table, divided

COVERAGE, LEAST_IN_A_FIFTH = 0.9, 0.85
TABLES = (
    Table("ggplot2/diamonds", "price", 2000),
    Table("AER/CPS1988", "wage", 2000),
    Table("Ecdat/Computers", "price", 2000),
    Table("modeldata/deliveries", "time_to_delivery", 2000),
    Table("modeldata/hotel_rates", "avg_price_per_room", 2000),
    Table("AER/CPSSW8", "earnings", 1000),
    Table("Ecdat/BudgetFood", "wfood", 500),
)
SHAPES = [
    (shape, model, n_rows)
    for shape in ("normal", "skewed", "mostly zero")
    for model, n_rows in (("linear", 200), ("linear", 800), ("lightgbm", 800))
]
SERIES = [
    ("stable", "linear", 500),
    ("stable, skewed", "linear", 500),
    ("trend", "linear", 500),
    ("slight trend", "linear", 500),
    ("trend as a predictor", "linear", 500),
    ("trend as a predictor", "lightgbm", 500),
    ("growing errors", "linear", 500),
    ("random walk", "linear", 500),
]
_FRESH_ROWS = 5000
_LATER_SHARE = 0.2
"""How far the fresh rows of a series reach, as a share of the study's span."""


def shaped(shape: str, n_rows: int, rng: np.random.Generator) -> pd.DataFrame:
    x, z, noise = rng.standard_normal((3, n_rows))
    has_a_claim = rng.random(n_rows) < expit(1.5 * x - 2)
    outcomes = {
        "normal": x + z / 2 + noise,
        "skewed": np.exp(x + z / 2 + 0.7 * noise),
        "mostly zero": has_a_claim * np.exp(z / 2 + noise),
    }
    return pd.DataFrame({"x": x, "z": z, "y": outcomes[shape]})


def series(course: str, n_rows: int, rng: np.random.Generator) -> tuple[pd.DataFrame, pd.DataFrame]:
    """A row for each day, and ten for each of the days that follow."""
    n_days = round(n_rows * (1 + _LATER_SHARE))
    days = np.concatenate([np.arange(n_rows), np.arange(n_rows, n_days).repeat(10)])
    x, noise = rng.standard_normal((2, len(days)))
    elapsed, walk = days / n_rows, rng.normal(0, 0.1, n_days).cumsum()[days]
    errors = {
        "stable": noise,
        "stable, skewed": np.exp(noise),
        "trend": noise + 5 * elapsed,
        "slight trend": noise + 1.5 * elapsed,
        "trend as a predictor": noise + 10 * elapsed,
        "growing errors": noise * np.exp(elapsed),
        "random walk": noise + walk,
    }
    rows = pd.DataFrame({"day": days, "x": x, "y": 100 + 2 * x + errors[course]})
    if course == "trend as a predictor":
        rows["elapsed"] = elapsed
    return rows[:n_rows], rows[n_rows:]


def judged(result: ac.Assessment, fresh: pd.DataFrame) -> dict[str, float]:
    """The file is scored without its outcomes, so that they have no say in the claim."""
    outcome = result.data.outcome
    scored = ac.Study(result).decide(coverage=COVERAGE).score(fresh.drop(columns=outcome))
    lower, predicted, upper = (scored.frame[name] for name in ("lower", f"predicted_{outcome}", "upper"))
    covered = fresh[outcome].reset_index(drop=True).between(lower, upper)
    fifths = covered.groupby(pd.qcut(predicted.rank(method="first"), 5, labels=False)).mean()
    return {
        "claimed": all(finding.code != "no_coverage" for finding in scored.findings),
        "sound": ((lower <= predicted) & (predicted <= upper) & (lower < upper)).all(),
        "covered": covered.mean(),
        **{f"fifth {number}": share for number, share in enumerate(fifths, 1)},
    }


def shape_trial(scenario: tuple[str, str, int], rng: np.random.Generator) -> dict[str, float]:
    shape, model, n_rows = scenario
    data = ac.Dataset(shaped(shape, n_rows, rng), "y")
    result = ac.assess(data, [model], ac.KFold(10), seed=seed_from(rng), runtime=ONE_CORE)
    return judged(result, shaped(shape, _FRESH_ROWS, rng))


def series_trial(scenario: tuple[str, str, int], rng: np.random.Generator) -> dict[str, float]:
    course, model, n_rows = scenario
    known, later = series(course, n_rows, rng)
    data = ac.Dataset(known, "y", time="day")
    return judged(ac.assess(data, [model], seed=seed_from(rng), runtime=ONE_CORE), later)


def _row(label: str, trials: pd.DataFrame) -> list[str]:
    claimed = trials[trials["claimed"] == 1]
    fifths = claimed.filter(like="fifth")
    return [
        label,
        f"{len(trials):,}",
        percent(trials["sound"]),
        f"{100 * trials['covered'].mean():.1f}",
        percent(trials["claimed"]),
        ", ".join(percent(fifths[name]) for name in fifths) if len(claimed) else "–",
    ]


def _rows(study: Study) -> Iterable[list[str]]:
    for trial, scenarios in ((shape_trial, SHAPES), (series_trial, SERIES)):
        for scenario in scenarios:
            yield _row(", ".join(map(str, scenario)), study.repeat(trial, scenario, 0.1))
    for table in TABLES:
        data, fresh = divided(table, study.seed)
        result = ac.assess(data, default_models(data), runtime=ac.Runtime(study.workers))
        yield _row(f"{table.name}, {table.n_rows}", pd.DataFrame([judged(result, fresh)], dtype=float))


def report(study: Study) -> Iterable[str]:
    header = [
        "Scenario",
        "Tables",
        "Hold the prediction, with some width",
        "Covered",
        "Coverage is claimed",
        f"Where it is, in each fifth of the predictions (≥ {100 * LEAST_IN_A_FIFTH:g})",
    ]
    return markdown(header, _rows(study))

"""Counts, amounts and grades against fresh rows from the same world, and the verdict on rare claims."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.special import xlogy
from sklearn.metrics import cohen_kappa_score, mean_tweedie_deviance

import assess_core as ac
from assess_core.models.default import default_models
from benchmarks.coverage.study import ONE_CORE, Figure, markdown, seed_from

SLOPES = np.array([0.4, -0.25, 0.15, 0.0])
N_NEW, N_JUDGED = 2_000_000, 50_000
SEVERITIES = {
    "gamma": lambda rng, size: rng.gamma(2, 0.5, size),
    "log-normal": lambda rng, size: rng.lognormal(-0.5, 1, size),
    "Pareto, index 2.5": lambda rng, size: 1.5 * rng.pareto(2.5, size),
    "Pareto, index 1.5": lambda rng, size: 0.5 * rng.pareto(1.5, size),
}


@dataclass(frozen=True)
class Claims:
    n_rows: int
    rate: float
    shape: float = 1
    """Of the gamma risk that no predictor shows. The lower, the more overdispersed."""
    severity: str = ""
    """Empty for a count."""
    strength: float = 1

    def draw(self, n_rows, rng):
        x, years = rng.normal(size=(n_rows, len(SLOPES))), np.minimum(rng.uniform(0.05, 1.5, n_rows), 1)
        means = self.rate * np.exp(self.strength * x @ SLOPES) * years
        y = rng.poisson(means * rng.gamma(self.shape, 1 / self.shape, n_rows))
        if self.severity:
            costs = 3000 * SEVERITIES[self.severity](rng, y.sum())
            y, means = np.bincount(np.repeat(np.arange(n_rows), y), costs, n_rows), 3000 * means
        return pd.DataFrame(x).add_prefix("x").assign(years=years, y=y), means

    def dataset(self, rng):
        return ac.Dataset(self.draw(self.n_rows, rng)[0], "y", exposure="years", as_is=True)


@dataclass(frozen=True)
class Grades:
    n_rows: int
    cuts: tuple[float, ...]

    def draw(self, n_rows, rng):
        x = rng.normal(size=(n_rows, len(SLOPES)))
        y = np.digitize(3 * x @ SLOPES + rng.logistic(size=n_rows), self.cuts)
        return pd.DataFrame(x).add_prefix("x").assign(y=y), None


@cache
def population(world):
    return world.draw(N_NEW, np.random.default_rng(0))


@cache
def deviance_of_chance(world):
    """What chance adds to the deviance of the true means. Terms that are linear in it average zero."""
    frame, means = population(world)
    curved = (lambda rate: -8 * np.sqrt(rate)) if world.severity else (lambda rate: 2 * xlogy(rate, rate))
    years = frame["years"]
    return np.mean(years * (curved(frame["y"] / years) - curved(means / years)))


def covers(result, truths):
    limits = {key: result.summary(key).iloc[0] for key in truths}
    return {key: limits[key]["lower"] <= truth <= limits[key]["upper"] for key, truth in truths.items()}


def claims_trial(world, rng):
    (new, means), data = (each[:N_JUDGED] for each in population(world)), world.dataset(rng)
    study = ac.Study(ac.assess(data, [data.target.plain_model], seed=seed_from(rng), runtime=ONE_CORE))
    years, rates, power = new["years"].to_numpy(), study.final.rates(new), data.target.power
    at_the_means = (
        mean_tweedie_deviance(means / years, rates, sample_weight=years, power=power) * years.mean()
    )
    order = np.argsort(rates)
    exposure, outcome = (np.append(0, each[order].cumsum() / each.sum()) for each in (years, means))
    truths = {
        "deviance": at_the_means + deviance_of_chance(world),
        "gini": 1 - 2 * np.trapezoid(outcome, exposure),
    }
    slope = study.analysis("coefficients").tables["coefficients"].set_index("predictor").loc["x0"]
    # Observed over expected is judged where it matters, on a cohort that the model never saw.
    ratio = (
        study.validate(world.draw(world.n_rows, rng)[0])
        .analysis("cohort")
        .tables["figures"]
        .loc["observed_expected"]
    )
    return covers(study.result, truths) | {
        "ratio": ratio["lower"] <= means.sum() / (rates * years).sum() <= ratio["upper"],
        "slope": slope["lower"] <= SLOPES[0] <= slope["upper"],
        "zeros": np.mean(data.target.values == 0),
        "warned": bool(data.target.caution),
    }


def grades_trial(world, rng):
    new, data = (
        population(world)[0][:N_JUDGED],
        ac.Dataset(world.draw(world.n_rows, rng)[0], "y", kind="ordinal"),
    )
    study = ac.Study(ac.assess(data, ["proportional_odds"], seed=seed_from(rng), runtime=ONE_CORE))
    chances, grades = study.final.predict(new), new["y"].to_numpy()
    briers = [
        np.mean((chances[:, cut:].sum(axis=1) - (grades >= cut)) ** 2) for cut in range(1, chances.shape[1])
    ]
    kappa = cohen_kappa_score(grades, chances.argmax(axis=1), weights="quadratic")
    return covers(study.result, {"ranked_probability": np.mean(briers), "weighted_kappa": kappa})


def verdict_trial(world, rng):
    data = world.dataset(rng)
    verdict = ac.assess(data, default_models(data), seed=seed_from(rng), runtime=ONE_CORE).verdict()
    return {
        "prefers": verdict.beats_baseline and verdict.recommended != "baseline",
        "zeros": np.mean(data.target.values == 0),
    }


CLAIMS = (
    Claims(500, 3, shape=0.7),
    Claims(3000, 0.15, shape=0.5),
    *(Claims(5000, 0.09, severity=severity) for severity in SEVERITIES),
    Claims(1000, 0.09, severity="log-normal"),
)
GRADES = (Grades(150, (-1, 1)), Grades(400, (-2, -0.7, 0.7, 2)), Grades(1000, (0, 2, 3.5, 4.5)))
TWOFOLD = 0.5
"""The strength at which the highest fifth of the true rates averages twice the lowest."""


def report(study):
    def row(world):
        found = study.repeat(claims_trial, world, 0.5)
        shares = [Figure.mean_of(found[key]).percent for key in ("deviance", "gini", "ratio", "slope")]
        silent = found[found["warned"] == 0][["deviance", "gini", "ratio"]].mean(axis=1)
        about = [world.severity or "counts", f"{world.n_rows:,}", f"{found['zeros'].mean():.0%}"]
        return [*about, *shares, f"{found['warned'].mean():.0%}", f"{100 * silent.mean():.1f}"]

    header = ["Claims", "Rows", "Zeros", "Deviance", "Gini", "O/E ratio", "Rate ratio", "Warned"]
    return markdown([*header, "Covers where not warned"], map(row, CLAIMS))


def report_grades(study):
    def row(world):
        found = study.repeat(grades_trial, world, 0.5)
        return [
            f"{len(world.cuts) + 1}",
            f"{world.n_rows:,}",
            *(Figure.mean_of(found[key]).percent for key in found),
        ]

    return markdown(["Grades", "Rows", "Ranked probability score", "Weighted kappa"], map(row, GRADES))


def report_verdict(study):
    def row(strength, share):
        found = study.repeat(
            verdict_trial, Claims(50_000, 0.1, severity="log-normal", strength=strength), share
        )
        about = ["twofold" if strength else "not at all", f"{len(found)}", f"{found['zeros'].mean():.0%}"]
        return [*about, Figure.mean_of(found["prefers"]).percent]

    return markdown(
        ["The rates vary", "Tables", "Zeros", "A model is preferred"], map(row, (TWOFOLD, 0), (0.05, 0.1))
    )

"""KS, average precision, the partial AUC and weighted rows: by the default scheme, and on one test set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

import assess_core as ac
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Binary, Numeric
from assess_core.study.final_model import fit_final
from benchmarks.coverage.study import ONE_CORE, Study, markdown, percent, seed_from
from benchmarks.coverage.worlds import distance_for

RANKINGS = ("ks", "average_precision", "partial_auc")
WAYS = ("Default scheme", "One test set")
_COLUMNS = ["x0", "x1", "x2", "x3"]
_POPULATION_ROWS = 20_000
_FEWEST_EVENTS = 5


@dataclass(frozen=True)
class Scenario:
    n_rows: int
    event_share: float | None
    """None for a numeric outcome."""
    best_auc: float
    metrics: tuple[str, ...] = RANKINGS
    is_weighted: bool = False

    @property
    def label(self) -> str:
        outcome = f"{self.event_share:.0%} events, AUC {self.best_auc}" if self.event_share else "a number"
        return f"{self.n_rows:,} rows, {outcome}"

    def population(self, rng: np.random.Generator) -> pd.DataFrame:
        x = rng.standard_normal((_POPULATION_ROWS, len(_COLUMNS)))
        if self.event_share:
            y = (rng.random(len(x)) < self.event_share).astype(int)
            x += y[:, None] * distance_for(self.best_auc) / np.sqrt(len(_COLUMNS))
        else:
            y = x.mean(axis=1) + rng.standard_normal(len(x)) * np.exp(x[:, 0] / 4)
        return pd.DataFrame(x, columns=_COLUMNS).assign(y=y)

    def sample(self, rng: np.random.Generator) -> pd.DataFrame:
        """A weighted row's chance of being drawn depends on its outcome, on a predictor and on luck."""
        rows = self.population(rng)
        leaning = 0.4 * (rows["y"].clip(-1, 1) + rows["x0"]) + 0.5 * rng.standard_normal(len(rows))
        chances = np.exp(leaning * self.is_weighted)
        places = rng.choice(len(rows), self.n_rows, replace=False, p=chances / chances.sum())
        drawn = rows.assign(weight=1 / chances).iloc[places]
        has_too_few = self.event_share and drawn["y"].sum() < _FEWEST_EVENTS
        return self.sample(rng) if has_too_few else drawn

    def assess(self, rows: pd.DataFrame, models: list, seed: int) -> ac.Assessment:
        roles = {"weight": "weight"} if self.is_weighted else {"exclude": ["weight"]}
        data = ac.Dataset(rows, "y", 1 if self.event_share else None, **roles)
        return ac.assess(data, models, seed=seed, runtime=ONE_CORE)


_OF_CLASSES = ("auc", *RANKINGS, "brier", "log_loss", "accuracy", "sensitivity")
PLAIN = (
    Scenario(100, 0.5, 0.65),
    Scenario(100, 0.1, 0.8),
    Scenario(400, 0.2, 0.6),
    Scenario(400, 0.1, 0.93),
    Scenario(1500, 0.05, 0.8),
)
WEIGHTED = (
    Scenario(200, 0.3, 0.8, _OF_CLASSES, is_weighted=True),
    Scenario(600, 0.1, 0.8, _OF_CLASSES, is_weighted=True),
    Scenario(300, None, 0, ("rmse", "mae", "r2"), is_weighted=True),
)


def trial(scenario: Scenario, rng: np.random.Generator) -> dict[str, float]:
    """Two models, each with half of the predictors. The truth is their refits' figure on the population."""
    learner = "lda" if scenario.event_share else "linear"
    halves = {"a": _COLUMNS[:2], "b": _COLUMNS[2:]}
    models = [ac.Model(learner, name=name, columns=own) for name, own in halves.items()]
    fitted = scenario.assess(scenario.sample(rng), models, seed_from(rng))
    finals = {name: fit_final(fitted, name) for name in halves}
    tested, population = scenario.sample(rng), scenario.population(rng)
    tested = tested[["y", "weight"]].assign(**{name: each.predict(tested) for name, each in finals.items()})
    one_set = scenario.assess(tested, [ac.Predicted(name) for name in halves], 0)
    outcome = (Binary if scenario.event_share else Numeric)(population["y"].to_numpy(float))
    fresh, found = [Sample(outcome, each.predict(population)) for each in finals.values()], {}
    for key in scenario.metrics:
        truths = np.array([fitted.evidence(key).metric(each) for each in fresh])
        for way, result in zip(WAYS, (fitted, one_set), strict=True):
            summary, gap = result.summary(key), result.differences(key).iloc[0]
            found[f"{key}|{way}|figure"] = (
                (summary["lower"] <= truths) & (truths <= summary["upper"])
            ).mean()
            found[f"{key}|{way}|gap"] = gap["lower"] <= truths[0] - truths[1] <= gap["upper"]
            found[f"{key}|{way}|bias"] = (summary["estimate"] - truths).mean()
    return found


def _rows(study: Study, scenarios: Sequence[Scenario]) -> Iterable[list[str]]:
    for scenario in scenarios:
        trials = study.repeat(trial, scenario, 0.5)
        for key in scenario.metrics:
            cells = [scenario.label, f"`{key}`", f"{len(trials):,}"]
            for way in WAYS:
                figure, gap, bias = (trials[f"{key}|{way}|{what}"] for what in ("figure", "gap", "bias"))
                cells.append(f"{percent(figure)} / {percent(gap)} / {bias.mean():+.3f}")
            yield cells


def _report(study: Study, scenarios: Sequence[Scenario]) -> Iterable[str]:
    header = ["Scenario", "Metric", "Tables", *(f"{way}: covers / a difference / bias" for way in WAYS)]
    return markdown(header, _rows(study, scenarios))


def report(study: Study) -> Iterable[str]:
    return _report(study, PLAIN)


def report_weighted(study: Study) -> Iterable[str]:
    return _report(study, WEIGHTED)

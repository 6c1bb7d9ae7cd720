"""Intervals and differences of the further metrics, for models fitted here and for predictions brought."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

import assess_core as ac
from assess_core.metrics.sample import Sample
from assess_core.study.final_model import fit_final
from benchmarks.coverage.populations import SAMPLE_ROWS, sample
from benchmarks.coverage.study import ONE_CORE, Study, markdown, seed_from

NAMES = ("crash", "insurance", "diamonds", "marriage", "homes", "earnings", "computers")
RANKINGS = ("auc", "ks", "average_precision", "partial_auc")
CALLS = (
    "accuracy",
    "balanced_accuracy",
    "sensitivity",
    "specificity",
    "precision",
    "npv",
    "f1",
    "mcc",
    "kappa",
)
CALIBRATION = ("calibration_slope", "calibration_intercept", "observed_expected")
WAYS = ("Fitted here", "Brought, with folds", "Brought, one test set")


def cases(data):
    """Each row of the table, with the metric's key and options."""
    if not data.classes:
        return [(key, key, {}) for key in ("rmse", "mape", *CALIBRATION)]
    if data.kind == "multiclass":
        means = [
            (f"{key}, {way}", key, {"average": way})
            for key in ("sensitivity", "precision", "f1")
            for way in ("macro", "weighted")
        ]
        return [
            *(
                (key, key, {})
                for key in (
                    "auc",
                    "average_precision",
                    "accuracy",
                    "balanced_accuracy",
                    "mcc",
                    "kappa",
                    "cost",
                )
            ),
            *means,
        ]
    cut = {"threshold": 0.3}
    own = [
        *((key, key, {}) for key in RANKINGS),
        ("net_benefit", "net_benefit", cut),
        ("cost", "cost", {"costs": (3, 1)}),
    ]
    return [*own, *((key, key, cut) for key in CALLS), *((key, key, {}) for key in CALIBRATION)]


def brought(data, observed, predictions, **roles):
    labels = np.array(data.classes)[observed.astype(int)] if data.classes else observed
    frame, models = pd.DataFrame({"y": labels, **roles}), []
    for name, values in predictions.items():
        source = {label: f"{name} {label}" for label in data.classes} if values.ndim == 2 else name
        frame[list(source.values()) if values.ndim == 2 else name] = values
        models.append(ac.Predicted(source, name=name))
    return ac.assess(ac.Dataset(frame, "y", data.positive, **{role: role for role in roles}), models)


def trial(name: str, rng: np.random.Generator) -> dict[str, float]:
    data, new, observed = sample(name, rng)
    boosted = ac.Model("lightgbm", params={"n_estimators": 30, "learning_rate": 0.1})
    here = ac.assess(data, ["ridge", boosted], ac.KFold(10), seed=seed_from(rng), runtime=ONE_CORE)
    tests, fresh = here.plan.splits.test, {key: fit_final(here, key).predict(new) for key in here.names}
    held_out = {key: each.test for key, each in here.predictions.items()}
    with_folds = brought(data, data.target.values[tests.rows], held_out, fold=tests.owners)
    rows = rng.choice(len(new), SAMPLE_ROWS)
    one_set, found = (
        brought(data, observed.values[rows], {key: each[rows] for key, each in fresh.items()}),
        {},
    )
    for label, key, options in cases(data):
        truths = np.array(
            [here.evidence(key, **options).metric(Sample(observed, each)) for each in fresh.values()]
        )
        for way, result in zip(WAYS, (here, with_folds, one_set), strict=True):
            ends = result.summary(key, **options)[["lower", "upper"]].to_numpy()
            gap = result.differences(key, **options).iloc[0]
            if not np.isnan([*truths, *ends.ravel()]).any():
                found[f"{label}|{way}|figure"] = ((ends[:, 0] <= truths) & (truths <= ends[:, 1])).mean()
                found[f"{label}|{way}|gap"] = float(gap["lower"] <= truths[0] - truths[1] <= gap["upper"])
    return found


def report(study: Study) -> Iterable[str]:
    trials = pd.concat([study.repeat(trial, name, 0.15) for name in NAMES])
    labels = dict.fromkeys(column.partition("|")[0] for column in trials)
    rows = (
        [
            f"`{label}`",
            f"{trials[f'{label}|{WAYS[0]}|figure'].count():,}",
            *(
                " / ".join(
                    f"{100 * trials[f'{label}|{way}|{what}'].mean():.0f}" for what in ("figure", "gap")
                )
                for way in WAYS
            ),
        ]
        for label in labels
    )
    return markdown(["Metric", "Samples", *WAYS], rows)

"""What splitting does to an estimate: the schemes, their luck, leave-one-out's paradox, and intervals."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Mask
from assess_core.data.dataset import Dataset
from assess_core.engine.plan import Plan, make_plan
from assess_core.engine.predictions import baseline_predictions
from assess_core.inference.estimates import Estimate
from assess_core.inference.evidence import Evidence
from assess_core.inference.intervals import t_quantile
from assess_core.inference.spread import over_splits
from assess_core.metrics.formulas import error_rate
from assess_core.metrics.options import configured
from assess_core.metrics.sample import Sample
from assess_core.resampling import (
    Bootstrap,
    ForwardInTime,
    GroupedKFold,
    Holdout,
    KFold,
    LeaveOneOut,
    RepeatedHoldout,
    Scheme,
    ThreeWay,
)
from assess_core.teaching.discriminant import even_shift, gaussian_classes, lda_fits, true_auc, true_error

N_ANALYSTS = 100
N_STUDIES = 100
TEST_SHARE = 0.3
_PREDICTORS = 4


def _table(y: Floats, **roles: str) -> Dataset:
    """An outcome to be split. The predictor only keeps the rows distinct."""
    row = np.arange(len(y))
    frame = pd.DataFrame({"y": y.astype(int), "x": np.sin(row), "day": row, "customer": row // 3})
    return Dataset(
        frame[["y", "x", *roles.values()]], "y", 1, group=roles.get("group"), time=roles.get("time")
    )


def small_plan(key: str, n_rows: int, n_splits: int, seed: int) -> Plan:
    """A scheme carried out on a table small enough to see every row, a third of them events."""
    schemes: list[Scheme] = [
        Holdout(),
        RepeatedHoldout(n_splits),
        KFold(n_splits),
        LeaveOneOut(),
        Bootstrap(n_splits),
        ThreeWay(n_splits),
        GroupedKFold(n_splits),
        ForwardInTime(n_splits),
    ]
    roles = {"grouped": {"group": "customer"}, "forward": {"time": "day"}}.get(key, {})
    data = _table((np.arange(n_rows) % 3 == 0).astype(float), **roles)
    return make_plan(data, ["baseline"], next(item for item in schemes if item.key == key), seed=seed)


def times_tested(plan: Plan) -> tuple[int, int]:
    """The fewest and the most times that a row is tested."""
    counts = np.bincount(plan.splits.test.rows, minlength=plan.data.n_rows)
    return int(counts.min()), int(counts.max())


@dataclass(frozen=True, eq=False)
class Lottery:
    errors: dict[str, Floats]
    """For each scheme, the estimate of each analyst. All have the same table and their own shuffles."""
    truth: float
    """The error on new rows of the fit to the whole table."""

    def sd(self, scheme: str) -> float:
        return float(self.errors[scheme].std(ddof=1))


def split_errors(x: Floats, y: Floats, tests: Mask) -> Floats:
    """LDA's error rate on each test part; `tests` has shape (splits, rows)."""
    slopes, intercepts = lda_fits(x, y, ~tests)
    wrong = (slopes @ x.T >= -intercepts[:, None]) != (y == 1)
    errors: Floats = (wrong & tests).sum(axis=1) / tests.sum(axis=1)
    return errors


def holdout_lottery(n_rows: int, prevalence: float, n_repeats: int, seed: int) -> Lottery:
    rng, shift = np.random.default_rng(seed), even_shift(1.2, _PREDICTORS)
    n_events = round(n_rows * prevalence)
    y = (np.arange(n_rows) < n_events).astype(float)
    x = gaussian_classes(y, shift, rng)

    def shuffles(pattern: np.ndarray, count: int, *, stratify: bool = True) -> np.ndarray:
        strata = np.split(pattern, [n_events]) if stratify else [pattern]
        return np.hstack([rng.permuted(np.tile(part, (count, 1)), axis=1) for part in strata])

    # An even pattern gives every run of rows, and so each class, its share of the test part.
    tested = np.diff(np.round(np.arange(n_rows + 1) * TEST_SHARE)) > 0
    plain = shuffles(tested, 2 * N_ANALYSTS, stratify=False)
    plain = plain[(~plain @ y) > 0][:N_ANALYSTS]
    folds = shuffles(np.arange(n_rows) % 10, N_ANALYSTS)
    tests = {
        "One holdout": plain,
        "Stratified": shuffles(tested, N_ANALYSTS),
        "Stratified, repeated": shuffles(tested, N_ANALYSTS * n_repeats),
        "Ten-fold": (folds[:, None] == np.arange(10)[:, None]).reshape(-1, n_rows),
    }
    errors = {
        name: split_errors(x, y, rows).reshape(N_ANALYSTS, -1).mean(axis=1) for name, rows in tests.items()
    }
    slopes, intercepts = lda_fits(x, y, np.ones((1, n_rows), bool))
    return Lottery(errors, true_error(slopes[0], intercepts[0], shift, n_events / n_rows))


@dataclass(frozen=True, eq=False)
class Paradox:
    left_out: Sample
    """Each row's class, and the share of events among the other rows."""
    error: float
    five_fold_error: float


def majority_rule(n_rows: int, n_events: int) -> Paradox:
    """The model that calls the commoner class of its training rows."""
    data = _table((np.arange(n_rows) < n_events).astype(float))
    left_out, folded = (
        Sample(data.target.values[splits.test.rows], baseline_predictions(data, splits).test)
        for splits in (LeaveOneOut().split(data, 0), KFold(5).split(data, 0))
    )
    return Paradox(left_out, error_rate(left_out, 0.5), error_rate(folded, 0.5))


@dataclass(frozen=True, eq=False)
class Studies:
    """Independent tables, each assessed on the splits of `plan`."""

    plan: Plan
    x: Floats
    aucs: Floats
    """Shape (studies, splits)."""
    truth: Floats
    """The AUC on new rows of each study's fit to all its rows."""


def studies(n_rows: int, n_splits: int, separation: float, seed: int) -> Studies:
    y, shift = (np.arange(n_rows) < n_rows // 2).astype(float), even_shift(separation, _PREDICTORS)
    plan = make_plan(_table(y), ["baseline"], RepeatedHoldout(n_splits, TEST_SHARE), seed=seed)
    x = gaussian_classes(y, shift, np.random.default_rng([seed, 1]), N_STUDIES)
    tests = plan.splits.test.rows.reshape(n_splits, -1)
    trains = np.ones((n_splits + 1, n_rows), bool)
    np.put_along_axis(trains[:-1], tests, False, axis=1)
    slopes, _ = lda_fits(x, y, trains)
    scores = (slopes[:, :-1] @ x.mT)[:, np.arange(n_splits)[:, None], tests]
    # Mann and Whitney's U from the events' ranks. Continuous scores do not tie.
    ordered = np.take_along_axis(y[tests][None], scores.argsort(axis=2), axis=2)
    n_events, size = y[tests].sum(axis=1), tests.shape[1]
    aucs = (ordered @ np.arange(size) - n_events * (n_events - 1) / 2) / (n_events * (size - n_events))
    return Studies(plan, x, aucs, true_auc(slopes[:, -1], shift))


def study_intervals(found: Studies) -> dict[str, pd.DataFrame]:
    """Each study's 95% interval by the usual shortcut, and by Nadeau and Bengio's corrected t."""
    means, n_splits = found.aucs.mean(axis=1), found.aucs.shape[1]
    half = t_quantile(n_splits - 1, 0.95) * found.aucs.std(axis=1, ddof=1) / math.sqrt(n_splits)
    evidence = Evidence(found.plan, {}, configured("auc", "binary"))
    corrected = [
        evidence.interval(Estimate(float(aucs.mean()), over_splits(aucs, found.plan.splits)), 0.95)
        for aucs in found.aucs
    ]
    return {
        name: pd.DataFrame(
            {
                "estimate": means,
                "lower": lower,
                "upper": upper,
                "truth": found.truth,
                "covers": (lower <= found.truth) & (found.truth <= upper),
            }
        )
        for name, (lower, upper) in (
            ("Naive", (means - half, means + half)),
            ("Corrected", np.transpose(corrected)),
        )
    }

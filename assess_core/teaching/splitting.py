"""What splitting does to an estimate: the schemes, their luck, leave-one-out's paradox, and intervals."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Mask
from assess_core.data.dataset import Dataset
from assess_core.engine.plan import Plan, make_plan
from assess_core.engine.predictions import baseline_predictions
from assess_core.inference.estimates import from_splits
from assess_core.inference.intervals import t_quantile
from assess_core.inference.model_run import yardstick
from assess_core.metrics.catalogue import METRICS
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
N_SHUFFLES = 2000
GROUP_SIZE = 3
TEST_SHARE = 0.3
_PREDICTORS = 4


def _table(y: Floats, **roles: str) -> Dataset:
    """An outcome to be split: two classes, or a number. The predictor only keeps the rows distinct."""
    row = np.arange(len(y))
    frame = pd.DataFrame({"y": y, "x": np.sin(row), "day": row, "customer": row // GROUP_SIZE})
    return Dataset(frame[["y", "x", *roles.values()]], "y", group=roles.get("group"), time=roles.get("time"))


def most_splits(key: str, n_rows: int) -> int:
    """A fold needs a group of its own, and a period a row from the later half."""
    return {"grouped": n_rows // GROUP_SIZE, "forward": n_rows // 2}.get(key, n_rows)


def small_plan(key: str, n_rows: int, n_splits: int, seed: int) -> Plan:
    """A scheme on a table small enough to see every row. The outcome is a number, so no class limits it."""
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
    data = _table(np.cos(np.arange(n_rows)), **roles)
    return make_plan(data, ["baseline"], next(item for item in schemes if item.key == key), seed=seed)


def times_tested(plan: Plan) -> tuple[int, int]:
    """The fewest and the most times that a row is tested."""
    counts = np.bincount(plan.splits.test.rows, minlength=plan.data.n_rows)
    return int(counts.min()), int(counts.max())


@dataclass(frozen=True, eq=False)
class Lottery:
    errors: dict[str, Floats]
    """For each scheme, the estimate of each analyst. All have the same table and their own shuffles."""
    sds: dict[str, float]
    """The SD of each scheme's estimate. A hundred single holdouts are too few to tell two SDs apart, so
    theirs come from N_SHUFFLES."""
    truth: float
    """The error on new rows of the fit to the whole table."""
    tested_share: float
    """Of events in a stratified test part, which must hold a whole number of them."""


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

    def dealt(pattern: np.ndarray, order: np.ndarray) -> np.ndarray:
        """Each row of `order` lists the table's rows, and they take the pattern's values in that order."""
        values = np.empty(order.shape, pattern.dtype)
        np.put_along_axis(values, order, pattern, axis=1)
        return values

    def shuffles(count: int) -> np.ndarray:
        return rng.permuted(np.tile(np.arange(n_rows), (count, 1)), axis=1)

    def by_class(order: np.ndarray) -> np.ndarray:
        return np.hstack(
            [order[rows].reshape(len(order), -1) for rows in (order < n_events, order >= n_events)]
        )

    # Both kinds of single holdout test the first rows of the same shuffles, so luck barely parts their SDs.
    n_tested, place, order = round(n_rows * TEST_SHARE), np.arange(n_rows), shuffles(N_SHUFFLES)
    events_tested = round(n_events * TEST_SHARE)
    stratified = np.where(
        place < n_events, place < events_tested, place - n_events < n_tested - events_tested
    )
    plain = dealt(place < n_tested, order)
    folds = dealt(place % 10, by_class(shuffles(N_ANALYSTS)))
    tests = {
        "One holdout": (plain[(~plain @ y) > 0], 1),
        "Stratified": (dealt(stratified, by_class(order)), 1),
        "Stratified, repeated": (dealt(stratified, by_class(shuffles(N_ANALYSTS * n_repeats))), n_repeats),
        "Ten-fold": ((folds[:, None] == np.arange(10)[:, None]).reshape(-1, n_rows), 10),
    }
    estimates = {
        name: split_errors(x, y, rows).reshape(-1, n_splits).mean(axis=1)
        for name, (rows, n_splits) in tests.items()
    }
    slopes, intercepts = lda_fits(x, y, np.ones((1, n_rows), bool))
    return Lottery(
        {name: values[:N_ANALYSTS] for name, values in estimates.items()},
        {name: float(values.std(ddof=1)) for name, values in estimates.items()},
        true_error(slopes[0], intercepts[0], shift, n_events / n_rows),
        events_tested / n_tested,
    )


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
        Sample(data.target.take(splits.test.rows), baseline_predictions(data, splits).test)
        for splits in (LeaveOneOut().split(data, 0), KFold(5).split(data, 0))
    )
    return Paradox(left_out, METRICS["error"](left_out), METRICS["error"](folded))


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


def study_intervals(simulation: Studies) -> dict[str, pd.DataFrame]:
    """Each study's 95% interval by the usual shortcut, and by Nadeau and Bengio's corrected t."""
    means, n_splits = simulation.aucs.mean(axis=1), simulation.aucs.shape[1]
    half = t_quantile(n_splits - 1, 0.95) * simulation.aucs.std(axis=1, ddof=1) / math.sqrt(n_splits)
    rows = yardstick(simulation.plan).held_out
    corrected = [from_splits(rows, METRICS["auc"], aucs).interval(0.95)[1:] for aucs in simulation.aucs]
    return {
        name: pd.DataFrame(
            {
                "estimate": means,
                "lower": lower,
                "upper": upper,
                "truth": simulation.truth,
                "covers": (lower <= simulation.truth) & (simulation.truth <= upper),
            }
        )
        for name, (lower, upper) in (
            ("Naive", (means - half, means + half)),
            ("Corrected", np.transpose(corrected)),
        )
    }

"""One candidate's predictions over all splits, and those that need no fit."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.data.dataset import Dataset
from assess_core.data.folds import in_order
from assess_core.memory import remembered
from assess_core.models.candidates import Ready, Score
from assess_core.models.predicted import Predicted
from assess_core.resampling.splits import NO_ROWS, Splits
from assess_core.wording import counted


@dataclass(frozen=True, eq=False)
class Predictions:
    """Arrays have shape (rows,), or (rows, classes) past two classes; NaN where a fit failed."""

    test: Floats
    """Aligned with `splits.test.rows`."""
    extra: Floats
    """Aligned with `splits.extra.rows`; empty where the splits have none."""
    apparent: Floats
    """From the fit to all rows, for those same rows."""
    is_probability: bool
    failures: Mapping[int, str] = field(default_factory=dict)
    """The error of each split that failed; -1 is the fit to all rows."""
    unconverged: tuple[int, ...] = ()
    """The splits whose fit stopped at its limit of iterations."""
    chosen: Mapping[int, Mapping[str, Any]] = field(default_factory=dict)
    """The settings that tuning chose in each split."""
    notes: tuple[str, ...] = ()
    """What the fit met in the data, such as collinear columns."""
    is_label: bool = False
    """Whether each row has only its predicted class, as a probability of 1."""

    @property
    def failed_splits(self) -> list[int]:
        return [number for number in self.failures if number >= 0]

    @property
    def apparent_failure(self) -> str | None:
        """The error of the fit to all rows."""
        return self.failures.get(-1)

    @property
    def all_notes(self) -> list[str]:
        """With the trouble in fitting that leaves the held-out figures standing."""
        notes = list(self.notes)
        if self.unconverged:
            notes.append(f"{counted(len(self.unconverged), 'fit')} stopped before converging.")
        if self.apparent_failure and not self.failed_splits:
            notes.append(f"The fit to all rows failed: {self.apparent_failure}")
        return notes


@remembered(64)
def gives_rates(data: Dataset, score: Ready) -> bool:
    return data.roles.exposure is not None and data.target.are_rates(score.values(data))


def score_predictions(score: Ready, data: Dataset, splits: Splits) -> Predictions:
    given = _as_given(score, data, splits)
    if not gives_rates(data, score):
        return given
    note = (
        f"It is taken as a rate, and multiplied by each row's '{data.roles.exposure}', which it leaves out."
    )
    return replace(
        given,
        test=data.target.take(splits.test.rows).exposed(given.test),
        extra=data.target.take(splits.extra_rows).exposed(given.extra),
        apparent=data.target.exposed(given.apparent),
        notes=(*given.notes, note),
    )


def _as_given(score: Ready, data: Dataset, splits: Splits) -> Predictions:
    values = score.values(data)
    if isinstance(score, Score):
        return Predictions(values[splits.test.rows], values[splits.extra_rows], values, score.is_probability)
    form, notes = score.form(data), tuple[str, ...]()
    if data.folds is not None and not _are_the_files_folds(data, splits):
        notes = ("The splits are not the file's own folds, so only each case's first prediction is used.",)
    elif score.fold is not None:
        is_used = own_folds(score, data, splits) is not None
        notes = ("It is judged in folds of its own." if is_used else "It is judged in the table's folds.",)
    tested = score.in_every_row(data)[_tested_cells(data, splits)]
    return Predictions(
        tested,
        values[splits.extra_rows],
        values,
        form == "probability",
        notes=notes,
        is_label=form == "label",
    )


def _are_the_files_folds(data: Dataset, splits: Splits) -> bool:
    return data.folds is not None and data.folds.same_as(splits.test.rows, splits.test.owners)


def _tested_cells(data: Dataset, splits: Splits) -> Indices:
    """The frame's row for each time that a row was tested."""
    if data.folds and _are_the_files_folds(data, splits):
        return data.folds.cells
    return data.rows[splits.test.rows]


def own_folds(model: Predicted, data: Dataset, splits: Splits) -> Indices | None:
    """The model's own fold for each test. Groups are paired fold by fold, so they need the table's."""
    if model.fold is None or data.units is not None or not _are_the_files_folds(data, splits):
        return None
    folds = in_order(data.frame[model.fold].iloc[_tested_cells(data, splits)])
    return folds if 0 < folds.max() < len(splits) else None


def own_labels(model: Predicted, data: Dataset, splits: Splits | None = None) -> Indices | None:
    """The class that the model called in each test, or for each row; -1 where it gave none."""
    if model.labels is None or data.follow_up:
        return None
    cells = data.rows if splits is None else _tested_cells(data, splits)
    return np.nan_to_num(data.outcomes_in(data.frame[model.labels]), nan=-1).astype(np.intp)[cells]


def yardstick_predictions(data: Dataset, splits: Splits) -> Predictions:
    """The baseline that a model must beat before a signal is claimed.

    Where the parts are drawn from the same rows, holding out rows of one class tilts the training shares
    towards the others, and mere guessing would beat them. There the shares of all rows stand in.
    """
    baseline = baseline_predictions(data, splits)
    if splits.traits.has_fixed_test_rows:
        return baseline
    shares = baseline.apparent
    return replace(baseline, test=shares[splits.test.rows], extra=shares[splits.extra_rows])


def baseline_predictions(data: Dataset, splits: Splits) -> Predictions:
    """Each training part's mean or class shares; those of all rows where nothing trains."""
    target = data.target
    rates, weights = target.per_unit(data.weights)
    weights = np.ones(data.n_rows) if weights is None else weights
    sets = splits.test if splits.train is None else splits.train
    terms = np.column_stack([weights, rates.reshape(data.n_rows, -1) * weights[:, None]])
    totals = terms.sum(axis=0)
    sums = np.add.reduceat(terms[sets.rows], sets.offsets[:-1])
    trains = splits.train_sizes.max() > 0
    if trains and splits.train is None:
        sums = totals - sums
    means = (sums[:, 1:] / sums[:, :1]).reshape(-1, *target.shape)
    if trains and target.weights is not None:
        means = np.array([_mean_on_their_own(data, split.train) for split in splits])
    test, extra = (
        means[NO_ROWS] if part is None else target.take(part.rows).exposed(means[part.owners])
        for part in (splits.test, splits.extra)
    )
    apparent = np.tile(totals[1:] / totals[0], (data.n_rows, 1)).reshape(-1, *target.shape)
    return Predictions(test, extra, target.exposed(apparent), target.predicts_probabilities)


def _mean_on_their_own(data: Dataset, rows: Indices) -> float:
    """A fit learns the weights for censoring from its own rows."""
    sampling = None if data.weights is None else data.weights[rows]
    outcome = data.target.take(rows).on_their_own(sampling)
    return float(np.average(outcome.values, weights=outcome.weighted(sampling)))

"""A run that has been checked and split, but not yet fitted."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any

import numpy as np

from assess_core.cells import lacking
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.candidates import Candidate, Model, Ready, Score, as_candidates
from assess_core.models.effort import effort_of, with_effort
from assess_core.models.resolving import resolve
from assess_core.resampling import AllRows, Scheme
from assess_core.resampling.default import recommend
from assess_core.resampling.forward import ForwardInTime
from assess_core.resampling.given import Given
from assess_core.resampling.outline import Outline
from assess_core.resampling.scheme import check_size
from assess_core.resampling.splits import Splits
from assess_core.wording import quoted

MAX_SEED = 2**32 - 1
_MOST_ROWS_DEALT_FOR_A_SKETCH = 300_000


@dataclass(frozen=True, eq=False)
class Plan:
    data: Dataset
    candidates: tuple[Candidate, ...]
    scheme: Scheme
    splits: Splits
    seed: int

    @property
    def models(self) -> list[Model]:
        """The candidates that need fitting."""
        return [candidate for candidate in self.candidates if isinstance(candidate, Model)]

    @property
    def scores(self) -> list[Ready]:
        """The candidates that are judged as they stand."""
        return [candidate for candidate in self.candidates if isinstance(candidate, Ready)]

    @property
    def given_columns(self) -> tuple[str, ...]:
        return tuple(column for item in self.scores for column in item.columns)

    @property
    def is_forward(self) -> bool:
        return isinstance(self.scheme, ForwardInTime)

    @property
    def description(self) -> str:
        """The scheme as it is carried out, to follow 'judged by'."""
        return self.sketch.description

    @property
    def sketch(self) -> "Sketch":
        return Sketch(self, self.scheme, self.splits.outline)

    def has_splits_of(self, other: "Plan") -> bool:
        """Whether a model would be fitted on exactly the same rows, with the same seeds, in both plans."""
        # Setting rows aside for a score copies the dataset but shares its frame.
        same_data = self.data.frame is other.data.frame and np.array_equal(self.data.rows, other.data.rows)
        return self.splits is other.splits or (
            same_data and self.seed == other.seed and self.splits.same_as(other.splits)
        )

    def with_only(self, names: Iterable[str]) -> "Plan":
        kept = set(names)
        return replace(self, candidates=tuple(item for item in self.candidates if item.name in kept))

    def with_more(self, models: Iterable[Any]) -> "Plan":
        """The same splits, with more candidates."""
        candidates = resolve(
            [*self.candidates, *as_candidates(models)], self.data, is_forward=self.is_forward
        )
        plan = replace(self, candidates=candidates)
        has_every_column = any(set(model.columns or ()) >= set(self.data.predictors) for model in self.models)
        remedy = "Assess it with the others from the start."
        for item in plan.candidates[len(self.candidates) :]:
            if isinstance(item, Model):
                if _with_copies_to([item], self.data) is not self.data:
                    raise InputError(f"The splits part rows that are copies to {item.name}. {remedy}")
            elif np.isnan(item.values(self.data)).any():
                raise InputError(f"{quoted(item.columns)} has missing values. {remedy}")
            elif has_every_column and set(item.columns) & set(self.data.predictors):
                raise InputError(
                    f"{quoted(item.columns)} was a predictor of the models already fitted. {remedy}"
                )
        _check_fitting_is_allowed(plan.candidates, self.scheme)
        return plan


@dataclass(frozen=True, eq=False)
class Sketch:
    """A plan of which only the first repeats need have been dealt, so that it can be costed at once."""

    start: Plan
    scheme: Scheme
    outline: Outline

    @property
    def description(self) -> str:
        return self.scheme.describe(self.outline)

    def completed(self) -> Plan:
        start = self.start
        if self.scheme is start.scheme:
            return start
        return replace(start, scheme=self.scheme, splits=self.scheme.split(start.data, start.seed))

    def has_splits_of(self, other: Plan) -> bool:
        start = self.start
        if self.scheme is start.scheme:
            return start.has_splits_of(other)
        return (start.data, self.scheme, start.seed) == (other.data, other.scheme, other.seed)


def make_plan(data: Dataset, models: Iterable[Any], scheme: Any = None, *, seed: int = 0) -> Plan:
    return sketch_plan(data, models, scheme, seed=seed).completed()


def sketch_plan(
    data: Dataset, models: Iterable[Any] | None, scheme: Any = None, *, seed: int = 0, effort: str = "quick"
) -> Sketch:
    """Check the models and the scheme against the data. Raises InputError for what cannot work."""
    if not isinstance(data, Dataset):
        raise InputError("The data must be a Dataset, such as Dataset(frame, outcome='y').")
    if not isinstance(seed, Integral) or not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be a whole number from 0 to {MAX_SEED:,}, not {seed!r}.")
    is_left_to_the_time = scheme is None and data.times is not None
    is_forward = isinstance(recommend(data).scheme if is_left_to_the_time else scheme, ForwardInTime)
    candidates = resolve(with_effort(models, data, effort), data, is_forward=is_forward)
    data = with_every_score(data, [item for item in candidates if isinstance(item, Ready)])
    fitted = [item for item in candidates if item.is_fitted]
    data = _with_copies_to(fitted, data)
    if scheme is None:
        scheme = recommend(data, fits=bool(fitted), effort=effort_of(candidates)).scheme
    scheme = _as_scheme(scheme)
    _check_fitting_is_allowed(candidates, scheme)
    return _sketched(data, candidates, scheme, int(seed))


def _sketched(data: Dataset, candidates: tuple[Candidate, ...], scheme: Scheme, seed: int) -> Sketch:
    setting = None if scheme.is_given else scheme.repeats_in
    most_repeats = max(_MOST_ROWS_DEALT_FOR_A_SKETCH // data.n_rows, 2)
    if setting is None or (n_repeats := getattr(scheme, setting)) <= most_repeats:
        return Plan(data, candidates, scheme, scheme.split(data, seed), seed).sketch
    shorter = replace(scheme, **{setting: most_repeats})
    start = Plan(data, candidates, shorter, shorter.split(data, seed), seed)
    check_size(data, n_repeats * (2 if start.splits.traits.draws_with_replacement else 1))
    return Sketch(start, scheme, start.splits.outline.repeated(n_repeats))


def with_every_score(data: Dataset, scores: Iterable[Ready]) -> Dataset:
    """Only the rows that have all these scores, so that every candidate is judged on the same ones."""
    for score in scores:
        reason = (
            f"no score in '{score.column}'"
            if isinstance(score, Score)
            else f"no prediction from {score.name}"
        )
        data = data.without_rows(lacking(score.values(data)), reason)
    return data


def _with_copies_to(models: Iterable[Candidate], data: Dataset) -> Dataset:
    """Rows that some model cannot tell apart count as copies."""
    return data.with_copies_in(model.columns or () for model in models if not model.traits.is_naive)


def _check_fitting_is_allowed(candidates: tuple[Candidate, ...], scheme: Scheme) -> None:
    if isinstance(scheme, AllRows) and any(candidate.is_fitted for candidate in candidates):
        raise InputError("A model cannot be judged on the rows that it was fitted to. Choose another scheme.")


def _as_scheme(scheme: Any) -> Scheme:
    if isinstance(scheme, Scheme):
        return scheme
    if not isinstance(scheme, str | type):
        if hasattr(scheme, "split"):
            return Given(scheme)
        if isinstance(scheme, Iterable):
            return Given(list(scheme))
    raise InputError(
        f"{scheme!r} is not a scheme. Give one such as KFold(10), a scikit-learn splitter, or index pairs."
    )

"""Choosing a model's settings, and a blend's weights, on splits of the training part alone."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.engine.problem import Problem
from assess_core.models.blending import settled_params, weights_of
from assess_core.models.candidates import Model
from assess_core.resampling.inner import INNER_FOLDS, inner_folds, inner_periods
from assess_core.resampling.splits import Split

_STEPS = 20
_CLEARLY_LESS = 0.99


@dataclass(frozen=True, eq=False)
class Fit:
    """One model on one split."""

    values: Floats | None
    """The predictions for `split.predicted`; None after a failure."""
    error: str | None = None
    converged: bool = True
    chosen: Mapping[str, Any] = field(default_factory=dict)
    """The settings that tuning chose."""
    inner: Floats | None = None
    """Their held-out predictions within the training part, from which a blend learns its weights."""


Fitting = Callable[[Sequence[Model], Sequence[Split]], list[list[Fit]]]


@dataclass(frozen=True, eq=False)
class Tuning:
    problem: Problem
    split: Split

    @cached_property
    def inner_splits(self) -> list[Split]:
        problem, split, train = self.problem, self.split, self.split.train
        pairs = []
        if problem.times is not None:
            pairs = inner_periods(train, problem.target, problem.times, problem.units)
        if not pairs:
            seed = problem.seed_for(split.number)
            pairs = inner_folds(train, problem.target, problem.units, INNER_FOLDS, seed)
        return [Split(split.number, split.n_rows, train[test], train[rest]) for rest, test in pairs]

    def best_settings(self, model: Model, fit: Fitting) -> Fit:
        """The grid's settings with the least loss, and the first of equals. It has no values yet."""
        best, least, errors = None, np.inf, list[str]()
        for points in model.stages:
            to_beat = _CLEARLY_LESS * least
            rows = fit([model.with_params(params) for params in points], self.inner_splits)
            errors += [each.error for row in rows for each in row if each.error]
            for params, values in zip(points, map(_joined, rows), strict=True):
                if values is not None and (loss := self._loss(model, values)) < least:
                    best, least = Fit(None, chosen=params, inner=values), loss
            # More rounds cost three times as much, so they are tried only while the loss still falls.
            if least >= to_beat:
                break
        if best is None:
            raise ValueError(next(iter(errors), "No setting gave a finite loss."))
        return best

    def _best_weights(self, blend: Model, tuned: Mapping[str, Fit]) -> dict[str, float]:
        """Twenty times, the member that helps most is added to the mean (Caruana and others 2004)."""
        held_out = {key: fit.inner for key, fit in tuned.items() if fit.inner is not None}
        total: Floats | float = 0
        picks = list[str]()
        for count in range(1, _STEPS + 1):
            losses = {key: self._loss(blend, (total + values) / count) for key, values in held_out.items()}
            picks.append(min(losses, key=losses.__getitem__))
            total = total + held_out[picks[-1]]
        return {key: picks.count(key) / _STEPS for key in held_out if key in picks}

    def blended(self, blend: Model, members: Mapping[str, Fit]) -> Fit:
        """From its members' fits on this split, by their keys.

        While the weights are learnt, a member that failed is left out. Once they are settled, each is needed.
        """
        failed = [fit for fit in members.values() if fit.values is None]
        if not blend.learns_weights:
            return failed[0] if failed else Fit(_weighted_mean(weights_of(blend), members))
        if len(failed) == len(members):
            return failed[0]
        weights = self._best_weights(blend, members)
        chosen = settled_params({key: (weights.get(key, 0), fit.chosen) for key, fit in members.items()})
        return Fit(_weighted_mean(weights, members), chosen=chosen)

    @cached_property
    def _tested(self) -> Indices:
        return np.concatenate([split.test for split in self.inner_splits])

    def _loss(self, model: Model, values: Floats) -> float:
        """The outcome's own loss, or the errors of a bare decision score."""
        target = self.problem.target
        weights = target.weighted(self.problem.weights)
        is_a_score = target.form_of(is_probability=model.gives_probabilities) == "score"
        losses = target.take(self._tested).misfits((values > 0).astype(float) if is_a_score else values)
        return float(losses.sum() if weights is None else losses @ weights[self._tested])


def _weighted_mean(weights: Mapping[str, float], fits: Mapping[str, Fit]) -> Floats:
    return np.asarray(sum(weight * np.asarray(fits[key].values) for key, weight in weights.items()))


def _joined(fits: Sequence[Fit]) -> Floats | None:
    parts = [fit.values for fit in fits if fit.values is not None]
    return np.concatenate(parts) if len(parts) == len(fits) else None

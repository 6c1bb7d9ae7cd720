"""Fitting models that share their columns on a batch of splits. A failed fit is returned, not raised."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn.pipeline import Pipeline

from assess_core.arrays import Indices, Mask
from assess_core.engine.problem import Problem
from assess_core.engine.tuning import Fit, Tuning
from assess_core.memory import remembered
from assess_core.models import fitting
from assess_core.models.blend_model import BlendedClassifier, BlendedRegressor
from assess_core.models.blending import members_of, weights_of
from assess_core.models.candidates import Model
from assess_core.models.estimators import Training
from assess_core.models.linear.fast import FastFits
from assess_core.outcomes import Prediction
from assess_core.preparation.encoders import Encoder, Raw, RawColumn
from assess_core.preparation.encoding import Predictors, Prepared, codes, indicators, prepare, raw
from assess_core.preparation.pipeline import as_step
from assess_core.resampling.inner import inner_folds
from assess_core.resampling.splits import Split

_DESIGNS_KEPT = 3
_LONGEST_REASON = 300


class Fitter:
    """Fits on one Problem, keeping its most recent encodings. Threads may share it."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[type["Fitter"], tuple[Problem]]:
        return Fitter, (self.problem,)

    def fast_fits(self, model: Model) -> FastFits:
        with self._lock:  # So that threads do not each encode the same columns.
            return self._fast_fits(self.problem.predictors_of(model))

    @remembered(_DESIGNS_KEPT)
    def _fast_fits(self, predictors: Predictors) -> FastFits:
        return FastFits(predictors, self.problem.target, self.problem.weights)

    def fit(self, models: Sequence[Model], splits: Sequence[Split]) -> list[list[Fit]]:
        """A Fit for each model and split. The models have the same columns."""
        try:
            fits = self._fit_fast(models, splits)
        except np.linalg.LinAlgError:  # Numbers so large that their squares overflow.
            fits = {}
        for place, split in enumerate(splits):
            shared = cache(partial(prepare, train=split.train, predicted=split.predicted))
            for index, model in enumerate(models):
                if (index, place) not in fits:
                    fits[index, place] = self._attempt(model, split, shared)
        return [[fits[index, place] for place in range(len(splits))] for index in range(len(models))]

    def prepared(self, model: Model, split: Split) -> Prepared:
        """For a model of encoded columns: those that it is fitted on, and asked about."""
        prepared = prepare(self.problem.predictors_of(model), split.train, split.predicted)
        return prepared.without_reference if model.traits.drops_reference else prepared

    def steps(self, model: Model, split: Split) -> tuple[Pipeline, Prepared, Mapping[str, Any]]:
        """For a model of encoded columns: the fitted steps, the columns that they take, and any tuning."""
        chosen = self._tune(model, split)
        prepared = self.prepared(model, split)
        return self._fit_estimator(model.with_params(chosen), split, prepared.train), prepared, chosen

    def pipeline(self, model: Model, split: Split | None = None) -> tuple[Pipeline, Mapping[str, Any]]:
        """A scikit-learn pipeline, fitted to all rows or in one split, and what tuning chose.

        Its steps are "prepare", which takes the study's columns, then those of `fitting.fit`.
        """
        split = split or Split.apparent(self.problem.n_rows)
        chosen = self._tune(model, split)
        model = model.with_params(chosen)
        if model.traits.is_blend:
            return self._blended_pipeline(model, split), chosen
        encoder = self._encoder(model, split.train)
        fitted = self._fit_estimator(model, split, self._to_fit(model, encoder, split.train), is_final=True)
        return Pipeline([("prepare", as_step(encoder)), *fitted.steps]), chosen

    def _encoder(self, model: Model, train: Indices) -> Encoder:
        predictors = self.problem.predictors_of(model)
        if model.takes_raw_columns or not model.columns:
            return raw(predictors, train, self.problem.raw, as_categories=model.needs_category_types)
        if model.takes_codes:
            return codes(predictors, train)
        return indicators(predictors, train, drops_reference=model.traits.drops_reference)

    def _encoded(self, model: Model, encoder: Encoder, rows: Indices) -> Any:
        if isinstance(encoder, Raw):
            return encoder(self.problem.raw.iloc[rows])
        return self.problem.predictors_of(model).encoded(encoder, rows)

    def _to_fit(self, model: Model, encoder: Encoder, train: Indices) -> Any:
        x = self._encoded(model, encoder, train)
        if not isinstance(encoder, Raw):
            self.problem.predictors_of(model).cross_fit(x, train)
        return x

    def _fit_fast(self, models: Sequence[Model], splits: Sequence[Split]) -> dict[tuple[int, int], Fit]:
        """By the positions of the model and the split. A fit that is declined is absent."""
        chosen = [index for index, model in enumerate(models) if self.problem.is_one_fast_fit(model)]
        if not chosen:
            return {}
        fast = self.fast_fits(models[chosen[0]])
        parts = [
            fast.part(split.train, split.test if split.given_train is None else None) for split in splits
        ]
        coefficients = fast.coefficients([models[index] for index in chosen], parts)
        fits: dict[tuple[int, int], Fit] = {}
        for place, split in enumerate(splits):
            of_split = zip(chosen, (row[place] for row in coefficients), strict=True)
            solved = {index: values for index, values in of_split if values is not None}
            predictions = fast.predict(list(solved.values()), split.predicted)
            for index, values in zip(solved, predictions, strict=True):
                if np.isfinite(values).all():
                    fits[index, place] = Fit(values)
        return fits

    def _attempt(self, model: Model, split: Split, shared: Callable[[Predictors], Prepared]) -> Fit:
        try:
            if model.traits.is_blend:
                return self._blend(model, split)
            if model.grid:
                tuned = Tuning(self.problem, split).best_settings(model, self.fit)
                fit = self.fit([model.with_params(tuned.chosen)], [split])[0][0]
                return fit if fit.error else replace(fit, chosen=tuned.chosen, inner=tuned.inner)
            return self._fit_plain(model, split, shared)
        # An estimator may raise anything, and one failure must not end the run.
        except Exception as error:
            return Fit(None, error=reason_for(error))

    def _fit_plain(self, model: Model, split: Split, shared: Callable[[Predictors], Prepared]) -> Fit:
        problem = self.problem
        if model.takes_raw_columns or model.takes_codes:
            encoder = self._encoder(model, split.train)
            train = self._to_fit(model, encoder, split.train)
            predicted = self._encoded(model, encoder, split.predicted)
        else:
            prepared = shared(problem.predictors_of(model))
            prepared = prepared.without_reference if model.traits.drops_reference else prepared
            train, predicted = prepared.train, prepared.predicted
            if not model.type:
                # An estimator of the user's own might write into the arrays that the others share.
                train, predicted = train.copy(), predicted.copy()
        fitted = self._fit_estimator(model, split, train)
        values = problem.target.predict(fitted, predicted)
        if len(values) != len(split.predicted) or not np.isfinite(values).all():
            raise ValueError("The model did not give a finite prediction for every row.")
        values = problem.target.take(split.predicted).exposed(values)
        return Fit(values, converged=not fitting.reached_iteration_limit(fitted))

    def _fit_estimator(self, model: Model, split: Split, x: Any, *, is_final: bool = False) -> Pipeline:
        problem, train = self.problem, split.train
        seed = problem.seed_for(split.number)
        sampling = None if problem.weights is None else problem.weights[train]
        used: Indices | Mask | slice
        outcome, used, weights = problem.target.take(train).for_a_fit(
            sampling, of_hazards=Prediction.HAZARD in model.traits.builds
        )
        if weights is not sampling and not fitting.takes_weights(model):
            drawn = _drawn_by(weights, seed)
            outcome, weights = outcome.take(drawn), None
            used = np.arange(len(train))[used][drawn]
        inner = partial(inner_folds, train[used], problem.target, problem.units, seed=seed)
        n_coded = len(problem.predictors_of(model).categorical) if model.takes_codes else 0
        training = Training(outcome, x.shape[1], inner, n_coded)
        return fitting.fit(model, fitting.rows_of(x, used), weights, training, seed, is_final=is_final)

    def _tune(self, model: Model, split: Split) -> Mapping[str, Any]:
        """What tuning chooses in the training part; nothing for a model that is not tuned."""
        if model.learns_weights:
            blend = self._blend(model, split)
            if blend.error:
                raise ValueError(blend.error)
            return blend.chosen
        return Tuning(self.problem, split).best_settings(model, self.fit).chosen if model.grid else {}

    def _blend(self, blend: Model, split: Split) -> Fit:
        members = members_of(blend)
        fits = [fit for (fit,) in self.fit(list(members.values()), [split])]
        return Tuning(self.problem, split).blended(blend, dict(zip(members, fits, strict=True)))

    def _blended_pipeline(self, blend: Model, split: Split) -> Pipeline:
        """Each member prepares the columns in its own way."""
        members = {key: self.pipeline(member, split)[0] for key, member in members_of(blend).items()}
        kind = self.problem.target.estimator(classifier=BlendedClassifier, regressor=BlendedRegressor)
        as_they_are = Raw(tuple(RawColumn(name, None) for name in blend.columns or ()))
        return Pipeline([("prepare", as_step(as_they_are)), ("model", kind(members, weights_of(blend)))])


def reason_for(error: Exception) -> str:
    """An estimator's message, on one short line."""
    return " ".join(str(error).split())[:_LONGEST_REASON] or type(error).__name__


def _drawn_by(weights: Any, seed: int) -> Indices:
    """As many rows again, each as near to its weight's share as whole numbers allow."""
    marks = (np.arange(len(weights)) + np.random.default_rng(seed).random()) / len(weights)
    return np.searchsorted(weights.cumsum() / weights.sum(), marks).clip(max=len(weights) - 1)

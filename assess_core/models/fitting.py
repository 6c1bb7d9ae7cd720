"""Fitting one Model with scikit-learn, on rows that are already encoded."""

import threading
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import clone, is_classifier, is_regressor
from sklearn.compose import TransformedTargetRegressor
from sklearn.feature_selection import SelectKBest, f_classif, f_regression
from sklearn.frozen import FrozenEstimator
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import FunctionTransformer, MinMaxScaler
from sklearn.utils.validation import has_fit_parameter

from assess_core.arrays import Floats
from assess_core.errors import InputError
from assess_core.models.candidates import Model
from assess_core.models.catalogue import RESHAPING
from assess_core.models.estimators import Training
from assess_core.models.libraries import BOOSTERS, category_parameters, is_booster, library_of
from assess_core.models.reshaping import reshape
from assess_core.models.splines import Splines
from assess_core.outcomes import Outcome
from assess_core.preparation.units import is_lost_to_rounding
from assess_core.wording import unknown

_SMEARING_FOLDS = 3
_SAFE_UNITS = "safe_units"
_WIDEST_FOR_A_RANK = 50
_LIBLINEAR = threading.Lock()
"""It has one random generator for the whole process, so fits in two threads would disturb each other."""


def build(model: Model, training: Training, seed: int) -> Any:
    """The unfitted estimator, with the model's parameters and every open random state set."""
    settings = {name: value for name, value in model.settings.items() if name not in RESHAPING}
    builder = model.traits.build_for(training.outcome)
    estimator = builder(training, **settings) if model.type else clone(model.estimator)
    known = estimator.get_params()
    params = {name: seed for name, value in known.items() if name.endswith("random_state") and value is None}
    parts = {"": estimator} | {f"{name}__": value for name, value in known.items()}
    for path, part in parts.items():
        if is_booster(part):
            params |= {f"{path}{name}": value for name, value in _booster_params(part, training).items()}
        elif hasattr(part, "get_n_splits") and getattr(part, "random_state", 0) is None:
            part.random_state = seed
    params |= {_path_of(name, model, estimator): value for name, value in model.estimator_params.items()}
    return estimator.set_params(**params)


def _booster_params(booster: Any, training: Training) -> dict[str, Any]:
    params = category_parameters(booster, training.n_columns, training.n_coded)
    takes_every_core = getattr(booster, "n_jobs", 1) is None
    return params | {"n_jobs": 1} if takes_every_core else params


def _path_of(name: str, model: Model, estimator: Any) -> str:
    """The catalogue wraps some estimators, so a parameter's plain name may belong to an inner one."""
    known = estimator.get_params()
    if paths := [path for path in known if path == name or (model.type and path.endswith(f"__{name}"))]:
        return str(min(paths, key=len))
    if library_of(estimator) in BOOSTERS:  # It takes more than it lists.
        return name
    plain_names = {path.rpartition("__")[2] if model.type else path for path in known}
    raise InputError(unknown(f"'{model.name}' parameter", name, [*model.settings, *sorted(plain_names)]))


def check_buildable(model: Model, outcome: Outcome) -> None:
    """Raise InputError for a wrong parameter name or the wrong sort of estimator, before any fit."""
    if model.traits.is_blend:
        return
    for variant in model.variants:
        estimator = build(variant, Training(outcome, 10, lambda folds: []), seed=0)
    is_the_wrong_sort = outcome.estimator(classifier=is_regressor, regressor=is_classifier)
    if not model.type and is_the_wrong_sort(estimator):
        raise InputError(f"The outcome is {outcome.label}, so '{model.name}' must be a {outcome.task}.")
    if outcome.n_equations > 1 and not hasattr(estimator, "predict_proba"):
        raise InputError(f"'{model.name}' gives no probabilities, which three or more classes need.")


def takes_weights(model: Model) -> bool:
    if model.type:
        return model.type.takes_weights
    last = model.estimator[-1] if isinstance(model.estimator, Pipeline) else model.estimator
    return bool(has_fit_parameter(last, "sample_weight"))


def fit(
    model: Model,
    x: Floats | pd.DataFrame,
    weights: Floats | None,
    training: Training,
    seed: int,
    *,
    is_final: bool = False,
) -> Pipeline:
    """The fitted steps that follow preprocessing: "select" and any reshaping, if asked for, and "model"."""
    if model.log_outcome:
        return _fit_logarithm(model, x, weights, training, seed, is_final)
    outcome, y = training.outcome, training.outcome.to_fit
    steps, x = _steps_before(model, x, weights, outcome, is_final)
    training = replace(training, n_columns=x.shape[1], rank=partial(_rank, x), weights=weights)
    estimator = build(model, training, seed)
    is_built_as_usual = not any(map(outcome.offers, model.traits.builds))
    is_rounded = model.traits.rounds_the_outcome and is_built_as_usual and is_regressor(estimator)
    if is_rounded and is_lost_to_rounding(y.mean(), y.std()):
        estimator = _in_safe_units(estimator)
    _fit_estimator(model, estimator, x, y, weights)
    if is_built_as_usual and (lowest := outcome.lowest_prediction(weights)):
        at_least = FunctionTransformer(inverse_func=partial(np.maximum, lowest), check_inverse=False)
        estimator = _followed_by(at_least, estimator)
    return Pipeline([*steps, ("model", estimator)])


def _steps_before(
    model: Model, x: Any, weights: Floats | None, outcome: Outcome, is_final: bool
) -> tuple[list[tuple[str, Any]], Any]:
    """Any selection, reshaping and splines, fitted, and the columns that they make of x."""
    steps = []
    if model.select is not None and model.select < x.shape[1]:
        f_test = outcome.estimator(classifier=f_classif, regressor=f_regression)
        selector = SelectKBest(f_test, k=model.select)
        x = selector.fit_transform(x, outcome.values)
        steps.append(("select", selector))
    if model.reshaping:
        reshaping, x = reshape(model.reshaping, np.asarray(x, float), outcome, weights)
        steps += reshaping
    if model.traits.has_splines:
        plain = np.asarray(x, float)
        splines = Splines.of(plain, model.settings["flexibility"])
        steps.append(("splines", splines.portable(plain) if is_final else splines))
        x = splines.transform(plain)
    return steps, x


def _fit_estimator(model: Model, estimator: Any, x: Any, y: Any, weights: Floats | None) -> None:
    solvers = [value for name, value in estimator.get_params().items() if name.endswith("solver")]
    try:
        with _LIBLINEAR if "liblinear" in solvers else nullcontext():
            if weights is None or not takes_weights(model):
                estimator.fit(x, y)
            else:
                _fit_weighted(model, estimator, x, y, weights / weights.mean())
    except UserWarning as warning:  # A neural net turns Ctrl-C into one.
        if isinstance(warning.__context__, KeyboardInterrupt):
            raise warning.__context__ from None
        raise


def _followed_by(way_back: Any, fitted: Any) -> Any:
    """A regressor whose predictions go through the inverse of a transformer."""
    wrapped = TransformedTargetRegressor(FrozenEstimator(fitted), transformer=way_back, check_inverse=False)
    # The frozen estimator ignores these rows; the call only readies the way back.
    return wrapped.fit(np.zeros((1, 1)), np.ones(1))


def _in_safe_units(regressor: Any) -> Any:
    """The outcome runs from 1 to 2, since some objectives need it positive. XGBoost answers in float32."""
    to_float64 = FunctionTransformer(inverse_func=partial(np.asarray, dtype=float), check_inverse=False)
    units = Pipeline([(_SAFE_UNITS, MinMaxScaler((1, 2))), ("precision", to_float64)])
    return TransformedTargetRegressor(regressor, transformer=units, check_inverse=False)


def _rank(x: Any) -> int:
    """A wide table is taken to have as many directions as any model asks for."""
    if x.shape[1] > _WIDEST_FOR_A_RANK:
        return int(min(x.shape))
    return int(np.linalg.matrix_rank(np.asarray(x - x.mean(axis=0), float)))


def _fit_logarithm(
    model: Model, x: Any, weights: Floats | None, training: Training, seed: int, is_final: bool
) -> Pipeline:
    """With Duan's (1983) smearing factor, without which it would predict the median and not the mean."""
    plain, y = replace(model, log_outcome=False), training.outcome.values
    logs = replace(training.outcome, values=np.log(y))
    fitted = fit(plain, x, weights, replace(training, outcome=logs), seed, is_final=is_final)
    residuals = logs.values - logs.predict(fitted, x)
    # A flexible model's own residuals are too small, so they come from folds of the training rows.
    for rest, test in () if model.traits.is_linear else training.inner_splits(_SMEARING_FOLDS):
        part = replace(training, outcome=logs.take(rest))
        inner = fit(plain, rows_of(x, rest), None if weights is None else weights[rest], part, seed)
        residuals[test] = logs.values[test] - logs.predict(inner, rows_of(x, test))
    smearing = partial(np.multiply, np.average(np.exp(residuals), weights=weights))
    way_back = make_pipeline(
        FunctionTransformer(inverse_func=smearing, check_inverse=False),
        FunctionTransformer(np.log, np.exp, check_inverse=False),
    )
    return Pipeline([*fitted.steps[:-1], ("model", _followed_by(way_back, fitted[-1]))])


def rows_of(x: Any, rows: Any) -> Any:
    return x.iloc[rows] if isinstance(x, pd.DataFrame) else x[rows]


def innermost(steps: Any) -> Any:
    """The fitted estimator, without the steps before it or any change of the outcome's scale around it."""
    return _layers(steps)[-1]


def is_of_hazards(steps: Any) -> bool:
    return hasattr(steps[-1], "log_hazard")


def is_rescaled(steps: Any) -> bool:
    """Whether the innermost estimator saw the outcome in units that were chosen against rounding."""
    transformers = (getattr(layer, "transformer", None) for layer in _layers(steps))
    return any(_SAFE_UNITS in getattr(each, "named_steps", ()) for each in transformers)


def in_outcome_units(steps: Any, values: Floats) -> Floats:
    """Values of the innermost estimator, as the whole model would give them."""
    for way_back in ways_back(steps):
        values = way_back.inverse_transform(values[:, None]).ravel()
    return values


def ways_back(steps: Any) -> list[Any]:
    """The transformers of the outcome, in the order in which they are undone."""
    layers = reversed(_layers(steps))
    return [layer.transformer_ for layer in layers if isinstance(layer, TransformedTargetRegressor)]


def _layers(steps: Any) -> list[Any]:
    layers = [steps[-1]]
    while isinstance(last := layers[-1], TransformedTargetRegressor | FrozenEstimator):
        layers.append(last.estimator if isinstance(last, FrozenEstimator) else last.regressor_)
    return layers


def linear_terms(score: Callable[[Floats], Any], width: int) -> Floats:
    """The intercept and slopes, read off a linear score itself, whatever selects or rotates within it."""
    intercept = score(np.zeros((1, width)))
    blocks = (np.eye(min(500, width - start), width, start) for start in range(0, width, 500))
    return np.concatenate([intercept, *(score(block) - intercept for block in blocks)])


def reached_iteration_limit(fitted: Any) -> bool:
    return any(
        np.max(part.n_iter_) >= part.max_iter > 0
        for part in _parts(fitted)
        # Boosting counts its rounds in the same attributes, and is meant to use them all.
        if getattr(part, "n_iter_", None) is not None
        and getattr(part, "max_iter", None)
        and not hasattr(part, "do_early_stopping_")
    )


def _parts(fitted: Any) -> Iterator[Any]:
    yield fitted
    if isinstance(fitted, Pipeline):
        yield from _parts(innermost(fitted))
    elif isinstance(fitted, OneVsRestClassifier):
        yield from fitted.estimators_


def _fit_weighted(model: Model, estimator: Any, x: Any, y: Any, weights: Floats) -> None:
    if model.traits.uses_spread_within_classes:
        _reweight_lda(estimator.fit(x, y), x, y, weights)
    elif isinstance(estimator, OneVsRestClassifier):
        # It passes weights on only under scikit-learn's global metadata routing.
        classes = estimator.fit(x, y).classes_
        estimator.estimators_ = [clone(estimator.estimator).fit(x, y == k, weights) for k in classes]
    elif isinstance(estimator, Pipeline):
        estimator.fit(x, y, **{f"{estimator.steps[-1][0]}__sample_weight": weights})
    else:
        estimator.fit(x, y, sample_weight=weights)


def _reweight_lda(lda: Any, x: Floats, y: Any, weights: Floats) -> None:
    """scikit-learn's LDA takes no weights, so its coefficients are replaced by the weighted ones."""
    members = (y[:, None] == lda.classes_) * weights[:, None]
    lda.priors_ = members.sum(axis=0) / weights.sum()
    lda.means_ = members.T @ x / members.sum(axis=0)[:, None]
    residuals = x - lda.means_[y]
    within = (residuals.T * weights) @ residuals / weights.sum()
    coef = lda.means_ @ np.linalg.pinv(within, rcond=1e-11, hermitian=True)
    intercept = np.log(lda.priors_) - (coef * lda.means_).sum(axis=1) / 2
    binary = len(lda.classes_) == 2
    lda.coef_, lda.intercept_ = (np.diff(coef, axis=0), np.diff(intercept)) if binary else (coef, intercept)

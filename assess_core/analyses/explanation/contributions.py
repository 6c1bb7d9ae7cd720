"""Each predictor's share of one prediction: exact for additive models and LightGBM, and otherwise sampled."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import exprel, logit

from assess_core.analyses.explanation.encoded import Encoded
from assess_core.analyses.refitting import in_order
from assess_core.arrays import Floats, Indices
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.models import fitting
from assess_core.models.candidates import Model
from assess_core.outcomes import Outcome
from assess_core.outcomes.links import LOGIT
from assess_core.study.final_model import FinalModel

N_REFERENCES = 32
_TYPICAL_ROWS = 2000
_CELLS_AT_ONCE, _MOST_ROWS_AT_ONCE = 4_000_000, 2000


@dataclass(frozen=True, eq=False)
class Explainer:
    model: Model
    outcome: Outcome
    typical: Encoded
    """A sample of the training rows, drawn by weight."""

    @property
    def is_log_odds(self) -> bool:
        """Other models can give a probability of exactly 0 or 1, which has none."""
        traits = self.model.traits
        has_a_link = self._has_one_score and self.outcome.link is LOGIT
        return has_a_link and (traits.is_linear or traits.has_splines or traits.is_boosted)

    @property
    def _multiplies(self) -> bool:
        return self.model.predicts_by_a_product(self.outcome)

    @property
    def _has_one_score(self) -> bool:
        return self.outcome.n_equations == 1

    @property
    def _is_its_own_score(self) -> bool:
        """The log odds of a risk by the horizon are not the sum that a model of hazards makes."""
        return self._has_one_score and not fitting.is_of_hazards(self.typical.steps)

    @property
    def is_exact(self) -> bool:
        return self._is_additive or self._is_lightgbm

    def explain(self, rows: Encoded, classes: Indices) -> Floats:
        """A column for each predictor, and the base. `classes` picks each row's of three or more."""
        with one_quiet_thread():
            if not self.is_exact:
                parts = self._shapley(rows, self._references, self._output)
                return parts[np.arange(len(rows)), :, classes] if parts.ndim == 3 else parts
            parts = self._from_lightgbm(rows) if self._is_lightgbm else self._terms(rows) - self._centres
            if not self._multiplies:
                return parts
            # Shares of the log become shares of the prediction by their logarithmic mean (Ang 2005).
            change = parts[:, :-1].sum(axis=1)
            base = self._output(rows.x) / np.exp(change)
            return np.column_stack([parts[:, :-1] * (base * exprel(change))[:, None], base])

    @property
    def _is_additive(self) -> bool:
        is_sum = self.model.traits.is_linear or self.model.traits.has_splines
        return is_sum and self._is_its_own_score

    @cached_property
    def _is_lightgbm(self) -> bool:
        """Whether LightGBM's own contributions add up to the prediction, as many of its settings prevent."""
        is_native = self.model.traits.package == "lightgbm" and self.model.takes_codes
        if not (is_native and self._is_its_own_score) or fitting.is_rescaled(self.typical.steps):
            return False
        estimator = fitting.innermost(self.typical.steps)
        if "is_linear=1" in estimator.booster_.model_to_string():  # Linear trees have none.
            return False
        rows = self.typical.take(np.arange(min(N_REFERENCES, len(self.typical))))
        with one_quiet_thread():
            totals = self._from_lightgbm(rows).sum(axis=1)
            predicted = self.outcome.predict(estimator, rows.x)
        gaps = np.abs(self.outcome.link.back(totals) - predicted)
        return bool(gaps.max() <= 1e-9 * np.abs(predicted).max())

    @property
    def _n_predictors(self) -> int:
        return len(self.model.columns or ())

    def _output(self, x: Any) -> Floats:
        steps = self.typical.steps
        if self.is_log_odds and self._is_additive:
            return np.ravel(steps.decision_function(x))
        values = self.outcome.predict(steps, x)
        return np.asarray(logit(values.clip(1e-15, 1 - 1e-15))) if self.is_log_odds else values

    def _link(self, x: Any) -> Floats:
        return np.log(self._output(x)) if self._multiplies else self._output(x)

    def _from_lightgbm(self, rows: Encoded) -> Floats:
        parts = fitting.innermost(rows.steps).predict(rows.x, pred_contrib=True)
        by_predictor = np.zeros((self._n_predictors + 1, len(rows)))
        np.add.at(by_predictor, np.append(rows.sources, -1), parts.T)
        return by_predictor.T

    def _terms(self, rows: Encoded) -> Floats:
        """Against one row, which is exact since the terms add up."""
        if self._slopes is None:
            return self._shapley(rows, self.typical.take(np.arange(1)), self._link)
        parts = np.zeros((self._n_predictors + 1, len(rows)))
        np.add.at(parts, rows.sources, (rows.x * self._slopes[1:]).T)
        parts[-1] = self._slopes[0]
        return parts.T

    @cached_property
    def _slopes(self) -> Floats | None:
        """The intercept first. None where there are curves."""
        steps = self.typical.steps.named_steps
        if self.model.takes_raw_columns or "splines" in steps or "degree" in steps:
            return None
        return fitting.linear_terms(self._link, len(self.typical.sources))

    @cached_property
    def _centres(self) -> Floats:
        """They move each term's mean into the base."""
        means = self._terms(self.typical)[:, :-1].mean(axis=0)
        return np.append(means, -means.sum())

    @cached_property
    def _references(self) -> Encoded:
        """Rows spread evenly through the predictions, so that their mean is near that of all rows."""
        values = self._output(self.typical.x)
        order = np.argsort(
            values if values.ndim == 1 else values.argmax(axis=1) + values.max(axis=1), kind="stable"
        )
        return self.typical.take(
            order[((np.arange(N_REFERENCES) + 0.5) / N_REFERENCES * len(order)).astype(int)]
        )

    def _shapley(self, rows: Encoded, references: Encoded, output: Callable[[Any], Floats]) -> Floats:
        """Each reference row is turned into the row, a predictor at a time (Štrumbelj and Kononenko 2014)."""
        n_rows, n_paths, rng = len(rows), len(references), np.random.default_rng(0)
        orders = np.array([rng.permutation(self._n_predictors) for _ in range(n_paths)])
        orders[1::2] = orders[:-1:2, ::-1]  # An order and its reverse share pairwise effects evenly.
        own = rows.take(np.tile(np.arange(n_rows), n_paths))
        others = references.take(np.repeat(np.arange(n_paths), n_rows))
        turns = np.argsort(orders, axis=1)
        start = output(references.x)
        before = np.repeat(start[:, None], n_rows, axis=1)
        parts = np.zeros((self._n_predictors + 1, n_rows, *start.shape[1:]))
        for step in range(self._n_predictors):
            after = output(own.blended(others, np.repeat(turns <= step, n_rows, axis=0))).reshape(
                before.shape
            )
            np.add.at(parts, orders[:, step], (after - before) / n_paths)
            before = after
        parts[-1] = start.mean(axis=0)
        return parts.swapaxes(0, 1)


@remembered(1)
def explainer_of(final: FinalModel) -> Explainer:
    model, data = final.candidate, final.data
    if not isinstance(model, Model) or not final.columns:
        raise InputError(f"{model.name} is not fitted to any predictors here, so it has no contributions.")
    rng = np.random.default_rng(final.result.plan.seed)
    n_rows = min(_TYPICAL_ROWS, _CELLS_AT_ONCE // len(final.columns))
    rows = rng.permutation(data.n_rows)[:n_rows]
    if data.weights is not None:
        rows = rng.choice(data.n_rows, n_rows, p=data.weights / data.weights.sum())
    with one_quiet_thread():
        return Explainer(
            model, data.target, Encoded.of(final.pipeline, data.frame.iloc[data.rows[rows]], final.columns)
        )


def contributions_for(
    final: FinalModel, inputs: pd.DataFrame, classes: Indices, runtime: Runtime | None
) -> Floats:
    """For rows that have been matched to the model's columns."""
    explainer = explainer_of(final)
    copies = 1 if explainer.is_exact else N_REFERENCES
    rows_that_fit = _CELLS_AT_ONCE // copies // len(explainer.typical.sources)
    size = min(max(rows_that_fit, 1), _MOST_ROWS_AT_ONCE // min(copies, 8))
    blocks = [(inputs.iloc[at : at + size], classes[at : at + size]) for at in range(0, len(inputs), size)]
    seconds_a_row = 3e-4 if explainer.is_exact else 1e-5 * copies * len(final.columns)
    seconds = [len(block) * seconds_a_row for block, _ in blocks]
    shared = explainer, final.pipeline
    is_native = explainer.is_exact or explainer.model.traits.frees_the_interpreter
    runtime = runtime or Runtime()
    return np.concatenate(in_order(runtime.map(_explained, shared, blocks, seconds, is_native=is_native)))


def _explained(shared: tuple[Explainer, Any], block: tuple[pd.DataFrame, Indices]) -> Floats:
    (explainer, pipeline), (inputs, classes) = shared, block
    with one_quiet_thread():
        return explainer.explain(Encoded.of(pipeline, inputs, explainer.model.columns or ()), classes)

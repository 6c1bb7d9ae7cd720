"""Which models have a fast fit, and their predictions over a batch of splits."""

import threading
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.models.candidates import Model
from assess_core.models.linear import lda, least_squares, logistic
from assess_core.models.linear.design import ALIASED, Design, Part, scores
from assess_core.outcomes import Outcome
from assess_core.preparation.encoding import Predictors


class FastFits:
    """The fast fits of any models that share their predictors."""

    def __init__(self, predictors: Predictors, target: Outcome, weights: Floats | None) -> None:
        self.design, self.target = Design(predictors, weights), target
        self._starts: dict[float | None, logistic.Start | None] = {}
        self._lock = threading.Lock()

    @cached_property
    def _members(self) -> Floats:
        members: Floats = np.eye(self.target.n_strata)[self.target.codes]
        return members

    def part(self, train: Indices, left_out: Indices | None) -> Part:
        is_whole = left_out is not None and not len(left_out)
        return self.design.whole if is_whole else Part(self.design, train, left_out)

    def coefficients(self, models: Sequence[Model], parts: Sequence[Part]) -> list[list[Floats | None]]:
        """For each model and part, the coefficients on z, or None where the fit is declined."""
        exact = [part for part in parts if part.exact]
        fitted: list[Sequence[Floats | None]] = []
        ridges = [model for model in models if self._method(model) == "ridge_path"]
        alphas = [model.settings["alpha"] for model in ridges]
        paths = [least_squares.ridge_path(part, self.target.values, alphas) for part in exact if ridges]
        for model in models:
            if model in ridges:
                fitted.append([path[ridges.index(model)] for path in paths])
            else:
                fitted.append(self._fit(model, exact) if exact else [])
        return [[next(fits) if part.exact else None for part in parts] for fits in map(iter, fitted)]

    def _method(self, model: Model) -> str | None:
        return model.traits.fast_fit(self.target)

    def _fit(self, model: Model, parts: Sequence[Part]) -> list[Floats | None]:
        y = self.target.values
        if self._method(model) == "least_squares":
            return [least_squares.fit(part, y) for part in parts]
        if self._method(model) == "discriminant":
            fits = [lda.fit(part, self._members) for part in parts]
            return [None if fit is None else self.target.from_chances(fit - fit[:, :1]) for fit in fits]
        alpha = model.settings.get("alpha")
        return logistic.fit(parts, y, alpha, self._start(alpha))

    def _start(self, alpha: float | None) -> logistic.Start | None:
        with self._lock:
            if alpha not in self._starts:
                self._starts[alpha] = logistic.fit_all_rows(self.design, self.target.values, alpha)
            return self._starts[alpha]

    def predict(self, coefficients: Sequence[Floats], rows: Indices) -> list[Floats]:
        """The predictions for `rows` from each model's coefficients."""
        if not coefficients:
            return []
        linear = scores(self.design.z, rows, np.vstack([np.transpose(each) for each in coefficients]))
        return [self.target.from_scores(part) for part in np.split(linear, len(coefficients))]

    def leave_one_out(self, model: Model) -> Floats | None:
        """Closed-form leave-one-out predictions, with NaN for rows that need a fit of their own."""
        if not self.design.whole.exact:
            return None
        if self._method(model) == "least_squares":
            return least_squares.leave_one_out(self.design, self.target.values)
        posteriors = lda.leave_one_out(self.design, self.target.codes, self._members)
        return None if posteriors is None else self.target.from_chances(posteriors)

    def collinear(self) -> list[str]:
        """The predictors that take part in an exact linear relation."""
        whole = self.design.whole
        basis = whole.without_reference
        if whole.independent is None or len(whole.independent.columns) == len(basis.columns):
            return []
        _, scatter = whole.scatter(basis)
        scale = np.sqrt(scatter.diagonal())
        eigenvalues, directions = np.linalg.eigh(scatter / np.outer(scale, scale))
        involved = (directions[:, eigenvalues < 10 * ALIASED] ** 2).sum(axis=1) > 1e-8
        # Columns that are merely missing in the same rows are no news to anyone.
        return self._sources(np.setdiff1d(basis.columns[1:][involved], self.design.gap_columns))

    def separating(self) -> list[str]:
        """The predictors that separate the classes, wholly or for some rows, in logistic regression."""
        start = self._start(None)
        return [] if start is None else self._sources(logistic.separating_columns(self.design, start))

    def _sources(self, columns: Indices) -> list[str]:
        return list(dict.fromkeys(self.design.sources[column] for column in np.sort(columns)))

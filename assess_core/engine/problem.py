"""What a worker needs to fit any model on any split."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Indices
from assess_core.data.columns import MAX_LEVELS
from assess_core.data.dataset import Dataset
from assess_core.memory import remembered
from assess_core.models.candidates import Model
from assess_core.outcomes import Outcome
from assess_core.preparation.encoding import Predictors
from assess_core.preparation.large_categories import MANY_LEVELS, Responses

_WIDEST_FOR_FAST_FITS = 1200
_MOST_MODELS = 1000


@dataclass(frozen=True, eq=False)
class Problem:
    predictors: dict[tuple[str, ...], Predictors]
    """By the column names that the models ask for."""
    target: Outcome
    weights: Floats | None
    units: Indices | None
    times: Floats | None
    """Given where tuning must run forward in time."""
    raw: pd.DataFrame
    """The columns that some model takes as they are."""
    seed: int
    fast: bool

    @classmethod
    def of(
        cls, data: Dataset, models: Iterable[Model], seed: int, *, forward: bool = False, fast: bool = True
    ) -> "Problem":
        """`models` are resolved. `fast=False` sends every fit to scikit-learn, as the fast fits' oracle."""
        models = list(models)
        raw = dict.fromkeys(name for model in models if model.takes_raw_columns for name in _names(model))
        return cls(
            {names: Predictors.of(data, names) for names in {*map(_names, models)}},
            data.target,
            data.weights,
            data.units,
            data.times if forward else None,
            data.frame[list(raw)].iloc[data.rows],
            seed,
            fast,
        )

    @property
    def n_rows(self) -> int:
        return len(self.target.values)

    def predictors_of(self, model: Model) -> Predictors:
        # A penalty, or a smallest leaf, wipes out thin levels that a plain linear model can still estimate.
        many_levels = MAX_LEVELS if model.traits.is_plain_linear else MANY_LEVELS
        return self._with_responses(_names(model), many_levels, model.log_outcome, model.reads_words)

    @remembered(_MOST_MODELS)
    def _with_responses(
        self, names: tuple[str, ...], many_levels: int, is_logged: bool, reads_words: bool
    ) -> Predictors:
        """Models that meet no large category or text all get the same object, and so share its encodings."""
        predictors = replace(self.predictors[names], many_levels=many_levels)
        if not predictors.learns_from_the_outcome:
            return self.predictors[names]
        return replace(predictors, responses=self._responses(is_logged), reads_words=reads_words)

    @remembered(2)
    def _responses(self, is_logged: bool) -> Responses:
        rates, weights = self.target.per_unit(self.weights)
        columns = rates.reshape(self.n_rows, -1).T
        strata = range(self.target.n_strata)[-len(columns) :]
        by_name = {
            self.target.prediction_name("probability", stratum): np.log(column) if is_logged else column
            for stratum, column in zip(strata, columns, strict=True)
        }
        return Responses(by_name, weights, self.units)

    def width_of(self, model: Model) -> int:
        """The columns that the model is given."""
        predictors = self.predictors_of(model)
        if model.traits.has_splines:
            return predictors.width_with_splines
        n_codes = len(predictors.numeric) + predictors.n_effects + len(predictors.categorical)
        return n_codes if model.takes_codes else predictors.width

    def seed_for(self, split_number: int) -> int:
        """Depends on the split alone, so that no number changes with the workers or the other models."""
        return int(np.random.SeedSequence([self.seed, split_number + 1]).generate_state(1)[0] >> 1)

    def is_fast(self, model: Model) -> bool:
        """Whether the model, or each point of its grid, has a fast fit on these columns."""
        predictors = self.predictors_of(model)
        return (
            self.fast
            and model.traits.fast_fit(self.target) is not None
            and not (model.select or model.takes_raw_columns or model.log_outcome)
            and not any(variant.estimator_params or variant.reshaping for variant in model.variants)
            and not predictors.learns_from_the_outcome
            and predictors.width <= _WIDEST_FOR_FAST_FITS
        )

    def is_one_fast_fit(self, model: Model) -> bool:
        """Whether that is all that it needs in a split, since nothing is tuned."""
        return self.is_fast(model) and not model.grid


def _names(model: Model) -> tuple[str, ...]:
    return tuple(model.columns or ())

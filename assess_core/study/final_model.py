"""The chosen model, refitted on all rows: resampling judges a recipe, and the final fit uses every row."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from assess_core.arrays import Floats
from assess_core.assessment import Assessment
from assess_core.cells import numbers_in
from assess_core.data.arguments import names
from assess_core.data.checks.finding import Finding
from assess_core.data.dataset import Dataset
from assess_core.engine.cost import fit_seconds
from assess_core.engine.isolation import one_quiet_thread
from assess_core.engine.predictions import gives_rates
from assess_core.engine.refit import fitted, fitter_for, training_split
from assess_core.engine.runtime import Runtime
from assess_core.memory import remembered
from assess_core.models.blending import weights_of
from assess_core.models.candidates import Candidate, Model, Ready
from assess_core.models.catalogue import CATALOGUE
from assess_core.preparation.matching import Matched, match
from assess_core.preparation.recipes import Notation, preparation_of
from assess_core.preparation.steps import Preparation
from assess_core.resampling.splits import Split
from assess_core.study.provenance import changed_libraries
from assess_core.wording import listed

_SAME_PREDICTION = 1e-3
_ROWS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class FinalModel:
    result: Assessment
    candidate: Candidate
    pipeline: Pipeline | None
    """It takes columns that are mended and matched. None for an existing score, which needs no fit."""
    tuned: Mapping[str, Any] = field(default_factory=dict)
    cautions: tuple[Finding, ...] = ()
    """Where the refit may not be the model that the study assessed."""
    split: Split | None = None
    """The one split whose model this is. None is the fit to all rows."""
    notation: Notation = field(default_factory=Notation)

    @cached_property
    def data(self) -> Dataset:
        """The rows that it was fitted on."""
        data = self.result.data
        return data if self.split is None else data.with_only_rows(self.split.train)

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(self.candidate.columns or ())

    @property
    def watched_columns(self) -> tuple[str, ...]:
        """Those in which new rows should be like the study's. In their month, they cannot be."""
        data = self.data
        moving = {data.roles.time, *(name for name, part in data.parts.items() if part.follows_the_calendar)}
        return tuple(name for name in self.columns if name not in moving)

    @property
    def description(self) -> str:
        name, data = self.candidate.name, self.result.data
        if self.pipeline is None:
            return f"{name} was made elsewhere, so nothing is fitted."
        tuning = self._what_tuning_chose
        if self.split is not None:
            return (
                f"{name} is fitted on the {self.data.n_rows:,} training rows alone, so it is the very model "
                f"that the test rows judged.{tuning}"
            )
        both = "" if data.first_test_row is None else ", those of the test file included"
        untested = (
            ", so it is not the very model that was tested" if len(self.result.plan.splits) == 1 else ""
        )
        return f"{name} is refitted on all {data.n_rows:,} rows{both}{untested}.{tuning}"

    @property
    def _what_tuning_chose(self) -> str:
        if isinstance(self.candidate, Model) and self.candidate.traits.is_blend:
            weights = weights_of(self.candidate.with_params(self.tuned))
            return (
                f" It is {listed(f'{weight:.0%} {CATALOGUE[key].label}' for key, weight in weights.items())}."
            )
        settings = listed(f"{setting} = {value}" for setting, value in self.tuned.items())
        return f" Tuning on those rows chose {settings}." if settings else ""

    def encoded(self) -> Floats:
        """The encoded columns that a model of such columns was fitted on."""
        assert not isinstance(self.candidate, Ready)
        fitter = fitter_for(self.result.plan, self.result.data, self.candidate)
        return fitter.prepared(self.candidate, self.split or Split.apparent(self.data.n_rows)).train

    def preparation(self, *, is_mended: bool = False) -> Preparation:
        """Of its columns, and then of any exposure."""
        needed = names([*self.columns, *filter(None, [self.data.roles.exposure])])
        return preparation_of(self.data, self.candidate.name, needed, self.notation, is_mended)

    def match(self, frame: pd.DataFrame, *, is_mended: bool = False) -> Matched:
        """A table like the user's own file, brought into line with the study's."""
        mends = () if is_mended else self.data.roles.mends
        preparation = self.preparation(is_mended=is_mended)
        return match(frame, preparation, self.data, mends, is_fitted=self.candidate.is_fitted)

    def predict(self, frame: pd.DataFrame) -> Floats:
        """Numbers, values for the event, or a probability for each class. A score stays on its own scale."""
        if isinstance(self.candidate, Ready):
            given = self.candidate.read(frame, self.result.data)
            return given * self.exposures(frame) if gives_rates(self.result.data, self.candidate) else given
        return self.rates(frame) * self.exposures(frame)

    def exposures(self, frame: pd.DataFrame) -> Floats | float:
        """NaN where a row has none above zero, and 1 for a study that has no exposure."""
        if (name := self.data.roles.exposure) is None:
            return 1
        exposures = numbers_in(frame[name])
        return np.where(exposures > 0, exposures, np.nan)

    def rates(self, frame: pd.DataFrame) -> Floats:
        """A fitted model's predictions for one unit of any exposure."""
        blocks = (frame.iloc[at : at + _ROWS_AT_ONCE] for at in range(0, len(frame), _ROWS_AT_ONCE))
        with one_quiet_thread():
            values = np.concatenate([self.data.target.predict(self.pipeline, each) for each in blocks])
        # Under a log link, a cell that is far out of range can overflow.
        return np.where(np.isinf(values), np.nan, values)


@remembered(16)
def fit_final(
    result: Assessment,
    name: str,
    fit_on: str = "all",
    notation: Notation = Notation(),  # noqa: B008
    *,
    runtime: Runtime | None = None,
) -> FinalModel:
    """Raises InputError where the model cannot be fitted again."""
    result.require(name)
    candidate = result.runs[name].candidate
    if isinstance(candidate, Ready):
        return FinalModel(result, candidate, None, notation=notation)
    fitter = fitter_for(result.plan, result.data, candidate)
    split = training_split(result.plan) if fit_on == "training" else None
    number = split.number if split else -1
    settled = result.settled(candidate, number)
    seconds = fit_seconds(fitter.problem, settled, result.data.n_rows)
    work = partial(fitted, split=split)
    ((_, (pipeline, tuned)),) = (runtime or Runtime(workers=1)).map(work, fitter, [settled], [seconds])
    tuned = tuned or result.predictions[name].chosen.get(number, {})
    unchecked = FinalModel(result, candidate, pipeline, tuned, split=split, notation=notation)
    return replace(unchecked, cautions=tuple(_cautions(unchecked)))


def _cautions(final: FinalModel) -> Iterator[Finding]:
    """An upgrade that leaves the predictions as they were is no warning, and so stops no scheduled job."""
    result = final.result
    stored, rows = result.predictions[final.candidate.name], result.data.rows
    expected, rows = (stored.test, rows[final.split.test]) if final.split else (stored.apparent, rows)
    gap = np.abs(final.predict(result.data.frame.iloc[rows]) - expected).max()
    negligible = _SAME_PREDICTION * result.data.target.perfect.std()
    if changed := changed_libraries(result):
        said = f"Library versions have changed since the study was run: {listed(changed)}."
        if gap <= negligible:
            same = "The refit still gives the stored predictions for the study's own rows."
            yield Finding("refit_changed", "info", f"{said} {same}")
        else:
            yield Finding("refit_changed", "warning", said)
    if gap > negligible:
        yield Finding(
            "refit_changed",
            "warning",
            f"On the study's own rows, the refit's values differ from the stored ones by up to {gap:.2g}. "
            "Run the assessment again before relying on its figures.",
        )

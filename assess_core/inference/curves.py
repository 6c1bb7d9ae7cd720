"""Each candidate's held-out ROC curve with its band, and whether two curves cross."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.engine.plan import Plan
from assess_core.inference.intervals import rising_band, t_quantile
from assess_core.inference.model_run import ModelRun
from assess_core.inference.spread import Spread, over_resamples, over_splits, resamples_for
from assess_core.memory import remembered
from assess_core.metrics.roc import Roc
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Prediction
from assess_core.outcomes.classes import MAX_CLASSES

GRID = np.unique(np.round(np.concatenate([np.linspace(0, 0.05, 21), np.linspace(0, 1, 101)]), 6))
"""The false positive rates at which curves are averaged; denser where a curve is steep."""
_MOST_POINTS = 400
_MOST_SPLITS_DRAWN = 60
_SMALLEST_CROSSING = 0.02


@dataclass(frozen=True, eq=False)
class RocCurve:
    sample: Sample
    """The held-out rows, with one class as the event."""
    rocs: list[Roc]
    """Of the splits that hold both sides."""

    @cached_property
    def heights(self) -> Floats:
        """The mean true positive rate over the splits, at each point of GRID."""
        return np.asarray(np.mean([_heights(roc) for roc in self.rocs], axis=0))

    @cached_property
    def spread(self) -> Spread | None:
        """Found only when it is asked for, since one test set needs a bootstrap."""
        return mean_curve(self.sample, _heights)[1]

    def line(self) -> pd.DataFrame:
        """Columns fpr, tpr and threshold: the exact curve of one test set, or the mean curve of several."""
        if len(self.rocs) == 1:
            roc = self.rocs[0]
            points = roc.thinned(_MOST_POINTS)
            fpr, tpr, thresholds = roc.fpr[points], roc.tpr[points], np.append(np.nan, roc.thresholds)[points]
        else:
            by_split = pd.DataFrame(np.array([roc.threshold_at(GRID) for roc in self.rocs]))
            # Unlike median, this does not warn of a point that no split has a threshold for.
            typical = by_split.quantile(0.5).to_numpy()
            fpr, tpr, thresholds = np.append(0, GRID), np.append(0, self.heights), np.append(np.nan, typical)
        return pd.DataFrame({"fpr": fpr, "tpr": tpr, "threshold": self.sample.oriented(thresholds)})

    def band(self, level: float = 0.95) -> pd.DataFrame:
        """Columns fpr, lower and upper: a pointwise interval. Empty where there is none."""
        if self.spread is None:
            return pd.DataFrame(columns=["fpr", "lower", "upper"])
        half_widths = t_quantile(self.spread.df, level) * self.spread.se
        lower, upper = rising_band(self.heights, half_widths, self.sample.class_rows[1], level)
        return pd.DataFrame({"fpr": GRID, "lower": lower, "upper": upper})

    def splits(self) -> list[tuple[Floats, Floats]]:
        """(fpr, tpr) of the first splits' own curves, thinned for drawing."""
        drawn = ((roc, roc.thinned(_MOST_POINTS // 4)) for roc in self.rocs[:_MOST_SPLITS_DRAWN])
        return [(roc.fpr[points], roc.tpr[points]) for roc, points in drawn]


def curve_obstacle(plan: Plan) -> str | None:
    """Why a run has no ROC curves, if it has none."""
    if reason := plan.data.target.obstacle(Prediction.CLASSES, "A ROC curve"):
        return reason
    if not plan.splits.traits.has_curves:
        return (
            f"{plan.scheme.label} gives no ROC curve: each fit scores too few rows for one, and pooling the "
            "scores of different fits is biased. Cross-validation gives one."
        )
    return None


@remembered(MAX_CLASSES)
def roc_curve(run: ModelRun, event: int) -> RocCurve | None:
    """For one class against the rest. None where a fit failed or no test part holds both sides."""
    if run.failure or curve_obstacle(run.plan):
        return None
    sample = run.held_out.as_event(event)
    rocs = [part.curve for part in sample.by_split.values() if part.curve.is_defined]
    return RocCurve(sample, rocs) if rocs else None


def mean_curve(sample: Sample, points: Callable[[Roc], Floats]) -> tuple[Floats, Spread | None]:
    """Some points that are read from each split's ROC curve: their mean, and its spread."""
    heights = np.array([points(part.curve) for part in sample.by_split.values()])
    if sample.splits is None:
        return heights[0], _over_resamples(sample, points)
    splits = sample.origin.plan.splits
    in_every_split = np.full((len(splits), *heights.shape[1:]), np.nan)
    in_every_split[list(sample.by_split)] = heights
    return np.nanmean(heights, axis=0), over_splits(in_every_split, splits)


def crossing(first: RocCurve, second: RocCurve) -> tuple[float, float] | None:
    """The false positive rates at which each curve leads most, if each leads somewhere by more than noise."""
    lead = first.heights - second.heights
    if min(lead.max(), -lead.min()) <= _SMALLEST_CROSSING or first.spread is None or second.spread is None:
        return None
    se = Spread(first.spread.deviations - second.spread.deviations, first.spread.df).se
    clear = np.where(np.abs(lead) > np.maximum(_SMALLEST_CROSSING, 2 * se), lead, 0)
    if clear.max() > 0 > clear.min():
        return float(GRID[clear.argmax()]), float(GRID[clear.argmin()])
    return None


def _heights(roc: Roc) -> Floats:
    return roc.tpr_at(GRID)


def _over_resamples(sample: Sample, points: Callable[[Roc], Floats]) -> Spread | None:
    """Of one test set, whose scores are sorted once."""
    if sample.class_rows.min() < 2:
        return None
    ranking, is_event = sample.ranking(), (sample.observed == 1).astype(np.intp)
    weights = 1.0 if sample.weights is None else sample.weights

    def of_resample(counts: Floats) -> Floats:
        return points(ranking.roc(is_event, counts * weights))

    n_resamples = resamples_for(5 * len(sample))
    return over_resamples(of_resample, len(sample), sample.groups, n_resamples, sample.origin.plan.seed)

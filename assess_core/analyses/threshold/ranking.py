"""Gains, lift, KS, precision-recall and the ROC hull. Rows are only ever ranked within a split."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.assessment import Assessment
from assess_core.inference.curves import curve_obstacle, mean_curve
from assess_core.inference.intervals import rising_band, t_quantile
from assess_core.memory import remembered
from assess_core.metrics.roc import Roc
from assess_core.metrics.sample import Sample
from assess_core.wording import listed, percent

DECILES = np.arange(1, 11) / 10
_DEPTHS = np.unique(np.round([*np.linspace(0.001, 0.02, 20), *np.linspace(0.005, 1, 200)], 6))


@dataclass(frozen=True, eq=False)
class Gains:
    """What is found by working down the list from the highest score. Tied rows are taken in proportion."""

    curve: pd.DataFrame
    """Columns depth, gain and others (the shares of rows, events and non-events), lift and precision."""
    deciles: pd.DataFrame
    prevalence: float
    n_splits: int

    @property
    def widest(self) -> "pd.Series":
        """The point of `curve` at which KS is read."""
        return self.curve.iloc[int(np.argmax(self.curve["gain"] - self.curve["others"]))]

    @property
    def ks(self) -> float:
        return float(self.widest["gain"] - self.widest["others"])

    @property
    def text(self) -> str:
        top, two = self.deciles.iloc[0], self.deciles.iloc[1]
        return (
            f"The top tenth of the rows holds {percent(top['gain'])} of the events, a lift of "
            f"{top['lift']:.1f} over choosing at random. The top fifth holds {percent(two['gain'])}."
        )


@dataclass(frozen=True, eq=False)
class Hull:
    """The convex hull of the ROC curves (Provost and Fawcett 2001). No point below it is ever cheapest."""

    lines: dict[str, pd.DataFrame]
    """Each model's curve, thinned for drawing."""
    corners: pd.DataFrame
    """Columns model, fpr, tpr and threshold."""

    @property
    def text(self) -> str:
        owners = list(dict.fromkeys(self.corners["model"].iloc[1:-1]))
        if not owners:
            return "No model rises above the diagonal."
        if len(owners) == 1:
            return f"Every corner of the hull belongs to {owners[0]}, though its lead may be negligible."
        return f"The hull is shared by {listed(owners)}. Which does best depends on the costs, or on chance."


def ranking_obstacle(sample: Sample) -> str | None:
    """Why the rows cannot be ranked against each other, if they cannot."""
    if reason := curve_obstacle(sample.origin.plan):
        return reason
    if sample.is_label:
        return f"{sample.origin.name} gives labels, which do not rank the rows."
    if not _with_both_classes(sample):
        return "No test part holds both classes, so no fit's ranking can be judged. Use fewer folds."
    return None


def gain_at(roc: Roc, depths: Floats, prevalence: float | None = None) -> Floats:
    """The share of the events among each top share of the rows."""
    if not roc.is_defined:
        return np.full(len(depths), np.nan)
    captured: Floats = np.interp(depths, roc.flagged(prevalence), roc.tpr)
    return captured


@remembered(1)
def hull(result: Assessment, event: int, names: tuple[str, ...]) -> Hull:
    """Over these of the run's models, for one class against the rest."""
    from scipy.spatial import ConvexHull

    lines, points = {}, []
    for name in names:
        if (curve := result.curve(name, event)) is None:
            continue
        lines[name] = exact = curve.line()
        if len(curve.rocs) == 1:
            roc = curve.rocs[0]
            thresholds = np.append(np.nan, curve.sample.oriented(roc.thresholds))
            exact = pd.DataFrame({"fpr": roc.fpr, "tpr": roc.tpr, "threshold": thresholds})
        points.append(exact[exact["tpr"] > exact["fpr"] + 1e-12].assign(model=name))
    frame = pd.DataFrame(
        {"model": ["flag no one", "flag everyone", ""], "fpr": [0.0, 1, 1], "tpr": [0.0, 1, 0]}
    )
    every = pd.concat([frame.assign(threshold=np.nan), *points], ignore_index=True)
    corners = every.iloc[ConvexHull(every[["fpr", "tpr"]].to_numpy()).vertices].drop(index=2)
    return Hull(lines, corners.sort_values(["fpr", "tpr"], ignore_index=True))


def _with_both_classes(sample: Sample) -> list[Roc]:
    return [part.curve for part in sample.by_split.values() if part.curve.is_defined]


@remembered(2)
def gain_curve(sample: Sample, prevalence: float | None) -> pd.DataFrame:
    """As in `Gains`."""
    share, rocs = prevalence or sample.event_share, _with_both_classes(sample)
    depths = _DEPTHS
    if len(rocs) == 1:
        widest = np.argmax(rocs[0].tpr - rocs[0].fpr)
        depth = rocs[0].flagged(share)[widest]
        depths = np.union1d(depths, [depth or 1])
    gain = np.nanmean([gain_at(roc, depths, share) for roc in rocs], axis=0)
    lift = gain / depths
    others = ((depths - share * gain) / (1 - share)).clip(0, 1)
    return pd.DataFrame(
        {"depth": depths, "gain": gain, "others": others, "lift": lift, "precision": share * lift}
    )


@remembered(2)
def gains(sample: Sample, prevalence: float | None = None, level: float = 0.95) -> Gains:
    """For a run without a `ranking_obstacle`."""
    share, curve = prevalence or sample.event_share, gain_curve(sample, prevalence)
    # Resampling one test set also moves its share of events, unless that is known.
    fixed_share = prevalence if sample.splits is None else share
    captured, spread = mean_curve(sample, lambda roc: gain_at(roc, DECILES, fixed_share))
    lower = upper = np.full(len(DECILES), np.nan)
    if spread is not None:
        n_events = sample.class_rows[1]
        lower, upper = rising_band(captured, t_quantile(spread.df, level) * spread.se, n_events, level)
    own_lift = np.diff(captured, prepend=0) * len(DECILES)
    deciles = {
        "decile": np.arange(1, 11),
        "event_rate": share * own_lift,
        "lift": own_lift,
        "gain": captured,
        "precision": share * captured / DECILES,
        "cumulative_lift": captured / DECILES,
        "lower": lower / DECILES,
        "upper": np.minimum(upper / DECILES, 1 / share),
    }
    return Gains(curve, pd.DataFrame(deciles), share, len(_with_both_classes(sample)))

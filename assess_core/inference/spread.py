"""How uncertain a mean over splits is, for each layout of splits.

Uncertainty is carried as deviations: a vector whose squared length is the estimate's variance. Two
models' deviations are paired, so their difference gives the variance of the difference. Most metrics take
theirs from the rows (`from_rows.py`); these serve curves, and schemes whose splits differ by more than rows.
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from assess_core.arrays import Floats, Indices, Mask
from assess_core.metrics.sample import Sample
from assess_core.resampling.layouts import LAYOUTS
from assess_core.resampling.splits import Splits
from assess_core.resampling.units import Units

_SHARED_TRAINING_IN_PAIRS = 2.0
_FEWEST_DF_OF_A_CLASS = 2


@dataclass(frozen=True, eq=False)
class Spread:
    deviations: Floats
    """Shape (terms,), or (terms, points) for a curve."""
    df: float
    by_unit: Floats | None = None
    """Each independent unit's influence, where the variance comes from those."""
    noise: float = 0
    """Further variance, from the noise that fits on shared rows have in common."""
    unseen: float = 0
    """Further variance that is the model's own, and that no pairing takes away."""
    scarce_units: float = math.inf
    """For a ranking, the units of the rarer class."""

    @classmethod
    def of_units(cls, deviations: Floats, by_unit: Floats) -> "Spread":
        """With Satterthwaite's degrees of freedom, which are few where a few units dominate."""
        most, total = len(by_unit) - 1, float(by_unit @ by_unit)
        unevenness = float(((by_unit**2 / total) ** 2).sum()) - 1 / len(by_unit) if total else 0
        return cls(deviations, min(2 / unevenness, most) if unevenness > 0 else most, by_unit)

    @property
    def se(self) -> Floats:
        se: Floats = np.sqrt((self.deviations**2).sum(axis=0) + self.noise + self.unseen)
        return se

    @property
    def skew(self) -> float:
        """Of the estimate's distribution; 0 where it is not known."""
        if self.by_unit is None or not self.by_unit.any():
            return 0
        return float(((self.by_unit / np.linalg.norm(self.by_unit)) ** 3).sum())

    def less(self, other: "Spread") -> "Spread":
        """Of the difference. Noise can at most double its variance, however much of it each model has."""
        deviations = self.deviations - other.deviations
        if self.by_unit is None or other.by_unit is None:
            return Spread(deviations, self.df, unseen=self.unseen + other.unseen)
        variance = float(deviations @ deviations)
        noise = min(self.noise + other.noise, variance)
        spread = Spread.of_units(deviations, self.by_unit - other.by_unit)
        df = min(spread.df, self._most_df(noise / (variance + noise) if noise else 0))
        return replace(spread, df=df, noise=noise, unseen=self.unseen + other.unseen)

    def _most_df(self, share_that_is_noise: float) -> float:
        """Those of the rarer class, as in Hsu's (1938) test of two means.

        A few events that happen to agree give both a large difference and a small variance, which
        Satterthwaite's rule then takes for a sure one. The noise is read from the same events a second time.
        """
        return max((self.scarce_units - 1) / (1 + share_that_is_noise), _FEWEST_DF_OF_A_CLASS)


def method_of(splits: Splits) -> str:
    """How the intervals are made without the rows' influence, to follow 'by'."""
    if len(splits) == 1:
        return LAYOUTS["single"].method
    if splits.traits.is_widened_by_repeats and splits.n_repeats > 1:
        return f"{splits.traits.method}, widened by the variation between repeats"
    return splits.traits.method


def over_splits(values: Floats, splits: Splits) -> Spread | None:
    """The spread of the mean of `values`, shape (splits, ...). None with fewer than two defined splits."""
    defined = _defined(values)
    count = int(defined.sum())
    if count < 2 or splits.traits.variance is None:
        return None
    share, df = splits.traits.variance(count, splits.test.sizes.mean() / splits.train_sizes.mean())
    deviations = centred(values, share)
    if splits.traits.is_widened_by_repeats and splits.n_repeats > 1:
        # Dealing the folds again moves the result most where the fit is unstable, which is where the
        # corrected variance falls short.
        repeats = values.reshape(splits.n_repeats, -1, *values.shape[1:])
        has_value = defined.reshape(splits.n_repeats, -1).any(axis=1)
        means = np.full_like(repeats[:, 0], np.nan)
        means[has_value] = np.nanmean(repeats[has_value], axis=1)
        deviations = np.concatenate([deviations, centred(means, math.sqrt(splits.per_repeat - 1))])
    return Spread(deviations, df)


def over_pairs(values: Floats, pair_weights: Floats, pairs: Sample) -> Spread | None:
    """From each row's share in the concordance of its pairs, as in DeLong's method."""
    if pairs.class_rows.min() < 2:
        return None
    residuals = pair_weights * (values - np.average(values, weights=pair_weights)) / pair_weights.sum()
    sizes = pairs.class_rows[pairs.codes]
    terms = np.repeat(residuals, 2) * np.sqrt(_SHARED_TRAINING_IN_PAIRS * sizes / (sizes - 1))
    return Spread(np.bincount(pairs.rows, terms).astype(float), pairs.n_rows - 1)


def over_resamples(
    statistic: Callable[[Floats], float | Floats],
    n_entries: int,
    units: Indices | None,
    n_resamples: int,
    seed: int,
) -> Spread | None:
    """The spread of a statistic of how often each entry is drawn, resampling whole units.

    One seed draws the same resamples for every model, so that their deviations are paired.
    """
    labels = None if units is None else np.unique(units, return_inverse=True)[1]
    n_units = n_entries if labels is None else int(labels.max()) + 1
    values = np.array([statistic(counts) for counts in _counts(n_units, labels, n_resamples, seed)])
    if n_units < 2 or _defined(values).sum() < n_resamples / 4:
        return None
    return Spread(centred(values, n_units / (n_units - 1)), n_units - 1)


def resamples_for(n_rows: int) -> int:
    """Enough for a standard error, and fewer where each is costly."""
    return int(np.clip(5_000_000 // n_rows, 100, 1000))


def prevalence_deviations(metric: Callable[[Sample], float], pooled: Sample, units: Units) -> Floats:
    """The part of a metric's uncertainty that comes from the strata's sizes, which stratifying hides.

    A stratum's size is in units, since the rows of a group arrive together.
    """
    step, value, deviations = 1e-4, metric(pooled), []
    for members in units.strata:
        inside = units.rows(np.bincount(members, minlength=units.count))[pooled.rows]
        slope = (metric(pooled.reweighted(1 + step * inside)) - value) / step
        deviations.append(slope / math.sqrt(len(members)))
    return np.array(deviations)


def centred(values: Floats, share: float) -> Floats:
    """Deviations whose squares sum to `share` times the sample variance of the values.

    An undefined value keeps its place, as 0, so that two models' deviations stay paired.
    """
    defined, deviations = _defined(values), np.zeros(values.shape)
    known = values[defined]
    deviations[defined] = (known - known.mean(axis=0)) * math.sqrt(share / max(len(known) - 1, 1))
    return deviations


def _defined(values: Floats) -> Mask:
    return ~np.isnan(values.reshape(len(values), -1)[:, 0])


def _counts(n_units: int, labels: Indices | None, n_resamples: int, seed: int) -> Iterator[Floats]:
    rng = np.random.default_rng(seed)
    for _ in range(n_resamples):
        counts = np.bincount(rng.integers(n_units, size=n_units), minlength=n_units).astype(float)
        yield counts if labels is None else counts[labels]

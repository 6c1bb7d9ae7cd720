"""Champion and challenger: whether to switch, who would be called differently, and where it would hurt."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
import pandas as pd
from scipy.special import stdtr

from assess_core.analyses.measures import Measures, parts_of
from assess_core.analyses.subgroups.segments import segment_levels
from assess_core.arrays import Floats, Indices
from assess_core.data.headings import in_words
from assess_core.inference.differences import paired
from assess_core.inference.estimates import FEWEST_ROWS, estimate
from assess_core.inference.evidence import Evidence
from assess_core.inference.intervals import Interval, holm
from assess_core.metrics.sample import Sample

Answer = Literal["better", "no worse", "worse", "too few rows"]
_IN_USE = re.compile(r"\b(champion|prod|production|current|incumbent|existing|live|old|legacy|baseline)\b")
_MOST_COLUMNS = 30


@dataclass(frozen=True)
class Challenge:
    champion: str
    challenger: str
    gain: Interval
    """The challenger's lead on the metric: above 0 is better, whichever way the metric runs."""
    margin: float
    n_rivals: int
    """How many models the challenger was picked from, which the interval allows for."""
    n_tested: int

    @classmethod
    def of(
        cls, evidence: Evidence, champion: str, challenger: str | None, margin: float, level: float
    ) -> "Challenge":
        rivals = [challenger] if challenger else [name for name in evidence.contenders if name != champion]
        gap = evidence.between(rivals[0], champion)
        gain = gap.interval(1 - (1 - level) / len(rivals)).times(evidence.metric.sign)
        return cls(
            champion,
            rivals[0],
            gain,
            margin,
            len(rivals),
            evidence.n_tested,
        )

    @property
    def answer(self) -> Answer:
        if self.gain.lower > 0:
            return "better"
        if self.gain.lower >= -self.margin:
            return "no worse"
        return "worse" if self.gain.upper < 0 else "too few rows"

    @property
    def allowed(self) -> tuple[str, ...]:
        """The models whose use the answer supports."""
        ways = {"better": (self.challenger,), "no worse": (self.challenger, self.champion)}
        return ways.get(self.answer, (self.champion,))

    @property
    def rows_to_settle(self) -> float | None:
        """The rows at which the interval would clear the margin, or zero, if the gap stays."""
        lead, reach = self.gain.estimate, self.gain.upper - self.gain.estimate
        if self.answer != "too few rows" or math.isnan(reach):
            return None
        room = max(lead + self.margin, -lead)
        return float(f"{self.n_tested * (reach / room) ** 2:.2g}") if room > 0 else math.inf


def likely_champion(names: Sequence[str]) -> str:
    """One that is named as the model in use, or else the first."""
    return next((name for name in names if _IN_USE.search(in_words(name))), names[0])


def swap_set(tested: Sample, before: Floats, after: Floats, weights: Floats) -> pd.DataFrame:
    """Rows by the two models' flags, with how many of them were events."""
    cells = {
        "Newly flagged": np.maximum(after - before, 0),
        "No longer flagged": np.maximum(before - after, 0),
        "Flagged by both": np.minimum(before, after),
        "Flagged by neither": 1 - np.maximum(before, after),
    }
    rows = [(share @ weights, share @ (weights * tested.observed)) for share in cells.values()]
    table = pd.DataFrame(rows, pd.Index(list(cells), name="calls"), ["rows", "events"])
    return table.assign(event_rate=table["events"] / table["rows"].where(table["rows"] > 0))


def changed_calls(tested: Sample, before: Indices, after: Indices) -> pd.DataFrame:
    """For three or more classes."""
    observed = tested.codes
    cells = {
        "Now right": (before != observed) & (after == observed),
        "Now wrong": (before == observed) & (after != observed),
        "Wrong in another way": (before != observed) & (after != observed) & (before != after),
        "The same call": before == after,
    }
    rows = [tested.mean(mask) * tested.n_rows for mask in cells.values()]
    return pd.DataFrame({"rows": rows}, pd.Index(list(cells), name="calls"))


def brier_variance(first: Floats, second: Floats) -> Floats:
    """Of each row's difference in Brier score, were the truth midway, where neither model is the better."""
    truth, gap = (first + second) / 2, first - second
    if gap.ndim == 1:
        return 4 * gap**2 * truth * (1 - truth)
    return np.asarray(4 * ((truth * gap**2).sum(axis=1) - (truth * gap).sum(axis=1) ** 2))


def losing_segments(old: Measures, new: Measures, key: str, columns: Sequence[str]) -> pd.DataFrame:
    """The segments in which a loss rises, by one-sided tests that Holm's method adjusts."""
    before, metric = old.resolved(key)
    after, _ = new.resolved(key)
    level = new.level
    records = []
    for column in columns[:_MOST_COLUMNS]:
        levels = segment_levels(after.origin.plan.data.series(column))
        earlier = parts_of(before, *levels)
        for name, part in parts_of(after, *levels).items():
            if part.n_rows < FEWEST_ROWS:
                continue
            harm = paired(estimate(part, metric), estimate(earlier[name], metric), identical=True)
            if key == "brier":  # A segment can have too few events to show any variance.
                least = part.shares**2 * part.times @ brier_variance(part.predicted, earlier[name].predicted)
                harm = replace(harm, se=max(harm.se, math.sqrt(abs(least))))
            p_value = stdtr(harm.df, -harm.value / harm.se) if harm.se > 0 else 1.0
            records.append((column, name, part.n_rows, *harm.interval(level), p_value))
    table = pd.DataFrame(
        records, columns=["column", "segment", "rows", "harm", "lower", "upper", "p_adjusted"]
    )
    table["p_adjusted"] = holm(table["p_adjusted"].to_numpy(float))
    return table.sort_values("p_adjusted", kind="stable", ignore_index=True).assign(
        loses=lambda rows: rows["p_adjusted"] < 1 - level
    )

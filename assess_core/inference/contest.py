"""Which models could be the best: multiple comparisons with the best (Hsu 1984)."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations

import numpy as np
from scipy.special import ndtr, ndtri, stdtrit

from assess_core.arrays import Floats, Indices, Mask
from assess_core.inference.differences import Difference, paired
from assess_core.inference.estimates import Estimate
from assess_core.inference.evidence import Evidence
from assess_core.memory import remembered

_DRAWS = 10_000


@dataclass(frozen=True, eq=False)
class Contest:
    """In each matrix, entry (i, j) is about the lead of model j over model i."""

    names: list[str]
    leads: Floats
    se: Floats
    df: Floats
    level: float
    plainly_behind: tuple[str, ...] = ()
    """Those whose own interval lies wholly behind the best's.

    A few wild predictions give a difference so long a tail that its margin can never rule the model out.
    """

    @classmethod
    def of(
        cls, names: Sequence[str], between: Callable[[str, str], Difference], sign: int, level: float
    ) -> "Contest":
        leads, se, df = np.zeros((3, len(names), len(names)))
        for i, j in combinations(range(len(names)), 2):
            gap = between(names[j], names[i])
            leads[i, j], se[i, j], df[i, j] = sign * gap.value, gap.se, gap.df
        return cls(list(names), leads - leads.T, se + se.T, df + df.T + np.eye(len(names)), level)

    @cached_property
    def noise(self) -> Floats:
        """Draws of the figures' errors, less their mean, whose differences have the pairs' variances."""
        count = len(self.names)
        centring = np.eye(count) - 1 / count
        spectrum, axes = np.linalg.eigh(-centring @ np.nan_to_num(self.se) ** 2 @ centring / 2)
        root = axes * np.sqrt(spectrum.clip(0)) @ axes.T
        # The same draws for every run, so that no margin moves with the seed.
        draws: Floats = np.random.default_rng(0).standard_normal((_DRAWS // 2, count)) @ root
        return np.vstack([draws, -draws])

    @cached_property
    def pair_margins(self) -> Floats:
        """Half the width of each pair's own interval."""
        return np.asarray(stdtrit(self.df, 0.5 + self.level / 2) * self.se)

    @cached_property
    def margins(self) -> Floats:
        """Were model i the best, luck would give no other a lead beyond row i, at the level."""
        return np.array([self._margins_of(place) for place in range(len(self.names))])

    def _margins_of(self, place: int) -> Floats:
        point, rivals = ndtri(0.5 + self.level / 2), self.se[place] > 0
        if rivals.sum() > 1:
            luck = self.noise[:, rivals] - self.noise[:, [place]]
            spreads = np.sqrt(np.einsum("ij,ij->j", luck, luck) / len(luck))
            point = max(point, np.quantile((luck / spreads).max(axis=1), self.level))
        return np.asarray(stdtrit(self.df[place], ndtr(point)) * self.se[place])

    @cached_property
    def is_ruled_out(self) -> Mask:
        return np.asarray((self.leads > self.margins).any(axis=1) | np.isin(self.names, self.plainly_behind))

    def among(self, places: Indices) -> "Contest":
        pairs = np.ix_(places, places)
        names = [self.names[place] for place in places]
        return Contest(names, self.leads[pairs], self.se[pairs], self.df[pairs], self.level)

    def between(self, model: str, other: str) -> Difference:
        """The first's lead over the second."""
        pair = self.names.index(other), self.names.index(model)
        return Difference(self.leads[pair], self.se[pair], self.df[pair])

    def beating(self, name: str) -> list[str]:
        """The models that rule this one out."""
        place = self.names.index(name)
        return [self.names[j] for j in np.flatnonzero(self.leads[place] > self._margins_of(place))]

    def distance(self, name: str) -> tuple[float, float, float]:
        """How far a model is behind the best: as it stands, at least, and at most.

        Whichever model is truly best, its own row of margins holds at the level. So the last bound holds for
        every model at once, and for one that was picked for its figure.
        """
        i = self.names.index(name)
        at_most = (self.leads[i] + self.margins[:, i])[~self.is_ruled_out]
        ends = self.leads[i], self.leads[i] - self.margins[i], at_most
        now, least, most = (float(np.maximum(each.max(), 0)) for each in ends)
        return now, least, most

    def growth_to_settle(self, name: str, negligible: float) -> float:
        """How many times the rows would rule a model out, or show it as good, if its gap stays."""
        i = self.names.index(name)
        room = self.leads[i, 0], negligible - self.leads[i, 0]
        margins = self.margins[i, 0], self.pair_margins[i, 0]
        growths = [(need / have) ** 2 for need, have in zip(margins, room, strict=True) if have > 0]
        return float(min(growths, default=math.inf))


@remembered(4)
def contest_of(evidence: Evidence, level: float) -> Contest:
    """Among the models that have a figure, from the best."""
    names, sign = evidence.ranked, evidence.metric.sign
    merits = {name: evidence.estimates[name].interval(level).times(sign) for name in names}
    behind = tuple(name for name in names if merits[name].upper < merits[names[0]].lower)
    return replace(Contest.of(names, evidence.between, sign, level), plainly_behind=behind)


def above_the_baseline(evidence: Evidence, baseline: Estimate, level: float) -> list[str]:
    """The models that rule out a constant prediction. This allows for each having had its chance."""
    among = contest_of(evidence, level)

    def between(model: str, other: str) -> Difference:
        if other:
            return among.between(model, other)
        gap = paired(evidence.estimates[model], baseline)
        return replace(gap, value=evidence.metric.sign * gap.value)

    # No model has an empty name.
    return Contest.of(["", *evidence.contenders], between, 1, level).beating("")

"""Which labellings a family of rules can produce: lines, a sine, and lines that keep a margin."""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from assess_core.arrays import Floats, Mask

ARRANGEMENTS = {
    "three": ((-0.7, -0.5), (0.7, -0.5), (0.0, 0.7)),
    "row": ((-0.7, -0.35), (0.0, 0.0), (0.7, 0.35)),
    "four": ((-0.6, 0.6), (0.6, 0.6), (0.6, -0.6), (-0.6, -0.6)),
    "inside": ((-0.8, -0.6), (0.8, -0.6), (0.0, 0.8), (0.0, -0.1)),
}


@dataclass(frozen=True, eq=False)
class Separator:
    """Calls x an event where normal @ x > offset. The normal has length 1."""

    normal: Floats
    offset: float
    margin: float


def arranged(arrangement: str, seed: int) -> Floats:
    """The named arrangement, turned by the seed; for any other name, four random points well apart."""
    if arrangement in ARRANGEMENTS:
        cos, sin = math.cos(seed), math.sin(seed)
        return np.asarray(np.array(ARRANGEMENTS[arrangement]) @ [[cos, sin], [-sin, cos]])
    cells = np.random.default_rng(seed).permutation(list(itertools.product((-0.6, 0, 0.6), repeat=2)))[:4]
    points: Floats = cells + np.random.default_rng([seed, 1]).uniform(-0.18, 0.18, (4, 2))
    return points


def widest_line(points: Floats, is_event: Mask) -> Separator | None:
    """The separating line of greatest margin in the plane, or None if no line separates the classes.

    The shortest way between two convex hulls joins two corners or is square to an edge, so trying the
    direction of every pair of points, and its perpendicular, is exact.
    """
    if is_event.all() or not is_event.any():
        beyond = points[:, 1].min() - 0.2 if is_event.any() else points[:, 1].max() + 0.2
        return Separator(np.array([0.0, 1.0]), float(beyond), 0.2)
    along = (points[:, None] - points)[~np.eye(len(points), dtype=bool)]
    normals = np.vstack([along, along[:, ::-1] * [1, -1]])
    normals /= np.linalg.norm(normals, axis=1, keepdims=True)
    low, high = _gaps(points, is_event, normals)
    best = int((high - low).argmax())
    margin = float(high[best] - low[best]) / 2
    return Separator(normals[best], float(low[best]) + margin, margin) if margin > 1e-9 else None


def _gaps(points: Floats, is_event: Mask, normals: Floats) -> tuple[Floats, Floats]:
    """Along each normal, where the non-events end and where the events begin."""
    heights = points @ normals.T
    return heights[~is_event].max(axis=0), heights[is_event].min(axis=0)


def labellings(points: Floats) -> list[tuple[Mask, Separator | None]]:
    every = map(np.array, itertools.product((False, True), repeat=len(points)))
    return [(is_event, widest_line(points, is_event)) for is_event in every]


@dataclass(frozen=True, eq=False)
class Sine:
    """The rule 'an event where sin(theta x) > 0', fitted to labels on the points 10^-i."""

    is_event: Mask
    half_turns: int
    """Theta over pi."""

    @classmethod
    def through(cls, is_event: Sequence[bool]) -> "Sine":
        """Digit i turns point i by an odd or even number of half turns, and the 0.4 brings it to a crest."""
        digits = (10 ** (i - 1) * (4 if event else 14) for i, event in enumerate(is_event, 1))
        return cls(np.array(is_event), sum(digits))

    @property
    def x(self) -> Floats:
        return np.logspace(-1, -len(self.is_event), len(self.is_event))

    def __call__(self, x: Floats) -> Floats:
        return np.sin(np.pi * self.half_turns * x)

    @property
    def n_right(self) -> int:
        return int(((self(self.x) > 0) == self.is_event).sum())


def simplex_margin(n_points: int) -> float:
    """The margin with which hyperplanes shatter the corners of a regular simplex in the unit ball."""
    half = n_points // 2
    return math.sqrt(n_points / (n_points - 1) * (1 / half + 1 / (n_points - half))) / 2


def shattered_with_margin(margin: float, dimension: int) -> int:
    """The most corners of a simplex in the unit ball that can be shattered with this margin."""
    return max((m for m in range(2, dimension + 2) if simplex_margin(m) >= margin - 1e-12), default=1)


@dataclass(frozen=True, eq=False)
class Fan:
    points: Floats
    is_event: Mask
    lines: list[Separator]
    """Of a fixed set of lines that separate the points, those that keep the margin."""
    n_separating: int
    widest: Separator


def fan(margin: float, seed: int) -> Fan:
    """Two clusters in the unit disc, and the lines that pass between them."""
    rng, is_event = np.random.default_rng(seed), np.arange(16) < 8
    angle = rng.uniform(-0.45, 0.45, 16) + np.where(is_event, 0.5, 0.5 + np.pi)
    points = rng.uniform(0.6, 1, (16, 1)) * np.column_stack([np.cos(angle), np.sin(angle)])
    widest = widest_line(points, is_event)
    assert widest is not None
    turn, offsets = rng.uniform(0, 2 * np.pi, 3000), rng.uniform(-1, 1, 3000)
    normals = np.column_stack([np.cos(turn), np.sin(turn)])
    low, high = _gaps(points, is_event, normals)
    margins = np.minimum(offsets - low, high - offsets)
    lines = [
        widest,
        *(Separator(normals[i], offsets[i], margins[i]) for i in np.flatnonzero(margins > 0)[:99]),
    ]
    return Fan(points, is_event, [line for line in lines if line.margin >= margin], len(lines), widest)

"""Simulated tables, and the true performance of a model that is fitted to one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

import assess_core as ac
from assess_core.arrays import Floats
from assess_core.models.estimators import Training
from assess_core.models.fitting import build
from assess_core.outcomes import Binary
from benchmarks.coverage.study import ONE_CORE

_NEW_ROWS = 25_000
_FEWEST_OF_A_CLASS = 5


def distance_for(auc: float) -> float:
    """The distance between two normal classes at which the best possible score has this AUC."""
    return float(np.sqrt(2) * ndtri(auc))


@dataclass(frozen=True)
class World:
    """Two normal classes, which differ by the same amount in each of a model's predictors."""

    name: str
    n_rows: int
    event_share: float
    n_predictors: int
    best_auc: float
    learner: str = "lda"
    skewed: bool = False
    """Whether the models see the exponentials of the predictors."""
    group_size: int = 1
    """Rows of one group share their class and half of their variance."""

    @property
    def label(self) -> str:
        return f"{self.name} ({self.n_rows:,}, {self.event_share:.0%}, {self.n_predictors}, {self.learner})"

    @property
    def distance(self) -> float:
        return distance_for(self.best_auc)

    def draw(self, rng: np.random.Generator, distances: Sequence[float]) -> "Table":
        """A table with a set of predictors of its own for each distance."""
        groups = np.arange(self.n_rows) // self.group_size
        events = np.zeros(0, bool)
        while min(events.sum(), (~events).sum()) < _FEWEST_OF_A_CLASS:
            events = rng.random(groups[-1] + 1) < self.event_share
        y, blocks = events[groups].astype(int), []
        for distance in distances:
            noise = rng.standard_normal((self.n_rows, self.n_predictors))
            if self.group_size > 1:
                noise = (noise + rng.standard_normal((len(events), self.n_predictors))[groups]) / np.sqrt(2)
            blocks.append(self.predictors(noise, y[:, None] * distance))
        return Table(self, y, blocks, tuple(distances), groups)

    def predictors(self, noise: Floats, distance: Any) -> Floats:
        shifted: Floats = noise + distance / np.sqrt(self.n_predictors)
        return np.exp(shifted) if self.skewed else shifted


@dataclass(frozen=True, eq=False)
class Table:
    world: World
    y: Any
    blocks: list[Floats]
    distances: tuple[float, ...]
    groups: Any

    def assess(self, scheme: Any, seed: int, *, in_time: bool = False) -> ac.Assessment:
        """One model for each set of predictors, named "0", "1" and so on."""
        roles: dict[str, Any] = {}
        columns = {"y": self.y}
        if self.world.group_size > 1:
            roles["group"], columns["group"] = "group", self.groups
        if in_time:
            roles["time"], columns["time"] = "time", np.arange(len(self.y))
        frame, models = side_by_side(self.blocks, self.world.learner)
        data = ac.Dataset(frame.assign(**columns), "y", 1, **roles)
        return ac.assess(data, models, scheme, seed=seed, runtime=ONE_CORE)

    def truth(self, block: int) -> dict[str, float]:
        """The figures on new rows of scikit-learn's fit to the whole table."""
        world, x = self.world, self.blocks[block]
        fitted = build(ac.Model(world.learner), Training(Binary(self.y), x.shape[1], lambda _: []), 0).fit(
            x, self.y
        )
        others, events = (
            np.sort(fitted.predict_proba(_new_rows(world, distance))[:, 1])
            for distance in (0.0, self.distances[block])
        )
        below = np.searchsorted(others, events, "left") + np.searchsorted(others, events, "right")
        share = world.event_share
        return {
            "auc": below.mean() / 2 / len(others),
            "error": share * (events < 0.5).mean() + (1 - share) * (others >= 0.5).mean(),
            "brier": share * ((1 - events) ** 2).mean() + (1 - share) * (others**2).mean(),
        }


def side_by_side(blocks: Sequence[Floats], learner: str) -> tuple[pd.DataFrame, list[ac.Model]]:
    names = [[f"x{index}_{column}" for column in range(x.shape[1])] for index, x in enumerate(blocks)]
    frame = pd.DataFrame(np.hstack(blocks), columns=[name for own in names for name in own])
    return frame, [ac.Model(learner, name=str(index), columns=own) for index, own in enumerate(names)]


@lru_cache(maxsize=24)
def _new_rows(world: World, distance: float) -> Floats:
    """Mirrored pairs, the same for both classes, so that no signal gives an AUC of exactly 0.5."""
    noise = np.random.default_rng(0).standard_normal((_NEW_ROWS // 2, world.n_predictors))
    return world.predictors(np.vstack([noise, -noise]), distance)

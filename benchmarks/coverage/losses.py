"""The default scheme's intervals for the error rate, the Brier score and the RMSE."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

import assess_core as ac
from assess_core.arrays import Floats
from benchmarks.coverage.study import ONE_CORE, Figure, Study, judge_equal_pair, markdown, percent, seed_from
from benchmarks.coverage.worlds import World, side_by_side

WORLDS = (
    World("Weak", 100, 0.5, 5, 0.65),
    World("Weak, rare", 1000, 0.1, 5, 0.62),
    World("Groups of 4", 400, 0.3, 5, 0.75, group_size=4),
)


@dataclass(frozen=True)
class Line:
    """An outcome that is the sum of two sets of predictors, each with variance 1, and an error with 1."""

    n_rows: int
    n_predictors: int
    errors: str

    @property
    def label(self) -> str:
        return f"{self.errors.capitalize()} errors ({self.n_rows:,}, –, {self.n_predictors}, linear)"

    def noise(self, rng: np.random.Generator) -> Floats:
        if self.errors == "normal":
            return rng.standard_normal(self.n_rows)
        skewed: Floats = (rng.lognormal(size=self.n_rows) - np.exp(0.5)) / np.sqrt(np.e * (np.e - 1))
        return skewed


LINES = (Line(100, 5, "normal"), Line(300, 5, "lognormal"))


def classes_trial(world: World, rng: np.random.Generator) -> dict[str, float]:
    table = world.draw(rng, [world.distance] * 2)
    result, truths = table.assess(None, seed_from(rng)), [table.truth(block) for block in (0, 1)]
    return {
        f"{metric}: {key}": value
        for metric in ("error", "brier")
        for key, value in judge_equal_pair(result, metric, [truth[metric] for truth in truths]).items()
    }


def line_trial(line: Line, rng: np.random.Generator) -> dict[str, float]:
    blocks = list(rng.standard_normal((2, line.n_rows, line.n_predictors)))
    slopes = np.full(line.n_predictors, 1 / np.sqrt(line.n_predictors))
    y = (blocks[0] + blocks[1]) @ slopes + line.noise(rng)
    frame, models = side_by_side(blocks, "linear")
    data = ac.Dataset(frame.assign(y=y), "y")
    result = ac.assess(data, models, seed=seed_from(rng), runtime=ONE_CORE)
    fits = [np.linalg.lstsq(np.column_stack([np.ones(len(y)), x]), y)[0] for x in blocks]
    # To each model, the other's predictors are error too.
    truths = [float(np.sqrt(2 + ((fit - np.append(0, slopes)) ** 2).sum())) for fit in fits]
    return {f"rmse: {key}": value for key, value in judge_equal_pair(result, "rmse", truths).items()}


def _row(label: str, metric: str, trials: pd.DataFrame) -> list[str]:
    return [
        label,
        metric,
        f"{len(trials):,}",
        f"{percent(trials[f'{metric}: naive_cover'])} / {percent(trials[f'{metric}: naive_false'])}",
        *(Figure.mean_of(trials[f"{metric}: {key}"]).percent for key in ("cover", "false")),
    ]


def _rows(study: Study) -> Iterator[list[str]]:
    for world in WORLDS:
        trials = study.repeat(classes_trial, world, 0.25)
        yield from (_row(world.label, metric, trials) for metric in ("error", "brier"))
    for line in LINES:
        yield _row(line.label, "rmse", study.repeat(line_trial, line, 0.25))


def report(study: Study) -> Iterable[str]:
    header = ["Scenario", "Metric", "Tables", "Naive: covers / false", "Covers", "False"]
    return markdown(header, _rows(study))

"""Running one trial on many simulated tables, and writing up the results."""

import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import t as student

import assess_core as ac

Trial = Callable[[Any, np.random.Generator], dict[str, float]]
ONE_CORE = ac.Runtime(workers=1)
"""For the fits inside a trial, since the trials already share out the cores."""
_TABLES_PER_TASK = 5


@dataclass(frozen=True)
class Study:
    seed: int
    size: int = 600
    """The tables in each main scenario. Other scenarios get a fixed share of it."""
    workers: int = 1

    def repeat(self, trial: Trial, scenario: Any, share: float = 1) -> pd.DataFrame:
        """A row for each table. A table depends on the seed, its scenario and its number alone."""
        numbers = range(max(round(share * self.size), 2))
        tasks = [numbers[start : start + _TABLES_PER_TASK] for start in numbers[::_TABLES_PER_TASK]]
        seeds = [self.seed, zlib.crc32(f"{trial.__name__} {scenario}".encode())]
        done = dict(ac.Runtime(self.workers).map(_run, (trial, scenario, seeds), tasks, [2.0] * len(tasks)))
        return pd.DataFrame([row for position in sorted(done) for row in done[position]], dtype=float)


def _run(shared: tuple[Trial, Any, list[int]], numbers: range) -> list[dict[str, float]]:
    trial, scenario, seeds = shared
    return [trial(scenario, np.random.default_rng([*seeds, number])) for number in numbers]


def seed_from(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


@dataclass(frozen=True)
class Figure:
    """A simulated figure and its Monte-Carlo standard error."""

    value: float
    se: float

    @classmethod
    def mean_of(cls, values: "pd.Series") -> "Figure":
        return cls(float(values.mean()), float(values.std() / np.sqrt(len(values))))

    @classmethod
    def ratio_of(cls, numerator: "pd.Series", denominator: "pd.Series") -> "Figure":
        ratio = numerator.mean() / denominator.mean()
        return cls(float(ratio), cls.mean_of((numerator - ratio * denominator) / denominator.mean()).se)

    def meets(self, low: float = -np.inf, high: float = np.inf) -> bool:
        """Whether it is within the limits, allowing two standard errors."""
        return low - 2 * self.se <= self.value <= high + 2 * self.se

    @property
    def percent(self) -> str:
        return f"{100 * self.value:.1f} ± {100 * self.se:.1f}"


def t_half_width(values: Any, ratio: float = 0) -> float:
    """The naive 95% interval of a mean over splits; with `ratio` = test / training rows, the corrected t."""
    count = len(values)
    return float(student.ppf(0.975, count - 1) * np.std(values, ddof=1) * np.sqrt(1 / count + ratio))


def judge_equal_pair(result: ac.Assessment, metric: str, truths: Sequence[float]) -> dict[str, float]:
    """Coverage and false differences for the equal models "0" and "1": the product's, and the naive ones."""
    summary, values = result.summary(metric).iloc[:2], result.per_split(metric).to_numpy()
    found = {
        "truth": np.mean(truths),
        "bias": (summary["estimate"] - truths).mean(),
        "cover": ((summary["lower"] <= truths) & (summary["upper"] >= truths)).mean(),
        "false": result.differences(metric)["p_value"].iloc[0] < 0.05,
    }
    if len(values) > 1:
        gaps = values[:, 0] - values[:, 1]
        misses = np.abs(summary["estimate"].to_numpy() - truths)
        found["naive_cover"] = np.mean([misses[i] <= t_half_width(values[:, i]) for i in (0, 1)])
        found["naive_false"] = abs(gaps.mean()) > t_half_width(gaps)
    return {name: float(value) for name, value in found.items()}


def percent(values: "pd.Series") -> str:
    return f"{100 * values.mean():.0f}"


def outcome(targets: dict[str, bool]) -> str:
    missed = [name for name, met in targets.items() if not met]
    return f"**misses {', '.join(missed)}**" if missed else "met"


def markdown(header: Sequence[str], rows: Iterable[Sequence[str]]) -> Iterable[str]:
    """The lines of a table, each as soon as its row is ready."""
    yield f"| {' | '.join(header)} |"
    yield "|---" * len(header) + "|"
    for row in rows:
        yield f"| {' | '.join(row)} |"

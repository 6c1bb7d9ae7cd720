"""The risk and a Cox model's figures at a horizon, against uncensored rows from the same world."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from sklearn.metrics import roc_auc_score

import assess_core as ac
from benchmarks.coverage.study import ONE_CORE, Figure, markdown, seed_from

SLOPES = np.array([0.7, -0.4, 0.3, 0.0])
N_NEW = 40_000


@dataclass(frozen=True)
class World:
    """The horizon is 1."""

    censored: float
    """The share of the rows that are censored at any time."""
    competing: float = 0
    dependence: float = 0
    """The log hazard ratio of censoring for the strongest predictor."""
    n_rows: int = 800

    def draw(self, n_rows, rng):
        x = rng.normal(size=(n_rows, len(SLOPES)))
        event, other, end = rng.exponential(size=(3, n_rows))
        event = (event / (0.4 * np.exp(x @ SLOPES))) ** (1 / 1.2)
        other = other / (self.competing * np.exp(0.5 * x[:, 1]) + 1e-12)
        return pd.DataFrame(x).add_prefix("x"), event, other, end * np.exp(-self.dependence * x[:, 0])


@cache
def population(world):
    """New rows, whether each has the event by the horizon, and the scale of the censoring times."""
    frame, event, other, end = world.draw(N_NEW, np.random.default_rng(0))
    scale = brentq(lambda scale: np.mean(scale * end < np.minimum(event, other)) - world.censored, 0.01, 1000)
    return frame, (event <= 1) & (event < other), scale


def trial(world, rng):
    new, happens, scale = population(world)
    frame, event, other, end = world.draw(world.n_rows, rng)
    times = np.array([scale * end, event, other])
    frame = frame.assign(time=times.min(axis=0), status=times.argmin(axis=0))
    data = ac.Dataset(frame, "status", 1, horizon={"time": 1}, censored=0, as_is=True)
    study = ac.Study(ac.assess(data, ["cox"], seed=seed_from(rng), runtime=ONE_CORE))
    risks = study.final.predict(new)
    figures = {
        "risk": (study.analysis("follow_up").tables["risk"].iloc[0], happens.mean()),
        "auc": (study.result.summary("auc").iloc[0], roc_auc_score(happens, risks)),
        "brier": (study.result.summary("brier").iloc[0], np.mean((risks - happens) ** 2)),
    }
    found = {"dropped": data.target.values[~data.target.is_lost].mean() - happens.mean()}
    for key, (own, truth) in figures.items():
        found |= {
            f"{key} bias": own["estimate"] - truth,
            f"{key} cover": own["lower"] <= truth <= own["upper"],
        }
    return found


WORLDS = (
    World(0.2),
    World(0.45),
    World(0.7),
    World(0.7, n_rows=300),
    World(0.45, competing=0.4),
    World(0.45, dependence=0.7),
    World(0.7, dependence=0.5),
    World(0.45, competing=0.4, dependence=-0.7),
)


def report(study):
    def row(world):
        found = study.repeat(trial, world, 0.5)
        cells = [
            f"{world.n_rows}",
            f"{world.censored:.0%}",
            "yes" if world.competing else "no",
            f"{world.dependence:g}",
        ]
        for key in ("risk", "auc", "brier"):
            bias = Figure.mean_of(found[f"{key} bias"])
            cells += [f"{bias.value:+.4f} ± {bias.se:.4f}", Figure.mean_of(found[f"{key} cover"]).percent]
        return [*cells, f"{found['dropped'].mean():+.3f}"]

    header = ["Rows", "Censored", "Competing", "Dependence"]
    header += [f"{name}: {what}" for name in ("Risk", "AUC", "Brier") for what in ("bias", "covers")]
    return markdown([*header, "Bias of dropping"], map(row, WORLDS))

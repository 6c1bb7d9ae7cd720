"""What is left of the winner's luck after `after_selection`, and of selecting columns inside the splits."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

import assess_core as ac
from benchmarks.coverage.study import ONE_CORE, Figure, Study, markdown, outcome, seed_from
from benchmarks.coverage.worlds import World, distance_for

MOST_BIAS, LEAST_COVERAGE, MOST_BIAS_OF_COLUMNS = 0.02, 0.90, 0.03


@dataclass(frozen=True)
class Contest:
    name: str
    best_aucs: tuple[float, ...]
    """Of each model's own three predictors."""
    n_rows: int = 200


CONTESTS = (
    Contest("20 models of noise", (0.5,) * 20),
    Contest("20 equal models", (0.7,) * 20),
    Contest("10 graded models", tuple(np.linspace(0.5, 0.8, 10).round(3).tolist())),
    Contest("One real model, 9 of noise", (0.7, *(0.5,) * 9)),
)


def contest_trial(contest: Contest, rng: np.random.Generator) -> dict[str, float]:
    world = World(contest.name, contest.n_rows, 0.5, 3, max(contest.best_aucs))
    table = world.draw(rng, [distance_for(auc) for auc in contest.best_aucs])
    result = table.assess(None, seed_from(rng))
    after = result.after_selection("auc")
    truth = table.truth(int(str(after.model)))["auc"]
    return {
        "truth": truth,
        "best": result.summary("auc")["estimate"].max(),
        "after": after.estimate,
        "cover": after.lower <= truth <= after.upper,
    }


def columns_trial(shape: tuple[int, int], rng: np.random.Generator) -> dict[str, float]:
    frame = pd.DataFrame(rng.standard_normal(shape)).assign(y=np.arange(shape[0]) % 2)
    data, model = ac.Dataset(frame, "y", 1), ac.Model("lda", select=10)
    found = ac.assess(data, [model], seed=seed_from(rng), runtime=ONE_CORE).summary("auc").iloc[0]
    return {
        "held_out": found["estimate"],
        "apparent": found["apparent"],
        "cover": found["lower"] <= 0.5 <= found["upper"],
    }


def _contest_row(contest: Contest, trials: pd.DataFrame) -> list[str]:
    bias, cover = Figure.mean_of(trials["after"] - trials["truth"]), Figure.mean_of(trials["cover"])
    return [
        contest.name,
        f"{len(trials):,}",
        *(f"{trials[name].mean():.3f}" for name in ("truth", "best", "after")),
        f"{bias.value:+.3f} ± {bias.se:.3f}",
        cover.percent,
        outcome({"bias": bias.meets(-MOST_BIAS, MOST_BIAS), "coverage": cover.meets(low=LEAST_COVERAGE)}),
    ]


def report(study: Study) -> Iterable[str]:
    header = ["Contest", "Tables", "True AUC", "Best held-out", "After selection"]
    header += [f"Bias (within {MOST_BIAS})", f"Covers (≥ {100 * LEAST_COVERAGE:g})", "Targets"]
    return markdown(
        header, (_contest_row(each, study.repeat(contest_trial, each, 0.15)) for each in CONTESTS)
    )


def report_columns(study: Study) -> Iterable[str]:
    trials = study.repeat(columns_trial, (100, 1000), 0.06)
    held_out = Figure.mean_of(trials["held_out"])
    row = [
        f"{len(trials):,}",
        f"{trials['apparent'].mean():.3f}",
        f"{held_out.value:.3f} ± {held_out.se:.3f}",
        Figure.mean_of(trials["cover"]).percent,
        outcome({"bias": held_out.meets(0.5 - MOST_BIAS_OF_COLUMNS, 0.5 + MOST_BIAS_OF_COLUMNS)}),
    ]
    header = ["Tables", "Apparent AUC", f"Held-out AUC (0.5 ± {MOST_BIAS_OF_COLUMNS})", "Covers", "Targets"]
    return markdown(header, [row])

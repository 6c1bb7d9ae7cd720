"""Every other scheme's interval, beside the naive one."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

import assess_core as ac
from assess_core.resampling.bootstrap import ESTIMATORS
from benchmarks.coverage.study import Study, judge_equal_pair, markdown, percent, seed_from
from benchmarks.coverage.worlds import World

WORLDS = (
    World("No signal", 200, 0.5, 5, 0.5),
    World("Weak", 100, 0.5, 5, 0.65),
    World("Strong", 150, 0.2, 10, 0.9),
)
SCHEMES = {
    "10 folds, once": (ac.KFold(10), "auc"),
    "One 70/30 split": (ac.Holdout(), "auc"),
    "Ten 70/30 splits": (ac.RepeatedHoldout(), "auc"),
    "20 three-way splits": (ac.ThreeWay(), "auc"),
    "5x2": (ac.FiveByTwo(), "auc"),
    "Forward in time": (ac.ForwardInTime(), "auc"),
    "Leave-one-out (Brier)": (ac.LeaveOneOut(), "brier"),
    "Leave-pair-out, 400 pairs": (ac.LeavePairOut(400), "auc"),
}
BOOTSTRAPS = {f"Bootstrap, {name.replace('_', ' ')}": ac.Bootstrap(100, name) for name in ESTIMATORS}


def trial(world: World, rng: np.random.Generator) -> dict[str, float]:
    table, seed = world.draw(rng, [world.distance] * 2), seed_from(rng)
    truths, found = [table.truth(block) for block in (0, 1)], {}

    def judge(name: str, result: ac.Assessment, metric: str) -> None:
        figures = judge_equal_pair(result, metric, [truth[metric] for truth in truths])
        found.update({f"{name}: {key}": value for key, value in figures.items()})

    for name, (scheme, metric) in SCHEMES.items():
        result = table.assess(scheme, seed, in_time=isinstance(scheme, ac.ForwardInTime))
        judge(name, result, metric)
        if isinstance(scheme, ac.FiveByTwo):
            found["F test"] = result.f_test(metric)["p_value"].iloc[0] < 0.05
    # The four estimates are read from the same fits.
    result = table.assess(ac.Bootstrap(100), seed)
    for name, bootstrap in BOOTSTRAPS.items():
        judge(name, ac.Assessment(replace(result.plan, scheme=bootstrap), result.predictions), "auc")
    return found


def report(study: Study) -> Iterable[str]:
    runs = [study.repeat(trial, world, 0.15) for world in WORLDS]

    def across(column: str) -> str:
        return ", ".join(percent(trials[column]) for trials in runs) if column in runs[0] else "–"

    def row(name: str) -> list[str]:
        shares = [across(f"{name}: {key}") for key in ("naive_cover", "cover", "naive_false", "false")]
        return [name, *shares, ", ".join(f"{trials[f'{name}: bias'].mean():+.3f}" for trials in runs)]

    yield f"{len(runs[0]):,} tables each of: {'; '.join(world.label for world in WORLDS)}.\n"
    rows = [*map(row, [*SCHEMES, *BOOTSTRAPS]), ["5x2's F test", "–", "–", "–", across("F test"), "–"]]
    yield from markdown(["Scheme", "Naive covers", "Covers", "Naive false", "False", "Bias"], rows)

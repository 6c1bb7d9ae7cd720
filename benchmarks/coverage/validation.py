"""Pooled intervals, claims of decay and drift, and the search for weak segments, on known truths."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit, ndtri

import assess_core as ac
from assess_core.analyses.cohort.decay import timeline
from benchmarks.coverage.study import ONE_CORE, markdown, seed_from
from tests.worlds import dated, patients, with_a_weak_segment

MEAN_AUC = 0.75


def _table(study, trial, scenarios, share):
    runs = {scenario: study.repeat(trial, scenario, share) for scenario in scenarios}
    rows = (
        [", ".join(map(str, scenario)), str(len(trials)), *(f"{100 * each:.1f}" for each in trials.mean())]
        for scenario, trials in runs.items()
    )
    return markdown(["Scenario", "Tables", *runs[scenarios[0]]], rows)


def centres(scenario, rng):
    """Ten centres whose true logit AUCs are normal."""
    n_rows, tau = scenario
    aucs, frames = expit(logit(MEAN_AUC) + tau * rng.normal(size=11)), []
    for centre, auc in enumerate(aucs[:10]):
        y = rng.random(rng.integers(n_rows // 2, 3 * n_rows // 2)) < 0.3
        frames.append(
            pd.DataFrame(
                {"y": y, "x": rng.normal(size=len(y)) + y * np.sqrt(2) * ndtri(auc), "centre": centre}
            )
        )
    data = ac.Dataset(pd.concat(frames, ignore_index=True), "y", True, group="centre")
    result = ac.assess(data, ["logistic"], ac.LeaveGroupOut(), runtime=ONE_CORE)
    row = ac.Study(result).analysis("by_group").tables["pooled"].loc["auc"]
    return {
        "Pooled covered": row["lower"] <= MEAN_AUC <= row["upper"],
        "New group covered": row["new_lower"] <= aucs[10] <= row["new_upper"],
        "By the usual formula": row["usual_lower"] <= aucs[10] <= row["usual_upper"],
    }


def series(scenario, rng):
    kind, model, n_rows, last_third = scenario
    strength = np.where(np.arange(n_rows) < 2 * n_rows / 3, 1, 1 if last_third == "stable" else 0.5)
    data = ac.Dataset(dated(patients(n_rows, seed_from(rng), kind=kind, strength=strength)), "y", time="day")
    line = timeline(ac.Study(ac.assess(data, [model], ac.Holdout(), runtime=ONE_CORE), runtime=ONE_CORE))
    decays, drifts = bool(line.changes), (line.shifts["psi"] > line.shifts["limit"]).any()
    return {"Decay claimed": decays, "Drift claimed": drifts, "Either": decays or drifts}


def segments(scenario, rng):
    kind, model, shape = scenario
    frame = with_a_weak_segment(5000, seed_from(rng), kind, shape)[0]
    result = ac.assess(ac.Dataset(frame, "y"), [model], ac.KFold(5), runtime=ONE_CORE)
    names = ac.Study(result).analysis("weak_segments").tables["segments"].index
    words = {None: "", "level": "ward is t", "tail": "c is above", "corner": "c is above|d is at most"}[shape]
    return {"Reported": names.str.contains(words).any()}


def report_centres(study):
    yield "A scenario is a centre's mean rows, and the SD of the true logit AUC.\n"
    yield from _table(study, centres, [(n, tau) for n in (100, 400) for tau in (0, 0.15, 0.4)], 1)


def report_series(study):
    stable = [
        ("binary", "logistic", 900),
        ("binary", "logistic", 5000),
        ("numeric", "linear", 2000),
        ("binary", "lightgbm", 3000),
        ("numeric", "tree", 3000),
    ]
    yield from _table(
        study, series, [*((*each, "stable") for each in stable), (*stable[1], "halved signal")], 0.5
    )


def report_segments(study):
    models = [(kind, model) for kind in ("numeric", "binary") for model in ("ridge", "lightgbm")]
    shapes = (None, "level", "tail", "corner")
    yield from _table(study, segments, [(*each, shape) for each in models for shape in shapes], 1 / 6)

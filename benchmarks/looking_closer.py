"""The analyses of Validate and Explain, against their limits. BENCH_BANK names a real table to explain."""

import os
from functools import partial

import assess_core as ac
from benchmarks.timing import limit_row, seconds
from tests.worlds import dated, patients

VALIDATE = (
    "cohort",
    "recalibration",
    "drift",
    "by_group",
    "over_time",
    "sample_size",
    "stability",
    "likelihood_ratios",
    "added_value",
)


def _drawn(study, name, options):
    return study.analysis(name, **options).figures


def measure():
    def fresh():
        data = ac.Dataset(dated(patients(5000, 0)), "y", group="ward", time="day")
        study = ac.Study(ac.assess(data, ["logistic"], ac.LeaveGroupOut()))
        return study.validate(dated(patients(5000, 1)))

    times = {}
    for name in VALIDATE:
        study, options = fresh(), {"columns": ["b"]} if name == "added_value" else {}
        times[name] = seconds(partial(_drawn, study, name, options))
    slowest = max(times, key=times.get)
    yield limit_row(f"The slowest analysis of Validate ({slowest}), 5,000 rows, logistic", times[slowest], 5)
    path = os.environ.get("BENCH_BANK")
    frame, label = (ac.read_table(path).frame, "bank") if path else (patients(4500, 0), "simulated")
    many = frame.drop(columns="y").sample(100_000, replace=True, random_state=0)
    for key in ("logistic", "lightgbm"):
        study = ac.Study(ac.assess(ac.Dataset(frame, "y"), [key])).decide(reasons=3)
        yield limit_row(
            f"Explain's first answer, {label}, {key}", seconds(partial(study.analysis, "importance")), 10
        )
        yield limit_row(
            f"100,000 rows scored with reasons, {label}, {key}", seconds(partial(study.score, many)), 60
        )

"""Print the coverage study as Markdown: `python -m benchmarks.coverage [PART ...]`."""

import argparse

from assess_core.engine.executors import available_cores
from benchmarks.coverage import (
    counts_and_grades,
    default,
    follow_up,
    losses,
    metrics,
    noise,
    ranges,
    rankings,
    real,
    schemes,
    selection,
    validation,
)
from benchmarks.coverage.study import Study

SEED = 4101
PARTS = {
    "real": ("Real populations on which the method was worked out", real.report),
    "confirming": ("Real populations that were tried only afterwards", real.report_confirming),
    "equals": ("Five equal models, on simulated tables", real.report_equals),
    "default": ("The default scheme, linear models", default.report),
    "harder": ("The default scheme, harder cases", default.report_harder),
    "schemes": ("Other schemes", schemes.report),
    "losses": ("Error rate, Brier score and RMSE", losses.report),
    "metrics": ("Metrics of calls, of calibration and of relative error", metrics.report),
    "rankings": ("KS, average precision and the partial AUC", rankings.report),
    "weights": ("Rows drawn with unequal chances, and weighted", rankings.report_weighted),
    "follow_up": ("The time to an event", follow_up.report),
    "claims": ("Overdispersed counts, and amounts that are mostly zero", counts_and_grades.report),
    "grades": ("Ordered grades", counts_and_grades.report_grades),
    "rare_claims": ("The default plan's verdict on 50,000 policies", counts_and_grades.report_verdict),
    "selection": ("After selection", selection.report),
    "noise": ("Noise with dates, text and a large category", noise.report),
    "centres": ("Ten centres, each left out in turn", validation.report_centres),
    "series": ("Decay and drift", validation.report_series),
    "segments": ("Weak segments", validation.report_segments),
    "ranges": ("90% prediction intervals, on fresh rows", ranges.report),
    "columns": ("Selecting 10 of 1,000 noise columns, on 100 rows", selection.report_columns),
}


def main(arguments: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.coverage", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--size", type=int, default=Study.size, help="simulated tables in each main scenario")
    parser.add_argument("--workers", type=int, default=available_cores(), help="changes no figure")
    options = parser.parse_args(arguments)
    if strangers := set(options.parts) - set(PARTS):
        parser.error(f"there is no part '{strangers.pop()}'; choose from {', '.join(PARTS)}")
    study = Study(options.seed, options.size, options.workers)
    print(f"Seed {study.seed}. Shares are in per cent, ± one Monte-Carlo standard error.")
    for title, report in (PARTS[name] for name in options.parts or PARTS):
        print(f"\n### {title}\n")
        for line in report(study):
            print(line, flush=True)


if __name__ == "__main__":
    main()

"""Run the benchmarks, or those named, and print one Markdown table."""

import sys
from importlib import import_module

BENCHMARKS = (
    *("resampling", "default_plan.speed", "default_plan.choice", "predictions", "reading", "checks"),
    *("comparing", "threshold", "complexity", "looking_closer", "importance", "many_models", "lessons"),
    *("follow_up", "claims", "offers", "points", "gate", "default_plan.best_model"),
)

if __name__ == "__main__":
    print("| Work | Ours | Against | Result |\n|---|---|---|---|")
    for name in sys.argv[1:] or BENCHMARKS:
        for row in import_module(f"benchmarks.{name}").measure():
            print("|", " | ".join(row), "|", flush=True)

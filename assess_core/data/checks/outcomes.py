"""Whether the outcome is there, and often enough."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from assess_core.arrays import Floats
from assess_core.cells import is_known
from assess_core.data.checks.finding import Finding, Fix, Severity, first_rows
from assess_core.data.columns import n_coefficients
from assess_core.data.dataset import Dataset
from assess_core.data.sample_size import largest_r2, sample_size
from assess_core.wording import counted

_TOO_FEW = 10
_FEW = 30
SKEWED = 1.0
_STRONG = 0.6
"""Of the largest possible R-squared. Few real models reach it."""


def too_few(data: Dataset) -> Iterator[Finding]:
    fewest = int(data.target.known_counts.min())
    if fewest >= _FEW:
        return
    severity: Severity = "error" if fewest < _TOO_FEW else "warning"
    effect = "too few to rank models" if fewest < _TOO_FEW else "so intervals will be wide"
    code = "few_events" if data.target.of_stratum(0) else "few_rows"
    message = f"The table has only {_scarcest(data)}, {effect}. Treat every figure as rough, or add rows."
    yield Finding(code, severity, message, (data.outcome,))


def too_wide(data: Dataset) -> Iterator[Finding]:
    """Where even a strong signal would be overfitted."""
    terms = n_coefficients(map(data.column, data.predictors))
    if terms < 2:
        return
    share = data.target.size_inputs().get("prevalence")
    strong = sample_size(terms, prevalence=share, r2=_STRONG * (largest_r2(share) if share else 1))
    if data.n_rows < (least := strong.criteria["rows"]["shrinkage"]):
        message = (
            f"There are {terms:,} coefficients to learn from only {_scarcest(data)}. By Riley's criteria, "
            f"even a strong signal needs {least:,} rows, and a typical one "
            f"{sample_size(terms, prevalence=share).n_rows:,}, so unpenalised models will overfit. Ridge, "
            "lasso or fewer predictors may do better."
        )
        severity: Severity = "warning" if data.n_rows < 0.4 * least else "info"
        yield Finding("many_predictors", severity, message, (data.outcome,))


def imbalance(data: Dataset) -> Iterator[Finding]:
    counts = data.target.counts
    share = counts.min() / data.n_rows
    if share < 0.1 / len(counts):
        message = (
            f"Only {100 * share:.2g}% of the rows are '{data.classes[counts.argmin()]}', so a model that "
            "never predicts it can still have a low error rate. Judge by AUC or average precision, and "
            "choose the cut-off."
        )
        yield Finding("imbalance", "info", message, (data.outcome,))


def skewed(data: Dataset) -> Iterator[Finding]:
    values = data.target.values
    if values.min() <= 0 or data.n_rows < _FEW:
        return
    skew, of_logs = skewness(values), skewness(np.log(values))
    if skew > SKEWED and abs(of_logs) < skew / 2:
        message = (
            f"'{data.outcome}' has a long upper tail (skewness {skew:.1f}), as prices and costs do. Models "
            "fitted to its logarithm often predict it better, and are judged in its own units beside the "
            "others."
        )
        fix = Fix("Add models on the log scale", (data.outcome,), adds_log_models=True)
        yield Finding("skewed_outcome", "info", message, (data.outcome,), fix=fix)


def skewness(values: Floats) -> float:
    scaled = values / np.abs(values).max()  # The cubes of huge values overflow.
    return float(pd.Series(scaled).skew())  # type: ignore[arg-type]


def missing(data: Dataset) -> Iterator[Finding]:
    if f"no outcome in '{data.outcome}'" not in data.set_aside_rows:
        return
    lacking, first = ~is_known(data.frame[data.outcome]).to_numpy() & data.wanted, data.first_test_row
    is_test = np.arange(len(lacking)) >= (first or len(lacking))
    files = {" of the main file" if first else "": ~is_test, " of the test file": is_test}
    for where, in_file in files.items():
        if len(rows := np.flatnonzero(lacking & in_file)):
            share = len(rows) / (data.wanted & in_file).sum()
            message = (
                f"'{data.outcome}' is missing in {counted(len(rows), 'row')}{where} ({100 * share:.3g}%), "
                "set aside. If such rows differ from the rest, the results will not hold for them."
            )
            severity: Severity = "warning" if share > 0.1 else "info"
            yield Finding("missing_outcome", severity, message, (data.outcome,), first_rows(rows))


def _scarcest(data: Dataset) -> str:
    counts = data.target.known_counts
    return counted(int(counts.min()), "row") + data.target.of_stratum(int(counts.argmin()))

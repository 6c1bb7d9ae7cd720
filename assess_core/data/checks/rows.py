"""Rows that are copies or totals, that lack a role's value, or that outweigh the rest."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from assess_core.arrays import Indices
from assess_core.cells import is_known
from assess_core.data.checks.finding import Finding, Fix, dropping, first_rows
from assess_core.data.copies import find_conflicts
from assess_core.data.dataset import Dataset
from assess_core.reading.totals import summary_rows
from assess_core.wording import counted, listed

_ENOUGH_TO_TEST = 30


def duplicates(data: Dataset) -> Iterator[Finding]:
    if data.copies is None:
        return
    is_copy = pd.Series(data.copies).duplicated().to_numpy()
    count = int(is_copy.sum())
    opening = (
        f"{counted(count, 'row')} ({100 * count / data.n_rows:.2g}%) {'repeats' if count == 1 else 'repeat'}"
    )
    is_test = data.is_test
    if (seen := is_test & np.isin(data.copies, data.copies[~is_test])).any():
        yield _in_both_files(data.rows[seen], int(is_test.sum()))
        return
    message = (
        f"{opening} an earlier row in a model's predictors and the outcome. Copies stay on one side of each "
        "split, so no model is tested on a row that it has seen, but they count more than once in every fit."
    )
    yield Finding("duplicate_rows", "info", message, rows=first_rows(data.rows[is_copy]))


def _in_both_files(rows: Indices, n_tested: int) -> Finding:
    opening = f"The main file also holds {counted(len(rows), 'row')} of the test file"
    leaves_a_test = n_tested - len(rows) >= min(n_tested / 2, _ENOUGH_TO_TEST)
    return Finding(
        "duplicate_rows",
        "warning" if leaves_a_test else "error",
        f"{opening}. A model that remembers them will look better than it is, so leave them out of the test.",
        rows=first_rows(rows),
        fix=dropping(rows),
        done=f"{opening}, so they are left out of the test." if leaves_a_test else "",
    )


def conflicts(data: Dataset) -> Iterator[Finding]:
    rows = data.rows[find_conflicts([*map(data.column, data.predictors)], data.target.codes)]
    if len(rows):
        message = (
            f"{counted(len(rows), 'row')} ({100 * len(rows) / data.n_rows:.2g}%) equal another in every "
            f"predictor but differ in '{data.outcome}', as when a case is entered twice. No model can get "
            "both right, and one that remembers rows is taught the wrong class, so it looks worse than it "
            "is."
        )
        finding = Finding(
            "conflicting_rows", "info", message, (data.outcome,), first_rows(rows), dropping(rows)
        )
        question = f"Are the {len(rows):,} rows that differ only in '{data.outcome}' all separate cases?"
        # Where most rows have such a twin, the predictors are coarse, and nothing was entered twice.
        matters = 0.01 < len(rows) / data.n_rows < 0.5
        yield replace(finding, severity="warning", question=question) if matters else finding


def totals(data: Dataset) -> Iterator[Finding]:
    files = np.split(np.arange(len(data.frame)), [data.first_test_row or len(data.frame)])
    parts = [rows[data.wanted[rows]] for rows in files]
    suspects = [
        rows[summary_rows(data.frame if len(rows) == len(data.frame) else data.frame.iloc[rows])]
        for rows in parts
    ]
    if not (is_total := np.isin(data.rows, np.concatenate(suspects))).any():
        return
    rows = data.rows[is_total]
    numbers = listed(rows + 1, most=6)
    subject, fate = (
        (f"Row {numbers} holds", "it is") if len(rows) == 1 else (f"Rows {numbers} hold", "they are")
    )
    opening = f"{subject} the totals or averages of other rows"
    yield Finding(
        "summary_rows",
        "warning",
        f"{opening}. Such a row is no case, and distorts every fit that it enters.",
        rows=first_rows(rows),
        fix=dropping(rows),
        done=f"{opening}, so {fate} left out.",
    )


def without_role(data: Dataset) -> Iterator[Finding]:
    for role in ("group", "time", "weight", "exposure"):
        name = getattr(data.roles, role)
        if count := data.set_aside_rows.get(f"no {role} in '{name}'"):
            rows = np.flatnonzero(
                ~is_known(data.frame[name]) & is_known(data.frame[data.outcome]) & data.wanted
            )
            share = count / data.wanted.sum()
            message = (
                f"The {role} '{name}' is blank in {counted(count, 'row')} ({100 * share:.3g}%), set aside. "
                "If such rows differ from the rest, the results will not hold for them."
            )
            fix = Fix(f"Use no {role}", (name,), role="ignored")
            yield Finding(
                "missing_role", "warning" if share > 0.02 else "info", message, (name,), first_rows(rows), fix
            )


def uneven_weights(data: Dataset) -> Iterator[Finding]:
    assert data.weights is not None
    worth = data.n_rows / float((data.weights**2).mean())  # Kish's effective size, for weights of mean 1.
    if worth < 0.1 * data.n_rows:
        name, heaviest = str(data.roles.weight), np.argsort(-data.weights)[:10]
        message = (
            f"The weights in '{name}' are so uneven that {data.n_rows:,} rows count for about {worth:,.0f}: "
            f"one row holds {data.weights.max() / data.n_rows:.0%} of the weight. Every figure rests on a "
            "few rows, and the intervals may be too narrow."
        )
        yield Finding("uneven_weights", "warning", message, (name,), first_rows(data.rows[heaviest]))

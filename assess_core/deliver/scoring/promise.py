"""A new file that has outcomes, set against what the study promised."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Mask
from assess_core.assessment import Assessment
from assess_core.data.checks.finding import Finding
from assess_core.data.columns import encode, is_number, within_reach
from assess_core.data.dataset import Dataset, Roles
from assess_core.data.outcome import Target, is_known
from assess_core.deliver.final import FinalModel
from assess_core.deliver.scoring.matching import Matched, columns_by_name, level_positions, numbers_in
from assess_core.deliver.summary import Summary
from assess_core.engine.plan import Plan
from assess_core.engine.predictions import Predictions
from assess_core.resampling import AllRows
from assess_core.wording import counted, listed, percent, quoted, with_interval

_MOST_COLUMNS_COMPARED = 500


@dataclass(frozen=True)
class Promise:
    estimate: float
    lower: float
    upper: float
    n_rows: int
    standing: str
    """One of worse, better, consistent and unknown."""
    text: str


def check_promise(
    summary: Summary, final: FinalModel, matched: Matched, predicted: Floats
) -> tuple[Promise | None, list[Finding]]:
    data, frame = summary.result.data, matched.frame
    found = columns_by_name(frame, data.roles.special)
    if data.outcome not in found:
        return None, []
    outcomes, findings = _outcomes(frame[found[data.outcome]], data)
    usable = ~np.isnan(outcomes) & ~np.isnan(predicted.reshape(len(frame), -1)[:, 0]) & ~matched.left_out
    weights = None
    if data.roles.weight in found:
        weights = numbers_in(frame[found[data.roles.weight]])
        usable &= weights > 0
    if not usable.any():
        return None, findings
    if n_seen := _rows_of_the_study(final, frame, matched, outcomes, usable):
        message = (
            f"{counted(n_seen, 'row')} of the file can be found in the study, outcome and all. The model was "
            f"{'fitted to' if final.pipeline else 'judged on'} such rows, so this file is no new test of it."
        )
        findings.append(Finding("rows_of_the_study", "warning", message))
    groups = None
    if data.roles.group in found:
        groups = pd.factorize(frame[found[data.roles.group]][usable], use_na_sentinel=False)[0]
    new = Dataset.restored(
        frame=frame,
        roles=Roles(data.outcome),
        rows=np.flatnonzero(usable),
        target=Target(data.kind, outcomes[usable], data.classes),
        weights=None if weights is None else weights[usable] / weights[usable].mean(),
        groups=groups,
        copies=None,
        times=None,
        first_test_row=None,
    )
    return _compared(summary, new, predicted[usable], are_new=not n_seen), findings


def _outcomes(column: "pd.Series", data: Dataset) -> tuple[Floats, list[Finding]]:
    """Coded as the study's are; NaN where missing or not understood."""
    known = is_known(column).to_numpy()
    if data.classes:
        # The study's own labels, since several of them may form one class.
        labels = encode(data.series(data.outcome).astype(object))
        class_of = np.full(labels.values.max() + 2, np.nan)
        class_of[labels.values.astype(np.intp)] = data.target.values
        codes, _, positions = level_positions(column, getattr(labels, "levels", ()))
        _, _, by_class = level_positions(column, data.classes)
        values = np.where(by_class >= 0, by_class, class_of[positions])[codes]
    else:
        values = numbers_in(column)
    strange = known & np.isnan(values)
    if not strange.any():
        return values, []
    message = (
        f"'{data.outcome}' holds {quoted(column[strange].unique(), most=4)}, unlike the study's outcome, in "
        f"{counted(int(strange.sum()), 'row')}. Such rows are scored, but left out of the assessment."
    )
    return values, [Finding("unseen_outcome", "warning", message, (data.outcome,))]


def _rows_of_the_study(
    final: FinalModel, frame: pd.DataFrame, matched: Matched, outcomes: Floats, usable: Mask
) -> int:
    """0 where rows repeat by nature, or too few do to matter."""
    data = final.result.data
    studied = data.frame.iloc[data.rows]
    if final.pipeline is not None and final.columns:
        tables = [final.pipeline[0].transform(table) for table in (studied, matched.inputs)]
    else:
        # One score alone repeats by chance, so every number that both tables have identifies the row.
        shared = columns_by_name(frame, [name for name in studied.columns if is_number(studied[name])])
        tables = [table.apply(numbers_in) for table in (studied[list(shared)], frame[list(shared.values())])]
    before, after = (
        pd.util.hash_pandas_object(table.iloc[:, :_MOST_COLUMNS_COMPARED].set_axis(values + 0.0))
        for table, values in zip(tables, (data.target.values, outcomes), strict=True)
    )
    share = after[usable].isin(before).mean()
    by_nature = before.duplicated(keep=False).mean()
    return round(share * usable.sum()) if share > 0.05 + 2 * by_nature else 0


def _compared(summary: Summary, new: Dataset, predicted: Floats, *, are_new: bool) -> Promise:
    candidate, expected, level = summary.candidate, summary.expected, summary.level
    metric, stored = summary.evidence.metric, summary.result.predictions[summary.model]
    values = candidate.oriented(within_reach(predicted))
    splits = AllRows().split(new, 0)
    result = Assessment(
        Plan(new, (candidate,), AllRows(), splits, summary.result.plan.seed),
        {
            candidate.name: Predictions(
                values, values[:0], values, stored.is_probability, is_label=stored.is_label
            )
        },
    )
    own: dict[str, Any] = {
        "threshold": metric.threshold_of(candidate.name),
        "thresholds": None,
        "method": None,
    }
    own["metric"] = metric.key
    evidence = result.evidence(**summary.judging.options | own)
    found, rows = evidence.estimates[candidate.name], counted(new.n_rows, "row")
    value, (lower, upper) = found.value, evidence.interval(found, level)
    if math.isnan(value):
        return Promise(
            value, lower, upper, new.n_rows, "unknown", f"On this file {candidate.name} {found.note}."
        )
    gap = value - expected.estimate
    # Newcombe's rule for the difference of two independent figures with lopsided intervals.
    margin = (
        math.hypot(upper - value, expected.estimate - expected.lower)
        if gap < 0
        else math.hypot(value - lower, expected.upper - expected.estimate)
    )
    if not are_new:
        standing, judged = "unknown", "That is no test, since the rows are not all new"
    elif math.isnan(margin):
        standing, judged = "unknown", "That is too little to judge by"
    elif abs(gap) <= margin:
        standing, judged = "consistent", "That is within chance of the promise"
    else:
        standing = "better" if metric.sign * gap > 0 else "worse"
        judged = f"That is {standing} than promised, by more than chance explains"
    now = with_interval(value, lower, upper, level=level)
    then = with_interval(expected.estimate, expected.lower, expected.upper, level=level)
    text = f"On the {rows} with an outcome, the {metric.noun} is {now}; the study promised {then}. {judged}."
    return Promise(value, lower, upper, new.n_rows, standing, text + _at_the_cut_off(summary, new, predicted))


def _at_the_cut_off(summary: Summary, new: Dataset, predicted: Floats) -> str:
    """A ranking can hold while the scale moves under the threshold, so the calls are reported too."""
    if not summary.makes_calls:
        return ""
    decision = summary.decision
    events, phrases = new.target.codes == decision.scored.event, []
    right = decision.call(predicted) == events
    for rate, rows in (("sensitivity", events), ("specificity", ~events)):
        if rows.any():
            share = np.average(right[rows], weights=None if new.weights is None else new.weights[rows])
            promised = percent(decision.rates["estimate"][rate])
            phrases.append(
                f"{rate} is {percent(share)} of {counted(int(rows.sum()), 'row')} (promised {promised})"
            )
    return f" At the cut-off, {listed(phrases)}."

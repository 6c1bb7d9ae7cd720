"""Scored rows, period by period: whether the model is still as good as expected, and what has moved."""

import time
from collections.abc import Sequence
from functools import partial

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, Study, Text, note
from assess_core.analyses.cohort.charts import periods_chart, shifts_chart
from assess_core.analyses.cohort.decay import REFERENCE, Timeline, watched
from assess_core.analyses.cohort.decay_words import about_undated_rows, described, what_drifted
from assess_core.analyses.cohort.side_by_side import against_expectation
from assess_core.analyses.writing import colour_of, sentences
from assess_core.arrays import Floats
from assess_core.cells import as_numbers, is_known
from assess_core.metrics.catalogue import METRICS
from assess_core.preparation.steps import columns_by_name
from assess_core.wording import listed, three_digits


def dating_column(study: Study, frames: Sequence[pd.DataFrame]) -> str | None:
    """The study's period or time column, or else the one with the latest dates that could be the rows' own.

    Birthdays come earlier, and days of expiry lie ahead. In several files, the dates follow one another.
    """
    shared = frames[0][[name for name in frames[0].columns if all(name in each for each in frames)]]
    named = columns_by_name(shared, list(filter(None, [study.given.period, study.data.roles.time])))
    ends = columns_by_name(shared, [study.data.outcome, *study.data.timing_columns[1:]]).values()
    spans = {
        name: np.array([np.nanquantile(as_numbers(each[name]), [0.1, 0.9]) for each in frames])
        for name in shared.columns.difference(list(ends))
        if all(each[name].dtype.kind == "M" and is_known(each[name]).mean() > 0.9 for each in frames)
    }
    tomorrow = time.time() / 86_400 + 1
    likely = [name for name, span in spans.items() if span.max() <= tomorrow and _do_not_overlap(span)]
    column = next(iter(named.values()), max(likely, key=lambda name: spans[name].max(), default=None))
    # A file with one date is one period, and its name is safer than a date such as 03/01.
    return column if column is not None and any(each[column].nunique() > 1 for each in frames) else None


def _do_not_overlap(spans: Floats) -> bool:
    return bool((np.diff(spans[spans[:, 0].argsort()].ravel()) >= 0).all())


def watch_blocks(study: Study, line: Timeline) -> Blocks:
    yield Text(_answer(study, line), "answer")
    yield Text(sentences(what_drifted(line), _still_open(line)))
    if line.periods is not None:
        key = line.changes[0].metric.key if line.changes else watched(line.trial.external)[0]
        metric, periods = METRICS[key], line.periods.rename(index={REFERENCE: "Expected"})
        draw = partial(periods_chart, periods, key, metric.label, colour_of(study), metric.target)
        yield Figure("watch", f"{metric.label} by period", draw, "The band holds each period's interval.")
        yield Download("periods", "Periods", periods)
    elif len(line.shifts):
        meaning = "The population stability index against the study's rows, for the columns that moved most."
        yield Figure("watch", "Drift by period", partial(shifts_chart, line.shifts), meaning)
    yield Download("drift", "Drift by period", line.shifts)
    periods_by = f"The periods are by '{line.column}'." if line.column else "Each file is a period."
    yield note(sentences(periods_by, about_undated_rows(line)))


def _answer(study: Study, line: Timeline) -> str:
    if line.periods is None:
        return f"There are no outcomes yet, so it is not known whether {study.model} is still as good."
    if not line.trial.are_new:
        return f"These rows repeat the study's, so they cannot show whether {study.model} is still as good."
    if constant := line.trial.about_constant_predictions:
        return constant
    # Periods that scatter widely can hide a step that all of them together show.
    against = against_expectation(line.trial)
    steps = [described(study, change) for change in line.changes]
    if against.standing == "worse" and not any(change.metric.picks_winner for change in line.changes):
        found, expected = (three_digits(each.estimate) for each in (against.found, against.expected))
        steps.insert(
            0, f"Over all periods its {against.metric.noun} is {found}, where {expected} was expected."
        )
    if steps:
        return sentences(f"{study.model} no longer does as expected.", *steps)
    if not line.is_tested:
        return f"The periods have too few rows to show whether {study.model} is still as good as expected."
    return f"{study.model} is still as good as expected, within chance, up to {line.periods.index[-1]}."


def _still_open(line: Timeline) -> str:
    if line.periods is None:
        return "A model can fail without any drift, and can keep working in spite of drift."
    waiting = [name for name in line.names if name not in line.periods.index]
    return f"There are no outcomes yet for {listed(waiting)}." if waiting else ""

"""The rows of a new file that have an outcome, coded as the study's are."""

from dataclasses import replace

import numpy as np
import pandas as pd

from assess_core.arrays import Floats, Mask
from assess_core.cells import as_labels, is_known, is_number, lacking, numbers_in
from assess_core.data import horizon
from assess_core.data.checks.entities import shared_groups
from assess_core.data.checks.finding import Finding
from assess_core.data.columns import encode, within_reach
from assess_core.data.dataset import Dataset, group_labels
from assess_core.inference.model_run import ModelRun
from assess_core.metrics.sample import Sample
from assess_core.outcomes import Outcome, TimeToEvent
from assess_core.preparation.matching import Matched
from assess_core.preparation.steps import columns_by_name
from assess_core.study.final_model import FinalModel
from assess_core.wording import counted, quoted

NOT_NEW = "rows_of_the_study"
_MOST_COLUMNS_COMPARED = 500


def labelled_rows(
    run: ModelRun, final: FinalModel, matched: Matched, predicted: Floats
) -> tuple[Sample | None, dict[str, int], list[Finding]]:
    """None where no row has both an outcome and a prediction. Every other row is counted by its reason."""
    data, frame = final.result.data, matched.frame
    # A study from before every row counted is judged on a new file as any other is.
    follow_up = data.follow_up or horizon.follow_up_of(data.frame, data.roles)
    timing = data.timing_columns or ((follow_up.column,) if follow_up else ())
    names_in_file = columns_by_name(frame, [*data.roles.special, *timing])
    if data.outcome not in names_in_file or not is_known(frame[names_in_file[data.outcome]]).any():
        return None, {}, []
    if absent := [name for name in timing if name not in names_in_file]:
        message = (
            f"The file lacks {quoted(absent)}, so its outcomes at the horizon are not known. Add that column."
        )
        return None, {}, [Finding("no_follow_up", "warning", message, tuple(absent))]
    cells = {name: frame[in_file] for name, in_file in names_in_file.items()}
    unusable = {"left out, as in the study": matched.left_out}
    if follow_up:
        follow_up = horizon.for_another_file(follow_up, data.roles, cells)
        times, codes = horizon.times_and_statuses(follow_up, cells[data.outcome], cells)
        outcome: Outcome = TimeToEvent.of(data.outcome, follow_up, times, codes, None)
        unusable[f"no time of follow-up in '{follow_up.column}'"] = np.isnan(times)
        unusable[horizon.negative_words(follow_up)] = times < 0
    else:
        codes = data.outcomes_in(cells[data.outcome])
        exposures = final.exposures(matched.inputs) * np.ones(len(frame))
        outcome = data.target.of_other_rows(codes, exposures)
        unusable[f"no exposure in '{data.roles.exposure}'"] = np.isnan(exposures)
    outcomes, findings = outcome.values, _strange_outcomes(cells[data.outcome], codes, data)
    unusable[f"no outcome in '{data.outcome}'"] = np.isnan(outcomes)
    unusable["no prediction"] = lacking(predicted)
    weights = (
        numbers_in(frame[names_in_file[data.roles.weight]]) if data.roles.weight in names_in_file else None
    )
    if weights is not None:
        unusable[f"no weight in '{data.roles.weight}'"] = ~(weights > 0)
    usable, set_aside = np.ones(len(frame), bool), {}
    for reason, rows in unusable.items():
        if count := int((rows & usable).sum()):
            set_aside[reason], usable = count, usable & ~rows
    if not usable.any():
        return None, set_aside, findings
    if n_seen := _rows_of_the_study(final, frame, matched, outcomes, usable):
        message = (
            f"{counted(n_seen, 'row')} of the file can be found in the study, outcome and all. The model was "
            f"{'fitted to' if final.candidate.is_fitted else 'judged on'} such rows, so this file is no new "
            "test of it."
        )
        findings.append(Finding(NOT_NEW, "warning", message))
    groups = None
    if (group := data.roles.group) in names_in_file:
        labels = frame[names_in_file[group]]
        groups = group_labels(labels)
        if final.candidate.is_fitted and not n_seen:
            is_shared = as_labels(labels).isin(as_labels(final.data.series(group)).dropna()).to_numpy()
            findings += shared_groups(group, is_shared[usable], "second file")
    # An existing score may be infinite, or may run the other way.
    values = final.candidate.oriented(within_reach(predicted))
    sample = run.sample(outcome, values, weights, groups=groups).own_rows(usable)
    if why := sample.outcome.why_unknown:
        message = f"In this file {why}, so it cannot show whether the model is right by then."
        return None, set_aside, [*findings, Finding("no_follow_up", "warning", message, timing)]
    if isinstance(sample.outcome, TimeToEvent):
        inputs = (encode(matched.inputs[name][usable]) for name in final.columns)
        sample = replace(
            sample, outcome=horizon.with_dependent_censoring(sample.outcome, inputs, sample.row_weights)
        )
    return sample, set_aside, findings


def _strange_outcomes(column: "pd.Series", codes: Floats, data: Dataset) -> list[Finding]:
    strange = is_known(column).to_numpy() & np.isnan(codes)
    if not strange.any():
        return []
    message = (
        f"'{data.outcome}' holds {quoted(column[strange].unique(), most=4)}, unlike the study's outcome, in "
        f"{counted(int(strange.sum()), 'row')}. Such rows are scored, but left out of the assessment."
    )
    return [Finding("unseen_outcome", "warning", message, (data.outcome,))]


def _rows_of_the_study(
    final: FinalModel, frame: pd.DataFrame, matched: Matched, outcomes: Floats, usable: Mask
) -> int:
    """0 where rows repeat by nature, or too few do to matter."""
    data = final.data
    studied = data.frame.iloc[data.rows]
    if final.pipeline is not None and final.columns:
        tables = [final.match(studied, is_mended=True).inputs, matched.inputs]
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

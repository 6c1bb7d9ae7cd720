"""Scoring a new file: every row comes back, with what is unusual about it and about the file."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath
from typing import Any

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Study
from assess_core.analyses.cohort.decay import followed, over_periods
from assess_core.analyses.cohort.trial import Trial
from assess_core.analyses.cohort.watch import dating_column, watch_blocks
from assess_core.analyses.points.card import totals_of
from assess_core.analyses.ranges.claim import about_the_ranges
from assess_core.analyses.ranges.intervals import ranges_for
from assess_core.analyses.threshold.sentences import assumption
from assess_core.arrays import Floats, Mask
from assess_core.cells import lacking
from assess_core.data.checks.finding import Finding, first_rows, worst_first
from assess_core.data.cohort import Cohort
from assess_core.data.frames import stacked
from assess_core.errors import InputError
from assess_core.outcomes.classes import labelled
from assess_core.preparation.matching import Matched
from assess_core.reading import Table
from assess_core.reading.export import workbook_bytes
from assess_core.report.analysis import Analysis
from assess_core.study.certainty import certainties
from assess_core.study.provenance import Reopened
from assess_core.study.scoring.own_cells import named_apart, own_cells, with_numerals
from assess_core.study.scoring.promise import Promise, promise_of
from assess_core.study.scoring.reading import read_new_file
from assess_core.wording import counted, unused

__all__ = ["ScoredFile", "read_new_file", "score_table", "stacked_rows", "watch_of"]

Addition = Callable[[Matched, Floats], Mapping[str, Any]]
"""(the file, its predictions) -> further columns. It may add findings to the file's."""


@dataclass(frozen=True, eq=False, repr=False)
class ScoredFile:
    frame: pd.DataFrame
    """The file's rows in their order, with the `added` columns last."""
    added: tuple[str, ...]
    headline: str
    findings: list[Finding]
    drift: pd.DataFrame
    """A row for the predictions and for each predictor: column, psi, change and limit."""
    promise: Promise | None
    """None where the file has no outcomes."""
    numeric: tuple[str, ...]
    """The columns that were read as numbers, even if they come back as text."""
    trial: Trial
    """Internal."""

    @property
    def watch(self) -> Analysis | None:
        """The file period by period, if it has dates."""
        return watch_of([self])

    def as_workbook(self) -> bytes:
        return workbook_bytes({"Scored": with_numerals(self.frame, self.numeric)})

    def __repr__(self) -> str:
        return "\n".join(
            [self.headline, *([self.promise.text] if self.promise else ()), *map(str, self.findings)]
        )


def watch_of(files: Sequence[ScoredFile]) -> Analysis | None:
    """By their dates or, if they have none, with each of several files as a period."""
    trials = [each.trial for each in files]
    study, trial = trials[0].developed, trials[0]
    if len(trials) > 1:
        rows = Cohort("the files", stacked([each.cohort.frame for each in trials]))
        trial = Trial.of(study, trial.final, rows, np.concatenate([each.values for each in trials]), 1)
    if column := dating_column(study, [each.matched.frame for each in trials]):
        line = followed(trial, column, None)
    elif len(trials) > 1:
        codes = np.repeat(np.arange(len(trials)), [len(each.values) for each in trials])
        names = list[str]()
        for each in trials:
            names.append(unused(PurePath(each.cohort.name).stem, names))
        line = over_periods(trial, "", codes, names)
    else:
        return None
    return Analysis("watch", "Over time", tuple(watch_blocks(study, line)))


def stacked_rows(files: Sequence[ScoredFile]) -> ScoredFile:
    """The last file's account, with the rows of all of them and the name of each one's file."""
    if len(files) == 1:
        return files[0]
    column = unused("file", [name for each in files for name in each.frame.columns])
    frames = [each.frame.assign(**{column: each.trial.cohort.name}) for each in files]
    return replace(files[-1], frame=stacked(frames))


def score_table(
    study: Study, table: Table | pd.DataFrame, additions: Iterable[Addition] = (), name: str = "the file"
) -> ScoredFile:
    """Raises InputError where a predictor is absent or cannot be read."""
    final = study.final
    frame = table.frame if isinstance(table, Table) else table.reset_index(drop=True).rename(columns=str)
    is_empty = frame.isna().all(axis=1).to_numpy()
    if is_empty.all():
        raise InputError("The file has no rows to score. Choose another file.")
    # An empty row is no case, so it must neither get a call nor count as a gap in every predictor.
    kept = np.flatnonzero(~is_empty)
    cases = frame.iloc[kept].reset_index(drop=True) if is_empty.any() else frame
    matched = final.match(cases)
    values = final.predict(matched.inputs)
    for certain in certainties(final.candidate, final.data, matched.inputs, values):
        matched.report("false_certainty", "warning", certain.message, certain.column, certain.rows)
        matched.remark(certain.rows, f"too certain, as {certain.column} is {certain.state}")
    outputs = _outputs(study, values)
    if final.candidate.traits.has_points:
        outputs["points"] = pd.array(totals_of(final, matched.inputs).astype(int), dtype="Int64")
    for addition in additions:
        outputs |= addition(matched, values)
    columns = pd.DataFrame(outputs | {"remarks": matched.remarks}).set_axis(kept).reindex(frame.index)
    columns.loc[is_empty, "remarks"] = "empty row"
    added = named_apart(dict(columns), frame.columns)
    trial = Trial(study, final, Cohort(name, cases), matched, values)
    promise = promise_of(trial)
    findings = [
        *final.cautions,
        *(replace(each, rows=tuple(kept[list(each.rows)].tolist())) for each in matched.findings),
        *_about_the_empty_rows(is_empty),
        *trial.about_the_shifts,
        *trial.about_the_outcomes,
        *about_the_ranges(trial),
        *(_about_the_reading(table) if isinstance(table, Table) else ()),
        *_about_the_outputs(study),
    ]
    own = own_cells(table.cells, frame) if isinstance(table, Table) and table.cells else frame
    scored = pd.concat([own, pd.DataFrame(added)], axis=1)
    numeric = tuple(frame.select_dtypes("number").columns)
    headline = _headline(study, values, matched)
    return ScoredFile(
        scored, tuple(added), headline, worst_first(findings), trial.shifts, promise, numeric, trial
    )


def _about_the_empty_rows(is_empty: Mask) -> Iterator[Finding]:
    if len(rows := np.flatnonzero(is_empty)):
        message = f"{counted(len(rows), 'empty row')} came back without a prediction."
        yield Finding("empty_rows", "info", message, rows=first_rows(rows))


def _outputs(study: Study, values: Floats) -> dict[str, Any]:
    outcome, given = study.data.target, study.given
    outputs = outcome.scored_columns(values, study.sample.form)
    if given.coverage:
        outputs["lower"], outputs["upper"] = ranges_for(study.sample, given.coverage).around(values)
    if given.costs:
        calls, costs = study.class_decision.call(values), np.array(study.class_decision.costs)
        outputs["decision"] = labelled(outcome.classes, calls, values)
        outputs["expected_cost"] = (values * costs.T[calls]).sum(axis=1)
    if study.makes_calls:
        if (decision := study.decision).corrects:
            outputs[f"population_probability_{decision.event}"] = decision.corrected(values)
        outputs["call"] = labelled(decision.sample.outcome.classes, decision.call(values).astype(int), values)
    return outputs


def _headline(study: Study, values: Floats, matched: Matched) -> str:
    n_unscored = int(lacking(values).sum())
    text = f"{counted(len(values) - n_unscored, 'row')} scored with {study.model}"
    if study.makes_calls:
        flagged = (decision := study.decision).call(values)
        text += f"; {flagged.sum():,} ({flagged.mean():.0%}) called '{decision.event}'"
    if n_unscored:
        text += f"; {n_unscored:,} more without a score came back empty"
    if n_remarks := int((matched.remarks != "").sum()):
        text += f". {counted(n_remarks, 'row has', 'rows have')} a remark"
    return f"{text}."


def _about_the_reading(table: Table) -> Iterator[Finding]:
    yield from (Finding("reading", "info", note) for note in table.notes)
    if empty := sum(rows.count for rows in table.dropped if rows.reason == "empty"):
        message = f"{counted(empty, 'wholly empty row')} around the data counted as spacing, not as cases."
        yield Finding("reading", "info", message)


def _about_the_outputs(study: Study) -> Iterator[Finding]:
    result = study.result
    names_no_model = isinstance(result, Reopened) and not (result.recommendation or study.given.model)
    if names_no_model and len(result.names) > 1:
        message = (
            f"The study names no model, so {study.model} was used, which this release recommends. Another "
            "release may differ: pin it with --model, or save the study again."
        )
        yield Finding("unnamed_model", "info", message)
    if study.has_a_default_cut_off:
        message = f"No cut-off was chosen, so the calls use the default of {study.decision.threshold:g}."
        yield Finding("default_cut_off", "info", message)
    if study.makes_calls and study.decision.corrects:
        yield Finding("assumed_prevalence", "info", " ".join(assumption(study.decision)))

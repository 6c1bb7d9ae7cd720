"""The mistakes in a table that can be caught before any model is fitted."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from assess_core.data.arguments import names
from assess_core.data.checks import (
    censoring,
    columns,
    dates,
    entities,
    existing_scores,
    follow_up,
    kinds,
    labels,
    leaks,
    missing_codes,
    outcomes,
    predictions,
    rows,
)
from assess_core.data.checks.finding import Finding, Fix, worst_first
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.memory import remembered
from assess_core.outcomes import Prediction

__all__ = ["CHECKS", "Finding", "Fix", "check", "findings_of", "open_questions", "passed", "sharing"]


@dataclass(frozen=True)
class Check:
    codes: str
    """The codes that it can report, apart by spaces."""
    run: Callable[[Dataset], Iterable[Finding]]
    looks_for: str
    """Finding none does not show that there is none, so this says no more than what was sought."""
    applies: Callable[[Dataset], object] = lambda data: True
    needs: Prediction = Prediction.ANY
    may_apply: bool = False
    """Whether a Dataset runs it by itself, and makes its fixes where they are clear."""
    may_ask: bool = False

    def suits(self, data: Dataset) -> bool:
        return data.target.offers(self.needs) and bool(self.applies(data))


CHECKS = (
    Check("summary_rows", rows.totals, "Rows that hold the totals or averages of others", may_apply=True),
    Check("numbers_as_text", columns.numbers_as_text, "Numbers mixed with text", may_apply=True),
    Check("dates_as_text", dates.written_as_text, "Dates that are held as text", may_apply=True),
    Check(
        "stray_outcome_label",
        labels.strays,
        "A stray label in the outcome",
        lambda data: data.has_labels,
        needs=Prediction.CLASSES,
        may_apply=True,
    ),
    Check(
        "outcome_spellings mixed_outcome_codes",
        labels.codings,
        "One class under several labels",
        lambda data: data.has_labels,
        needs=Prediction.CLASSES,
        may_apply=True,
    ),
    Check(
        "category_spellings",
        columns.spellings,
        "Categories that differ only in case or spaces",
        may_apply=True,
    ),
    Check(
        "missing_code",
        missing_codes.missing_codes,
        "Codes for a missing value, such as -1 or 999",
        may_apply=True,
    ),
    Check(
        "outcome_kind",
        kinds.other_kind,
        "Counts, amounts or grades that were read as plain classes or numbers",
        kinds.is_open,
        may_apply=True,
    ),
    Check(
        "exposure",
        kinds.exposure,
        "An exposure among the predictors",
        lambda data: data.roles.exposure is None,
        needs=Prediction.RATE,
        may_apply=True,
    ),
    Check("duplicate_rows", rows.duplicates, "Rows that are exact copies of others", may_apply=True),
    Check(
        "repeated_entity shared_groups",
        entities.repeated_entity,
        "A column, or part of a label, whose rows are alike as one customer's are",
        lambda data: data.groups is None,
        may_apply=True,
        may_ask=True,
    ),
    Check(
        "follow_up_time",
        follow_up.follow_up_time,
        "A time of follow-up beside the event",
        lambda data: not (data.roles.horizon or data.grades),
        needs=Prediction.CLASSES,
        may_apply=True,
        may_ask=True,
    ),
    Check(
        "censored_rows_dropped few_followed dependent_censoring",
        censoring.faults,
        "Censoring that depends on a predictor, or that leaves few rows at the horizon",
        lambda data: data.roles.horizon,
    ),
    Check(
        "leak_by_value",
        censoring.tells_the_time,
        "A predictor that nearly gives the time of the event",
        needs=Prediction.HAZARD,
        may_ask=True,
    ),
    Check(
        "model_predictions",
        predictions.other_models,
        "Another model's predictions among the predictors",
        may_ask=True,
    ),
    Check(
        "leak_by_value leak_by_missingness dominant_column",
        leaks.giveaways,
        "A single predictor that nearly gives the outcome, by its values or by being missing",
        may_ask=True,
    ),
    Check(
        "late_date",
        dates.too_late,
        "A date whose name suggests that it follows the outcome",
        lambda data: data.parts,
        may_ask=True,
    ),
    Check(
        "id_column free_text personal_column",
        columns.labels,
        "IDs, row numbers, names and addresses",
        may_ask=True,
    ),
    Check(
        "conflicting_rows",
        rows.conflicts,
        "The same row in two classes",
        # One person may well answer in two ways, and two rows of follow-up differ in their times.
        lambda data: data.groups is None and not data.follow_up,
        needs=Prediction.CLASSES,
        may_ask=True,
    ),
    Check(
        "shared_groups",
        entities.shared_with_the_test_file,
        "Groups that both files have",
        lambda data: data.groups is not None and data.first_test_row,
    ),
    Check("few_events few_rows", outcomes.too_few, "Fewer than 30 rows, or 30 of any class"),
    Check(
        "many_predictors",
        outcomes.too_wide,
        "Too few rows for this many coefficients, even with a strong signal",
    ),
    Check("imbalance", outcomes.imbalance, "A very rare class", needs=Prediction.CLASSES),
    Check(
        "unseen_test_labels untested_class",
        labels.in_the_test_file,
        "A class that only one of the two files has",
        lambda data: data.first_test_row and data.has_labels,
        needs=Prediction.CLASSES,
    ),
    Check(
        "skewed_outcome",
        outcomes.skewed,
        "An outcome that suits the log scale",
        needs=Prediction.NUMBER,
    ),
    Check("missing_outcome", outcomes.missing, "Rows without an outcome"),
    Check(
        "missing_role",
        rows.without_role,
        "Rows without a group, time, weight or exposure",
        lambda data: data.roles.group or data.roles.time or data.roles.weight or data.roles.exposure,
    ),
    Check(
        "uneven_weights",
        rows.uneven_weights,
        "A few rows that outweigh the rest",
        lambda data: data.roles.weight,
    ),
    Check(
        "time_order",
        dates.time_order,
        "A date that could order the rows",
        lambda data: data.times is None and data.first_test_row is None,
        may_ask=True,
    ),
    Check("infinite_values", columns.infinite, "Infinite values in a predictor"),
    Check("constant_column", columns.constant, "Empty or constant columns"),
    Check("duplicate_columns", columns.duplicates, "A predictor that repeats another"),
    Check("placeholder_dates", dates.placeholders, "Dates that stand for none, such as 9999-12-31"),
)
"""Fixes are applied in this order, and of two findings about one column the first is kept."""


def check(data: Dataset, *, scores: Iterable[str] = ()) -> list[Finding]:
    """What is wrong with the data, or worth knowing, from the worst. Clean data gives an empty list.

    Parameters
    ----------
    data : the table and its outcome.
    scores : the columns that will be assessed as existing scores, which need no predictors.

    Examples
    --------
    >>> [finding.message for finding in check(example("heart"))]
    """
    if not isinstance(data, Dataset):
        raise InputError(f"check needs a Dataset, such as Dataset(frame, 'y'), not {type(data).__name__}.")
    scores = names(scores)
    data.require(scores)
    findings = [*data.applied, *_found_by(CHECKS, data, scores)]
    findings += existing_scores.gaps(data, scores)
    if not data.predictors and not scores:
        message = "No column is left as a predictor, so no model can be fitted. Give one that role."
        findings.insert(0, Finding("no_predictors", "error", message))
    return worst_first(findings)


def sharing(data: Dataset) -> list[Finding]:
    """That a test file, or the later rows, have the same customers as the rest."""
    checks = (item for item in CHECKS if "shared_groups" in item.codes)
    return [each for item in checks for each in findings_of(data, item) if each.code == "shared_groups"]


def open_questions(data: Dataset, scores: Iterable[str] = ()) -> list[Finding]:
    asking = [item for item in CHECKS if item.may_ask and not data.roles.leaves_everything_as_is]
    return [finding for finding in _found_by(asking, data, scores) if finding.question]


@remembered(len(CHECKS))
def findings_of(data: Dataset, item: Check) -> list[Finding]:
    return list(item.run(data)) if item.suits(data) else []


def _found_by(checks: Iterable[Check], data: Dataset, scores: Iterable[str]) -> Iterator[Finding]:
    """A column that is in question gets no other finding, and nor does one that is judged as a score."""
    spoken_for, scores = set[str](), set(scores)
    for finding in (each for item in checks for each in findings_of(data, item)):
        covered = spoken_for | scores if finding.question else spoken_for
        if finding.columns and covered.issuperset(finding.columns):
            continue
        if finding.question:
            spoken_for |= set(finding.columns) - {data.outcome}
        if (finding.question or finding.done) and finding.is_declined_by(data.roles):
            yield replace(finding, severity="info", question="")
        else:
            yield replace(finding, question="") if data.roles.leaves_everything_as_is else finding


def passed(data: Dataset, findings: Iterable[Finding]) -> list[str]:
    """What was looked for and not found."""
    codes = {finding.code for finding in findings}
    return [item.looks_for for item in CHECKS if item.suits(data) and codes.isdisjoint(item.codes.split())]

"""The mistakes in a table that can be caught before any model is fitted."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from assess_core.data.checks import columns, existing_scores, leaks, outcomes, rows
from assess_core.data.checks.finding import Finding, Fix, worst_first
from assess_core.data.dataset import Dataset, names
from assess_core.data.kinds import CLASSES, EVERY_KIND, Kind
from assess_core.errors import InputError

__all__ = ["CHECKS", "Finding", "Fix", "check", "passed"]


@dataclass(frozen=True)
class Check:
    codes: str
    """The codes that it can report, apart by spaces."""
    run: Callable[[Dataset], Iterable[Finding]]
    all_clear: str
    kinds: tuple[Kind, ...] = EVERY_KIND


CHECKS = (
    Check(
        "leak_by_value leak_by_missingness dominant_column",
        leaks.giveaways,
        "No single predictor gives the outcome away, by its values or by being missing.",
    ),
    Check("few_events few_rows", outcomes.too_few, "There are enough rows to compare models."),
    Check("many_predictors", outcomes.too_wide, "There are enough rows for this many predictors."),
    Check("imbalance", outcomes.imbalance, "No class is very rare.", CLASSES),
    Check(
        "outcome_spellings mixed_outcome_codes",
        outcomes.spellings,
        "Each class is spelt in one way.",
        CLASSES,
    ),
    Check("missing_outcome", outcomes.missing, "Every row has an outcome."),
    Check("duplicate_rows", rows.duplicates, "No row looks like a copy of another."),
    Check("repeated_entity", rows.repeated_entity, "No customer or other entity is seen to span a split."),
    Check("time_order", rows.time_order, "No unused date suggests forward-in-time splits."),
    Check("numbers_as_text", columns.numbers_as_text, "No column mixes numbers with text."),
    Check("category_spellings", columns.spellings, "Each category is spelt in one way."),
    Check("infinite_values", columns.infinite, "No predictor holds an infinite value."),
    Check("id_column free_text", columns.labels, "No predictor looks like an ID or free text."),
    Check("constant_column", columns.constant, "No predictor is empty or constant."),
    Check("duplicate_columns", columns.duplicates, "No predictor repeats another."),
    Check("many_categories rare_categories", columns.categories, "No predictor has too many categories."),
)


def check(data: Dataset, *, scores: Iterable[str] = ()) -> list[Finding]:
    """What is wrong with the data, or worth knowing, from the worst. Clean data gives an empty list.

    `scores` names the columns that will be assessed as existing scores, which need no predictors.
    """
    if not isinstance(data, Dataset):
        raise InputError(f"check needs a Dataset, such as Dataset(frame, 'y'), not {type(data).__name__}.")
    scores = names(scores)
    data.require(scores)
    findings = [finding for item in CHECKS if data.kind in item.kinds for finding in item.run(data)]
    findings += existing_scores.gaps(data, scores)
    if not data.predictors and not scores:
        message = "No column is left as a predictor, so no model can be fitted. Give one that role."
        findings.insert(0, Finding("no_predictors", "error", message))
    return worst_first(findings)


def passed(data: Dataset, findings: Iterable[Finding]) -> list[str]:
    """A sentence for each check that applies to the data and found nothing."""
    found = {finding.code for finding in findings}
    return [
        item.all_clear for item in CHECKS if data.kind in item.kinds and found.isdisjoint(item.codes.split())
    ]

"""A file's layout, proposed from its values. Names only break ties, and what stays unclear is asked."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from assess_core.cells import as_label, as_labels, is_number
from assess_core.data.checks.follow_up import follow_up_time
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.imported import chances, holdings, structure
from assess_core.imported.clues import SURE, Draft, SampledColumn, evidence, indicators, skill
from assess_core.imported.layout import PREDICTIONS, Layout, Question, Use
from assess_core.imported.outcome import find_outcome, is_named_as_outcome
from assess_core.outcomes.follow_up import MOST_STATUSES, statuses
from assess_core.outcomes.reading import MOST_CODED_CLASSES
from assess_core.wording import quoted

_MOST_UNMARKED = 60
"""A wider table is not searched for predictions unless some name speaks of them."""
_SOME_SKILL = 0.05
_WEIGHTS = re.compile(r"(sample|case) weights?|weights")
_NAMES_A_TIME = re.compile(r"time|days|weeks|months|years|tenure|duration|follow|\b(os|pfs|dfs|rfs)\b")


@dataclass(frozen=True)
class Proposal:
    layout: Layout
    """Under the likeliest answer to each question."""
    questions: tuple[Question, ...]


def propose(
    frame: pd.DataFrame, given: Mapping[str, str] | None = None, classes: Sequence[str] | None = None
) -> Proposal:
    """`classes` are those of an earlier file's outcome, or empty for a number; then this file needs none."""
    draft = _with_models(frame, Layout.from_text(given, frame.columns), classes)
    if draft.having(*PREDICTIONS) or draft.doubtful:
        weights = [each for each in draft.free if _WEIGHTS.fullmatch(each.words)]
        if weights and not draft.having("weight"):
            draft.uses[weights[0].name] = Use("weight")
        structure.find_structure(draft)
        holdings.ask_about_the_doubtful(draft)
    return Proposal(draft.layout, tuple(draft.questions))


def holds_predictions(frame: pd.DataFrame) -> bool:
    """Whether to offer to judge a table, which an ordinary one with a score among its predictors is not."""
    some = frame.head(5)
    is_marked = any(SampledColumn(some[name], some[name]).is_plainly_marked for name in some.columns)
    if frame.shape[1] > _MOST_UNMARKED and not is_marked:
        return False
    draft = _with_models(frame, Layout({}), None)
    if not (predictions := draft.having(*PREDICTIONS)) or not (outcomes := draft.having("outcome")):
        return False
    (outcome,), uses = outcomes, draft.uses
    ordinary = [
        each for each in draft.free if each.n_values > 1 and not structure.is_named_as_structure(each)
    ]
    is_mainly = len(predictions) + len(draft.doubtful) >= len(ordinary) - len(draft.doubtful)
    is_echoed = any(draft.echoed_by(each) == outcome.name for each in predictions)
    has_several_columns = any(len(columns) > 1 for columns in draft.layout.models.values())
    is_named = any(each.is_plainly_marked or each.words == "label" for each in predictions)
    if is_echoed or has_several_columns or is_named:
        return True
    if is_mainly and (is_named_as_outcome(outcome) or any(each.words == "fold" for each in draft.free)):
        return True
    observed = indicators(outcome.codes(outcome.labels), len(outcome.labels))
    lone = (each for each in predictions if uses[each.name].role == "probability")
    return is_mainly and any(skill(each.numbers, own) > _SOME_SKILL for each in lone for own in observed.T)


def judged_rows(frame: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    for column in layout.columns("part"):
        is_judged = as_labels(frame[column]).str.strip() == (value := layout.uses[column].value)
        if not is_judged.any():
            raise InputError(
                f"'{column}' is never '{value}'. It is {quoted(frame[column].unique(), most=5)}."
            )
        frame = frame if is_judged.all() else frame[is_judged].reset_index(drop=True)
    return frame


def _with_models(frame: pd.DataFrame, given: Layout, classes: Sequence[str] | None) -> Draft:
    whole = Draft(frame, dict(given.uses))
    structure.find_parts(whole)
    has_parts = whole.having("part")
    draft = Draft(judged_rows(frame, whole.layout), whole.uses, whole.questions) if has_parts else whole
    sets = chances.summing_to_one(draft)
    if not draft.having("outcome") and classes is None:
        find_outcome(draft, sets)
    elif not draft.having("outcome") and (named := next(filter(is_named_as_outcome, draft.free), None)):
        draft.uses[named.name] = Use("outcome")
    holdings.name_the_given(draft)
    outcome = next(iter(draft.having("outcome")), None)
    if outcome is None and classes is None:
        return draft
    if outcome is not None and classes is None:
        classes = _status_classes(draft, outcome) or _classes_of(draft, outcome, sets)
    if classes:
        codes = outcome.codes(classes) if outcome else np.full(len(draft.sample), -1)
        holdings.Classifiers(draft, classes, codes).find(sets)
    else:
        holdings.find_numbers(draft, outcome.numbers if outcome else None)
    return draft


def _classes_of(draft: Draft, outcome: SampledColumn, sets: list[chances.ColumnSet]) -> tuple[str, ...]:
    labels, n_given = outcome.labels, len(draft.having("probability"))
    has_a_column_for_each = len(labels) in (n_given, *map(len, sets)) or any(
        chances.named_after(labels, draft.free)
    )
    if outcome.two_classes and not has_a_column_for_each and not draft.having("number"):
        return outcome.two_classes
    return labels if _has_classes(draft, outcome, sets) else ()


def _has_classes(draft: Draft, outcome: SampledColumn, sets: list[chances.ColumnSet]) -> bool:
    """Whole numbers are classes where the predictions treat them so."""
    labels = outcome.labels
    if given := draft.having(*PREDICTIONS):
        return draft.uses[given[0].name].role != "number"
    if not is_number(outcome.cells) or len(labels) <= 2:
        return bool(labels)
    if any(len(each) == len(labels) or chances.classes_by_name(each, labels) for each in sets):
        return True
    if any(chances.named_after(labels, draft.free)):
        return True
    marked = [each for each in draft.free if draft.is_marked(each)] or draft.free
    is_called = any(each.holds(labels) and evidence(each.numbers, outcome.numbers) > SURE for each in marked)
    is_confident = any(each.could_be_chances for each in marked)
    return is_called and (is_confident or len(labels) <= MOST_CODED_CLASSES)


def _status_classes(draft: Draft, outcome: SampledColumn) -> tuple[str, ...]:
    """The censored status and the event, if a column holds the time of follow-up."""
    if not 2 <= len(outcome.labels) <= MOST_STATUSES:
        return ()
    if not draft.having("follow-up") or not draft.uses[draft.having("follow-up")[0].name].value:
        _find_follow_up(draft, outcome)
    for times in draft.having("follow-up"):
        event, censored, _ = statuses(outcome.cells, times.numbers, None, None)
        return censored, event
    return ()


def _find_follow_up(draft: Draft, outcome: SampledColumn) -> None:
    """A risk means nothing without its horizon, which a column or a column's name may give."""
    given = draft.having("follow-up")
    could_be = given or [each for each in draft.free if len(each.known) and _NAMES_A_TIME.search(each.words)]
    could_be = [each for each in could_be if not each.is_plainly_marked]
    if not could_be or outcome.cells.count() < 30:
        return
    table = draft.sample[[each.name for each in (outcome, *could_be)]]
    fixes = [each.fix for each in follow_up_time(Dataset(table, outcome.name, as_is=True)) if each.fix]
    mends = [mend for fix in fixes for mend in fix.mends]
    if not (mends or given):
        return
    times = given[0] if given else draft.seen[mends[0].column]
    stated = [draft.uses[each.name].value for each in draft.having("part") if structure.is_a_horizon(each)]
    if stated:
        draft.uses[times.name] = Use("follow-up", stated[0])
        return
    named = (
        number
        for each in draft.seen.values()
        if each.could_be_chances
        for number in re.findall(r"\d+", each.name)
    )
    low, typical, high = np.quantile(times.known, [0.05, 0.5, 0.95])
    horizons = [*(each for each in named if low < int(each) < high), *(mend.value for mend in mends)]
    answers = {
        f"By {each}": {times.name: Use("follow-up", each)}
        for each in horizons or [as_label(float(round(typical)))]
    }
    answers["It is an ordinary column"] = {times.name: Use("other")}
    draft.ask(
        f"'{times.name}' looks like the time of follow-up. By what time do the models give the risk?", answers
    )

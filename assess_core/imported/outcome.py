"""Which column is the outcome: the one that the predictions fit, or the one named so if several do."""

import re
from dataclasses import dataclass

import numpy as np

from assess_core.data.guess import name_merit
from assess_core.imported import chances
from assess_core.imported.clues import Draft, SampledColumn, indicators, skill
from assess_core.imported.layout import PREDICTIONS, Use
from assess_core.imported.structure import is_named_as_structure
from assess_core.outcomes.follow_up import MOST_STATUSES

_NAMED = re.compile(
    r".*\b(true|truth|actuals?|obs|observed|target|outcome)\b.*|y( test| val\w*)?|label|class"
)
_PLAINLY, _PREDICTION = 2, -3
"""The standing of a column that is named as the outcome, and of one that is a prediction."""
_MOST_COMPARED = 20
_NO_SKILL, _SOME_SKILL = 0.02, 0.05
_ALIKE = 0.99


@dataclass(frozen=True)
class _Candidate:
    column: SampledColumn
    skill: float
    standing: float
    """By its name, and by whether its values show it to be a prediction itself."""


def is_named_as_outcome(column: SampledColumn) -> bool:
    return bool(_NAMED.fullmatch(column.words)) and not column.is_plainly_marked


def find_outcome(draft: Draft, sets: list[chances.ColumnSet]) -> None:
    in_sets = {each for columns in sets for each in columns}
    pool = [
        each
        for each in draft.free
        if each not in in_sets and each.n_values > 1 and not is_named_as_structure(each)
    ]
    others = [*draft.having(*PREDICTIONS), *sorted(pool, key=lambda each: not draft.is_marked(each))]
    plain = [
        each
        for each in others
        if each.name in draft.uses or each.is_plainly_marked or _is_a_predicted_label(each, others)
    ]
    # Beside what plainly are predictions, two predictors that agree with each other show nothing.
    likely = [*plain, *(each for each in others if draft.is_marked(each) or each.could_be_chances)]
    compared = list(dict.fromkeys(likely)) if plain or sets else others
    candidates = [
        _Candidate(each, found, _PREDICTION if each in plain else _standing(draft, each, sets, others))
        for each in pool
        if (found := _best_skill(draft, each, sets, compared)) is not None
    ]
    candidates = candidates or [_Candidate(each, 0, _PLAINLY) for each in pool if is_named_as_outcome(each)]
    if not candidates:
        return
    best, *rest = sorted(candidates, key=lambda each: (each.standing, each.skill), reverse=True)
    rivals = [each.column for each in rest if _is_a_rival(each, best)]
    if rivals:
        answers = {each.name: {each.name: Use("outcome")} for each in (best.column, *rivals[:5])}
        draft.ask("Which column holds what really happened?", answers)
    else:
        draft.uses[best.column.name] = Use("outcome")


def _is_a_rival(other: _Candidate, best: _Candidate) -> bool:
    if other.column.cells.equals(best.column.cells):
        return False
    if other.standing == best.standing:
        # Another model's labels can fit the probabilities far better than the outcome does.
        are_alike = bool(other.column.two_classes) == bool(best.column.two_classes)
        enough = min(_SOME_SKILL, 0.6 * best.skill) if are_alike else 0.25 * best.skill
        return best.skill < _NO_SKILL or other.skill > enough
    # A name cannot make an outcome of a column that the predictions say nothing about.
    if best.standing >= _PLAINLY:
        return other.standing >= 0 and best.skill < _NO_SKILL and other.skill > 2 * _SOME_SKILL
    is_far_ahead = other.skill > _SOME_SKILL + 3 * max(best.skill, 0)
    return (
        is_far_ahead
        and (other.standing >= 0 or best.skill < _NO_SKILL)
        and not other.column.is_plainly_marked
    )


def _best_skill(
    draft: Draft, column: SampledColumn, sets: list[chances.ColumnSet], others: list[SampledColumn]
) -> float | None:
    """Of any columns, as predictions of this one. None where there are none of a fitting shape."""
    others, classes = [each for each in others if each is not column], column.labels
    skills = []
    if len(classes) > 1:
        codes = column.codes(classes)
        observed = indicators(codes, len(classes))
        skills += [found for each in sets if (found := _skill_of_a_set(each, column)) is not None]
        skills += [_SOME_SKILL for _ in chances.named_after(classes, draft.free) if len(classes) > 2]
        for twin in _likeliest(draft, [each for each in others if each.holds(classes)]):
            # A wrong label costs twice what an honest probability would, so this is Cohen's kappa, nearly.
            skills.append((1 + skill(indicators(twin.codes(classes), len(classes)), observed)) / 2)
        if column.two_classes or (len(classes) <= MOST_STATUSES and "status" in column.words):
            for lone in _likeliest(draft, [each for each in others if each.has_fractions]):
                found = max(skill(lone.as_chances, each) for each in observed.T)
                if found > 0 or lone.could_be_chances or draft.is_marked(lone):
                    skills.append(max(found, 0))
    if len(column.known) and not column.two_classes and not sets:
        fits = (
            skill(each.numbers, column.numbers) for each in _likeliest(draft, _on_its_scale(column, others))
        )
        skills += [found for found in fits if found > -3]
    return max(skills, default=None)


def _on_its_scale(column: SampledColumn, others: list[SampledColumn]) -> list[SampledColumn]:
    reach = 2 * column.known.std()
    numbers = (each for each in others if each is not column and len(each.known) and not each.is_a_by_product)
    return [each for each in numbers if abs(each.known.mean() - column.known.mean()) < reach]


def _likeliest(draft: Draft, columns: list[SampledColumn]) -> list[SampledColumn]:
    named = [each for each in columns if each.name in draft.uses or each.is_plainly_marked]
    return (named or [each for each in columns if draft.is_marked(each)] or columns)[:_MOST_COMPARED]


def _skill_of_a_set(columns: chances.ColumnSet, outcome: SampledColumn) -> float | None:
    classes, shares = outcome.labels, chances.as_shares(columns)
    codes = outcome.codes(classes)
    if named := chances.classes_by_name(columns, classes):
        return skill(shares[:, [named.index(label) for label in classes]], indicators(codes, len(classes)))
    if len(columns) != len(classes):
        return None
    return skill(shares, indicators(codes, len(classes))[:, chances.classes_by_values(shares, codes)[0]])


def _standing(
    draft: Draft, column: SampledColumn, sets: list[chances.ColumnSet], others: list[SampledColumn]
) -> float:
    classes = column.labels
    twins = [each for each in others if each is not column and classes and each.holds(classes)]
    if (twins and _is_a_call(column, sets, others)) or _is_a_probability(column, others):
        return _PREDICTION
    predictions = [*(each for columns in sets for each in columns), *filter(draft.is_marked, others)]
    inside = re.compile(rf"(?i)(?<![^\W_]){re.escape(column.name)}(?![^\W\d_])")
    is_echoed = any(each is not column and inside.search(each.name) for each in predictions)
    gives_the_classes = bool(classes) and any(chances.classes_by_name(each, classes) for each in sets)
    return (
        _PLAINLY * (is_named_as_outcome(column) or is_echoed)
        + gives_the_classes
        + 0.5 * (name_merit(column.name) > 0)
        - draft.is_marked(column)
    )


def _is_a_predicted_label(column: SampledColumn, others: list[SampledColumn]) -> bool:
    """Most tools mean the outcome by Label, but PyCaret 2 the prediction."""
    if column.words != "label" or any(each.is_plainly_marked for each in others):
        return False
    if classes := column.labels:
        has_a_twin = any(each is not column and each.holds(classes) for each in others)
        lone = (each.numbers for each in others if has_a_twin and each.could_be_chances)
        return any(chances.is_a_confidence_in(each, column.codes(classes), len(classes)) for each in lone)
    # A fitted number has more digits than the outcome that it follows, and varies less.
    return column.has_fractions and any(
        each.n_values < column.n_values
        and each.known.std() > column.known.std()
        and skill(column.numbers, each.numbers) > _SOME_SKILL
        for each in _on_its_scale(column, others)
    )


def _is_a_probability(column: SampledColumn, others: list[SampledColumn]) -> bool:
    """Two models fit each other far better than they fit their classes, but neither is the outcome."""
    if not column.could_be_chances or is_named_as_outcome(column):
        return False
    outcomes = [each for each in others if each.two_classes][:_MOST_COMPARED]
    events = (event for each in outcomes for event in indicators(each.codes(each.two_classes), 2).T)
    return any(skill(column.numbers, event) > _SOME_SKILL for event in events)


def _is_a_call(column: SampledColumn, sets: list[chances.ColumnSet], others: list[SampledColumn]) -> bool:
    """Whether its labels follow from some probabilities."""
    n_classes, codes = len(column.labels), column.codes(column.labels)
    lone = [each for each in others if each.could_be_chances][:_MOST_COMPARED]
    if n_classes == 2:
        firsts = [columns[0] for columns in sets if len(columns) == 2]
        return any(chances.is_a_cut_of(each.numbers, codes) for each in (*firsts, *lone))
    for shares in (chances.as_shares(each) for each in sets if len(each) == n_classes):
        found, _ = chances.classes_by_values(shares, codes)
        if np.mean(found[np.nan_to_num(shares).argmax(axis=1)] == codes) >= _ALIKE:
            return True
    return False

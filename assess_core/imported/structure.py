"""The columns that say which rows are judged, and why a case has several: its folds, repeats and models."""

import re
from collections.abc import Iterable, Sequence
from math import gcd

import numpy as np
import pandas as pd

from assess_core.arrays import Indices
from assess_core.cells import as_label
from assess_core.data.folds import in_order, names_a_case, repeat_in
from assess_core.data.headings import in_words, names_an_entity
from assess_core.imported.clues import Draft, SampledColumn, names_a_learner
from assess_core.imported.layout import Use
from assess_core.memory import remembered

_NAMES = {
    "fold": r"(cv |k ?)?(fold|resample|split|iteration|iter)( (id|no|index|number))?",
    "repeat": r"(rep|repeat|repetition|run|seed)( (id|no|index|number))?",
    "model": r"(model|learner|wflow|workflow|algorithm|classifier|estimator)( (id|name))?|config",
}
_VALUES = {"fold": r"(Fold|Resample|Bootstrap|Slice)\d+.*", "repeat": r"Repeat\d+"}
_TRAINING = re.compile(
    r"train(ing)?|trn|fit(ted)?|in sample|analysis|dev(elopment)?|derivation|build|learn(ing)?"
)
_HELD_OUT = (
    re.compile(r"test(ing)?|tst|external"),
    re.compile(r"hold ?out|held out|oo[fst]|out of \w+|assessment"),
    re.compile(r"val(id|idate|idation)?|eval(uation)?|cv"),
)
"""From the part that is least likely to have had a say in the model."""
_NAMES_A_PART = re.compile(r"split|part(ition)?( ?ind)?|(data ?|sub)?set|sample")
_FLAG = re.compile(r"(is |in )?(train|test|holdout|valid)(ing|ation)?( (flag|set|row))?")
_MOST_LEVELS, _MOST_FOLDS_UNNAMED, _USUAL_FOLDS = 1000, 20, 10
_CASES_COMPARED = 500
_FEWEST_CASES = 15


@remembered(1)
def _named_role(column: SampledColumn) -> str | None:
    if column.has_fractions or not column.n_values:
        return None
    first = as_label(column.cells.dropna().iloc[0])
    by_value = (role for role, pattern in _VALUES.items() if re.fullmatch(pattern, first))
    by_name = (role for role, pattern in _NAMES.items() if re.fullmatch(pattern, column.words))
    return next(by_value, None) or next(by_name, None)


def is_named_as_structure(column: SampledColumn) -> bool:
    is_an_id = not column.has_fractions and names_a_case(column.name) and column.words != "obs"
    return is_an_id or _named_role(column) is not None


# The rows that are judged


def find_parts(draft: Draft) -> None:
    """A survival model's file repeats each case for each time, and one of those is judged."""
    for column in (*draft.free, *draft.having("part")):
        is_given = column.name in draft.uses
        if is_given and draft.uses[column.name].value:
            continue
        if (value := _held_out_value(column)) is not None:
            draft.uses[column.name] = Use("part", value)
        elif is_given or is_a_horizon(column) or _could_be_parts(column):
            answers = {label: {column.name: Use("part", label)} for label in _values_of(column)}
            if len(answers) > 1 and not is_given and not is_a_horizon(column):
                answers = {"All of them": {column.name: Use(_named_role(column) or "other")}} | answers
            if len(answers) == 1:
                draft.uses |= next(iter(answers.values()))
            else:
                draft.ask(f"For which value of '{column.name}' should the rows be judged?", answers)


def _could_be_parts(column: SampledColumn) -> bool:
    """Three even parts that are numbered are folds."""
    if not 2 <= len(column.labels) <= 3:
        return False
    has_a_word = any(
        each.fullmatch(_part_words(label)) for label in column.labels for each in (_TRAINING, *_HELD_OUT)
    )
    if has_a_word or not _NAMES_A_PART.fullmatch(column.words):
        return has_a_word
    shares = column.cells.value_counts(normalize=True)
    are_folds = len(shares) == 3 and shares.max() - shares.min() < 0.05
    return not are_folds


def _part_words(label: str) -> str:
    """SPSS Modeler writes 1_Training."""
    return re.sub(r"^\d+ | (set|data|sample)$", "", in_words(label))


def is_a_horizon(column: SampledColumn) -> bool:
    return column.words in ("eval time", "horizon") and len(column.known) > 0


def _values_of(column: SampledColumn) -> list[str]:
    return [as_label(each) for each in column.whole.dropna().drop_duplicates().sort_values().head(12)]


def _held_out_value(column: SampledColumn) -> str | None:
    if not 2 <= column.n_values <= 4:
        return None
    words = {label: _part_words(label) for label in column.labels}
    if (flag := _FLAG.fullmatch(column.words)) and len(words) == 2:
        return column.labels[flag[2] != "train"]
    if not any(map(_TRAINING.fullmatch, words.values())):
        return None
    return next((label for each in _HELD_OUT for label in words if each.fullmatch(words[label])), None)


# Cases, folds, repeats and models


def find_structure(draft: Draft) -> None:
    # Weka numbers the rows afresh in each fold, and gives no fold.
    draft.uses |= {each.name: Use("other") for each in draft.free if each.name == "inst#"}
    for role in ("fold", "repeat"):
        named = [each for each in draft.free if _named_role(each) == role and each.whole.nunique() > 1]
        if named and not draft.having(role):
            draft.uses[named[0].name] = Use(role)
    outcomes = next((_codes(each.whole) for each in draft.having("outcome")), None)
    case = next(iter(draft.having("case")), None) or _likeliest_case(draft, outcomes)
    if case:
        crossed = _crossed_with_the_cases(draft, case)
    else:
        crossed = [] if outcomes is None else _crossed_with_the_outcomes(draft, outcomes)
    if not draft.having("fold"):
        _find_unnamed_fold(draft, case, crossed)
    _explain(draft, crossed, case)
    if case and (names_a_case(case.name) or _rows_per_key(draft, case) < 1.5):
        draft.uses[case.name] = Use("case")
    if not draft.having("case", "repeat") and outcomes is not None:
        _find_hidden_repeats(draft, outcomes)


def _codes(column: "pd.Series") -> Indices:
    return np.asarray(pd.factorize(column, use_na_sentinel=False)[0])


def combined(frame: pd.DataFrame, columns: Sequence[str]) -> Indices:
    """A code for each combination of values, in the order in which they first appear."""
    codes: Indices = np.zeros(len(frame), np.intp)
    for place, name in enumerate(columns):
        own = _codes(frame[name])
        codes = np.asarray(pd.factorize(codes * (own.max() + 1) + own)[0]) if place else own
    return codes


def _count_of(rows: pd.DataFrame, columns: Iterable[SampledColumn]) -> int:
    """Of the combinations of their values."""
    return int(combined(rows, [each.name for each in columns]).max()) + 1


def _likeliest_case(draft: Draft, outcomes: Indices | None) -> SampledColumn | None:
    """Its rows have one outcome. R numbers the file's rows too, so a column that repeats comes first."""
    ranked = []
    for place, column in enumerate(draft.free):
        is_named = names_a_case(column.name) or names_an_entity(column.cells)
        if column.has_fractions or column.n_values < (2 if is_named else _FEWEST_CASES):
            continue
        codes = _codes(column.whole)
        repeats = len(codes) >= 1.5 * (codes.max() + 1)
        is_a_case = (is_named or repeats) and _has_one_outcome(codes, outcomes, slack=0.5 if is_named else 0)
        if is_a_case and (is_named or outcomes is not None):
            ranked.append(((repeats, names_a_case(column.name), is_named, codes.max(), -place), column))
    return max(ranked, key=lambda each: each[0])[1] if ranked else None


def _has_one_outcome(cases: Indices, outcomes: Indices | None, slack: float) -> bool:
    """`slack` is the share of the disagreements by chance that may be slips, which a later check names."""
    n_again = len(cases) - cases.max() - 1
    if outcomes is None or n_again < 0.1 * len(cases):
        return True
    last = np.empty(cases.max() + 1, np.intp)
    last[cases] = outcomes
    by_chance = n_again * (1 - ((np.bincount(outcomes) / len(outcomes)) ** 2).sum())
    return bool((last[cases] != outcomes).sum() <= slack * by_chance)


def _with_few_levels(draft: Draft) -> list[SampledColumn]:
    most = min(_MOST_LEVELS, len(draft.frame) / _FEWEST_CASES)
    return [each for each in draft.free if 1 < each.cells.nunique(dropna=False) <= most]


def _some_cases(draft: Draft, case: SampledColumn) -> pd.DataFrame:
    return draft.frame[case.whole.isin(case.cells.drop_duplicates().head(_CASES_COMPARED * 10)[::10])]


def _crossed_with_the_cases(draft: Draft, case: SampledColumn) -> list[SampledColumn]:
    """The columns under every value of which a case appears, as it does for each model and each repeat."""
    rows = _some_cases(draft, case)
    cases, crossed = _codes(rows[case.name]), []
    for column in _with_few_levels(draft):
        codes = _codes(rows[column.name])
        # Equal means of random marks show equal shares of the values.
        marks = np.random.default_rng(0).random(codes.max() + 1)[codes]
        means = pd.Series(np.bincount(cases, marks) / np.bincount(cases)).round(9)
        is_mixed = np.bincount(cases, marks != marks[np.unique(cases, return_index=True)[1]][cases]) > 0
        is_even = means[is_mixed].value_counts().max() > 0.6 * len(means) if is_mixed.any() else False
        if is_even or (_named_role(column) == "model" and is_mixed.mean() > 0.3):
            crossed.append(column)
    return crossed


def _crossed_with_the_outcomes(draft: Draft, outcomes: Indices) -> list[SampledColumn]:
    """Without IDs: the columns under each value of which the same outcomes come."""
    crossed = []
    for column in _with_few_levels(draft):
        levels = _codes(column.whole)
        sizes = np.bincount(levels)
        if np.ptp(sizes):
            continue
        blocks = outcomes[np.argsort(levels, kind="stable")].reshape(len(sizes), -1)
        # Outcomes that are sorted, or that have few values, can be the same under an ordinary column.
        is_in_step = (blocks == blocks[0]).all() and _is_irregular(blocks[0])
        is_telling = outcomes.max() >= _FEWEST_CASES or _named_role(column) == "model"
        if is_in_step or (is_telling and (np.sort(blocks) == np.sort(blocks[0])).all()):
            crossed.append(column)
    return crossed


def _is_irregular(codes: Indices) -> bool:
    changes = np.flatnonzero(np.diff(codes))
    return (len(changes) >= _FEWEST_CASES and len(set(np.diff(changes))) > 1) or codes.max() >= _FEWEST_CASES


def _counts_up(column: SampledColumn) -> bool:
    """As 0, 1, 2 do, or run1, run2, run3."""
    parts = [re.fullmatch(r"(\D*)(\d+)", label) for label in column.labels]
    if not parts or not all(parts):
        return False
    stems, numbers = {each[1] for each in parts if each}, sorted(int(each[2]) for each in parts if each)
    return len(stems) == 1 and numbers[0] <= 1 and numbers[-1] - numbers[0] == len(numbers) - 1


def _rows_per_key(draft: Draft, case: SampledColumn, *more: SampledColumn) -> float:
    rows, known = _some_cases(draft, case), draft.having("fold", "repeat", "model", "setting")
    return len(rows) / _count_of(rows, [case, *known, *more])


def _find_unnamed_fold(draft: Draft, case: SampledColumn | None, crossed: list[SampledColumn]) -> None:
    """It is sure where it tells a case's rows apart. Otherwise an ordinary column could be as even."""
    left = [each for each in _with_few_levels(draft) if each not in crossed and each is not case]
    if case and _rows_per_key(draft, case, *crossed) >= 1.5:
        for column in left:
            if _rows_per_key(draft, case, *crossed, column) < 1.05:
                draft.uses[column.name] = Use("fold")
                return
    for column in (each for each in left if 2 < each.n_values <= _MOST_FOLDS_UNNAMED and _counts_up(each)):
        sizes = np.bincount(_codes(column.whole))
        n_passes = _count_of(draft.sample, [*crossed, *draft.having("repeat")])
        if np.ptp(sizes) <= 2 * n_passes and sizes.min() > len(sizes) * n_passes:
            answers = {
                "The folds": {column.name: Use("fold")},
                "An ordinary column": {column.name: Use("other")},
            }
            draft.ask(f"Does '{column.name}' number the folds of a cross-validation?", answers)
            return


def _explain(draft: Draft, crossed: list[SampledColumn], case: SampledColumn | None) -> None:
    """Each of these columns makes other models, or repeats of one, unless it only renames the others."""
    named = [each for each in draft.free if _named_role(each) == "model" and each.words != "config"]

    for column in sorted(crossed, key=lambda each: (each not in named, each.words == "config")):
        known = draft.having("repeat", "model", "setting")
        if _count_of(draft.sample, [*known, column]) == _count_of(draft.sample, known):
            draft.uses[column.name] = Use("other")
            continue
        as_models = Use("setting" if len(column.known) and column not in named else "model")
        if _plainly_makes_models(draft, column, case):
            draft.uses[column.name] = as_models
            continue
        answers = {
            "Other models": as_models,
            "Repeats": Use("repeat"),
            "Parts of a case, such as visits": Use("other"),
        }
        if draft.having("repeat"):
            del answers["Repeats"]
        text = f"Each case has a row for every value of '{column.name}'. What do those values tell apart?"
        draft.ask(text, {answer: {column.name: use} for answer, use in answers.items()})
    if named and not draft.having("model") and named[0].name not in draft.uses:
        _settle_a_lone_model_column(draft, named[0])


def _settle_a_lone_model_column(draft: Draft, column: SampledColumn) -> None:
    """It is named like the model, but no case appears under two of its values. It may be a car's model."""
    if column.n_values == 1:
        draft.uses[column.name] = Use("model")
    elif column.labels:
        answers = {
            "The models": {column.name: Use("model")},
            "An ordinary column": {column.name: Use("other")},
        }
        draft.ask(f"Does '{column.name}' name the model that predicted each row?", answers)


def _plainly_makes_models(draft: Draft, column: SampledColumn, case: SampledColumn | None) -> bool:
    """Repeats are not on the same folds, and a patient's visits are not numbered as a tool's rows are."""
    if _named_role(column) == "model" or column.has_fractions or any(map(names_a_learner, column.labels)):
        return True
    folds = draft.having("fold")
    if not folds or (case and not names_a_case(case.name)):
        return False
    if case is None:
        in_turn = draft.frame.groupby(column.name, dropna=False)[draft.layout.columns("fold", "outcome")]
        return bool((in_turn.agg(tuple).nunique() == 1).all())
    rows = _some_cases(draft, case)
    if_shared = _count_of(rows, [case, *folds]) * _count_of(rows, [column])
    return _count_of(rows, [case, *folds, column]) > 0.95 * if_shared


def _find_hidden_repeats(draft: Draft, outcomes: Indices) -> None:
    """Folds that are numbered on through the repeats: the same outcomes come round again and again."""
    if not (folds := draft.having("fold")) or draft.uses[folds[0].name].value:
        return
    (fold,), is_first_model = folds, combined(draft.frame, draft.layout.columns("model", "setting")) == 0
    if repeat_in(fold.whole) is not None:
        return
    places, outcomes = in_order(fold.whole[is_first_model]), outcomes[is_first_model]
    n_folds = int(places.max()) + 1
    common = gcd(n_folds, *np.unique(np.bincount(outcomes)).tolist())

    def comes_round(n_repeats: int) -> bool:
        counts = pd.crosstab(places // (n_folds // n_repeats), outcomes).to_numpy()
        return bool((counts == counts[0]).all())

    possible = [n for n in range(min(common, n_folds // 2), 1, -1) if common % n == 0 and comes_round(n)]
    if possible and outcomes.max() >= _FEWEST_CASES:
        draft.uses[fold.name] = Use("fold", str(possible[0]))
    elif possible and n_folds > _USUAL_FOLDS:
        answers = {f"{n} × {n_folds // n} folds": {fold.name: Use("fold", str(n))} for n in (*possible, 1)}
        draft.ask(f"Are the {n_folds} folds of '{fold.name}' repeats over the same cases?", answers)

"""Which columns are a model's, and what each of them holds."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.imported import chances
from assess_core.imported.clues import SURE, Draft, SampledColumn, correlation, evidence, indicators, skill
from assess_core.imported.layout import PREDICTIONS, Use
from assess_core.imported.structure import is_named_as_structure
from assess_core.outcomes.binary import named_event
from assess_core.wording import quoted

_ALIKE = 0.99
_MANY_PREDICTORS = 4
_IN_STEP, _CLOSELY_IN_STEP = 0.5, 0.85
"""Correlations with a model, by which an unnamed probability and an unnamed score look like another."""


def name_the_given(draft: Draft) -> None:
    """Columns that the user gave no model are one model's if they can be, and otherwise each its own."""
    unnamed = draft.layout.models.get("", {})
    holdings = {(use.role, use.value) for use in unnamed.values()}
    if len(unnamed) == 1 or len(holdings) < len(unnamed):
        for column in unnamed:
            del draft.uses[column]
        for column, use in unnamed.items():
            name = draft.name_in(column) if use.role == "label" else draft.new_name(column, column)
            draft.uses[column] = replace(use, model=name)


def _candidates(draft: Draft) -> list[SampledColumn]:
    """Those whose names mark them come first, so that the others can be compared with them."""
    left = [each for each in draft.free if not (each.is_a_by_product or is_named_as_structure(each))]
    return sorted(left, key=lambda each: (not each.is_plainly_marked, not draft.is_marked(each)))


def find_numbers(draft: Draft, observed: Floats | None) -> None:
    """`observed` is None in a file that has no outcome."""
    for column in (each for each in _candidates(draft) if len(each.known)):
        use = Use("number", model=draft.new_name(column.name, column.name))
        if column.is_plainly_marked or (
            observed is None and (draft.is_marked(column) or column.has_fractions)
        ):
            draft.uses[column.name] = use
        elif observed is not None and not np.array_equal(column.numbers, observed, equal_nan=True):
            size, link = np.nanstd(observed), correlation(column.numbers, observed)
            shift, stretch = abs(column.known.mean() - np.nanmean(observed)) / size, column.known.std() / size
            could_be = shift < 2 and stretch < 2
            if (could_be and draft.is_marked(column)) or (shift < 0.25 and stretch < 1.5 and link > 0.3):
                draft.uses[column.name] = use
            elif could_be and stretch > 0.25 and link > 0.4:
                draft.doubtful[column.name] = use


@dataclass(frozen=True, eq=False)
class Classifiers:
    """The search for the models of an outcome with classes."""

    draft: Draft
    classes: Sequence[str]
    codes: Indices
    """Of the sample's outcomes, or -1 throughout in a file that has none."""

    def find(self, sets: list[chances.ColumnSet]) -> None:
        draft = self.draft
        for columns in sets:
            self._take_set(columns)
        if len(self.classes) > 2:
            for columns in list(chances.named_after(self.classes, draft.free)):
                self._take_set(columns)
        for column in draft.having("confidence"):
            own = draft.layout.models[draft.uses[column.name].model]
            if all(use.role != "label" for use in own.values()):
                self._take_as_confidence(column)
        for column in draft.having("probability", "score"):
            if not (use := draft.uses[column.name]).value and len(self.classes) == 2:
                self._take_with_its_class(column, use)
        for column in _candidates(draft):
            if column.name in draft.uses or column.holds(self.classes) or self._repeats_a_model(column):
                continue
            if not self._take_as_confidence(column) and len(self.classes) == 2 and len(column.known):
                self._take_number(column)
        for column in (each for each in self._labels if each.name not in draft.uses):
            self._take_label(column)

    @cached_property
    def _observed(self) -> Floats:
        return indicators(self.codes, len(self.classes))

    @property
    def _has_outcomes(self) -> bool:
        return bool((self.codes >= 0).any())

    @cached_property
    def _labels(self) -> list[SampledColumn]:
        """The columns that hold the outcome's classes, and are no mere copy of it."""
        return [
            each
            for each in (*self.draft.having("label"), *_candidates(self.draft))
            if each.holds(self.classes)
            and (each.is_plainly_marked or not np.array_equal(each.codes(self.classes), self.codes))
        ]

    # Sets of probabilities

    def _take_set(self, columns: chances.ColumnSet) -> None:
        classes, draft = self.classes, self.draft
        model = draft.new_name(chances.shared_name(columns), columns[0].name)

        def as_uses(labels: Sequence[str | None]) -> dict[str, Use]:
            pairs = zip(columns, labels, strict=True)
            return {
                each.name: Use("probability", label, model) if label else Use("other")
                for each, label in pairs
            }

        if named := chances.classes_by_name(columns, classes):
            draft.uses |= as_uses(named)
        elif len(columns) == len(classes):
            shares = chances.as_shares(columns)
            found, is_sure = chances.classes_by_values(shares, self.codes)
            # Tools write the classes in sorted order, so the values need only agree with that.
            is_as_usual = (found == np.arange(len(found))).all() and skill(shares, self._observed) > 0
            readings = [[classes[code] for code in found], list(classes), list(classes)[::-1]]
            if is_sure or is_as_usual:
                draft.uses |= as_uses(readings[0])
            else:
                answers = {", ".join(each): as_uses(each) for each in readings}
                answers["They are not predictions"] = as_uses([None] * len(columns))
                draft.ask(
                    f"Which classes are {quoted(each.name for each in columns)} for, in order?", answers
                )

    def _chances_of(self, model: str) -> Floats | None:
        """A column for each class, if the model has probabilities."""
        given = {
            use.value: self.draft.seen[column].numbers
            for column, use in self.draft.layout.models[model].items()
            if use.role == "probability"
        }
        if not given:
            return None
        rest = 1 - sum(given.values())
        return np.column_stack([given.get(label, rest) for label in self.classes])

    def _repeats_a_model(self, column: SampledColumn) -> bool:
        """As a copy of one class's column does, or the largest probability of each row."""
        every = (self._chances_of(model) for model in self.draft.layout.models)
        return column.has_fractions and any(
            np.allclose(column.numbers, values, atol=1e-4, equal_nan=True)
            for each in every
            if each is not None
            for values in (*each.T, each.max(axis=1))
        )

    # Columns that stand alone

    def _take_as_confidence(self, column: SampledColumn) -> bool:
        draft = self.draft
        labels = [each for each in self._labels if self._could_be_confident(column, each)]
        named = [
            each
            for each in labels
            if each.name in draft.uses or draft.is_marked(each) or each.words == "label"
        ]
        namesakes = [each for each in named if draft.name_in(each.name) == draft.name_in(column.name)]
        answers = {}
        for label in sorted(namesakes or named or labels, key=lambda each: -self._sureness(column, each)):
            given = draft.uses.get(label.name)
            model = given.model if given else draft.new_name(label.name, label.name)
            answers[label.name] = {
                column.name: Use("confidence", model=model),
                label.name: Use("label", model=model),
            }
        if len(answers) > 1:
            draft.ask(
                f"'{column.name}' looks like the confidence in a label. Which column has that label?", answers
            )
        else:
            draft.uses |= next(iter(answers.values()), {})
        return bool(answers)

    def _could_be_confident(self, column: SampledColumn, label: SampledColumn) -> bool:
        draft, codes = self.draft, label.codes(self.classes)
        taken = {draft.uses[each.name].model for each in draft.having("confidence", "probability")}
        if not column.could_be_chances or (
            label.name in draft.uses and draft.uses[label.name].model in taken
        ):
            return False
        if not chances.is_a_confidence_in(column.numbers, codes, len(self.classes)):
            return False
        is_named = draft.is_marked(column) or draft.is_marked(label)
        if len(self.classes) > 2 or not self._has_outcomes:
            return is_named or self._sureness(column, label) > SURE
        # Where nearly every row is an event, its probability is never under a half either.
        as_chances = max(skill(column.numbers, each) for each in self._observed.T)
        of_the_second = np.abs(1 - indicators(codes, 2)[:, 1] - column.numbers)
        fits_better = skill(of_the_second, self._observed[:, 1]) >= as_chances - 1e-9
        return fits_better and (is_named or self._is_linked(codes))

    def _sureness(self, column: SampledColumn, label: SampledColumn) -> float:
        """The evidence that the label is right more often where the number is high."""
        return evidence(
            column.numbers, np.where(self.codes < 0, np.nan, label.codes(self.classes) == self.codes)
        )

    def _take_number(self, column: SampledColumn) -> None:
        draft, role = self.draft, "probability" if column.could_be_chances else "score"
        label = self._class_named_by(column)
        stem = re.sub(rf"(?i){re.escape(label)}\W*$", "", column.name) if label else column.name
        use = Use(role, model=draft.new_name(stem, column.name))
        is_linked = not self._has_outcomes or abs(evidence(column.numbers, self._observed[:, 1])) > SURE
        in_step = max((abs(correlation(column.numbers, each.numbers)) for each in self._models), default=0)
        is_calibrated = max(skill(column.as_chances, each) for each in self._observed.T) > 0
        is_alone = not (self._has_outcomes or self._models)
        if (
            column.is_plainly_marked
            or (draft.is_marked(column) and (is_linked or column.could_be_chances))
            or (column.could_be_chances and is_linked and (is_calibrated or in_step > _IN_STEP or is_alone))
        ):
            self._take_with_its_class(column, use)
        elif (
            column.has_fractions
            and is_linked
            and (column.could_be_chances or is_calibrated or in_step > _CLOSELY_IN_STEP)
        ):
            draft.doubtful[column.name] = use

    @property
    def _models(self) -> list[SampledColumn]:
        return self.draft.having("probability", "score")

    def _class_named_by(self, column: SampledColumn) -> str | None:
        """Beside model_2, model_1 is no probability of class 1, so digits do not count."""
        label = chances.class_in(column.name, self.classes)
        if label is None or label.lstrip("-").isdecimal():
            return None
        return label if re.search(rf"(?i)(?<![^\W_]){re.escape(label)}\W*$", column.name) else None

    def _take_with_its_class(self, column: SampledColumn, use: Use) -> None:
        draft, event = self.draft, named_event(self.classes)
        rising = evidence(column.numbers, self._observed[:, 1])
        likeliest = int(rising > 0) if event is None or abs(rising) > SURE else event
        if label := self._class_named_by(column):
            likeliest, is_sure = self.classes.index(label), True
        elif abs(rising) > SURE:
            # Between 0 and 1 it is nearly always the chance of 1, so it may be a model that runs backwards.
            is_survival = "surv" in column.words and bool(draft.having("follow-up"))
            is_sure = likeliest == event or set(self.classes) != {"0", "1"} or is_survival
        else:
            # Without a signal, a mean that is near the other class's share still gives it away.
            gaps = np.abs(column.known.mean() - np.nan_to_num(self._observed).mean(axis=0))
            is_off = use.role == "probability" and self._has_outcomes and gaps[likeliest] > gaps.min() + 0.1
            is_sure = event is not None and not is_off
        ordered = self.classes[likeliest], self.classes[1 - likeliest]
        answers = {each: {column.name: replace(use, value=each)} for each in ordered}
        if is_sure:
            draft.uses |= answers[ordered[0]]
        else:
            draft.ask(f"Which class does a high value of '{column.name}' predict?", answers)

    # Labels

    def _take_label(self, column: SampledColumn) -> None:
        draft, codes = self.draft, column.codes(self.classes)
        own, models = draft.name_in(column.name), draft.layout.models
        labelled = {draft.uses[each.name].model for each in draft.having("label")}
        bare = [name for name in models if name not in labelled]
        agreeing = [name for name in models if self._agreement(name, codes) >= _ALIKE]
        is_marked = column.is_plainly_marked or (draft.is_marked(column) and self._is_linked(codes))
        names_another = is_marked and own and "" not in agreeing
        if own in bare and (own or is_marked):
            draft.uses[column.name] = Use("label", model=own)
        elif agreeing and not names_another:
            owner = next((name for name in agreeing if name in bare), None)
            draft.uses[column.name] = Use("other") if owner is None else Use("label", model=owner)
        elif is_marked:
            owner = bare[0] if len(bare) == 1 and not own else draft.new_name(column.name, column.name)
            draft.uses[column.name] = Use("label", model=owner)
        elif self._is_linked(codes):
            cuts = (each for each in self._models if chances.is_a_cut_of(each.numbers, codes))
            owners = (name for each in cuts if (name := draft.uses[each.name].model) in bare)
            owner = next(owners, draft.new_name(column.name, column.name))
            draft.doubtful[column.name] = Use("label", model=owner)

    def _agreement(self, model: str, codes: Indices) -> float:
        """With the likeliest class, or with any of them in a tie."""
        if (values := self._chances_of(model)) is None:
            return 0
        rows = np.flatnonzero((codes >= 0) & np.isfinite(values).all(axis=1))
        return float(np.mean(values[rows, codes[rows]] >= values[rows].max(axis=1))) if len(rows) else 0

    def _is_linked(self, codes: Indices) -> bool:
        called = indicators(codes, len(self.classes))
        links = [evidence(*pair) for pair in zip(called.T, self._observed.T, strict=True)]
        return not self._has_outcomes or float(np.mean(links)) > SURE


def ask_about_the_doubtful(draft: Draft) -> None:
    """Among many predictors, one that merely goes with the outcome is one more of them."""
    doubtful = {name: use for name, use in draft.doubtful.items() if name not in draft.uses}
    n_ordinary = sum(each.n_values > 1 for each in draft.free) - len(doubtful)
    if doubtful and (n_ordinary < _MANY_PREDICTORS or not draft.having(*PREDICTIONS)):
        for name, use in doubtful.items():
            answers = {"Predictions": {name: use}, "An ordinary column": {name: Use("other")}}
            draft.ask(f"Does '{name}' hold a model's predictions, or is it an ordinary column?", answers)

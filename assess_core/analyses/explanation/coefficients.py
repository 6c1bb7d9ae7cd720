"""A linear final model's coefficients in the table's own units, and their effects over useful steps."""

import math
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import Pipeline

from assess_core.analyses.explanation import margins
from assess_core.analyses.follow_up import hazard_ratios as cox
from assess_core.analyses.follow_up.curves import time_to_event
from assess_core.arrays import Floats
from assess_core.data.dataset import Dataset
from assess_core.engine.isolation import one_quiet_thread
from assess_core.memory import remembered
from assess_core.models.candidates import Candidate, Model
from assess_core.models.fitting import is_of_hazards, linear_terms
from assess_core.models.ordinal_model import GradeLikelihood
from assess_core.outcomes.links import IDENTITY, LOG, LOGIT
from assess_core.preparation.encoding import commonest
from assess_core.preparation.terms import Term, terms_of
from assess_core.study.final_model import FinalModel
from assess_core.wording import round_number, three_digits

_PER_UNIT = "per unit"
_INTERCEPT = "numbers at 0, categories at their commonest"
_LARGEST_RATIO = 10_000
_UNITS = re.compile(r"(?<![a-z])(second|minute|hour|day|week|month|year)s?(?![a-z])", re.IGNORECASE)
_MOST_TERMS = 2000


@dataclass(frozen=True, eq=False)
class Coefficients:
    table: pd.DataFrame
    """predictor, change, coefficient, lower and upper, for one unit; on a log scale also the ratio and its
    bounds. Then `step`, in words, and its effect with bounds. With more classes, `class` comes first.
    A ratio is NaN for the intercept, which compares nothing, and beyond _LARGEST_RATIO either way."""
    meaning: str
    about_intervals: str
    level: float
    effect: str
    """What the effect is: an odds ratio, a ratio, or a change."""

    def as_text(self) -> pd.DataFrame:
        is_ratio = self.effect != "Change"
        table = self.table[self.table["change"] != _INTERCEPT] if is_ratio else self.table

        def written(effects: str, coefficients: str) -> list[str]:
            if is_ratio:
                return list(map(_ratio, table[effects], table[coefficients]))
            return list(map(three_digits, table[effects]))

        shown = {
            name.capitalize(): list(table[name]) for name in ("class", "predictor", "step") if name in table
        }
        shown[self.effect] = written("effect", "coefficient")
        if table["lower"].notna().any():
            ends = zip(
                table["lower"],
                written("effect_lower", "lower"),
                written("effect_upper", "upper"),
                strict=True,
            )
            shown[f"{self.level * 100:g}% CI"] = [
                "none" if math.isnan(bound) else f"{lower} to {upper}" for bound, lower, upper in ends
            ]
        return pd.DataFrame(shown)


def has_coefficients(candidate: Candidate) -> bool:
    return (
        isinstance(candidate, Model)
        and candidate.traits.is_linear
        and not candidate.takes_raw_columns
        and "degree" not in candidate.reshaping
        and "degree" not in {name for point in candidate.grid for name in point}
    )


@remembered(1)
def coefficients(final: FinalModel, level: float = 0.95) -> Coefficients:
    """For a model that `has_coefficients`."""
    model, pipeline, data = final.candidate, final.pipeline, final.data
    assert isinstance(model, Model) and pipeline is not None
    terms = terms_of(pipeline["prepare"])
    names, contrasts = _contrasts(terms, data)
    if is_of_hazards(pipeline) or model.traits.shares_slopes:
        return _without_an_intercept(final, names, contrasts, level)
    with one_quiet_thread():
        encoded, labels = _on_encoded_columns(pipeline[1:], len(terms), data, model)
        half_widths = np.full((len(labels), len(names)), np.nan)
        note = _why_no_intervals(model.with_params(final.tuned), len(terms) * len(labels), data)
        if note is None:
            x = np.column_stack([np.ones(data.n_rows), final.encoded()])
            if len(labels) > 1:
                half_widths, note = margins.of_several_classes(x, encoded, contrasts, level)
            else:
                half_widths[0], note = margins.of_one_equation(
                    x, encoded[:, 0], contrasts, data, model, level
                )
        tables = [
            _table(names, values, margin, data, model)
            for values, margin in zip((contrasts @ encoded).T, half_widths, strict=True)
        ]
    table = tables[0]
    if len(tables) > 1:
        table = pd.concat(tables, keys=labels, names=["class"]).reset_index(level=0).reset_index(drop=True)
    effect, meaning = data.target.effect_words()
    if model.log_outcome:
        effect, meaning = "Ratio", f"what {data.outcome} is multiplied by"
    return Coefficients(table, _meaning(effect, meaning), note, level, effect)


def _without_an_intercept(
    final: FinalModel, names: list[tuple[str, str]], contrasts: Any, level: float
) -> Coefficients:
    """A baseline hazard, or the cut points between the grades, stand in its place."""
    model, pipeline, data = final.candidate, final.pipeline, final.data
    assert isinstance(model, Model) and pipeline is not None
    width, half_widths = contrasts.shape[1] - 1, np.full(len(names), np.nan)
    if is_of_hazards(pipeline):
        score = partial(cox.log_hazards, pipeline)
        slopes = cox.slopes
        words = time_to_event(data.target).hazard_words()
    else:
        score, slopes = pipeline[1:].decision_function, _slopes_of_the_odds
        words = "Odds ratio", "what the odds of any grade or above are multiplied by"
    with one_quiet_thread():
        values = contrasts @ linear_terms(score, width)
        if (note := _why_no_intervals(model.with_params(final.tuned), width, data)) is None:
            information, gradients = slopes(final)
            of_the_slopes = np.pad(contrasts.toarray()[1:, 1:], ((0, 0), (len(information) - width, 0)))
            half_widths[1:], note = margins.from_the_information(
                information, gradients, of_the_slopes, data, level
            )
    table = _table(names, values, half_widths, data, model).iloc[1:].reset_index(drop=True)
    table = table.rename(columns=lambda name: name.replace("odds", words[0].split()[0].lower()))
    return Coefficients(table, _meaning(*words), note, level, words[0])


def _slopes_of_the_odds(final: FinalModel) -> tuple[Floats, Callable[[], Floats]]:
    """The information, and each row's gradient. The cut points come first."""
    assert final.pipeline is not None
    data, fitted = final.data, final.pipeline[-1]
    weights = np.ones(data.n_rows) if data.weights is None else data.weights
    likelihood = GradeLikelihood(final.encoded(), data.target.codes, weights)
    gradients, information = likelihood.slopes(np.append(fitted.cuts_, fitted.coef_))
    return information, lambda: gradients


def _meaning(effect: str, meaning: str) -> str:
    return f"The {effect.lower()} is {meaning} over the step, with the other predictors held fixed."


def _table(
    names: list[tuple[str, str]], values: Floats, half_widths: Floats, data: Dataset, model: Model
) -> pd.DataFrame:
    table = pd.DataFrame(names, columns=["predictor", "change"])
    ends = {"": values, "_lower": values - half_widths, "_upper": values + half_widths}
    table["coefficient"], table["lower"], table["upper"] = ends.values()
    steps = [useful_step(data, name) if change == _PER_UNIT else (1, change) for name, change in names]
    sizes = np.array([size for size, _ in steps])
    if ratio := {LOGIT: "odds_ratio", LOG: "rate_ratio"}.get(data.target.link):
        table = table.assign(**{f"{ratio}{end}": _ratios(each) for end, each in ends.items()})
    back = np.asarray if data.target.link is IDENTITY and not model.log_outcome else _ratios
    effects = {f"effect{end}": back(sizes * each) for end, each in ends.items()}
    return table.assign(step=[words for _, words in steps], **effects)


def _ratios(logs: Floats) -> Floats:
    """The first is the intercept's."""
    ratios = np.exp(np.where(np.abs(logs) <= math.log(_LARGEST_RATIO), logs, np.nan))
    ratios[0] = np.nan
    return ratios


def useful_step(data: Dataset, name: str) -> tuple[float, str]:
    """A round step near a numeric column's standard deviation, and its words, such as 'per 12 months'."""
    values = data.column(name).values
    values = values[np.isfinite(values)]
    size = round_number(float(values.std())) if len(values) else 1
    size = size if (values % 1).any() else max(size, 1)
    named = _UNITS.search(name)
    unit = "day" if data.frame[name].dtype.kind == "M" else named[1].lower() if named else ""
    size = {("month", 10): 12, ("month", 20): 24, ("day", 500): 365}.get((unit, int(size)), size)
    return size, f"per {size:,.10g}" + (f" {unit}{'s' if size != 1 else ''}" if unit else "")


def _on_encoded_columns(steps: Any, width: int, data: Dataset, model: Model) -> tuple[Floats, list[str]]:
    """The intercept and slopes of each equation, in columns, and what each compares."""
    if model.log_outcome:
        steps = Pipeline([*steps.steps[:-1], ("model", steps[-1].regressor_)])
    weights = linear_terms(partial(data.target.scores, steps), width).reshape(width + 1, -1)
    if data.target.n_equations == 1:
        return weights, [""]
    if isinstance(steps[-1], OneVsRestClassifier):
        return weights, [f"{label} vs the rest" for label in data.classes]
    reference = commonest(data.target.counts)
    labels = [f"{label} vs {data.classes[reference]}" for label in np.delete(data.classes, reference)]
    return np.delete(weights - weights[:, [reference]], reference, axis=1), labels


def _contrasts(terms: list[Term], data: Dataset) -> tuple[list[tuple[str, str]], Any]:
    """Each coefficient as a sum of the encoded ones: per unit of a number, or against the commonest level."""
    from scipy.sparse import lil_array

    places = {(term.column, term.level): place for place, term in enumerate(terms, 1)}
    order = {name: place for place, name in enumerate(data.frame.columns)}
    shown = [term for term in terms if term.reference is None or term.level != term.reference]
    names = [("Intercept", _INTERCEPT)]
    matrix = lil_array((len(shown) + 1, len(terms) + 1))
    matrix[0, 0] = 1
    for row, term in enumerate(sorted(shown, key=lambda term: order[term.column]), 1):
        place = places[term.column, term.level]
        matrix[row, place], matrix[0, place] = 1 / term.scale, -term.mean / term.scale
        if term.effects is not None or term.words is not None:
            change = f"per standard deviation {term.level}"
        elif term.reference is None:
            change = "missing vs its mean" if term.level else _PER_UNIT
        else:
            change = f"{term.level} vs {term.reference} (reference)"
            if reference := places.get((term.column, term.reference)):
                matrix[row, reference], matrix[0, reference] = -1, 1
        names.append((term.column, change))
    return names, matrix.tocsr()


def _why_no_intervals(model: Model, n_terms: int, data: Dataset) -> str | None:
    if model.select or model.reshaping:
        return "There are no intervals, since the columns were chosen on these same rows."
    if not model.traits.has_likelihood or model.estimator_params:
        return "Only a regression without a penalty has intervals."
    is_multinomial = data.target.n_equations > 1 and not model.traits.shares_slopes
    if is_multinomial and (data.weights is not None or data.groups is not None):
        return "With weights or groups, there are no intervals for three or more classes."
    return "There are too many terms for intervals." if n_terms > _MOST_TERMS else None


def _ratio(value: float, coefficient: float) -> str:
    """Enough digits to show how far it is from 1."""
    if math.isnan(value):
        return f"over {_LARGEST_RATIO:,}" if coefficient > 0 else f"under {1 / _LARGEST_RATIO}"
    distance = abs(value - 1)
    return (
        f"{value:.{min(1 - math.floor(math.log10(distance)), 9)}f}"
        if 1e-9 < distance < 0.1
        else three_digits(value)
    )

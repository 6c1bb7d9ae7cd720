"""A linear final model's coefficients in the table's own units, with odds ratios for two classes."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from assess_core.arrays import Floats
from assess_core.data.columns import CategoricalColumn
from assess_core.data.dataset import Dataset
from assess_core.deliver.final import FinalModel
from assess_core.deliver.terms import MISSING, Term, terms_of
from assess_core.engine.isolation import one_quiet_thread
from assess_core.inference.intervals import t_quantile
from assess_core.memory import remembered
from assess_core.models.candidates import Candidate, Model
from assess_core.models.preprocessing import commonest
from assess_core.wording import three_digits

_MOST_TERMS = 2000
_MOST_LEFT_OUT = 50
_SINGULAR = 1e-10
_SEPARATED_SE = 100
"""On the scale of the log odds, per standard deviation or level. Only separation gives one so large."""


@dataclass(frozen=True, eq=False)
class Coefficients:
    table: pd.DataFrame
    """predictor, change, coefficient, lower, upper; with two classes also odds_ratio and its bounds."""
    notes: tuple[str, ...]
    level: float

    def as_text(self) -> pd.DataFrame:
        table, odds = self.table, "odds_ratio" in self.table
        shown = {"Predictor": table["predictor"], "Change": table["change"]}
        shown["Coefficient"] = table["coefficient"].map(three_digits)
        if odds:
            shown["Odds ratio"] = table["odds_ratio"].map(_ratio)
        if table["lower"].notna().any():
            prefix, write = ("odds_ratio_", _ratio) if odds else ("", three_digits)
            shown[f"{self.level * 100:g}% interval"] = pd.Series(
                "none" if math.isnan(lower) else f"{write(lower)} to {write(upper)}"
                for lower, upper in zip(table[f"{prefix}lower"], table[f"{prefix}upper"], strict=True)
            )
        return pd.DataFrame(shown)


def has_coefficients(candidate: Candidate, data: Dataset) -> bool:
    return (
        isinstance(candidate, Model)
        and candidate.traits.is_linear
        and not data.traits.per_class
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
    with one_quiet_thread():
        encoded = _on_encoded_columns(pipeline[2:], len(terms), data)
        values, margins = contrasts @ encoded, np.full(len(names), np.nan)
        note = _why_no_intervals(model.with_params(final.tuned), len(terms))
        if note is None:
            x = pipeline[:2].transform(data.frame.iloc[data.rows])
            margins, note = _margins(np.column_stack([np.ones(len(x)), x]), encoded, contrasts, data, level)
        table = pd.DataFrame(names, columns=["predictor", "change"]).assign(
            coefficient=values, lower=values - margins, upper=values + margins
        )
        if data.classes:
            for name, source in (("", "coefficient"), ("_lower", "lower"), ("_upper", "upper")):
                table[f"odds_ratio{name}"] = np.exp(table[source])
    meaning = (
        f"An odds ratio is how many times the odds of {data.outcome} = {data.positive} grow with the change"
        if data.classes
        else f"A coefficient is how much {data.outcome} grows with the change"
    )
    return Coefficients(
        table, (f"{meaning}, the other predictors held fixed. It shows no cause.", note), level
    )


def _on_encoded_columns(steps: Any, width: int, data: Dataset) -> Floats:
    """The intercept and slopes, read off the fitted steps themselves, whatever selects or rotates within."""
    score = steps.decision_function if data.classes else steps.predict
    intercept = np.ravel(score(np.zeros((1, width))))
    blocks = (np.eye(min(500, width - start), width, start) for start in range(0, width, 500))
    return np.concatenate([intercept, *(np.ravel(score(block)) - intercept for block in blocks)])


def _contrasts(terms: list[Term], data: Dataset) -> tuple[list[tuple[str, str]], Any]:
    """Each coefficient as a sum of the encoded ones: per unit of a number, or against the commonest level."""
    from scipy.sparse import lil_array

    references = {term.column: _reference(data, term.column) for term in terms if term.is_category}
    places = {(term.column, term.level): place for place, term in enumerate(terms, 1)}
    order = {name: place for place, name in enumerate(data.frame.columns)}
    shown = [term for term in terms if not (term.is_category and term.level == references[term.column])]
    names = [("Intercept", "numbers at 0, categories at their commonest")]
    matrix = lil_array((len(shown) + 1, len(terms) + 1))
    matrix[0, 0] = 1
    for row, term in enumerate(sorted(shown, key=lambda term: order[term.column]), 1):
        place = places[term.column, term.level]
        matrix[row, place], matrix[0, place] = 1 / term.scale, -term.mean / term.scale
        if not term.is_category:
            is_date = pd.api.types.is_datetime64_any_dtype(data.frame[term.column])
            change = "missing, against its mean" if term.level else "a day later" if is_date else "one more"
        else:
            change = f"{term.level}, against {references[term.column]}"
            if reference := places.get((term.column, references[term.column])):
                matrix[row, reference], matrix[0, reference] = -1, 1
        names.append((term.column, change))
    return names, matrix.tocsr()


def _reference(data: Dataset, name: str) -> str:
    column = data.column(name)
    assert isinstance(column, CategoricalColumn)
    level = column.levels[commonest(np.bincount(column.values))]
    return MISSING if level is None else level


def _why_no_intervals(model: Model, n_terms: int) -> str | None:
    if model.select or model.reshaping:
        return "There are no intervals, since the columns were chosen on these same rows."
    if not model.traits.has_likelihood or model.estimator_params:
        return "Only plain logistic and least-squares fits have intervals; this model's are not known."
    return "There are too many terms for intervals." if n_terms > _MOST_TERMS else None


def _margins(x: Floats, beta: Floats, contrasts: Any, data: Dataset, level: float) -> tuple[Floats, str]:
    """Wald's half-widths; from the sandwich variance where there are weights, groups or copies."""
    weights = np.ones(len(x)) if data.weights is None else data.weights
    mean = expit(x @ beta) if data.classes else x @ beta
    residuals = data.target.values - mean
    spectrum, axes = np.linalg.eigh((x.T * weights) @ x)
    spanned = axes[:, spectrum > _SINGULAR * spectrum[-1]]
    aliased = np.abs(contrasts @ axes[:, spectrum <= _SINGULAR * spectrum[-1]]).sum(axis=1)
    x, directions, df = x @ spanned, contrasts @ spanned, len(x) - spanned.shape[1]
    if df < 1:
        return np.full(len(directions), np.nan), "There are too few rows for intervals."
    curvature = weights * np.maximum(mean * (1 - mean), 1e-12) if data.classes else weights
    inverse = np.linalg.inv((x.T * curvature) @ x)
    size = np.abs(contrasts).sum(axis=1)
    model_se = np.sqrt(np.abs(((directions @ inverse) * directions).sum(axis=1)))
    if data.weights is None and data.units is None:
        se = model_se if data.classes else model_se * math.sqrt(residuals @ residuals / df)
        quantile, method = t_quantile(math.inf if data.classes else df, level), "Wald's"
    else:
        units = np.arange(len(x)) if data.units is None else data.units
        scores = pd.DataFrame(x * (weights * residuals)[:, None]).groupby(units).sum().to_numpy()
        if is_few := 1 < len(scores) <= _MOST_LEFT_OUT:
            # A large group pulls the fit towards itself, which hides its residuals unless it is left out.
            rests = ((x.T * (curvature * (units != unit))) @ x for unit in range(len(scores)))
            shifts = np.array(
                [np.linalg.lstsq(rest, own, rcond=1e-9)[0] for rest, own in zip(rests, scores, strict=True)]
            )
        else:
            shifts = scores @ inverse * math.sqrt(len(scores) / max(len(scores) - 1, 1))
        se, quantile = np.linalg.norm(directions @ shifts.T, axis=1), t_quantile(len(scores) - 1, level)
        method = f"Wald's, from the {'jackknife' if is_few else 'sandwich'} variance"
    withheld = (aliased > 1e-6 * size) | (bool(data.classes) & (model_se > _SEPARATED_SE * size))
    note = f"The intervals are {method}, and do not allow for the model's having been picked."
    if withheld.any():
        note += " A term without one is collinear with others or separates the classes: ignore its value."
    return np.where(withheld, np.nan, quantile * se), note


def _ratio(value: float) -> str:
    """Enough digits to show how far it is from 1."""
    distance = abs(value - 1)
    return (
        f"{value:.{min(1 - math.floor(math.log10(distance)), 9)}f}"
        if 1e-9 < distance < 0.1
        else three_digits(value)
    )

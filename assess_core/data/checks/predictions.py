"""Another model's predictions among the predictors."""

import re
from collections.abc import Iterator

import numpy as np

from assess_core.arrays import Floats, Indices
from assess_core.data.checks.finding import Finding, Fix, ignoring
from assess_core.data.checks.strength import beyond_chance, strengths
from assess_core.data.columns import NumericColumn
from assess_core.data.dataset import Dataset
from assess_core.data.headings import in_words
from assess_core.outcomes import Prediction
from assess_core.wording import quoted

_NAMED = re.compile(r"\b(p|pred\w*|prob\w*|score|propensity|[py] ?hat|fitted|forecast|model|oof)\b")
_ROWS = 5000
_MOST_TRIED = 8
_FAR_AHEAD = 1.2


def other_models(data: Dataset) -> Iterator[Finding]:
    strength = strengths(data)
    rows = np.random.default_rng(0).choice(data.n_rows, min(data.n_rows, _ROWS), replace=False)
    # A model that has seen the other columns does about as well as the best of them.
    best, second, *_ = *strength.values(), 0, 0
    strong = [name for name in list(strength)[:_MOST_TRIED] if strength[name] >= max(0.7 * best, 0.15)]
    suspects = {
        name: evidence
        for name in strong
        if beyond_chance(data, strength[name])
        and (evidence := _evidence(data, name, rows, stands_out=strength[name] >= _FAR_AHEAD * second))
    }
    if suspects:
        names, (name, evidence) = tuple(suspects), next(iter(suspects.items()))
        others = f" So {'does' if len(names) == 2 else 'do'} {quoted(names[1:])}." if names[1:] else ""
        alone = data.target.strength_words(strength[name])
        message = (
            f"'{name}' looks like another model's predictions: {evidence}, and alone it gives "
            f"{alone}.{others} If that model was fitted to these rows, it "
            "carries their outcomes into every model here, and flatters them all."
        )
        label = "Judge it as a score" if len(names) == 1 else "Judge them as scores"
        fix = (
            ignoring(*names)
            if data.target.obstacle(Prediction.ONE_VALUE)
            else Fix(label, names, role="existing score")
        )
        verb = "Was" if len(names) == 1 else "Were"
        question = f"{verb} {quoted(names, most=4)} made without seeing the outcomes of these rows?"
        yield Finding("model_predictions", "warning", message, names, fix=fix, question=question)


def _evidence(data: Dataset, name: str, rows: Indices, *, stands_out: bool) -> str | None:
    """Without a telling name, a column must be far ahead of the others. One that is not flatters no model."""
    is_named = bool(_NAMED.search(in_words(name)))
    if not isinstance(column := data.column(name), NumericColumn) or not (is_named or stands_out):
        return None
    rows = rows[~np.isnan(column.values[rows])]
    values = column.values[rows]
    if len(np.unique(values)) < 10:
        return None
    if data.target.offers(Prediction.MEAN):
        fits = _is_calibrated(values, data.target.values[rows], 0.15, (0.75, 1.33))
        return "it is on the outcome's scale, and right on average" if fits else None
    if values.min() < 0 or values.max() > 100 or values.min() >= 10:
        return None
    chances = values if values.max() <= 1 else values / 100
    classes = (data.target.codes[rows] == code for code in range(data.target.n_strata))
    # A mere measure of the risk is noisy, which flattens its slope.
    slopes = (0.4, 2.5) if is_named else (0.9, 2.5)
    if any(_is_calibrated(chances, each, 0.12, slopes) for each in classes):
        return "it is a probability that matches how often the outcome occurs"
    return "it is named and scaled like a probability" if is_named and values.max() <= 1 else None


def _is_calibrated(
    predicted: Floats, observed: np.ndarray, shift: float, slopes: tuple[float, float]
) -> bool:
    """`shift` is in standard deviations of the outcome."""
    slope = np.cov(predicted, observed)[0, 1] / predicted.var(ddof=1)
    is_centred = abs(predicted.mean() - observed.mean()) <= shift * observed.std()
    return bool(is_centred and slopes[0] <= slope <= slopes[1])

"""Whether there were enough rows: by Riley's formulas, and by refitting on resamples."""

from functools import partial
from numbers import Integral

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Text, analysis, note
from assess_core.analyses.model import needs_a_refit, needs_predictors
from assess_core.analyses.writing import about_the_event, colour_of, needs_a_model
from assess_core.data import sample_size as riley
from assess_core.data.columns import n_coefficients
from assess_core.deliver.summary import Summary
from assess_core.errors import InputError
from assess_core.figures import validation as charts
from assess_core.figures.style import BLUE
from assess_core.validation.stability import N_RESAMPLES, refits
from assess_core.wording import counted, listed, percent, three_digits

_USABLE_AUC, _USABLE_R2 = (0.55, 0.95), (0.02, 0.9)
_MOST_RESAMPLES = 2000
_MANY_FLIPS, _WIDE_RANGE = 0.1, 0.5


def _needs_one_equation(study: Summary) -> str | None:
    return "Riley's formulas are for two classes or a number." if study.data.traits.per_class else None


def rows_needed(study: Summary, *, is_cautious: bool = False) -> riley.SampleSize:
    """For the chosen model's columns, at its held-out strength unless `is_cautious`."""
    data, values = study.data, study.data.target.values
    n_parameters = max(n_coefficients([data.column(name) for name in study.candidate.columns or ()]), 1)
    outcome = {"prevalence": float(values.mean())} if data.classes else {}
    if not data.classes and values.min() >= 0:  # Otherwise a tenth of the mean is no useful margin.
        outcome = {"mean": float(values.mean()), "sd": float(values.std(ddof=1))}
    return riley.sample_size(n_parameters, **outcome, **({} if is_cautious else _strength(study)))


def _strength(study: Summary) -> dict[str, float]:
    key, (low, high) = ("auc", _USABLE_AUC) if study.data.classes else ("r2", _USABLE_R2)
    held_out = study.result.evidence(key).estimates[study.model].value
    return {key: min(held_out, high)} if held_out >= low else {}


@analysis("Were there enough rows?", needs_a_model, _needs_one_equation, needs_predictors)
def sample_size(study: Summary) -> Blocks:
    data, needed, strength = study.data, rows_needed(study), list(_strength(study).values())
    n_rows, n_parameters = study.n_fitted, needed.n_parameters
    has = (
        f"the {'table' if n_rows == data.n_rows else 'training part'} has {counted(n_rows, 'row')}, and a "
        f"regression with {counted(n_parameters, 'parameter')} needs {needed.n_rows:,}"
    )
    if n_rows >= needed.n_rows:
        yield Text(f"There are enough rows: {has}.", "answer")
    else:
        yield Text(f"There are too few rows: {has}.", "answer")
        yield Text(
            "Expect some overfitting. Use fewer predictors or a penalised model, or collect more rows."
        )
    yield from planned(needed, n_rows, colour_of(study))
    name = "AUC" if data.classes else "R-squared"
    basis = (
        f"an {name} of {strength[0]:.2f}, which the model reaches"
        if strength
        else f"a cautious default, as the held-out {name} is too low to plan on"
    )
    cautious = rows_needed(study, is_cautious=True).n_rows
    yield note(
        f"By Riley and others (2019), at {basis}. Knowing nothing of the model's strength, plan for "
        f"{cautious:,} rows."
        + (
            ""
            if study.candidate.traits.is_linear
            else f" {study.model} is more flexible than a regression, so it needs more."
        )
        + ("" if data.groups is None else " Rows of one group count for less than independent ones.")
    )


def planned(needed: riley.SampleSize, n_rows: int | None = None, colour: str = BLUE) -> Blocks:
    """Also for the planner, which has no table."""
    criteria = needed.criteria
    yield Figure(
        "sample_size", "Rows needed for each aim", partial(charts.rows_needed_chart, criteria, n_rows, colour)
    )
    aims = [
        f"{str(name).replace('_', ' ').capitalize()}: {meaning[0].lower()}{meaning[1:]}"
        for name, meaning in criteria["meaning"].items()
    ]
    written = pd.DataFrame({"Aim": aims, "Rows needed": [f"{rows:,}" for rows in criteria["rows"]]})
    yield ResultTable("criteria", "Sample size", criteria, written)


@analysis("Stability", needs_a_model, needs_a_refit, needs_predictors, on_request=True)
def stability(study: Summary, *, n_resamples: int = N_RESAMPLES) -> Blocks:
    if not (isinstance(n_resamples, Integral) and 2 <= n_resamples <= _MOST_RESAMPLES):
        raise InputError(
            f"n_resamples must be a whole number from 2 to {_MOST_RESAMPLES:,}, not {n_resamples!r}."
        )
    found, data, colour = (
        refits(study.final, n_resamples, runtime=study.runtime),
        study.data,
        colour_of(study),
    )
    scale = study.decision.corrected if data.classes else np.asarray
    original, values = scale(found.original), np.array([scale(each) for each in found.values])
    lower, upper = np.quantile(values, [0.5 - study.level / 2, 0.5 + study.level / 2], axis=0)
    rows = pd.DataFrame(
        {"prediction": original, "lower": lower, "upper": upper}, pd.Index(found.rows + 1, name="row")
    )
    moves = float(np.abs(values - original).mean())
    is_risk = bool(data.classes) and study.scored.is_probability
    amount = f"{100 * moves:.1f} percentage points" if is_risk else three_digits(moves)
    text = f"Refitted on other samples, {study.model} moves a typical prediction by {amount}"
    is_steady = np.median(upper - lower) < 2 * _WIDE_RANGE * original.std()
    if data.classes:
        calls = study.decision.call(found.original)
        rows["flips"] = np.mean([study.decision.call(each) != calls for each in found.values], axis=0)
        text += f", and changes {percent(rows['flips'].mean())} of its calls"
        is_steady = is_steady and rows["flips"].mean() < _MANY_FLIPS
    yield Text(f"{text}.", "answer")
    yield Text(
        "That is small beside the differences between rows."
        if is_steady
        else "So a single row's prediction owes much to chance. More rows or a simpler model would steady it."
    )
    outcome = None if is_risk else "score" if data.classes else data.outcome
    meaning = f"Each row has two points, between which lie {study.level * 100:g}% of its predictions."
    yield Figure(
        "instability", "Each row's range", partial(charts.instability_chart, rows, colour, outcome), meaning
    )
    if is_risk:
        yield Figure("flips", "How often each call flips", partial(charts.flips_chart, rows, colour))
    yield Download("rows", "Stability of each row", rows)
    if found.chosen is not None:
        chosen = found.chosen.rename_axis("predictor").to_frame("share")
        unsure = int(found.chosen.between(0.2, 0.8).sum())
        yield Text(
            f"{unsure:,} of the {counted(len(chosen), 'predictor')} come and go: they are in 20% to 80% of "
            "the refits."
        )
        yield Figure(
            "chosen", "How often each predictor is chosen", partial(charts.chosen_chart, chosen, colour)
        )
        yield Download("chosen", "Predictors chosen", chosen)
    tuned = listed(
        f"{setting} in {percent(count / len(values))}" for setting, count in found.tuned.most_common(4)
    )
    sentences = [
        f"From {len(values):,} bootstrap refits, with any tuning and selection repeated in each, on "
        f"{counted(len(rows), 'row')}.",
        f"{n_resamples - len(values):,} more failed." if len(values) < n_resamples else "",
        f"Tuning chose {tuned}." if tuned else "",
        "This model does not choose among its predictors." if found.chosen is None else "",
        about_the_event(study),
    ]
    yield note(" ".join(filter(None, sentences)))

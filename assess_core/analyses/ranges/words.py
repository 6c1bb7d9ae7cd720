"""For a numeric outcome: how far off the predictions are, and the range to give with each."""

from functools import partial

import numpy as np
import pandas as pd

from assess_core.analyses.blocks import Blocks, Download, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import needs_a_model
from assess_core.analyses.ranges import charts
from assess_core.analyses.ranges.claim import drifting
from assess_core.analyses.ranges.intervals import USUAL_COVERAGE, by_size, cross_fitted_ranges, ranges_for
from assess_core.analyses.ranges.tolerance import share_within, tolerance_curve, usual_tolerance
from assess_core.analyses.writing import cell, colour_of
from assess_core.charts.predictions import fit_chart
from assess_core.errors import InputError
from assess_core.outcomes import Prediction
from assess_core.wording import percent, three_digits

_FEWEST_FOR_BANDS = 200


def _needs_enough_errors(study: Study) -> str | None:
    try:
        ranges_for(study.sample, study.given.coverage or USUAL_COVERAGE)
    except InputError as error:
        return str(error)
    return None


def tolerance_of(study: Study) -> float:
    return study.given.tolerance or usual_tolerance(study.sample)


def _is_of_use(study: Study) -> bool:
    """A count or an amount is predicted for its total, which the lift shows."""
    return bool(study.given.tolerance or study.obstacle("lift"))


@analysis("How far off the predictions are", needs_a_model, needs=Prediction.MEAN, reported_if=_is_of_use)
def tolerance(study: Study) -> Blocks:
    sample, limit, outcome = study.sample, tolerance_of(study), study.data.outcome
    within, without = share_within(sample, limit, study.level)
    errors = sample.predicted - sample.observed
    yield Text(
        f"{study.model} predicts {outcome} within {limit:,.12g} for {percent(within.estimate)} of "
        f"{study.cases}, "
        f"against {percent(without)} without a model.",
        "answer",
    )
    yield Text(
        f"It is off by {three_digits(study.measures.estimate('mae').value)} on average. The share within the "
        f"tolerance is {cell(*within, share=True)}."
    )
    yield Figure(
        "predicted_observed", "Predicted against observed", partial(fit_chart, study.result, study.model)
    )
    draw = partial(charts.tolerance_chart, tolerance_curve(sample, limit), colour_of(study), limit, outcome)
    yield Figure("tolerance", "Share within each tolerance", draw)
    table = by_size(sample, {"bias": errors, "mae": np.abs(errors), "within": np.abs(errors) <= limit})
    written = _bands(table) | {
        "Mean error": table["bias"].map(three_digits),
        "Mean absolute error": table["mae"].map(three_digits),
        "Within the tolerance": table["within"].map(percent),
    }
    yield ResultTable(
        "by_size", "Errors by size", table, pd.DataFrame(written), "Errors by the size of the prediction"
    )
    yield Download(
        "within",
        "Within the tolerance",
        pd.DataFrame([{"tolerance": limit, **within._asdict(), "baseline": without}]),
    )
    yield note("All are held-out predictions. The mean error is predicted minus observed.")


@analysis("Prediction intervals", needs_a_model, _needs_enough_errors, needs=Prediction.MEAN)
def prediction_intervals(study: Study) -> Blocks:
    sample, coverage, tested = study.sample, study.given.coverage or USUAL_COVERAGE, study.sample.first
    ranges = ranges_for(sample, coverage)
    typical = np.median(tested.predicted, keepdims=True)
    low, high = (three_digits(end[0]) for end in ranges.around(typical))
    opening = f"For a typical prediction of {three_digits(typical[0])}"
    share = f"{coverage * 100:g}%"
    if ranges.drift.is_clear:
        name = "Range"
        yield Text(f"{opening}, the range is {low} to {high}. {drifting(study)}", "answer")
    else:
        name = f"{share} range"
        yield Text(f"{opening}, expect {share} of outcomes to lie between {low} and {high}.", "answer")
    rows = pd.DataFrame({"predicted": tested.predicted, "observed": tested.observed})
    rows["lower"], rows["upper"] = ranges.around(tested.predicted)
    draw = partial(charts.ranges_chart, rows, colour_of(study), study.data.outcome, name)
    yield Figure("ranges", "The range at each prediction", draw)
    if not ranges.drift.is_clear:
        yield from _checked(study, coverage)


def _checked(study: Study, coverage: float) -> Blocks:
    sample, tested = study.sample, study.sample.first
    lower, upper = cross_fitted_ranges(sample, coverage)
    is_inside = (lower <= tested.observed) & (tested.observed <= upper)
    table = by_size(tested, {"width": upper - lower, "covered": is_inside * 1.0})
    written = _bands(table) | {
        "Mean width": table["width"].map(three_digits),
        "Outcomes inside": table["covered"].map(percent),
    }
    yield ResultTable("coverage", "Coverage by size", table, pd.DataFrame(written))
    few = " With so few rows, the ranges are rough." if tested.n_rows < _FEWEST_FOR_BANDS else ""
    carried = (
        "carries them as lower and upper"
        if study.given.coverage
        else "carries them once a coverage is chosen"
    )
    yield note(
        "The ranges come from held-out errors (cross-conformal), scaled to the size of the prediction. "
        f"Checked on rows that did not set them, they hold {percent(tested.mean(is_inside))} of outcomes. "
        f"The scored file {carried}.{few}"
    )


def _bands(table: pd.DataFrame) -> dict[str, object]:
    spans = [f"{three_digits(low)} to {three_digits(high)}" for low, high in table[["from", "to"]].to_numpy()]
    return {"Prediction": spans, "Rows": [f"{rows:,}" for rows in table["rows"]]}

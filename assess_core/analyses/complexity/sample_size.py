"""Whether there were enough rows, by Riley's formulas."""

from functools import partial

import pandas as pd

from assess_core.analyses.blocks import Blocks, Figure, ResultTable, Study, Text, analysis, note
from assess_core.analyses.obstacles import needs_a_model, needs_predictors
from assess_core.analyses.writing import colour_of
from assess_core.charts.marks import curve, row_bars, rows_chart
from assess_core.charts.style import BLUE, GREY, Chart, LineStyle
from assess_core.data import sample_size as riley
from assess_core.data.columns import n_coefficients
from assess_core.metrics.catalogue import METRICS
from assess_core.outcomes import Prediction
from assess_core.wording import counted, uncapitalised

_USABLE = {"auc": (0.55, 0.95), "r2": (0.02, 0.9)}


def required_size(study: Study, *, is_cautious: bool = False) -> riley.SampleSize:
    """For the chosen model's columns, at its held-out strength unless `is_cautious`."""
    data = study.data
    n_parameters = max(n_coefficients([data.column(name) for name in study.candidate.columns or ()]), 1)
    strength = {} if is_cautious else _strength(study)
    needed = riley.sample_size(n_parameters, **data.target.size_inputs(), **strength)
    return needed.times(data.target.rows_for_each_known)


def _strength(study: Study) -> dict[str, float]:
    key = study.data.target.strength_metric
    low, high = _USABLE[key]
    held_out = study.result.evidence(key).estimates[study.model].value
    return {key: min(held_out, high)} if held_out >= low else {}


@analysis(
    "Were there enough rows?", needs_a_model, needs_predictors, needs=Prediction.RISK | Prediction.NUMBER
)
def sample_size(study: Study) -> Blocks:
    data = study.data
    needed = required_size(study)
    strength = list(_strength(study).values())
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
            "That figure is for a regression without a penalty. The penalty limits overfitting, but is "
            "itself uncertain on so few rows. Use fewer predictors, or collect more rows."
            if study.candidate.traits.is_penalised
            else "Expect some overfitting. Use fewer predictors or a penalised model, or collect more rows."
        )
    yield from planned(needed, n_rows, colour_of(study))
    name = METRICS[data.target.strength_metric].label
    basis = (
        f"an {name} of {strength[0]:.2f}, which the model reaches"
        if strength
        else f"a cautious default, as the held-out {name} is too low to plan on"
    )
    cautious = required_size(study, is_cautious=True).n_rows
    said = [
        f"By Riley and others (2019), at {basis}.",
        f"If the model's strength is unknown, plan for {cautious:,} rows.",
    ]
    if not study.candidate.traits.is_linear:
        said.append(f"{study.model} is more flexible than a regression, so it needs more.")
    if data.follow_up is not None:
        said.append("The figures allow for the events that censoring hides.")
    if data.groups is not None:
        said.append("Rows of one group count for less than independent ones.")
    yield note(" ".join(said))


def planned(needed: riley.SampleSize, n_rows: int | None = None, colour: str = BLUE) -> Blocks:
    """Also for the planner, which has no table."""
    criteria = needed.criteria
    yield Figure(
        "sample_size", "Rows needed for each aim", partial(_criteria_chart, criteria, n_rows, colour)
    )
    aims = [
        f"{str(name).replace('_', ' ').capitalize()}: {uncapitalised(meaning)}"
        for name, meaning in criteria["meaning"].items()
    ]
    written = pd.DataFrame({"Aim": aims, "Rows needed": [f"{rows:,}" for rows in criteria["rows"]]})
    yield ResultTable("criteria", "Sample size", criteria, written)


def _criteria_chart(criteria: pd.DataFrame, n_rows: int | None, colour: str) -> Chart:
    needed = criteria["rows"]
    marks = [row_bars(needed, colour, text=[f"{n:,}" for n in needed], hoverinfo="skip")]
    if n_rows:
        ends = [-0.5, len(criteria) - 0.5]
        marks.append(curve([n_rows] * 2, ends, LineStyle(GREY, "dash"), f"This table: {n_rows:,}"))
    labels = (name.replace("_", " ").capitalize() for name in criteria.index)
    span = [0, 1.2 * max(needed.max(), n_rows or 0)]
    height = 130 + 36 * len(criteria)
    return rows_chart(marks, criteria, labels, "Rows needed", height, showlegend=True, xaxis_range=span)

"""Lorenz curves, and rates by band."""

from collections.abc import Mapping, Sequence

import pandas as pd

from assess_core.analyses.lift.bands import amount_of, lorenz_curve
from assess_core.assessment import Assessment
from assess_core.charts.marks import FROM_ZERO, PERCENT, bars, curve, error_bars
from assess_core.charts.overlay import by_model
from assess_core.charts.style import GREY, GUIDE, Chart, line_styles, literal, new_chart, short, translucent
from assess_core.wording import capitalised


def lorenz_chart(result: Assessment, shown: Sequence[str]) -> Chart:
    runs = (result.runs[name] for name in shown)
    samples = {
        run.name: run.held_out for run in runs if not (run.failure or run.candidate.traits.ignores_predictors)
    }
    curves = {name: lorenz_curve(each) for name, each in samples.items()}
    styles = line_styles(result.names)
    hover = "<b>%{fullData.name}</b><br>The lowest %{x:.0%} have %{y:.1%}"
    marks = [
        curve([0, 1], [0, 1], GUIDE),
        *(
            curve(each["exposure"], each["outcome"], styles[name], short(name), hover=hover)
            for name, each in curves.items()
        ),
    ]
    outcome = amount_of(result.runs[shown[0]].held_out)
    axis = PERCENT | {"range": [-0.01, 1.01], "constrain": "domain", "dtick": 0.2, "showgrid": True}
    return new_chart(
        marks,
        lambda: by_model(curves),
        f"Share of {literal(outcome.exposure or 'rows')}, from the lowest prediction",
        f"Share of {literal(outcome.name)}",
        420,
        xaxis=axis,
        yaxis=axis | {"scaleanchor": "x"},
        legend={"orientation": "v", "x": 0.02, "y": 0.98, "yanchor": "top", "font": {"size": 13}},
    )


def bands_chart(
    result: Assessment, table: pd.DataFrame, models: Mapping[str, str], x: str, height: int = 400
) -> Chart:
    """`models` has the model behind each column of predicted rates."""
    limits = error_bars(table["observed"], table["lower"], table["upper"], GREY, thickness=1.5, width=4)
    styles = line_styles(result.names)
    marks = [
        bars(
            table.index,
            table["observed"],
            translucent(GREY, 0.35),
            "Observed",
            error_y=limits,
            hover="%{y:.3g}",
        ),
        *(
            curve(table.index, table[column], styles[name], short(name), marker={"size": 8})
            for column, name in models.items()
        ),
    ]
    y = capitalised(literal(result.data.target.rate_name))
    return new_chart(marks, table.reset_index(), x, y, height, xaxis_dtick=1, yaxis=FROM_ZERO)

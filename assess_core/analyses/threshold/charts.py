"""Charts that move with the threshold. Each holds a few hundred points, whatever the table's size."""

import html
import math
from typing import Any

from assess_core.analyses.prevalence import in_the_population
from assess_core.analyses.threshold.costs import break_even, cost_curve, decision_curve
from assess_core.analyses.threshold.decision import Decision
from assess_core.analyses.threshold.operating import distributions, operating_points, scale_of
from assess_core.charts.curves import NET_BENEFIT, PREDICTED, RISK, default_policies, style_of
from assess_core.charts.marks import (
    FINE_PERCENT,
    FROM_ZERO,
    PERCENT,
    Mark,
    area,
    curve,
    dots,
    note,
    shade,
    upright,
)
from assess_core.charts.style import (
    EVENT,
    GREEN,
    GREY,
    NO_HOVER,
    NON_EVENT,
    ORANGE,
    Chart,
    LineStyle,
    new_chart,
    new_roc_chart,
    short,
    translucent,
)

HEIGHT = 290
ROC_HOVER = "Sensitivity %{y:.1%}<br>False positive rate %{x:.1%}"
_LONGEST_LABEL = 18
_CELLS = (("True positive", "False positive"), ("False negative", "True negative"))
# Plotly finds margins by drawing a chart several times over, which would slow every move of the threshold.
_SET_MARGINS: Mark = {"margin": {"l": 62, "r": 16, "t": 30, "b": 56, "autoexpand": False}}


def roc_chart(decision: Decision) -> Chart:
    """Every point carries its threshold as `customdata`, so that a click can choose it."""
    sample = decision.sample
    points, style, at = operating_points(sample), style_of(sample), [decision.point]
    marker = {"color": style.colour, "size": 7, "opacity": float(len(points) <= 25)}
    hover = f"Threshold %{{customdata[0]:.4~g}}<br>{ROC_HOVER}"
    thresholds = points[["threshold"]].to_numpy().tolist()
    marks = [
        curve(points["fpr"], points["tpr"], style, marker=marker, hover=hover, customdata=thresholds),
        dots(sample.curve.fpr[at], sample.curve.tpr[at], EVENT, size=14, cliponaxis=False, **NO_HOVER),
    ]
    x, y = ({"title_text": title, "fixedrange": True} for title in ("1 − specificity", "Sensitivity"))
    return new_roc_chart(marks, points, HEIGHT, hoverdistance=60, xaxis=x, yaxis=y, **_SET_MARGINS)


def trade_off_chart(decision: Decision) -> Chart:
    """Sensitivity and specificity against the threshold, for schemes that give no ROC curve."""
    points = operating_points(decision.sample)
    marks = [
        curve(points["threshold"], points["tpr"], LineStyle(EVENT), "Sensitivity"),
        curve(points["threshold"], 1 - points["fpr"], LineStyle(NON_EVENT), "Specificity"),
    ]
    return _against_threshold(decision, marks, points, "Share called rightly", yaxis=PERCENT)


def distributions_chart(decision: Decision) -> Chart:
    sample, scale = decision.sample, scale_of(decision.sample)
    table, (other, event) = distributions(sample), sample.outcome.classes
    edges = table[["low", "high"]].to_numpy().ravel()
    look = dict[str, Any](width=1.5, opacity=0.35, hover="%{y:.1%} of %{fullData.name}")
    # One outline for each class, which a browser draws far sooner than a bar for each bin.
    marks = [
        area(edges, table[column].repeat(2), colour, short(label, _LONGEST_LABEL), **look)
        for column, label, colour in (("others", other, NON_EVENT), ("events", event, EVENT))
    ]
    layout: Mark = {"yaxis": PERCENT, **_SET_MARGINS}
    if len(other + event) > _LONGEST_LABEL:  # The legend may take two lines.
        layout["margin_t"] = 54
    far, side = (scale.high, "right") if decision.higher_is_positive else (scale.low, "left")
    if (edge := scale.clipped(decision.threshold)) != far:
        layout["shapes"] = [shade(edge, far, 0.14)]
        layout["annotations"] = [note(far, 1, "flagged", yref="paper", xanchor=side, yanchor="top", font={})]
    return _against_threshold(decision, marks, table, "Share of its class", **layout)


def confusion_html(decision: Decision) -> str:
    """The labelled confusion matrix, as a table that carries its own styles."""
    other, event = (html.escape(label) for label in decision.sample.outcome.classes)
    counts = decision.confusion.to_numpy()
    decimals = 0 if not (counts % 1).any() or counts[counts > 0].min() >= 10 else 1
    heading = '<th scope="{}" style="font-weight:400;overflow-wrap:anywhere;border:0">{}<br><b>{}</b></th>'
    cell = (
        '<td style="background:{};height:6.5em;border:0"><b style="font-size:1.6em">{:,.{}f}</b><br>{}</td>'
    )
    longest_word = max(map(len, f"Called {other} {event}".split()))
    rows = [
        f'<td style="width:{22 if longest_word <= 6 else 32}%;border:0"></td>'
        + "".join(heading.format("col", "Really", label) for label in (event, other))
    ]
    for row, label in enumerate((event, other)):
        cells = (
            cell.format(translucent(GREEN if row == column else ORANGE, 0.25), count, decimals, name)
            for column, (count, name) in enumerate(zip(counts[row], _CELLS[row], strict=True))
        )
        rows.append(heading.format("row", "Called", label) + "".join(cells))
    style = "width:100%;table-layout:fixed;border-collapse:separate;border-spacing:3px;text-align:center"
    return f'<table class="confusion" style="{style}">{"".join(f"<tr>{row}</tr>" for row in rows)}</table>'


def cost_chart(decision: Decision) -> Chart:
    sample, others, scale = decision.sample, decision.other_costs, scale_of(decision.sample)
    table = cost_curve(sample, decision.decisions).assign(
        flag_everyone=others["all"], flag_no_one=others["none"]
    )
    marks = [
        curve(table["threshold"], table["cost"], style_of(sample), short(sample.origin.name)),
        *default_policies([scale.low, scale.high], [others["all"]] * 2, [others["none"]] * 2),
    ]
    if (even := break_even(sample, decision.decisions)) is not None and scale.low <= even <= scale.high:
        hover = "%{x:.3g} costs least if the probabilities are right"
        marks.append(
            dots([even], [0], GREY, "Break-even", symbol="triangle-up", hover=hover, cliponaxis=False)
        )
    return _against_threshold(decision, marks, table, "Mean cost of a row", yaxis=FROM_ZERO, height=380)


def decision_curve_chart(decision: Decision) -> Chart:
    """For a model that gives probabilities."""
    sample, share = decision.sample, decision.prevalence
    table = decision_curve(in_the_population(sample, decision.decisions.prevalence))
    marks = [
        curve(table["risk"], table["model"], style_of(sample), short(sample.origin.name)),
        *default_policies(table["risk"], table["all"], table["none"]),
    ]
    view = [-0.2 * share, 1.05 * share]
    return new_chart(marks, table, RISK, NET_BENEFIT, 380, xaxis=FINE_PERCENT, yaxis_range=view)


def _against_threshold(decision: Decision, marks: list[Mark], table: Any, y: str, **layout: Any) -> Chart:
    sample, scale = decision.sample, scale_of(decision.sample)
    if (at := scale.clipped(decision.threshold)) == decision.threshold or math.isinf(decision.threshold):
        layout["shapes"] = [upright(at, EVENT, dash="solid", width=2), *layout.get("shapes", ())]
    x = PREDICTED if sample.is_probability else short(sample.origin.name, 30)
    x = "Probability before correction" if decision.corrects else x
    return new_chart(marks, table, x, y, xaxis_range=[scale.low, scale.high], **{"height": HEIGHT, **layout})

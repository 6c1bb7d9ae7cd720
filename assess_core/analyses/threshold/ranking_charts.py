"""Charts of gains, lift, KS, precision-recall and the ROC hull."""

from assess_core.analyses.threshold.charts import ROC_HOVER
from assess_core.analyses.threshold.ranking import Gains, Hull
from assess_core.assessment import Assessment
from assess_core.charts.curves import DEPTH, RECALL, style_of
from assess_core.charts.marks import FINE_PERCENT, FROM_ZERO, band, curve
from assess_core.charts.style import (
    EVENT,
    GREY,
    GUIDE,
    NON_EVENT,
    Chart,
    LineStyle,
    line_styles,
    literal,
    new_chart,
    new_roc_chart,
    short,
)
from assess_core.metrics.sample import Sample

_HEIGHT = 380
_SHARES = {"range": [0, 1.01], "tickformat": ".0%"}


def gains_chart(sample: Sample, gains: Gains) -> Chart:
    """The events' curve is the gains curve, and KS is its widest gap from the non-events'."""
    table, widest, (other, event) = gains.curve, gains.widest, sample.outcome.classes
    marks = [
        curve([0, *table["depth"]], [0, *table["gain"]], LineStyle(EVENT), short(event)),
        curve([0, *table["depth"]], [0, *table["others"]], LineStyle(NON_EVENT), short(other)),
        curve([0, 1], [0, 1], GUIDE, "Random"),
        curve([widest["depth"]] * 2, [widest["others"], widest["gain"]], LineStyle(GREY), "Widest gap"),
    ]
    return new_chart(marks, table, DEPTH, "Share of the class reached", _HEIGHT, xaxis=_SHARES, yaxis=_SHARES)


def lift_chart(sample: Sample, gains: Gains) -> Chart:
    table = gains.curve[gains.curve["depth"] >= 0.01]
    deciles = gains.deciles
    style = style_of(sample)
    marks = [
        band(deciles["decile"] / 10, deciles["lower"], deciles["upper"], style.colour),
        curve(table["depth"], table["lift"], style, short(sample.origin.name)),
        curve([0, 1], [1, 1], GUIDE, "Random"),
    ]
    return new_chart(marks, table, DEPTH, "Cumulative lift", _HEIGHT, xaxis=_SHARES, yaxis=FROM_ZERO)


def precision_recall_chart(sample: Sample, gains: Gains) -> Chart:
    table, axis = gains.curve[["depth", "gain", "precision"]], FROM_ZERO | FINE_PERCENT
    marks = [
        curve(table["gain"], table["precision"], style_of(sample), short(sample.origin.name)),
        curve([0, 1], [gains.prevalence] * 2, GUIDE, "Random"),
    ]
    return new_chart(marks, table, RECALL, "Precision", 420, xaxis=_SHARES, yaxis=axis)


def hull_chart(result: Assessment, hull: Hull) -> Chart:
    style, corners = line_styles(result.names), hull.corners
    marker = {"size": 7, "color": [style.get(name, GUIDE).colour for name in corners["model"]]}
    told = {"text": [literal(name) for name in corners["model"]], "hover": "%{text}<br>" + ROC_HOVER}
    marks = [
        curve(table["fpr"], table["tpr"], style[name], short(name)) for name, table in hull.lines.items()
    ]
    marks.append(
        curve(corners["fpr"], corners["tpr"], LineStyle(GREY, "dash"), "Hull", marker=marker, **told)
    )
    return new_roc_chart(marks, corners, 420)

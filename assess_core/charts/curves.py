"""What every chart of calibration, gains or net benefit shares, whichever analysis draws it."""

from numpy.typing import ArrayLike

from assess_core.charts.marks import Mark, curve
from assess_core.charts.style import GREY, GUIDE, LineStyle, line_styles
from assess_core.metrics.sample import Sample

PREDICTED, OBSERVED = "Predicted probability", "Observed share of events"
DEPTH, RECALL = "Share of rows, from the likeliest event", "Recall (sensitivity)"
RISK, NET_BENEFIT = "Risk at which you would act", "Net benefit"


def style_of(sample: Sample) -> LineStyle:
    return line_styles(candidate.name for candidate in sample.origin.plan.candidates)[sample.origin.name]


def default_policies(x: ArrayLike, everyone: ArrayLike, no_one: ArrayLike) -> list[Mark]:
    """The two lines that a model has to beat."""
    return [
        curve(x, everyone, LineStyle(GREY, "dash"), "Flag everyone"),
        curve(x, no_one, GUIDE, "Flag no one"),
    ]

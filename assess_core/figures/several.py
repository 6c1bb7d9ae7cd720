"""Charts of several models at once: a challenger's lead, and overlaid curves."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from assess_core.decisions.challenge import Challenge
from assess_core.figures.marks import Mark, curve, intervals, note, rows_axis, shade, upright
from assess_core.figures.style import Chart, line_styles, literal, new_chart, short
from assess_core.inference.evidence import Evidence


def challenge_chart(evidence: Evidence, challenge: Challenge, table: pd.DataFrame) -> Chart:
    colour, (lead, lower, upper) = (
        line_styles(evidence.estimates)[challenge.challenger].colour,
        challenge.gain,
    )
    return new_chart(
        [intervals([lead], [lower], [upper], [0], colour, hover="%{x:.3g}")],
        table,
        f"Lead in {literal(evidence.metric.noun)} over {short(challenge.champion)}: better to the right",
        "",
        170,
        yaxis=rows_axis([short(challenge.challenger)], headroom=0.9),
        shapes=[shade(-challenge.margin, 0, 0.2), upright(0, width=1.5)],
        annotations=[note(-challenge.margin / 2, -0.65, "Margin")] if challenge.margin else [],
    )


def overlay_chart(
    names: Sequence[str],
    curves: Mapping[str, pd.DataFrame],
    axes: Mapping[str, str],
    guides: Sequence[Mark],
    **layout: Any,
) -> Chart:
    """`names` are all the run's models, and `axes` has the title for the column on each axis."""
    (x, y), styles = axes, line_styles(names)
    look = {"marker": {"size": 6}} if max(map(len, curves.values())) <= 20 else {}
    marks = [curve(table[x], table[y], styles[name], short(name), **look) for name, table in curves.items()]
    table = pd.concat({name: each[[x, y]] for name, each in curves.items()}, names=["model", None]).droplevel(
        1
    )
    return new_chart([*marks, *guides], table, axes[x], axes[y], 400, **layout)

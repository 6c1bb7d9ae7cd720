"""Charts of what drives a model, and of one case."""

import numpy as np
import pandas as pd

from assess_core.charts.marks import Mark, bars, curve, dots, row_bars, rows_axis, rows_chart, upright
from assess_core.charts.style import BLUE, GREY, RED, Chart, LineStyle, literal, new_chart, short, translucent
from assess_core.wording import percent, round_number, three_digits

MOST_BARS = 15
_EFFECT_HEIGHT = 320


def importance_chart(table: pd.DataFrame, colour: str, x: str) -> Chart:
    top = table.head(MOST_BARS)
    whiskers = {"array": top["upper"] - top["loss"], "color": GREY, "width": 0}
    mark = row_bars(top["loss"], colour, error_x=whiskers, hover="%{x:.3g}")
    return rows_chart([mark], table, map(_group_label, top.index), x, 90 + 26 * len(top))


def _group_label(name: str) -> str:
    first, *others = name.split(" + ")
    return f"{short(first, 28)} + {len(others)} more" if others and len(name) > 40 else short(name, 40)


def effect_chart(
    table: pd.DataFrame, name: str, colour: str, y: str, span: tuple[float, float], is_share: bool
) -> Chart:
    """Grey bars, or a level's share, show where the rows lie. All of a model's charts share one `span`."""
    values, told = table["value"], ".1%" if is_share else ",.4g"
    axis: Mark = {"tickformat": "~%"} if is_share else {}
    low, high, room = *span, 0.05 * (span[1] - span[0])
    if values.dtype.kind not in "fiM" or len(table) < 3:
        ordered = table.sort_values("prediction", ascending=False)
        names = (f"{value:g}" if isinstance(value, float) else str(value) for value in ordered["value"])
        labels = [
            f"{short(name, 28)} ({percent(round(share, 2))})"
            for name, share in zip(names, ordered["share"], strict=True)
        ]
        mark = dots(ordered["prediction"], range(len(table)), colour, size=10, hover=f"%{{x:{told}}}")
        across = axis | {"range": [low - room, high + room]}
        down = rows_axis(labels) | {"showgrid": True}
        return new_chart([mark], table, literal(y), "", _EFFECT_HEIGHT, xaxis=across, yaxis=down)
    density = table["share"] / np.gradient(pd.to_numeric(values).to_numpy(float))
    foot: Mark = {
        "fill": "tozeroy",
        "fillcolor": translucent(GREY, 0.3),
        "width": 0,
        "yaxis": "y2",
        "shape": "hvh",
    }
    marks = [
        curve(
            values,
            table["prediction"],
            LineStyle(colour),
            marker={"size": 4},
            hover=f"%{{y:{told}}} at %{{x}}",
        ),
        curve(values, density, LineStyle(GREY), **foot),
    ]
    if is_share:  # The room for the grey bars is no chance below zero.
        step = round_number((high - low) / 4)
        axis["tickvals"] = np.arange(low // step, high // step + 1) * step
    axes = {
        "yaxis": axis | {"range": [low - 6 * room, high + room]},
        "yaxis2": {"overlaying": "y", "range": [0, 5.5 * density.max()], "visible": False},
    }
    return new_chart(marks, table, short(name, 40), literal(y), _EFFECT_HEIGHT, **axes)


def waterfall_chart(steps: pd.DataFrame, base: float, x: str) -> Chart:
    """`steps` has a row for each predictor that is shown, with its contribution."""
    parts = steps["contribution"].to_numpy()
    ends = base + parts.cumsum()
    texts = [f"{'+' if part >= 0 else '−'}{three_digits(abs(part))}" for part in parts]
    marks = [
        bars(
            parts,
            range(1, len(parts) + 1),
            np.where(parts > 0, RED, BLUE),
            base=ends - parts,
            orientation="h",
            text=texts,
            textfont_size=13,
            hoverinfo="skip",
        ),
        dots(
            [base, ends[-1]],
            [0, len(parts) + 1],
            GREY,
            symbol="diamond",
            text=[three_digits(base), three_digits(ends[-1])],
            textposition="middle right",
            textfont={"size": 14},
            hoverinfo="skip",
        ),
    ]
    low, high = min(base, ends.min()), max(base, ends.max())
    room = 0.2 * (high - low) or 1
    labels = ["Typical", *(short(name, 40) for name in steps.index), "<b>This case</b>"]
    layout: Mark = {"xaxis_range": [low - room, high + room], "shapes": [upright(base, dash="dot", width=1)]}
    return rows_chart(marks, steps, labels, literal(x), 130 + 28 * len(steps), **layout)

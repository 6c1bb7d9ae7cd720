"""The charts that compare models: ROC curves, distributions over splits, and differences."""

from collections.abc import Collection
from functools import partial
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from assess_core.analyses.comparison.champion import Challenge
from assess_core.assessment import Assessment
from assess_core.charts.marks import (
    PERCENT,
    Mark,
    band,
    curve,
    dots,
    intervals,
    key,
    note,
    row_bars,
    rows_axis,
    rows_chart,
    shade,
    strands,
    upright,
)
from assess_core.charts.overlay import by_model
from assess_core.charts.style import (
    BLUE,
    GREY,
    GUIDE,
    NO_HOVER,
    RED,
    Chart,
    line_styles,
    literal,
    new_chart,
    new_roc_chart,
    short,
    translucent,
)
from assess_core.inference.evidence import Evidence
from assess_core.inference.permutation import PermutationTest
from assess_core.inference.selection import AfterSelection
from assess_core.inference.tables import decimals, distances
from assess_core.inference.verdict import STANDING_LABELS, Verdict
from assess_core.memory import remembered
from assess_core.metrics.types import MetricType
from assess_core.wording import counted, p_value_text

_MOST_SPLITS_DRAWN = 200
_MOST_IN_THE_CORNER = 8
_ZERO = upright(0, dash="solid", width=1) | {"layer": "below"}
_gridded_rows_chart = partial(rows_chart, xaxis_showgrid=True)


@remembered(2)
def roc_chart(
    result: Assessment,
    shown: tuple[str, ...],
    *,
    event: int = 1,
    level: float = 0.95,
    bands: bool = True,
    each_split: bool = False,
) -> Chart:
    """Each model's held-out curve. A click on the legend hides a model with its band and its splits."""
    curves = {name: roc for name in shown if (roc := result.curve(name, event))}
    behind, lines, style_of = [], [], line_styles(result.names)
    hover = (
        "<b>%{fullData.name}</b><br>Threshold: %{text}<br>Events caught: %{y:.1%}<br>False alarms: %{x:.1%}"
    )
    for name, roc in curves.items():
        style, points, group = style_of[name], roc.line(), {"legendgroup": name}
        if bands and len(limits := roc.band(level)):
            opacity = max(0.24 / len(curves), 0.05)
            behind.append(
                band(limits["fpr"], limits["lower"], limits["upper"], style.colour, opacity) | group
            )
        if each_split:
            fpr, tpr = zip(*roc.splits(), strict=True)
            behind.append(strands(fpr, tpr, translucent(style.colour, 0.16)) | group)
        text = ["above all" if np.isnan(value) else f"{value:.4g}" for value in points["threshold"]]
        lines.append(
            curve(points["fpr"], points["tpr"], style, short(name), width=2.5, text=text, hover=hover) | group
        )
    # Useful curves leave the lower right corner empty; a long list of models needs the room above.
    corner = {"orientation": "v", "x": 0.98, "xanchor": "right", "y": 0.03, "tracegroupgap": 0}
    is_short = len(curves) <= _MOST_IN_THE_CORNER
    legend = {**(corner if is_short else {}), "font": {"size": 13 if is_short else 11}}
    sides: dict[str, Any] = {
        "xaxis_constraintoward": "right" if is_short else "center",
        "yaxis_constraintoward": "bottom",
    }

    def table() -> pd.DataFrame:
        parts = {
            name: roc.line().merge(roc.band(level).astype(float), how="left") for name, roc in curves.items()
        }
        return by_model(parts)

    return new_roc_chart([*behind, *lines], table, 420, legend=legend, showlegend=True, **sides)


def has_distribution(evidence: Evidence) -> bool:
    """Whether each split has a figure worth drawing."""
    splits = evidence.plan.splits
    return len(splits) > 1 and splits.traits.has_curves


def distribution_chart(evidence: Evidence, shown: Collection[str], level: float = 0.95) -> Chart:
    """Every split's figure, joined across the models, under the estimates and apparent figures."""
    names = [name for name in evidence.ranked if name in shown]
    digits = f".{decimals(evidence, level)}f"
    colours = {name: style.colour for name, style in line_styles(evidence.runs).items()}
    summary, places = evidence.summary(level).loc[names], np.arange(len(names))
    marks, lift = [], 0.0
    if has_distribution(evidence) and names:
        values, lift = evidence.per_split()[names].iloc[:_MOST_SPLITS_DRAWN], 0.2
        # A split keeps its offset in every row, so its joining line can be followed.
        heights = places + np.linspace(0, 0.26, len(values))[:, None]
        joined = ~np.isin(names, evidence.baselines)
        faint = translucent(GREY, min(0.45, 7 / len(values)))
        marks.append(strands(values.to_numpy()[:, joined], heights[:, joined], faint))
        for place, name in enumerate(names):
            hover = f"<b>{short(name)}</b><br>%{{hovertext}}: %{{x:{digits}}}"
            colour = translucent(colours[name], 0.55)
            marks.append(
                dots(
                    values[name], heights[:, place], colour, size=6, hovertext=list(values.index), hover=hover
                )
            )
    for place, (name, estimate, lower, upper, _) in enumerate(summary.itertuples()):
        hover = (
            f"<b>{literal(name)}</b><br>Held out: {estimate:{digits}} ({lower:{digits}} to {upper:{digits}})"
        )
        marks.append(intervals([estimate], [lower], [upper], [place - lift], colours[name], hover=hover))
    marks.append(
        key(
            f"{'Held out' if evidence.figure_name.startswith('held-out') else 'Estimate'}, with "
            f"{level * 100:g}% CI",
            GREY,
            "circle",
        )
    )
    if (fitted := np.array([evidence.runs[name].candidate.is_fitted for name in names], bool)).any():
        apparent, hover = summary["apparent"][fitted], f"Apparent: %{{x:{digits}}}"
        outlines = [colours[name] for name in apparent.index]
        marks.append(
            dots(apparent, places[fitted] - lift, outlines, size=10, symbol="diamond-open", hover=hover)
        )
        marks.append(key("Apparent", GREY, "diamond-open", 10))
    table = evidence.per_split if has_distribution(evidence) else evidence.summary(level)
    return _gridded_rows_chart(marks, table, map(short, names), titled(evidence.metric), 420)


def distance_chart(
    evidence: Evidence, verdict: Verdict, shown: Collection[str], level: float = 0.95
) -> Chart:
    """How far each model may be behind the best. A baseline that is ruled out would only squeeze the rest."""
    table, style_of = distances(evidence, verdict, level), line_styles(evidence.runs)
    is_shown = ~table.index.isin(evidence.baselines) | (table["standing"] != "worse") | (len(table) == 2)
    is_shown &= table.index.isin(shown)
    names, marks, remarks = list(table.index[is_shown]), [], []
    for place, name in enumerate(names):
        behind, least, most, standing = table.loc[name]
        hover = f"{behind:.3g} behind ({least:.3g} to {most:.3g})"
        marks.append(
            intervals(
                [behind], [least], [most], [place], style_of[name].colour, hover=hover, cliponaxis=False
            )
        )
        text = (
            "<b>Recommended</b>"
            if name == verdict.recommended and verdict.beats_baseline
            else STANDING_LABELS[standing]
        )
        remarks.append(_remark(place, text))
    return _gridded_rows_chart(
        marks,
        table,
        map(short, names),
        f"{evidence.metric.label} behind the best, with {level * 100:g}% bounds",
        max(110 + 36 * len(names), 420),
        annotations=remarks,
        shapes=[shade(0, verdict.negligible, 0.18), _ZERO],
        margin_r=160,
    )


def differences_chart(
    evidence: Evidence,
    verdict: Verdict,
    shown: Collection[str],
    level: float = 0.95,
    *,
    all_pairs: bool = False,
) -> Chart:
    """Paired differences with their intervals: the best against each other model, or every pair."""
    names = [name for name in evidence.ranked if name in shown]
    style_of, reach = line_styles(evidence.runs), verdict.negligible
    pairs = [pair for pair in combinations(names, 2) if all_pairs or pair[0] == names[0]]
    marks, remarks = [], []
    for place, (first, second) in enumerate(pairs):
        gap, lower, upper = evidence.between(first, second).interval(level)
        hover = f"{gap:.3g} ({lower:.3g} to {upper:.3g})"
        marks.append(intervals([gap], [lower], [upper], [place], style_of[second].colour, hover=hover))
        if len(shown) == len(evidence.runs):  # Adjusting one p-value takes those of all pairs.
            p = evidence.adjusted_p(first, second)
            remarks.append(_remark(place, literal(p_value_text(p)) if np.isfinite(p) else "no test"))
    return _gridded_rows_chart(
        marks,
        partial(evidence.differences, level),
        (f"{short(first)} − {short(second)}" for first, second in pairs),
        f"Difference in {evidence.metric.noun}, with {level * 100:g}% CI",
        80 + 36 * max(len(pairs), 2),
        annotations=remarks,
        shapes=[shade(-reach, reach, 0.18), _ZERO],
        xaxis_autorangeoptions={"include": [-1.25 * reach, 1.25 * reach]},
        margin_r=90,
    )


def choices_chart(evidence: Evidence, chosen: AfterSelection, shown: Collection[str]) -> Chart:
    shares = pd.Series(chosen.times_chosen, name="share").rename_axis("model").sort_values(ascending=False)
    is_shown = shares.index.isin(shown)
    if not is_shown.all():
        others = shares[~is_shown]
        shares = shares[is_shown]
        shares[f"({counted(len(others), 'other')})"] = others.sum()
    style_of = line_styles(evidence.runs)
    colours = [style_of.get(name, GUIDE).colour for name in shares.index]
    mark = row_bars(shares, colours, text=shares.map("{:.0%}".format), **NO_HOVER)
    labels, axis = map(short, shares.index), PERCENT | {"range": [0, 1.08]}
    height = 80 + 34 * len(shares)
    return _gridded_rows_chart([mark], shares, labels, "Share of the times chosen", height, xaxis=axis)


def permutation_chart(test: PermutationTest) -> Chart:
    shuffles = go.Histogram(x=test.shuffled, name="Shuffled outcomes", marker_color=translucent(BLUE, 0.7))
    real = dots([test.observed], [0], RED, "Real outcome", size=16, symbol="triangle-up", cliponaxis=False)
    table = {f"shuffled {test.metric.key}": test.shuffled}
    return new_chart([shuffles, real], table, f"Best held-out {test.metric.noun}", "Shuffles", 300)


def titled(metric: MetricType) -> str:
    return f"{metric.label} ({'higher' if metric.higher_is_better else 'lower'} is better)"


def _remark(place: int, text: str) -> Mark:
    """In the margin to the right of a row."""
    return note(1, place, text, xref="paper", xanchor="left", font={})


def challenge_chart(evidence: Evidence, challenge: Challenge, table: pd.DataFrame) -> Chart:
    colour = line_styles(evidence.estimates)[challenge.challenger].colour
    lead, lower, upper = challenge.gain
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

"""The picture of which rows train and which test."""

import numpy as np
import pandas as pd
import plotly.graph_objects as go

from assess_core.arrays import Indices
from assess_core.charts.marks import BLANK, key
from assess_core.charts.style import BLUE, GREEN, GREY, ORANGE, Chart, new_chart, translucent
from assess_core.engine.plan import Plan
from assess_core.resampling.splits import Split

_MOST_ROWS = 80
_ROLES = {
    "Unused": translucent(GREY, 0.12),
    "Trains": translucent(BLUE, 0.4),
    "Trains more than once": BLUE,
    "Validates": GREEN,
    "Tests": ORANGE,
}


def splits_chart(plan: Plan, *, n_splits: int = 0, most_splits: int = 10) -> Chart:
    """The first splits, over an even sample of the rows: in order of time or group where that matters.

    `n_splits` is their full number, where the plan is only the start of a longer one.
    """
    data, splits, n_splits = plan.data, plan.splits, n_splits or len(plan.splits)
    order, ordered_by = np.arange(data.n_rows), "file order"
    if splits.traits.is_ordered and data.times is not None:
        order, ordered_by = np.argsort(data.times, kind="stable"), "time order"
    elif data.groups is not None:
        order, ordered_by = np.argsort(data.groups, kind="stable"), "group order"
    # A run of neighbours shows how groups and single rows are dealt; a spread shows an ordered cut.
    is_run = splits.traits.pools_rows or ordered_by == "group order"
    rows = (
        order[:_MOST_ROWS]
        if is_run
        else order[np.unique(np.linspace(0, data.n_rows - 1, _MOST_ROWS).astype(int))]
    )
    shown = range(min(len(splits), most_splits))
    if splits.traits.tests_pairs:
        rows = np.union1d(rows[len(shown) * 2 :], splits.test.rows[: len(shown) * 2])
    roles = np.array([_roles(splits[number], splits.traits.has_validation)[rows] for number in shown])
    labels = splits.labels[: len(shown)]
    names = np.array(list(_ROLES))
    colours = list(_ROLES.values())
    cells = go.Heatmap(
        z=roles,
        y=labels,
        zmin=-0.5,
        zmax=len(names) - 0.5,
        colorscale=[
            [(place + edge) / len(colours), colour] for place, colour in enumerate(colours) for edge in (0, 1)
        ],
        showscale=False,
        xgap=1,
        ygap=3,
        hoverinfo="skip",
    )
    legend = [key(names[role], colours[role], "square") for role in np.unique(roles)]
    some_rows = f"{len(rows)} of {data.n_rows:,} rows" if len(rows) < data.n_rows else "Rows"
    some_splits = f"; {len(shown)} of {n_splits:,} splits" if len(shown) < n_splits else ""
    return new_chart(
        [cells, *legend],
        pd.DataFrame(names[roles.T], pd.Index(data.rows[rows], name="row"), labels),
        f"{some_rows} in {ordered_by}{some_splits}",
        "",
        90 + 21 * max(len(shown), 2),
        showlegend=True,
        xaxis=BLANK | {"ticks": "", "title": {"font": {"size": 12}}, "fixedrange": True},
        # The legend's empty points would otherwise add a row of their own.
        yaxis={"range": [len(shown) - 0.5, -0.5], "showgrid": False, "fixedrange": True, "dtick": 1},
    )


def _roles(split: Split, validates: bool) -> Indices:
    roles = np.minimum(np.bincount(split.train, minlength=split.n_rows), 2)
    if validates:
        roles[split.extra] = 3
    roles[split.test] = 4
    return roles

"""Several models' curves in one chart."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from assess_core.charts.marks import Mark, curve
from assess_core.charts.style import Chart, line_styles, new_chart, short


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

    def table() -> pd.DataFrame:
        return by_model({name: each[[x, y]] for name, each in curves.items()})

    return new_chart([*marks, *guides], table, axes[x], axes[y], 400, **layout)


def by_model(tables: Mapping[str, pd.DataFrame]) -> pd.DataFrame:
    """The models' tables one below another, with the model as the index."""
    return pd.concat(tables, names=["model"]).droplevel(1) if tables else pd.DataFrame()

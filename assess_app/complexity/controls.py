"""Choosing the family, its predictors and the metric, and fitting the family."""

from dataclasses import dataclass
from functools import cache

import streamlit as st

from assess_app.complexity.work import computed
from assess_app.widgets import kept
from assess_app.workspace import Workspace
from assess_core.complexity.cost import sweep_seconds
from assess_core.complexity.curve import ComplexityCurve, run_sweep
from assess_core.complexity.families import FAMILIES
from assess_core.complexity.learning import default_metric
from assess_core.complexity.sweep import Sweep, make_sweep, read_values
from assess_core.data.columns import expand_ranges
from assess_core.data.dataset import Dataset
from assess_core.metrics.catalogue import METRICS, metrics_for
from assess_core.models.candidates import Model
from assess_core.models.catalogue import CATALOGUE
from assess_core.wording import listed


@dataclass(frozen=True)
class Asked:
    family: str
    model: str
    columns: tuple[str, ...] | None
    values: tuple[float, ...] | None
    seed: int


def choose_metric(data: Dataset) -> str:
    keys = [metric.key for metric in metrics_for(data.kind)]
    return st.selectbox(
        "Metric",
        keys,
        format_func=lambda key: METRICS[key].label,
        key=kept("complexity.metric", default_metric(data), keys),
        label_visibility="collapsed",
        width=210,
        filter_mode=None,
    )


def choose_family(workspace: Workspace, data: Dataset) -> Asked:
    left, middle, right = st.columns([5, 5, 2], vertical_alignment="bottom")
    key = kept("complexity.family", "forward", FAMILIES)
    family = FAMILIES[st.session_state[key]]
    left.selectbox(
        "What to vary",
        list(FAMILIES),
        format_func=lambda each: FAMILIES[each].label,
        key=key,
        help=family.explanation,
    )
    in_order = family.key == "variables"
    picked = middle.multiselect(
        "Predictors, in the order they enter" if in_order else "Predictors",
        data.predictors,
        key=kept("complexity.columns", []),
        placeholder=f"All {len(data.predictors):,}" + ", in the table's order" * in_order,
        accept_new_options=True,
        help="Pick some, or type a range such as v1-v20.",
    )
    models = [each for each in family.models if data.kind in CATALOGUE[each].kinds]
    with right.popover("More", icon=":material/settings:", width="stretch"):
        model = st.selectbox(
            "Model",
            models,
            format_func=lambda each: CATALOGUE[each].label,
            key=kept(f"complexity.model.{family.key}", family.default_model(data.kind), models),
            disabled=len(models) == 1,
        )
        typed = st.text_input(
            "Values to try",
            key=kept(f"complexity.values.{family.key}", ""),
            placeholder="A range that suits the table",
            help="Numbers with spaces between them, such as 1 2 5 10.",
        )
    columns = tuple(column for text in picked for column in expand_ranges(text, data.predictors))
    return Asked(family.key, model, columns or None, read_values(typed), workspace.request.seed)


def require_curve(workspace: Workspace, data: Dataset, asked: Asked) -> ComplexityCurve:
    """The fitted family; until there is one, the page ends here."""

    @cache
    def sweep() -> Sweep:
        name = CATALOGUE[asked.model].label
        if asked.columns and asked.family != "variables":
            name += f" on {listed(asked.columns, most=2)}"
        model = Model(asked.model, name=name, columns=asked.columns)
        return make_sweep(data, asked.family, model=model, values=asked.values, seed=asked.seed)

    curve = computed(
        workspace,
        "curve",
        asked,
        lambda runtime: run_sweep(sweep(), runtime),
        seconds=lambda: sweep_seconds(sweep().plan),
        button="Fit the family",
        label="Fitting the family",
    )
    if curve is None:
        st.stop()
    return curve

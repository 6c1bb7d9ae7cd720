"""Choosing how the rows are split."""

from dataclasses import replace
from typing import Any

import streamlit as st

from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.widgets import kept, parameter_input
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.engine.plan import MAX_SEED, with_every_score
from assess_core.parameters import parameters_of
from assess_core.resampling import SCHEMES, Scheme
from assess_core.resampling.default import recommend

_RECOMMENDED = "recommended"


def choose_scheme(workspace: Workspace, data: Dataset) -> None:
    st.subheader("Scheme", help=explain("scheme"))
    request = workspace.request
    advice = recommend(with_every_score(data, workspace.scores), fits=bool(request.models))
    labels = {_RECOMMENDED: f"Recommended: {advice.scheme.label.lower()}"}
    labels |= {
        key: scheme.label for key, scheme in SCHEMES.items() if key != "all_rows" or not request.models
    }
    if request.scheme and request.scheme.key not in SCHEMES:
        labels[request.scheme.key] = request.scheme.label
    left, right = st.columns([3, 1])
    current = request.scheme.key if request.scheme and request.scheme.key in labels else _RECOMMENDED
    key = left.selectbox(
        "How the rows are split",
        list(labels),
        format_func=labels.__getitem__,
        key=kept("plan.scheme", current, labels),
    )
    seed = right.number_input(
        "Seed",
        0,
        MAX_SEED,
        key=kept("plan.seed", request.seed),
        help="The same seed gives the same splits and the same numbers.",
    )
    scheme = None
    if key == _RECOMMENDED:
        st.caption(literal(advice.reason))
    else:
        like = next((each for each in (request.scheme, advice.scheme) if each and each.key == key), None)
        scheme = _with_inputs(like or SCHEMES[key]())
    workspace.request = replace(request, scheme=scheme, seed=int(seed))


def _with_inputs(scheme: Scheme) -> Scheme:
    st.caption(scheme.when)
    values: dict[str, Any] = {}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, parameter in parameters_of(scheme).items():
            with st.container(width="content" if isinstance(parameter.default, bool) else 135):
                values[name] = parameter_input(
                    parameter, f"plan.scheme.{scheme.key}.{name}", getattr(scheme, name)
                )
    return replace(scheme, **values)

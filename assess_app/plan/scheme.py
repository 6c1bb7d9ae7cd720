"""Choosing how the rows are split."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from assess_app import inputs
from assess_app.binding import Bound
from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.data.dataset import Dataset
from assess_core.engine.plan import MAX_SEED, with_every_score
from assess_core.models.effort import effort_of
from assess_core.parameters import Parameter, parameters_of
from assess_core.resampling import SCHEMES, AllRows
from assess_core.resampling.default import recommend

_SEED = Parameter("Seed", "The same seed gives the same splits and the same numbers.", 0, 0, MAX_SEED)
_RECOMMENDED = "recommended"


def choose_scheme(workspace: Workspace, data: Dataset) -> None:
    st.subheader("Scheme", help=explain("schemes"))
    choices = workspace.choices
    scheme, fits = choices.scheme, bool(choices.models)
    advice = recommend(with_every_score(data, choices.scores), fits=fits, effort=effort_of(choices.models))
    offered = {key: kind() for key, kind in SCHEMES.items() if kind is not AllRows or not choices.models}
    offered |= {each.key: each for each in (advice.scheme, scheme) if each}

    def change(field: str, value: Any) -> None:
        workspace.edit(f"the change of {field}", replace(workspace.choices, **{field: value}))

    def change_setting(name: str, value: Any) -> None:
        if (latest := workspace.choices.scheme) and type(latest) is type(scheme):
            change("scheme", replace(latest, **{name: value}))

    left, right = st.columns([3, 1])
    with left:
        labels = {_RECOMMENDED: f"Recommended: {advice.scheme.label.lower()}"}
        labels |= {key: each.label for key, each in offered.items()}
        key = scheme.key if scheme else _RECOMMENDED
        bound = Bound("plan.scheme", key, lambda picked: change("scheme", offered.get(picked)))
        inputs.select("How the rows are split", labels, bound)
    with right:
        inputs.parameter(_SEED, Bound("plan.seed", choices.seed, partial(change, "seed")))
    st.caption(scheme.when if scheme else literal(advice.reason))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for name, parameter in parameters_of(scheme).items() if scheme else ():
            bound = Bound(f"plan.{name}", getattr(scheme, name), partial(change_setting, name), type(scheme))
            width = "content" if isinstance(parameter.default, bool) else 135
            inputs.parameter(parameter, bound, width=width)

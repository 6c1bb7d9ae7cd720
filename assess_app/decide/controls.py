"""The Decide page's widgets. Each shows one field of `workspace.decisions`, and writes back to it."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from assess_app.glossary import explain
from assess_app.workspace import Workspace
from assess_core.assessment import Assessment
from assess_core.decisions import RULES, Decision, Decisions
from assess_core.decisions.operating import finite_threshold, scale_of
from assess_core.decisions.scored import default_event, recommended_model, usable_models
from assess_core.decisions.segments import segment_columns
from assess_core.parameters import parameters_of

_PARAMETERS = parameters_of(Decisions)
_RULE_HELP = (
    "**Costs**: the lowest mean cost. **Youden**: the highest sensitivity plus specificity. "
    "**Sensitivity** and **Specificity**: reach a required level. **Capacity**: flag as many rows as you "
    "can act on."
)
_WIDTH = 165


@dataclass(frozen=True)
class Controls:
    workspace: Workspace
    result: Assessment
    recommended: str
    decisions: Decisions
    """The stored ones, with the model named."""

    @classmethod
    def of(cls, workspace: Workspace, result: Assessment) -> "Controls":
        usable, decisions = usable_models(result), Decisions.from_mapping(workspace.decisions)
        recommended = recommended_model(result, **workspace.judging)
        if decisions.model not in usable:
            decisions = replace(decisions, model=recommended)
        return cls(workspace, result, recommended, decisions)

    def change(self, **fields: Any) -> None:
        """A choice is about the model on show, so that model is kept with it."""
        self.workspace.decisions = {**self.workspace.decisions, "model": self.decisions.model, **fields}

    def choose_model(self) -> None:
        st.selectbox(
            "Model",
            usable_models(self.result),
            format_func=lambda name: f"{name} (recommended)" if name == self.recommended else name,
            label_visibility="collapsed",
            width=310,
            # One model's threshold means nothing on another's scale.
            **self._bound("model", self.decisions.model, lambda name: {"model": name, "threshold": None}),
        )

    def choose_event(self) -> None:
        if self.result.data.kind == "multiclass":
            st.selectbox(
                "Class, against the rest",
                self.result.data.classes,
                format_func=lambda label: f"{label} against the rest",
                label_visibility="collapsed",
                width=240,
                **self._bound(
                    "event",
                    self.decisions.event or default_event(self.result),
                    lambda label: {"event": label, "prevalence": None},
                ),
            )

    def choose_rule(self, decision: Decision) -> None:
        rule = decision.decisions.rule
        # Going over to "By hand" starts from the threshold on show.
        threshold = finite_threshold(decision.scored, decision.threshold)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.segmented_control(
                "Choose the threshold",
                list(RULES),
                format_func=RULES.__getitem__,
                required=True,
                wrap=True,
                help=_RULE_HELP,
                **self._bound("rule", rule, lambda chosen: {"rule": chosen, "threshold": threshold}),
            )
            if rule == "costs":
                self.choose_costs()
            elif rule in ("sensitivity", "specificity", "capacity"):
                parameter = _PARAMETERS[rule]
                self._percentage(rule, f"{parameter.label} (%)", 0.0, 100.0, help=parameter.help, step=5.0)
            elif rule == "fixed":
                bound = self._bound("exact", decision.threshold, _by_hand)
                step = 10 * scale_of(decision.scored).step
                st.number_input("Exact threshold", step=step, format="%g", width=_WIDTH, **bound)

    def move_threshold(self, decision: Decision) -> None:
        scale = scale_of(decision.scored)
        slider, population = st.columns([4, 1], gap="medium", vertical_alignment="center")
        slider.slider(
            "Threshold",
            float(scale.low),
            float(scale.high),
            step=scale.step,
            format=f"%.{max(scale.decimals, 0)}f",
            **self._bound(f"threshold.{scale}", float(scale.clipped(decision.threshold)), _by_hand),
        )
        with population:
            self._percentage(
                "prevalence",
                "True prevalence (%)",
                0.0001,
                99.9999,
                value=None,
                step=1.0,
                width="stretch",
                placeholder=f"{100 * decision.scored.event_share:.3g} in the table",
                help=explain(
                    "prevalence",
                    "If events were over- or under-sampled, give their share in the population. It corrects "
                    "probabilities, precision, lift and costs, and leaves the ROC curve alone.",
                ),
            )

    def take_click(self, point: list[float]) -> None:
        """Move the threshold to the point of the ROC curve that was clicked."""
        self.change(**_by_hand(float(point[0])))

    def choose_costs(self) -> None:
        for name in ("miss_cost", "false_alarm_cost"):
            parameter = _PARAMETERS[name]
            st.number_input(
                parameter.label,
                parameter.low,
                parameter.high,
                step=1.0,
                format="%g",
                help=parameter.help,
                width=_WIDTH,
                **self._bound(name, getattr(self.decisions, name)),
            )

    def choose_segment(self) -> str | None:
        """The column, if the table has any to offer."""
        columns = segment_columns(self.result.data)
        if not columns:
            return None
        column = self.decisions.segment if self.decisions.segment in columns else columns[0]
        st.selectbox("Segments of", columns, width=280, **self._bound("segment", column))
        return column

    def _percentage(self, name: str, label: str, low: float, high: float, **options: Any) -> None:
        share = getattr(self.decisions, name)
        bound = self._bound(
            name,
            None if share is None else round(100 * share, 10),
            lambda typed: {name: None if typed is None else round(typed / 100, 12)},
        )
        st.number_input(label, low, high, format="%g", **{"width": 200, **options}, **bound)

    def _bound(
        self, name: str, value: Any, fields: Callable[[Any], dict[str, Any]] | None = None
    ) -> dict[str, Any]:
        """The arguments of a widget that shows `value`, and whose new value changes `fields(new value)`."""
        key, state = f"decide.{name}", st.session_state
        # Set every time: after an interrupted run the browser may hold another value than the session.
        state[key] = value
        return {
            "key": key,
            "on_change": lambda: self.change(**(fields(state[key]) if fields else {name: state[key]})),
        }


def _by_hand(threshold: float) -> dict[str, Any]:
    return {"rule": "fixed", "threshold": threshold}

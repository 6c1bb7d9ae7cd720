"""The Complexity page's controls, and the fits behind each of its sections."""

from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import msgspec
import streamlit as st

from assess_app import analyses, inputs, running, widgets
from assess_app.binding import view
from assess_app.plan.models import add_model
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.analyses import sweeps
from assess_core.complexity import cost
from assess_core.complexity.curve import ComplexityCurve, Measured, run_sweep
from assess_core.complexity.families import FAMILIES
from assess_core.complexity.sweep import Wanted, read_values
from assess_core.complexity.vc_dimension import measuring_obstacle
from assess_core.data.columns import expand_ranges
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.models.catalogue import CATALOGUE
from assess_core.wording import listed

_LEVELS = {level: f"{100 * level:g}%" for level in (0.5, 0.8, 0.9, 0.95, 0.99, 0.999)}


def choose_family(data: Dataset) -> Wanted:
    left, middle, right = st.columns([5, 5, 2], vertical_alignment="bottom")
    chosen, picked = view("complexity.family", "forward"), view("complexity.columns", [])
    family, in_order = FAMILIES[chosen.value], chosen.value == "variables"
    with left:
        inputs.select(
            "What to vary",
            {key: each.label for key, each in FAMILIES.items()},
            chosen,
            help=family.explanation,
        )
    with middle:
        # A column that has taken another role since it was picked is left out.
        withdrawn = set(data.frame.columns) - set(data.predictors)
        texts = inputs.several(
            st.multiselect,
            "Predictors, in the order they enter" if in_order else "Predictors",
            data.predictors,
            replace(picked, value=[text for text in picked.value if text not in withdrawn]),
            placeholder=f"All {len(data.predictors):,}{', in the order of the table' if in_order else ''}",
            accept_new_options=True,
            help="Pick some, or type a range such as v1-v20.",
        )
    models = {key: CATALOGUE[key].label for key in family.models if data.kind in CATALOGUE[key].kinds}
    with right.popover("More", icon=":material/settings:", width="stretch"):
        model = inputs.select(
            "Model", models, view(f"complexity.model.{family.key}", family.default_model(data.kind), models)
        )
        typed = inputs.text(
            "Values to try",
            view(f"complexity.values.{family.key}", ""),
            placeholder="A range that suits the table",
            help="Numbers with spaces between them, such as 1 2 5 10.",
        )
    named = (name for text in texts for name in expand_ranges(text, data.frame.columns))
    return Wanted(
        family.key, model, tuple(name for name in named if name not in withdrawn) or None, read_values(typed)
    )


def fitted_family(data: Dataset, wanted: Wanted, seed: int) -> ComplexityCurve | None:
    sweep = cache(partial(wanted.sweep, data, seed))
    return running.computed(
        (data, wanted, seed),
        lambda runtime: run_sweep(sweep(), runtime),
        seconds=lambda: cost.sweep_seconds(sweep().plan),
        button="Fit the family",
        label="Fitting the family",
    )


@dataclass(frozen=True)
class Sections:
    workspace: Workspace
    wanted: Wanted
    curve: ComplexityCurve
    metric: str

    @property
    def alpha(self) -> float:
        return round(1 - float(view("complexity.level", 0.95).value), 6)

    @property
    def measured(self) -> Measured | None:
        """The VC dimensions, if they have been measured and the SRM tab asks for them."""
        dimensions = self.workspace.computed.get((self.curve, "dimensions"))
        return (
            dimensions if isinstance(dimensions, dict) and view("complexity.measured", False).value else None
        )

    def show_answer(self) -> None:
        analyses.draw_with_answer(sweeps.held_out_blocks(self.curve, self.metric))
        analyses.draw(sweeps.choices_blocks(self.curve, self.metric, self.alpha, self.measured))
        self._offer_for_report("complexity", metric=self.metric, alpha=self.alpha)

    def choose_member(self) -> float:
        """The member that the visitor may add to the plan, and that the tabs look at."""
        members, recommended = self.curve.sweep.members, self.curve.choice(self.metric).recommended
        names = {
            each: f"{model.name} (recommended)" if each == recommended else model.name
            for each, model in members.items()
        }
        choices = self.workspace.choices
        with st.container(horizontal=True, vertical_alignment="bottom"):
            bound = view(f"complexity.member.{self.wanted.family}.{recommended}", recommended, members)
            value: float = inputs.select("Your choice", names, bound, width=420)
            model = members[value]
            if model.columns in (choices.data.predictors, ()):
                model = replace(model, columns=None)  # So that it drops a column that is ignored later.
            if model in (replace(each, name=model.name) for each in choices.models):
                st.button("In the plan", icon=":material/check:", disabled=True)
                widgets.link("plan", "See the plan")
            else:
                meaning = "Having been picked on these rows, it will look a little better there than it is."
                inputs.button(
                    "Add to the plan",
                    add_model,
                    self.workspace,
                    model,
                    type="primary",
                    icon=":material/add:",
                    help=meaning,
                )
        if self.curve.sweep.family.parameter is None or self.wanted.family == "forward":
            used = listed(self.curve.predictors(value), most=30) or "no column"
            st.caption(literal(f"Fitted to all rows, it uses {used}."))
        return value

    def show_learning(self, value: float) -> None:
        if curve := running.computed(
            (self.curve, "learning", value),
            lambda runtime: self.curve.learning(value, runtime=runtime),
            seconds=partial(cost.learning_seconds, self.curve.sweep.plan, self.curve.model(value)),
            button="Draw the learning curve",
            label="Fitting on fewer rows",
        ):
            analyses.draw(sweeps.learning_blocks(curve, self.metric))
            self._offer_for_report("learning_curve", value=value, metric=self.metric)

    def show_bias_variance(self) -> None:
        if parts := running.computed(
            (self.curve, "bias and variance"),
            lambda runtime: self.curve.bias_variance(runtime=runtime),
            seconds=partial(cost.bias_variance_seconds, self.curve.sweep.plan),
            button="Split the error",
            label="Refitting on halves",
        ):
            analyses.draw(sweeps.bias_variance_blocks(self.curve, parts))
            self._offer_for_report("bias_variance")

    def show_srm(self) -> None:
        blocks = list(sweeps.srm_blocks(self.curve, self.alpha, self.measured))
        if self.curve.assessment.data.classes:
            with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
                meaning = "The chance that the bounds of all the family's models hold at once."
                inputs.segments("Confidence level", _LEVELS, view("complexity.level", 0.95), help=meaning)
                if (self.curve, "dimensions") in self.workspace.computed:
                    inputs.tick("Use the measured h", view("complexity.measured", False), st.toggle)
        analyses.draw(blocks)

    def show_dimensions(self, value: float) -> None:
        if reason := measuring_obstacle(self.curve.assessment.data):
            raise InputError(reason)
        if measured := running.computed(
            (self.curve, "dimensions"),
            lambda runtime: self.curve.measure_vc_dimensions(runtime=runtime),
            seconds=partial(cost.measuring_seconds, self.curve.sweep.plan),
            button="Measure the VC dimensions",
            label="Fitting random labels",
        ):
            analyses.draw(sweeps.dimension_blocks(self.curve, measured, value))
            self._offer_for_report("vc_dimension", value=value)

    def show_notes(self) -> None:
        st.markdown(widgets.bullets(self.curve.notes(self.metric)) or "Every fit ran without trouble.")

    def _offer_for_report(self, name: str, **options: Any) -> None:
        """A report is of a run, so the run must be on the data that the page shows."""
        if self.workspace.run and not self.workspace.is_stale:
            options = msgspec.json.decode(msgspec.json.encode(msgspec.structs.asdict(self.wanted) | options))
            inputs.tick("In the report", analyses.in_report(name, options))

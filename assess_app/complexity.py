"""The Complexity page's controls, and the fits behind each of its sections."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import msgspec
import streamlit as st

from assess_app import analyses, inputs, running, widgets
from assess_app.binding import view
from assess_app.plan.models import add_model
from assess_app.workspace import Workspace
from assess_core.analyses.blocks import Block, note
from assess_core.analyses.complexity import cost, words
from assess_core.analyses.complexity.bias_variance import BiasVariance
from assess_core.analyses.complexity.curve import ComplexityCurve, Measured, run_sweep
from assess_core.analyses.complexity.families import FAMILIES
from assess_core.analyses.complexity.sweep import Wanted, read_values
from assess_core.analyses.complexity.vc_dimension import measuring_obstacle
from assess_core.data.column_ranges import expand_ranges
from assess_core.data.dataset import Dataset
from assess_core.errors import InputError
from assess_core.metrics.catalogue import metrics_for
from assess_core.models.catalogue import CATALOGUE
from assess_core.wording import listed

_LEVELS = {level: f"{100 * level:g}%" for level in (0.5, 0.8, 0.9, 0.95, 0.99, 0.999)}
_JOBS = {
    "complexity": ("Fitting the family", "Fit the family"),
    "learning_curve": ("Fitting on fewer rows", "Draw the learning curve"),
    "bias_variance": ("Refitting on halves", "Split the error"),
    "vc_dimension": ("Fitting random labels", "Measure the VC dimensions"),
}


def choose_family(data: Dataset) -> tuple[Wanted, str]:
    """The family, and the metric that judges it. Only what to vary is in view."""
    labels = {key: each.label for key, each in FAMILIES.items()}
    key = inputs.setting("What to vary", "complexity.family", labels, "forward", **inputs.BARE, width=380)
    family = FAMILIES[key]
    metrics = {metric.key: metric.label for metric in metrics_for(data.target)}
    models = {key: CATALOGUE[key].label for key in family.models if data.target.offers(CATALOGUE[key].needs)}
    with st.popover("Settings", icon=":material/settings:"):
        st.caption(family.explanation)
        metric = inputs.setting("Metric", "complexity.metric", metrics, data.target.fit_loss)
        model = inputs.setting("Model", f"complexity.model.{key}", models, family.default_model(data))
        columns = _choose_columns(data, in_order=key == "variables")
        hint, example = "A range that suits the table", "Numbers with spaces between, such as 1 2 5 10."
        typed = inputs.text(
            "Values to try", view(f"complexity.values.{key}", ""), placeholder=hint, help=example
        )
    named = (name for text in columns for name in expand_ranges(text, data.frame.columns))
    usable = tuple(name for name in named if name not in _withdrawn(data))
    return Wanted(family.key, model, usable or None, read_values(typed)), metric


def _withdrawn(data: Dataset) -> set[str]:
    """A column that has taken another role since it was picked is left out."""
    return set(data.frame.columns) - set(data.predictors)


def _choose_columns(data: Dataset, *, in_order: bool) -> Iterable[str]:
    picked, withdrawn = view("complexity.columns", []), _withdrawn(data)
    return inputs.several(
        st.multiselect,
        "Predictors, in the order they enter" if in_order else "Predictors",
        data.predictors,
        replace(picked, value=[text for text in picked.value if text not in withdrawn]),
        placeholder=f"All {len(data.predictors):,}{', in the order of the table' if in_order else ''}",
        accept_new_options=True,
        help="Pick some, or type a range such as v1-v20.",
    )


def fitted_family(data: Dataset, wanted: Wanted, seed: int) -> ComplexityCurve | None:
    sweep = cache(partial(wanted.sweep, data, seed))
    return running.computed(
        (data, wanted, seed),
        lambda runtime: run_sweep(sweep(), runtime),
        *_JOBS["complexity"],
        seconds=lambda: cost.sweep_seconds(sweep().plan),
    )


def _figures(blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if block.role == "figure"]


def _without(role: str, blocks: Iterable[Block]) -> list[Block]:
    return [block for block in blocks if block.role != role]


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
        """The VC dimensions, if they have been measured and are asked for in the SRM bound."""
        is_wanted = view("complexity.measured", False).value
        return self.workspace.computed.get((self.curve, "vc_dimension")) if is_wanted else None

    def show_answer(self) -> None:
        analyses.draw_with_answer(analyses.opening_of(words.held_out_blocks(self.curve, self.metric))[0])

    def show_charts(self) -> None:
        """Side by side. Where there is no SRM bound, the first tab says why."""
        bound: list[Block] = []
        with suppress(InputError):
            bound = _figures(words.srm_blocks(self.curve, self.alpha, self.measured))
        held_out, split, *last = st.columns(2 + len(bound))
        with held_out:
            analyses.draw(_figures(words.held_out_blocks(self.curve, self.metric)))
        with split, widgets.errors_shown("info"):
            if parts := self._fitted("bias_variance", self.curve.bias_variance, cost.bias_variance_seconds):
                analyses.draw(_figures(words.bias_variance_blocks(self.curve, parts)))
        for column in last:
            with column:
                analyses.draw(bound)

    def show_remarks(self, value: float) -> None:
        """The words that go with the three charts."""
        parts = self.workspace.computed.get((self.curve, "bias_variance"))
        if isinstance(parts, BiasVariance):
            analyses.draw(_without("figure", words.bias_variance_blocks(self.curve, parts)))
            self._offer_for_report("bias_variance")
        with widgets.errors_shown("info"):
            self._show_srm()
        notes = analyses.opening_of(_without("figure", words.held_out_blocks(self.curve, self.metric)))[1]
        if self.curve.sweep.family.parameter is None or self.wanted.family == "forward":
            used = listed(self.curve.predictors(value), most=30) or "no column"
            notes.append(note(f"Fitted to all rows, your choice uses {used}."))
        analyses.draw([*notes, *map(note, self.curve.notes(self.metric))])

    def show_likelihoods(self) -> None:
        analyses.draw(words.likelihood_blocks(self.curve))

    def show_choices(self) -> None:
        analyses.draw(words.choices_blocks(self.curve, self.metric, self.alpha, self.measured))

    def choose_member(self) -> float:
        """The member that the visitor may add to the plan, and that the tabs look at."""
        members, recommended = self.curve.sweep.members, self.curve.choice(self.metric).recommended
        names = inputs.marking(recommended, {each: model.name for each, model in members.items()})
        choices = self.workspace.choices
        with st.container(horizontal=True, vertical_alignment="center"):
            name = f"complexity.member.{self.wanted.family}.{recommended}"
            value: float = inputs.setting("Your choice", name, names, recommended, width=420, **inputs.BARE)
            model = members[value]
            if model.columns in (choices.data.predictors, ()):
                model = replace(model, columns=None)  # So that it drops a column that is ignored later.
            if model in (replace(each, name=model.name) for each in choices.models):
                st.button("In the plan", icon=":material/check:", disabled=True)
                widgets.link("plan", "See the plan")
            else:
                meaning = "Having been picked on these rows, it will look a little better there than it is."
                add = partial(add_model, self.workspace, model)
                inputs.button("Add to the plan", add, type="primary", icon="add", help=meaning)
            self._offer_for_report("complexity", metric=self.metric, alpha=self.alpha)
        return value

    def show_learning(self, value: float) -> None:
        seconds = partial(cost.learning_seconds, model=self.curve.model(value))
        if curve := self._fitted("learning_curve", partial(self.curve.learning, value), seconds, value):
            analyses.draw(words.learning_blocks(curve, self.metric))
            self._offer_for_report("learning_curve", value=value, metric=self.metric)

    def _show_srm(self) -> None:
        analyses.draw(_without("figure", words.srm_blocks(self.curve, self.alpha, self.measured)))
        if self.curve.counts_errors:
            with st.container(horizontal=True, vertical_alignment="bottom", gap="medium"):
                meaning = "The chance that the bounds of all the family's models hold at once."
                inputs.segments("Confidence level", _LEVELS, view("complexity.level", 0.95), help=meaning)
                if (self.curve, "vc_dimension") in self.workspace.computed:
                    inputs.tick("Use the measured h", view("complexity.measured", False), st.toggle)

    def show_dimensions(self, value: float) -> None:
        if reason := measuring_obstacle(self.curve.assessment.data):
            raise InputError(reason)
        if measured := self._fitted("vc_dimension", self.curve.measure_vc_dimensions, cost.measuring_seconds):
            analyses.draw(words.dimension_blocks(self.curve, measured, value))
            self._offer_for_report("vc_dimension", value=value)

    def _fitted(self, name: str, fit: Callable[..., Any], seconds: Callable[..., float], *more: float) -> Any:
        key, estimate = (self.curve, name, *more), partial(seconds, self.curve.sweep.plan)
        return running.computed(key, lambda runtime: fit(runtime=runtime), *_JOBS[name], seconds=estimate)

    def _offer_for_report(self, name: str, **options: Any) -> None:
        """A report is of a run, so the run must be on the data that the page shows."""
        if self.workspace.run and not self.workspace.is_stale:
            options = msgspec.structs.asdict(self.wanted) | options
            inputs.tick("In the report", analyses.in_report(name, options))

"""Three or more classes: whether to call each or to flag one, and what each mistake costs."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from assess_app import analyses, inputs, session, widgets
from assess_app.binding import Bound
from assess_app.decide.tabs import show_calibration, show_segments
from assess_app.deciding import bound_to
from assess_app.text import literal
from assess_app.viewing import event_labels
from assess_app.workspace import Notice, Workspace
from assess_core.study.decisions import FLAGGING_NO_CLASS
from assess_core.study.study import Study

_WIDTH = 165
_MOST_CLASSES_IN_A_GRID = 6


def choose_calls(workspace: Workspace, study: Study) -> None:
    """Of three or more classes. One rule is in force at a time, so the other's settings go."""

    def edit(flags_one: bool) -> None:
        before = workspace.study
        changes = {"event": before.choices.event, "costs": ()} if flags_one else FLAGGING_NO_CLASS
        workspace.decide(f"the change to '{ways[flags_one]}'", **changes)
        if flags_one and before.given.costs:
            workspace.notice = Notice("Your cost matrix is no longer used.", offers="Undo")
        elif not flags_one and (before.cut_off_was_chosen or before.given.has_costs):
            workspace.notice = Notice("Your cut-off is no longer used.", offers="Undo")

    grades = study.data.grades
    ways = {
        False: "Call every grade" if grades else "Call every class",
        True: "Flag from a grade up" if grades else "Flag one class",
    }
    with st.container(horizontal=True):
        if inputs.segments("Decision", ways, Bound("decide.calls", study.makes_calls, edit), **inputs.BARE):
            inputs.select(
                "The event", event_labels(study), bound_to(study, "event"), width=240, **inputs.BARE
            )


def show_classes(study: Study) -> None:
    charts, rest = analyses.by_name(analyses.show_opening(study, "classes"), "confusion_matrix")
    with st.expander("What does each mistake cost?", expanded=bool(study.given.costs)):
        _choose_cost_matrix(study)
    _, without_the_costs = analyses.by_name(rest, "costs")
    analyses.draw(charts)
    sections = {
        "Each class": partial(analyses.show_rest, study, "classes", without_the_costs),
        "Calibration": partial(_show_for_an_event, study, show_calibration),
        "Segments": partial(_show_for_an_event, study, show_segments),
    }
    widgets.lazy_tabs(sections, "decide.classes.tab")


def _show_for_an_event(study: Study, show: Callable[[Study], None]) -> None:
    own = study.choices.event
    event = inputs.setting("For", "decide.event", event_labels(study), own, width=240)
    show(study if event == own else study.looking_at(event=event))


def _choose_cost_matrix(study: Study) -> None:
    classes, costs = study.data.classes, study.class_decision.costs

    def edit(observed: str, call: str, cost: float) -> None:
        entries = [entry for entry in session.current().study.given.costs if entry[:2] != (observed, call)]
        usual = 0 if observed == call else 1
        if cost != usual:
            entries.append((observed, call, cost))
        session.current().decide(f"the cost of {observed} called {call}", costs=entries)

    is_small = len(classes) <= _MOST_CLASSES_IN_A_GRID
    shown = classes if is_small else [inputs.setting("Really", "decide.really", classes, width=260)]
    for observed in shown:
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.markdown(f"Really **{literal(observed)}**", width=140)
            for call, cost in zip(classes, costs[classes.index(observed)], strict=True):
                name = f"decide.cost.{observed}.{call}"
                bound = Bound(name, cost, partial(edit, observed, call), id(study.result))
                inputs.number(literal(f"{observed} called {call}"), bound, step=1.0, width=_WIDTH)

"""Results that are computed when first needed: at once if quick, else at the press of a button."""

from collections.abc import Callable, Hashable
from typing import Any, TypeVar

import streamlit as st

from assess_app import running
from assess_app.workspace import Workspace
from assess_core.engine.runtime import Runtime
from assess_core.wording import duration

Value = TypeVar("Value")
_UNASKED_SECONDS = 6
_RESULTS_KEPT = 4


def recall(workspace: Workspace, name: str, key: Hashable) -> Any:
    """The result that `key` identifies, if it was computed for the present data; else None."""
    return _results(workspace, name).get(key)


def computed(
    workspace: Workspace,
    name: str,
    key: Hashable,
    work: Callable[[Runtime], Value],
    *,
    seconds: Callable[[], float],
    button: str,
    label: str,
) -> Value | None:
    """The result of `work`. While there is none, its progress or the button that starts it is drawn."""
    results = _results(workspace, name)
    if key in results:
        found: Value = results[key]
        return found
    was_started = workspace.outputs.get("complexity.last") == (name, key)
    if was_started and workspace.job and workspace.job.label == label:
        st.info(f"{label}. The result will appear here.", icon=":material/hourglass_top:")
        return None

    def keep(value: Value) -> None:
        results[key] = value
        for old in list(results)[:-_RESULTS_KEPT]:
            del results[old]
        workspace.outputs.pop("complexity.last", None)

    # Work that was cancelled, or that failed, is not started again unasked. Nor is another job displaced.
    estimate = seconds()
    if (estimate < _UNASKED_SECONDS and not (was_started or workspace.job)) or _pressed(
        workspace, button, name, estimate
    ):
        workspace.outputs["complexity.last"] = (name, key)
        running.start(workspace, label, work, keep)
    return None


def _pressed(workspace: Workspace, button: str, name: str, seconds: float) -> bool:
    with st.container(horizontal=True, vertical_alignment="center"):
        pressed = st.button(button, type="primary", icon=":material/play_arrow:", key=f"complexity.{name}")
        displaces = " It will stop the job that is running." if workspace.job else ""
        st.caption(f"It takes {duration(seconds)}.{displaces}")
    return pressed


def _results(workspace: Workspace, name: str) -> dict[Hashable, Any]:
    data, by_name = workspace.outputs.get("complexity", (None, {}))
    if data is not workspace.data:
        by_name = {}
        workspace.outputs["complexity"] = (workspace.data, by_name)
        workspace.outputs.pop("complexity.last", None)
    results: dict[Hashable, Any] = by_name.setdefault(name, {})
    return results

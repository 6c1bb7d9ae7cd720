"""The final model on the Deliver page: its promise, its refit, and what drives it."""

from dataclasses import dataclass, replace

import streamlit as st

from assess_app import running, widgets
from assess_app.decide.controls import Controls
from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.assessment import Assessment
from assess_core.deliver import leaves
from assess_core.deliver.coefficients import Coefficients, coefficients, has_coefficients
from assess_core.deliver.final import FinalModel, fit_final
from assess_core.deliver.importance import Importances, importance_chart, importances
from assess_core.deliver.summary import Summary
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.models.candidates import Model

_REFIT, _ASKED = "deliver.refit", "deliver.asked"
_MOST_ROWS_SHOWN = 12


@dataclass(frozen=True, eq=False)
class Refit:
    """Without a `final` model or an `obstacle`, the fit is still to come."""

    asked: object = None
    final: FinalModel | None = None
    coefficients: Coefficients | None = None
    importances: Importances | None = None
    obstacle: str | None = None
    alarms: tuple[str, ...] = ()
    """Found with the refit, since a reopened study has yet to run its checks."""


def choose(workspace: Workspace, result: Assessment) -> None:
    """The same choice as on Decide, since a cut-off belongs to one model."""
    Controls.of(workspace, result).choose_model()


def show_answer(summary: Summary) -> None:
    with st.container(border=True, gap="xsmall"):
        widgets.answer(summary.expected.text)
        if summary.decision is not None:
            default = (
                "" if summary.cut_off_was_chosen else " That cut-off is the default; choose yours on Decide."
            )
            st.markdown(literal(summary.decision.headline + default))
    if not summary.verdict.beats_baseline:
        st.warning(literal(summary.verdict.headline), icon=":material/warning:")


def refit(workspace: Workspace, summary: Summary) -> Refit:
    """The refit of the chosen model. It starts by itself once, so that Cancel really stops it."""
    asked = (summary.result, summary.model, summary.level)
    kept: Refit = workspace.outputs.get(_REFIT, Refit())
    if kept.asked == asked:
        return kept
    if workspace.job is None and workspace.outputs.get(_ASKED) != asked:
        workspace.outputs[_ASKED] = asked

        def work(runtime: Runtime) -> Refit:
            try:
                final = fit_final(summary.result, summary.model, runtime)
            except InputError as error:
                return Refit(asked, obstacle=str(error))
            is_linear = has_coefficients(final.candidate, summary.result.data)
            found = coefficients(final, summary.level) if is_linear else None
            return Refit(asked, final, found, alarms=tuple(summary.alarms))

        running.start(
            workspace, "Refitting on all rows", work, lambda done: workspace.outputs.update({_REFIT: done})
        )
    return Refit()


def show_alarms(refit: Refit) -> None:
    for alarm in refit.alarms:
        st.error(literal(alarm), icon=":material/error:")


def require_final(workspace: Workspace, refit: Refit) -> FinalModel | None:
    """The final model, or else the reason why there is none and the way to get it."""
    if refit.obstacle:
        st.info(literal(refit.obstacle), icon=":material/info:")
    elif refit.final is None and workspace.job:
        st.info(
            "The final model will appear here once the work in progress ends.",
            icon=":material/hourglass_top:",
        )
    elif refit.final is None:
        st.button("Refit on all rows", type="primary", on_click=workspace.outputs.pop, args=(_ASKED, None))
    return refit.final


def show(workspace: Workspace, summary: Summary, refit: Refit) -> None:
    if (final := require_final(workspace, refit)) is None:
        return
    st.markdown(literal(final.description), help=explain("scheme", _WHY_REFIT) if final.pipeline else None)
    for caution in final.cautions:
        st.warning(literal(caution), icon=":material/warning:")
    if refit.coefficients is not None:
        _show_coefficients(refit.coefficients)
    if (rules := leaves.leaves(final)) is not None:
        as_typed = rules.map(literal).rename(columns=literal)
        st.container(key="rules").table(as_typed, border="horizontal", hide_index=True)
        st.caption(leaves.NOTE)
        widgets.download(lambda: rules, "tree_rules")
    if isinstance(final.candidate, Model) and final.columns:
        _show_importances(workspace, summary, refit, final.candidate)


_WHY_REFIT = "The splits judge a way of fitting. The model to use is that way applied to every row."


def _show_coefficients(found: Coefficients) -> None:
    table = found.as_text()
    st.dataframe(table, hide_index=True, height="content" if len(table) <= _MOST_ROWS_SHOWN else 423)
    st.caption(literal(" ".join(found.notes)))
    widgets.download(lambda: found.table, "coefficients")


def _show_importances(workspace: Workspace, summary: Summary, refit: Refit, model: Model) -> None:
    result, metric = summary.result, summary.evidence.metric
    if refit.importances is not None and refit.importances.metric == metric:
        st.markdown("**Which predictors matter**")
        widgets.chart(importance_chart(result, refit.importances), "permutation_importance")
        st.caption(literal(refit.importances.note))
    elif st.button(
        "Find which predictors matter",
        type="secondary" if refit.coefficients else "primary",
        icon=":material/shuffle:",
        disabled=workspace.job is not None,
        help="Permutation importance: each predictor is shuffled in turn, in a few held-out splits.",
    ):
        running.start(
            workspace,
            "Shuffling the predictors",
            lambda runtime: replace(refit, importances=importances(result, model, metric, runtime)),
            lambda done: workspace.outputs.update({_REFIT: done}),
        )

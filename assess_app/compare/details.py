"""The foot of the Compare page: differences, mistakes, further tests, and notes on the fits."""

from typing import Any

import pandas as pd
import streamlit as st

from assess_app import running, widgets
from assess_app.compare.overview import choose_model
from assess_app.glossary import explain
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.assessment import Assessment
from assess_core.engine.cost import cost_of
from assess_core.figures import comparison, predictions
from assess_core.inference import paired_tests, tables
from assess_core.inference.evidence import Evidence
from assess_core.inference.selection import AfterSelection
from assess_core.inference.verdict import Verdict
from assess_core.wording import duration

_PERMUTATIONS = (19, 99, 199, 999)


def show_differences(evidence: Evidence, verdict: Verdict, level: float) -> None:
    if len(verdict.standings) < 2:
        st.caption("Differences need two models with a figure. Add one on the Plan page.")
        return
    st.caption(
        "Models are compared split by split, which is sharper than comparing their own intervals. "
        "An interval inside the grey band means that the difference is negligible. The p-values are "
        "adjusted by Holm's method for the number of pairs; the intervals are not.",
        help=explain("interval"),
    )
    all_pairs = len(verdict.standings) > 2 and st.toggle(
        "Every pair", key=widgets.kept("compare.pairs", False)
    )
    widgets.chart(comparison.differences_chart(evidence, verdict, level, all_pairs=all_pairs), "differences")


def show_mistakes(result: Assessment, verdict: Verdict) -> None:
    if verdict.recommended is None:
        st.caption("No model has held-out predictions.")
    elif result.data.kind == "numeric":
        widgets.chart(predictions.residuals_chart(result, choose_model(verdict, "mistakes")), "residuals")
    else:
        widgets.chart(
            predictions.confusion_chart(result, choose_model(verdict, "mistakes")), "confusion_matrix"
        )


def show_choices(evidence: Evidence, chosen: AfterSelection) -> None:
    if len(chosen.times_chosen) < 2:
        st.caption("With one model there is nothing to choose.")
        return
    if evidence.plan.splits.layout == "three_way":
        st.caption("The share of the splits in which each model was chosen on the validation rows.")
    else:
        st.caption(
            "How often each model is recommended when the figures are shaken by half their uncertainty."
        )
    widgets.chart(comparison.choices_chart(evidence, chosen), "times_chosen")


def show_tests(workspace: Workspace, result: Assessment, evidence: Evidence, options: dict[str, Any]) -> None:
    if not paired_tests.mcnemar_obstacle(result.plan):
        table = result.mcnemar(threshold=evidence.metric.threshold)
        _pair_test("McNemar's test", "On the rows that only one of two models classifies correctly.", table)
    if result.plan.splits.layout == "five_by_two":
        caveat = "It finds too many winners where the signal is weak, so the verdict does not rest on it."
        _pair_test("Combined F test", caveat, paired_tests.f_test(evidence))
    st.markdown("**Permutation test against no signal**")
    st.caption(
        "Repeats the comparison on shuffled outcomes, to see how well the best model does by luck alone."
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        count = st.selectbox("Shuffles", _PERMUTATIONS, key=widgets.kept("compare.shuffles", 99), width=120)
        asked = st.button("Run the test", icon=":material/shuffle:", disabled=workspace.job is not None)
        st.caption(f"It takes {duration(count * cost_of(result.plan).work_seconds)}.")
    if asked:
        running.start(
            workspace,
            "Shuffling the outcome",
            lambda runtime: result.permutation_test(n_permutations=count, runtime=runtime, **options),
            lambda test: workspace.outputs.update(permutation=(evidence, test)),
        )
    tested, test = workspace.outputs.get("permutation", (None, None))
    if tested is evidence:
        st.markdown(literal(test.text))
        widgets.chart(comparison.permutation_chart(test), "permutation_test")


def show_fits(result: Assessment) -> None:
    remarks = [finding.message for finding in result.findings if finding.severity == "info"]
    notes = [*remarks, *result.data.notes, *result.run_notes]
    if notes or result.failures.empty:
        st.markdown(widgets.bullets(notes) or "Every row was used, and every fit converged.")
    for title, table in (
        ("Failed fits", result.failures),
        ("What tuning chose", tables.tuning_summary(result.tuning())),
    ):
        if len(table):
            st.markdown(f"**{title}**")
            st.dataframe(table, hide_index=True)


def _pair_test(title: str, remark: str, table: pd.DataFrame) -> None:
    if len(table):
        st.markdown(f"**{title}**")
        st.caption(remark)
        st.dataframe(table.rename(columns=lambda name: name.replace("_", " ")), hide_index=True)

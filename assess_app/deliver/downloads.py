"""What can be taken away. Each file is made only when its button is pressed."""

import io
from collections.abc import Callable
from typing import Any

import pandas as pd
import streamlit as st

from assess_app.deliver.model import Refit
from assess_app.settings import SETTINGS
from assess_app.text import literal
from assess_core.deliver.exports import csv_zip_bytes, held_out_table, result_tables
from assess_core.deliver.report import report_html
from assess_core.deliver.report.methods import methods, references, results
from assess_core.deliver.script import file_stem, script, script_input, usage
from assess_core.deliver.study import EXTENSION, save_study
from assess_core.deliver.summary import Summary
from assess_core.tables.export import fits_a_sheet, workbook_bytes
from assess_core.wording import counted


def button(label: str, make: Callable[[], bytes | str], name: str, **options: Any) -> None:
    st.download_button(label, make, name, on_click="ignore", icon=":material/download:", **options)


def show(summary: Summary, refit: Refit) -> None:
    stem = file_stem(summary)
    report, study, tables, model = st.columns(4, border=True, gap="xsmall")
    with report:
        button(
            "Report",
            lambda: report_html(summary, refit.final, refit.importances),
            f"{stem}_report.html",
            type="primary",
            width="stretch",
        )
        st.caption("One HTML file with the verdict, checks, methods and charts. It opens offline and prints.")
    with study:
        button("Save the study", lambda: _study(summary), f"{stem}.{EXTENSION}", width="stretch")
        st.caption(
            f"Holds all your data; reopen it on Data. The server keeps work only "
            f"{counted(SETTINGS.keep_minutes, 'minute')} after you leave."
        )
    with tables:
        _show_tables(summary, refit, stem)
    with model:
        final = refit.final
        button(
            "Model",
            final.as_pickle if final else bytes,
            f"{stem}_model.pkl",
            disabled=final is None or final.pipeline is None,
            width="stretch",
        )
        is_score = final is not None and final.pipeline is None
        st.caption(
            "An existing score needs no model file."
            if is_score
            else "A scikit-learn pipeline, fitted on all rows. It loads without this product."
        )


def show_script(summary: Summary) -> None:
    stem = file_stem(summary)
    st.markdown("**Methods and results**, for a paper or a model document")
    paragraphs = (methods(summary), results(summary), "\n".join(references(summary)))
    st.code("\n\n".join(paragraphs), language=None, wrap_lines=True)
    st.markdown(f"**A script that reproduces the comparison**, run beside {literal(script_input(summary))}")
    st.code(script(summary), wrap_lines=True)
    button("Script", lambda: script(summary), f"{stem}_assessment.py")
    if summary.model in [model.name for model in summary.result.plan.models]:
        st.markdown("**Using the downloaded model**")
        st.code(usage(summary), wrap_lines=True)


def _study(summary: Summary) -> bytes:
    file = io.BytesIO()
    save_study(summary.result, file, summary.decisions, source=summary.source)
    return file.getvalue()


def _show_tables(summary: Summary, refit: Refit, stem: str) -> None:
    result = summary.result
    width = 4 + len(result.names) * (len(result.data.classes) if result.data.kind == "multiclass" else 1)
    fits = fits_a_sheet(len(result.plan.splits.test.rows), width)

    def tables() -> dict[str, pd.DataFrame]:
        return result_tables(summary, refit.coefficients) | {"Held-out predictions": held_out_table(result)}

    with st.container(horizontal=True, gap="xsmall"):
        button(
            "Excel",
            lambda: workbook_bytes(tables()),
            f"{stem}_tables.xlsx",
            width="stretch",
            disabled=not fits,
        )
        button("CSV", lambda: csv_zip_bytes(tables()), f"{stem}_tables.zip", width="stretch")
    st.caption("The tables, unrounded, and every held-out prediction." + " Too many for Excel." * (not fits))

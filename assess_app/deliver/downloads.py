"""What can be taken away. Each file is made when its button is pressed, from the choices then in force."""

import io
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import streamlit as st

from assess_app import running, widgets
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.analyses import recipe_for
from assess_core.analyses.contents import contents
from assess_core.analyses.record.paper import methods, references, results
from assess_core.engine.runtime import Runtime
from assess_core.errors import InputError
from assess_core.study.download import data_in_the_model
from assess_core.study.files import EXTENSION
from assess_core.study.script import file_stem, script, script_input, usage
from assess_core.study.study import Study


def has_its_fits(study: Study) -> bool:
    """Make the fits that the report needs, in the queue. The study keeps them."""
    slow = [entry for entry in contents(study) if recipe_for(entry.name).refits]

    def work(runtime: Runtime) -> bool:
        _ = study.result.findings  # A reopened study has yet to run its checks.
        for done, entry in enumerate(slow):
            with suppress(InputError):  # The report then gives the reason in its place.
                study.on(runtime.stage(done / len(slow), (done + 1) / len(slow))).blocks_of(entry)
        return True

    extra, model = study.given.extra_analyses, study.model if study.has_model else None
    fits = (study.cohort, study.given.fit_on, study.given.period)
    key = (study.result, model, *fits, repr(extra), study.evidence.metric if extra else None)
    return bool(running.computed(key, work, label="Fitting the final model", button="Fit the final model"))


def show(workspace: Workspace, study: Study, is_ready: bool) -> None:
    def offer(label: str, write: Callable[[Study, io.BytesIO], object], ending: str, **more: Any) -> None:
        def make() -> bytes:
            write(workspace.study, file := io.BytesIO())
            return file.getvalue()

        widgets.download(label, make, file_stem(study) + ending, **{"disabled": not is_ready, **more})

    identifier = study.data.roles.identifier
    named = f"number, {literal(identifier)}" if identifier else "number"
    tables = f"The tables, unrounded, and each row's {named}, outcome and held-out predictions."
    rows = "all rows" if study.given.fit_on == "all" else "the training rows"
    pipeline = f"A scikit-learn pipeline, fitted on {rows}. It loads without this product."
    has_file = study.has_model and study.candidate.is_fitted and not study.candidate.refit_obstacle
    with st.container(gap="xsmall"):
        with st.container(horizontal=True, gap="xsmall"):
            offer("Report", Study.report, "_report.html", type="primary")
            offer("Save the study", Study.save, f".{EXTENSION}", disabled=False, help="Reopen it on Data.")
            offer("Excel", Study.export, "_tables.xlsx", help=tables)
            offer("CSV", partial(Study.export, format="zip"), "_tables.zip", help=tables)
            if has_file:
                offer("Model", _write_model, "_model.pkl", help=pipeline)
        # What a file gives away is said in the open, and not in a tooltip.
        in_the_model = data_in_the_model(study) if has_file else ""
        st.caption(f"The study holds all your data, ignored columns too. {in_the_model}")


def _write_model(study: Study, file: io.BytesIO) -> None:
    pickle.dump(study.final_model(), file)


def show_script(study: Study) -> None:
    st.markdown("**Methods and results**, for a paper or a model document")
    paragraphs = (methods(study), results(study), "\n".join(references(study)))
    st.code("\n\n".join(paragraphs), language=None, wrap_lines=True)
    st.markdown(f"**A script that reproduces the comparison**, run beside {literal(script_input(study))}")
    st.code(script(study), wrap_lines=True)
    widgets.download("Script", lambda: script(study), f"{file_stem(study)}_assessment.py")
    st.caption("The script holds the names of columns and the values in your clean-ups, but no rows.")
    if study.candidate.is_fitted:
        st.markdown("**Using the downloaded model**")
        st.code(usage(study), wrap_lines=True)

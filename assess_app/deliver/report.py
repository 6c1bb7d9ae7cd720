"""What the report is called, who signs it, and which evidence it holds."""

import math

import streamlit as st

from assess_app import analyses, inputs
from assess_app.deciding import bound_to
from assess_app.text import literal
from assess_core.analyses import ALWAYS_REPORTED, ANALYSES
from assess_core.analyses.blocks import Block
from assess_core.analyses.contents import on_offer
from assess_core.analyses.record.overview import handover
from assess_core.memory import remembered
from assess_core.study.study import Study
from assess_core.wording import counted

_N_COLUMNS = 3


@remembered(1)
def _handover(study: Study) -> list[Block]:
    return list(handover(study))


def show_handover(study: Study) -> None:
    """The report's first page in brief."""
    chart, words = analyses.by_name(_handover(study), "overview")
    left, right = st.columns(2, gap="medium") if chart else (st.container(), st.container())
    with left:
        analyses.draw_with_answer(words)
    with right:
        analyses.draw(chart)


def show(study: Study) -> None:
    title, author, cases = st.columns([3, 2, 2])
    with title:
        inputs.text("Title", bound_to(study, "title"), placeholder="Model assessment")
    with author:
        inputs.text("Author", bound_to(study, "author"))
    with cases:
        meaning = "In the plural, such as loans or patients. The sentences use it."
        inputs.text("What the rows are", bound_to(study, "cases"), help=meaning)
    inputs.text(
        "Purpose", bound_to(study, "purpose"), placeholder="What the model will be used for", max_chars=400
    )
    _show_contents(study)


def _show_contents(study: Study) -> None:
    entries = [entry for name in ANALYSES if name != ALWAYS_REPORTED for entry in on_offer(study, name)]
    bounds = [analyses.entry_in_report(entry) for entry in entries]
    label = f"What goes into the report: {counted(sum(bound.value for bound in bounds), 'section')}"
    has_additions = bool(study.given.extra_analyses)
    with st.expander(label, expanded=has_additions, key="deliver.contents"):
        per_column = math.ceil(len(entries) / _N_COLUMNS)
        columns = [column.container(gap="xxsmall") for column in st.columns(_N_COLUMNS)]
        for place, (entry, bound) in enumerate(zip(entries, bounds, strict=True)):
            with columns[place // per_column]:
                inputs.tick(literal(entry.title), bound, wrap=True)
        st.caption("To add a section, tick *In the report* under it, on any page.")

"""A study's analyses on a page. Pages say where each stands; what it holds comes from the core."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, takewhile
from typing import Any, cast

import streamlit as st

from assess_app import canvas, inputs, running, session, widgets
from assess_app.binding import Bound
from assess_app.glossary import explain, lesson_link
from assess_app.text import literal
from assess_core.analyses import recipe_for
from assess_core.analyses.blocks import Block, Download, Figure, ResultTable, Text
from assess_core.analyses.contents import ABOUT, Entry, reported, with_entry
from assess_core.memory import remembered
from assess_core.study.decisions import SUBJECTS
from assess_core.study.study import Study

_MOST_ROWS_IN_FULL = 30
_QUICK = ("case", "effects", "gaps")
"""These need no fit but the final one, so they follow their controls without a wait in the queue."""


def show(study: Study, name: str, **options: Any) -> None:
    if blocks := blocks_of(study, name, **options):
        draw(blocks)
        offer_for_report(study, name, options)


def show_section(study: Study, name: str, **options: Any) -> None:
    """As `show`, with its opening sentences in a frame."""
    if blocks := blocks_of(study, name, **options):
        draw_with_answer(blocks, name)
        offer_for_report(study, name, options)


def blocks_of(study: Study, name: str, **options: Any) -> Sequence[Block]:
    """Any fits are made in the queue, and the blocks are empty until then."""
    study.require(name)
    recipe, entry = recipe_for(name), Entry.of(study, name, options)
    if recipe.refits and name not in _QUICK:
        key = (entry, study.result, study.model, study.cohort, study.given.fit_on, study.given.period)
        if not running.computed(
            key, lambda runtime: bool(study.on(runtime).blocks_of(entry)), recipe.title, "Work it out"
        ):
            return ()
    return study.blocks_of(entry)


def show_opening(study: Study, name: str) -> list[Block]:
    """Draw the sentences that an analysis opens with, as the page's answer, and return the rest."""
    opening, rest = opening_of(blocks_of(study, name))
    draw_with_answer(opening)
    return rest


def show_rest(study: Study, name: str, blocks: Sequence[Block], *, folds_notes: bool = True) -> None:
    """What is left of the analysis that opened the page. It shows on arrival, so its notes are folded."""
    notes = [block for block in blocks if folds_notes and block.role == "note"]
    draw(block for block in blocks if block not in notes)
    with st.container(horizontal=True, vertical_alignment="center"):
        offer_for_report(study, name, {})
        if notes:
            with st.popover("Method", type="tertiary", icon=":material/info:"):
                draw(notes)


def opening_of(blocks: Iterable[Block]) -> tuple[list[Text], list[Block]]:
    """The answer with its cautions, and the rest, so that a page can put something between."""
    blocks = list(blocks)
    texts = takewhile(lambda block: isinstance(block, Text) and block.role != "note", blocks)
    opening = cast(list[Text], list(texts))
    return opening, blocks[len(opening) :]


def by_name(blocks: Sequence[Block], *names: str) -> tuple[list[Block], list[Block]]:
    """The tables and charts of these names, and all the other blocks."""
    named: list[Block] = [block for block in blocks if not isinstance(block, Text) and block.name in names]
    return named, [block for block in blocks if block not in named]


def draw_with_answer(blocks: Iterable[Block], section: str = "") -> None:
    """For the analysis that opens a page: its leading sentences stand in a frame."""
    opening, rest = opening_of(blocks)
    framed = list(takewhile(lambda text: text.role in ("answer", "text"), opening))
    cautions = opening[len(framed) :]
    with st.container():  # A caution that comes and goes must not move, and so rebuild, all that follows.
        if framed:
            with st.container(border=True, gap="xsmall"):
                widgets.answer(framed[0].content, section)
                draw(framed[1:])
        draw(cautions)
    draw(rest)


def draw(blocks: Iterable[Block], **first_chart: Any) -> None:
    """`first_chart` holds arguments for `widgets.chart`, such as controls."""
    shown = (block for block in blocks if not isinstance(block, Download))
    for role, run in groupby(shown, lambda block: "figure" if getattr(block, "markup", None) else block.role):
        alike: Sequence[Any] = list(run)
        if role == "figure":
            for column, block in zip(_cells(len(alike)), alike, strict=False):
                with column:
                    if isinstance(block, Figure):
                        _title(block.title, block.meaning, block.lesson)
                        widgets.chart(_drawing(block), block.name, **first_chart)
                        first_chart = {}
                    else:
                        _table(block)
        elif role == "table":
            for block in alike:
                _table(block)
        elif texts := [block.content for block in alike if block.content]:
            _texts(role, texts)


def _texts(role: str, texts: Sequence[str]) -> None:
    if role in ("warning", "error"):
        widgets.alert(role, *texts)
    elif role == "heading":
        st.markdown(f"**{literal(texts[0])}**")
    elif role == "item":
        st.markdown(widgets.bullets(texts))
    elif role == "note":
        st.caption(" ".join(map(literal, texts)))
    else:
        st.markdown("\n\n".join(map(literal, texts)))


@remembered(1)
def _drawing(block: Figure) -> canvas.Drawing:
    return canvas.drawing_of(block.draw())


def _cells(count: int) -> list[Any]:
    """Up to three charts stand side by side, and more go in pairs."""
    width = count if count <= 3 else 2
    return [cell for _ in range(0, count, width) for cell in st.columns(width, gap="medium")]


def _title(text: str, meaning: str | None, lesson: str | None) -> None:
    meaning = meaning and literal(meaning)
    link = f" &nbsp;:small[{lesson_link(lesson)}]" if lesson else ""
    st.markdown(f"**{literal(text)}**{link}", help=explain(lesson, meaning) if lesson else meaning)


def _table(block: ResultTable) -> None:
    if block.heading:
        _title(block.heading, None, block.lesson)
    with st.container(gap=None):
        if block.markup:
            st.html(block.markup)
        elif block.is_headline:
            with st.container(horizontal=True, gap="xsmall", key=f"cards_{block.name}"):
                for label, value, remark, *more in block.shown.itertuples(index=False):
                    card, meaning = st.container(border=True, gap=None), "".join(more)
                    card.metric(label, "–" if value == "undefined" else value, help=meaning or None)
                    card.caption(literal(remark or meaning))
        elif len(table := block.shown) > _MOST_ROWS_IN_FULL:
            st.dataframe(table, hide_index=True)
        else:
            st.table(table.map(literal).rename(columns=literal), border="horizontal", hide_index=True)
        widgets.download_table(lambda: block.numbers, block.name, ".table")


def in_report(name: str, options: Mapping[str, Any]) -> Bound:
    """Whether the report has this analysis with these options."""
    entry = Entry.of(session.current().study, name, options)
    return replace(entry_in_report(entry), name=f"report.{name}", about=entry)


def entry_in_report(entry: Entry) -> Bound:
    workspace = session.current()

    def edit(is_wanted: bool) -> None:
        label = f"the change to the report's '{entry.title}'"
        workspace.decide(label, **with_entry(workspace.study, entry, is_wanted))

    return Bound(f"report.{entry}", entry in reported(workspace.study, entry.name), edit)


def offer_for_report(study: Study, name: str, options: Mapping[str, Any]) -> None:
    """Nothing else on a page adds to the report. `study` is the one in view, perhaps of another model."""
    about = {key: getattr(study.choices, key) for key in SUBJECTS} if study.has_model else {}
    inputs.tick("In the report", in_report(name, {**options, ABOUT: about}))


def show_on_request(study: Study, name: str, basis: object, options: Mapping[str, Any], **job: Any) -> None:
    """An analysis that needs many further fits, and so waits for a click."""
    entry = Entry.of(study, name, options)
    key = (entry, study.result, basis)
    if made := running.computed(
        key, lambda runtime: study.on(runtime).blocks_of(entry), is_optional=True, **job
    ):
        if made[0].role == "answer":
            draw_with_answer(made, name)
        else:
            draw(made)
        offer_for_report(study, name, options)

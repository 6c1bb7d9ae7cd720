"""The offer to resume earlier work, and the line that says where this work is kept."""

from datetime import date
from pathlib import Path
from typing import Literal

import streamlit as st

from assess_app import session, widgets
from assess_app.autosave.launch import LAUNCH
from assess_app.autosave.listing import MOST_KEPT, Kept, kept_in
from assess_app.settings import SETTINGS
from assess_app.text import literal
from assess_app.workspace import Workspace
from assess_core.wording import counted


def offer_to_resume(workspace: Workspace) -> None:
    if workspace.steps or not session.is_owner() or not (found := kept_in(session.SAVER.root)):
        return
    latest, *earlier = found
    with st.container(border=True, gap="xsmall"), widgets.errors_shown():
        _offer(latest, "primary")
        if earlier:
            with st.expander(f"{len(earlier)} more", type="compact"):
                for kept in earlier:
                    _offer(kept, "secondary")
                st.caption(f"When the dashboard starts, it deletes all but your {MOST_KEPT} latest tables.")


def _offer(kept: Kept, kind: Literal["primary", "secondary"]) -> None:
    day = "today" if kept.time.date() == date.today() else f"on {kept.time.day} {kept.time:%B}"
    about = f"{'with its results, ' * kept.has_results}kept {day} at {kept.time:%H:%M}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{literal(kept.name)}** &nbsp; :gray[{about}]", width="stretch")
        resumes = st.button("Resume", type=kind, key=f"resume.{kept.folder.name}")
        is_open = session.SAVER.is_open(kept.folder)
        why_not = "It is open in another tab." if is_open else None
        with st.popover("Delete", type="tertiary", disabled=is_open, help=why_not, key=kept.folder.name):
            st.write("This cannot be undone.")
            deletes = st.button("Delete it", key=f"delete.{kept.folder.name}")
    if deletes:
        session.SAVER.delete(kept.folder)
        st.rerun()
    if resumes:
        with st.spinner("Opening your work…"):
            session.switch_to(session.SAVER.resume(kept.folder))
        if session.current().run and st.session_state["page"] == "data":
            st.switch_page("pages/compare.py")
        st.rerun()


def say_where(workspace: Workspace) -> None:
    if not session.is_owner():
        way = "open the link that `assess` printed" if LAUNCH.secret else "save the study on Deliver"
        later = counted(SETTINGS.keep_minutes, "minute")
        st.caption(
            "Kept until this tab closes", help=f"The server forgets it {later} later. To keep it, {way}."
        )
    elif problem := session.SAVER.problem_of(workspace):
        st.caption(f":red[Not kept: {literal(problem)}]")
    else:
        st.caption(f"Kept in {literal(_briefly(session.SAVER.root))}")


def _briefly(folder: Path) -> str:
    return str("~" / folder.relative_to(Path.home()) if folder.is_relative_to(Path.home()) else folder)

"""Looking at another model or event than the one that is delivered. It changes no decision."""

from functools import partial
from typing import Any

import streamlit as st

from assess_app import inputs, session, widgets
from assess_app.binding import view
from assess_app.text import literal
from assess_core.analyses.subject import events_in_order, tested_classes, usable_models
from assess_core.study.study import Study

_BOX = {"width": 220, **inputs.BARE}


def event_labels(study: Study) -> dict[str, str]:
    """Of three or more classes, those that can be flagged and judged."""
    events = (label for label in events_in_order(study.result) if label in tested_classes(study.result))
    return {label: study.data.target.event_words(label) for label in events}


def choose(study: Study, header: Any) -> Study:
    """The study as it is looked at. Its controls stand in the page's `header`."""
    with header:
        viewed = _choose_subject(study)
        widgets.next_step("deliver")
    _say_if_another(study, viewed)
    return viewed


def _choose_subject(study: Study) -> Study:
    """The view goes back to the delivered model when that changes."""
    names = {name: f"Look at {name}" for name in usable_models(study.result)}
    names[study.model] = f"{study.model} (delivered)"
    about = {"model": inputs.setting("Look at", f"viewing.{study.model}", names, study.model, **_BOX)}
    if own := study.choices.event:
        labels = event_labels(study)
        event = inputs.select("The event", labels, view(f"viewing.event.{own}", own, labels), **_BOX)
        about |= {"event": event} if event != own else {}
    return study.looking_at(**about)


def _say_if_another(study: Study, viewed: Study) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="unless_empty_viewing"):
        if viewed.model != study.model:
            widgets.alert(
                "info", f"This is {viewed.model}. {study.model} is still the one that is delivered."
            )
            deliver = partial(session.current().decide, "the change of model", model=viewed.model)
            inputs.button(literal(f"Deliver {viewed.model} instead"), deliver)

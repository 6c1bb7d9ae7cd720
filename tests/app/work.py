"""Workspaces that have got somewhere, made without a page."""

import io
from dataclasses import replace
from functools import cache

import assess_core as ac
from assess_app.choices import Choices, File
from assess_app.data import loading
from assess_app.workspace import Run, Workspace
from assess_core.assessment import carry_out
from assess_core.examples import EXAMPLES

HEART = EXAMPLES["heart"].load()[["age", "sex", "chest_pain", "cholesterol", "vessels_coloured", "disease"]]
"""Every column costs time in each check of a table, so there are few."""
CHEAP = ("Baseline", "LDA", "Logistic", "Least squares")


def run_plan(workspace):
    workspace.land(Run(workspace.choices, carry_out(workspace.sketch().completed())))
    return workspace


@cache
def _loaded(key):
    loading.load_example(workspace := Workspace(), EXAMPLES[key])
    return workspace


def with_example(key):
    """Tests share the dataset, which takes longer to make than a page does."""
    return _loaded(key).copy()


def with_a_cheap_plan(workspace):
    choices = workspace.choices
    if choices.models:
        cheap = choices.with_models(model for model in choices.models if model.name in CHEAP)
        workspace.edit("the plan", replace(cheap, scheme=ac.KFold(3)))
    return workspace


def workspace_for(data, models=None, scheme=None, scores=()):
    workspace = Workspace()
    choices = Choices(File("table.csv", data.frame), data.roles, scores, scheme=scheme)
    if models is not None:
        choices = choices.with_models(
            each if isinstance(each, ac.Model) else ac.Model(each) for each in models
        )
    loading.start_on(workspace, choices)
    return workspace


def uploaded(frame):
    loading.load_upload(workspace := Workspace(), File("table.csv", frame.to_csv(index=False).encode()))
    return workspace


def reopened(result, decisions=None, source=None):
    file, workspace = io.BytesIO(), Workspace()
    ac.save_study(result, file, decisions, source=source)
    loading.load_upload(workspace, File("saved.assess", file.getvalue()))
    return workspace

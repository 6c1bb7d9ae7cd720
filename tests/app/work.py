"""Workspaces that have got somewhere, made without a page."""

import io

import assess_core as ac
from assess_app.choices import Choices, File
from assess_app.data import changes
from assess_app.workspace import Run, Workspace
from assess_core.assessment import carry_out


def run_plan(workspace):
    workspace.land(Run(workspace.choices, carry_out(workspace.sketch().completed())))
    return workspace


def workspace_for(data, models=None, scheme=None, scores=()):
    workspace, choices = (
        Workspace(),
        Choices(File("table.csv", data.frame), data.roles, scores, scheme=scheme),
    )
    if models is not None:
        choices = choices.with_models(
            each if isinstance(each, ac.Model) else ac.Model(each) for each in models
        )
    changes.start_on(workspace, choices)
    return workspace


def reopened(result, decisions=None, source=None):
    file, workspace = io.BytesIO(), Workspace()
    ac.save_study(result, file, decisions, source=source)
    changes.load_upload(workspace, File("saved.assess", file.getvalue()))
    return workspace

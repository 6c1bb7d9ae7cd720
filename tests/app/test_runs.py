"""A run that is cancelled, undone or watched from two tabs."""

from dataclasses import replace

import pytest

import assess_core as ac
from assess_app.jobs import QUEUE, Job
from assess_app.workspace import Run, Workspace
from assess_core.assessment import Assessment
from tests.app.work import run_plan, workspace_for


@pytest.fixture
def workspace(heart):
    return run_plan(workspace_for(ac.Dataset(heart, "disease"), ["lda", "logistic"], ac.KFold(3)))


def with_seed(workspace, seed):
    workspace.edit("the seed", replace(workspace.choices, seed=seed))
    return workspace


def half_of(run):
    return Run(run.choices, Assessment(run.result.plan.with_only(["lda"]), run.result.predictions), True)


def half_way_through_another_run(workspace):
    whole = run_plan(with_seed(workspace, 1).copy()).run
    workspace.job = Job("Fitting", print, Workspace.land, so_far=half_of(whole), awaited_by={workspace.token})
    return whole


def test_a_cancelled_run_never_replaces_the_finished_one_of_the_same_plan(workspace):
    finished = workspace.run
    with_seed(run_plan(with_seed(workspace, 1)), 0).land(half_of(finished))
    assert workspace.run is workspace.steps[0].run is finished


def test_undo_works_during_a_run(workspace, dashboard):
    finished, page = workspace.run, dashboard("compare", workspace=workspace)
    half_way_through_another_run(workspace)
    page.app.run()
    assert workspace.run.unfinished == ["logistic"]
    page.widget("button", "Undo").click().run()
    assert workspace.run is finished and workspace.job


def test_a_duplicated_tab_follows_the_same_run_to_its_end(workspace, dashboard):
    first, second = (dashboard("compare", workspace=workspace) for _ in range(2))
    whole = half_way_through_another_run(workspace)
    first.app.run()
    second.app.session_state["workspace"] = twin = workspace.copy()
    second.app.run()
    assert twin.run.unfinished and second.widget("button", "Cancel") and "was stopped" not in second.text
    QUEUE.withdraw(workspace)  # As when the first tab is cleared or abandoned.
    assert not twin.job.cancel.is_set()
    twin.job.value = whole
    twin.job.finished.set()
    assert first.settle().workspace.run is second.settle().workspace.run is whole

"""Freezes the kept work of a release whose format is new: `python -m tests.app.kept_work 1.1.0`.

Each piece of work is zipped as the dashboard wrote it, with a description of what must come back.
Never make an earlier release's again.
"""

import json
import shutil
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

import assess_core as ac
from assess_app.autosave import files
from assess_app.choices import Choices, File, Import
from assess_app.data import changes, loading
from assess_app.workspace import Workspace
from assess_core.data.mends import Mend
from assess_core.examples import EXAMPLES
from assess_core.imported.gathering import gather
from tests.app.work import reopened, run_plan
from tests.worlds import patients

FOLDER = Path(__file__).with_name("kept")


def as_file(name, frame):
    return File(name, frame.round(2).to_csv(index=False).encode())


def own_table():
    """With a test file, a clean-up, a score, decisions, a cohort, and a plan changed since its run."""
    loading.load_upload(workspace := Workspace(), as_file("ward.csv", patients(90, 0)))
    changes.retype(workspace, {"ward": "category"})
    changes.mend(workspace, Mend("leave_out", "", "1-3"))
    changes.change_roles(workspace, workspace.choices.roles_and_scores.giving("existing score", ["c"]))
    loading.take_test_file(workspace, as_file("later.csv", patients(60, 1)))
    models = [ac.Model("lda"), ac.Model("ridge", name="Two", columns=["a", "b"], tune={"alpha": (1, 10)})]
    workspace.edit("the plan", replace(workspace.choices.with_models(models), scheme=ac.KFold(3), seed=7))
    run_plan(workspace).decide("the model", model="Two", threshold=0.3, miss_cost=5, author="Ada")
    workspace.decide("the metric", judging={"level": 0.9})
    workspace.validate_on(workspace.study.read_cohort(patients(50, 2).round(2), name="elsewhere"))
    workspace.edit("the plan", replace(workspace.choices, scheme=ac.Holdout(0.25), seed=8))
    return workspace


def imported_predictions():
    frame = patients(60, 3)
    upload = as_file("scored.csv", frame[["y"]].assign(p=1 / (1 + np.exp(-frame["a"]))))
    step = Import(upload, {"y": "outcome", "p": "boost: probability of yes"})
    found = gather([(upload.name, upload.frame)], step.given)
    file = File(upload.name, found.frame, saved_source=found.source, notes=found.notes, made_by=step)
    loading.start_on(workspace := Workspace(), Choices(file, found.roles, found.models).with_models([]))
    return run_plan(workspace)


def study_made_in_python():
    unstorable = ac.Model("tree", params={"random_state": np.random.RandomState(0)})
    splits = [(np.arange(30), np.arange(30, 60)), (np.arange(30, 60), np.arange(30))]
    result = ac.assess(ac.Dataset(patients(60, 4).round(2), "y"), [LogisticRegression(), unstorable], splits)
    return reopened(result, {"rule": "youden"})


def example_before_its_run():
    loading.load_example(workspace := Workspace(), EXAMPLES["penguins"])
    workspace.edit("the plan", workspace.choices.with_models([ac.Model("tree", select=3)]))
    return workspace


def described(workspace):
    """What a person would miss, in JSON's types."""
    choices, data = workspace.choices, workspace.choices.data
    file = choices.file
    about = {
        "file": [file.name, file.overrides, file.example and file.example.key],
        "layout": [file.made_by and dict(file.made_by.given), choices.source.layouts],
        "data": [data.outcome, data.classes, data.predictors, data.n_rows, data.first_test_row],
        "candidates": [[each.name, each.columns] for each in choices.candidates],
        "grids": [model.grid for model in choices.models],
        "scheme": [choices.scheme and choices.scheme.key, choices.seed],
        "decided": [each.to_mapping() for each in choices.decided.values()],
    }
    if workspace.run:
        study = workspace.study
        about |= {
            "run": [workspace.is_stale, workspace.run.unfinished, study.result.plan.seed],
            "estimates": study.result.summary()["estimate"].round(8).to_dict(),
            "decisions": study.decisions,
            "cohort": study.cohort and [study.cohort.name, len(study.cohort.frame)],
        }
    return json.loads(json.dumps(about))


def freeze(release):
    with tempfile.TemporaryDirectory() as name:
        root, expected = Path(name), {}
        for make in (own_table, imported_predictions, study_made_in_python, example_before_its_run):
            workspace = make()
            files.write(root / make.__name__, workspace.choices, workspace.run, {})
            expected[make.__name__] = described(workspace)
        shutil.make_archive(str(FOLDER / release), "zip", root)
    (FOLDER / f"{release}.json").write_text(json.dumps(expected, indent=1) + "\n")


if __name__ == "__main__":
    freeze(sys.argv[1])

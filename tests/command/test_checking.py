"""The command refuses before it fits, and writes before it prints."""

import shutil
import sys

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main


@pytest.fixture(autouse=True)
def with_the_files(folder, tmp_path, monkeypatch):
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("files")
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.normal(size=(90, 3)), columns=["a", "b", "noise"]).assign(kind=["u", "v"] * 45)
    frame["y"] = 3 * frame["a"] + rng.normal(size=90)
    frame.to_csv(folder / "main.csv", index=False)
    frame.drop(columns="b").to_csv(folder / "lacking.csv", index=False)
    frame.assign(a="much").to_csv(folder / "words.csv", index=False)
    frame.assign(month=np.arange(90) // 30).to_csv(folder / "dated.csv", index=False)
    ac.Study(ac.assess(ac.Dataset(frame, "y"), ["linear"], ac.KFold(2))).save(folder / "saved.assess")
    return folder


RUN = "run main.csv --outcome y --models baseline,linear --n-folds 2 --n-repeats 1 --save out.assess"
REPORT = "report saved.assess -o out.html"
SHARED = [
    ("--validate lacking.csv", "lacks 'b'"),
    ("--validate words.csv", "'a'"),
    ("--validate absent.csv", "cannot be opened"),
    ("--validate dated.csv --validate-outcome nosuch", "no column 'nosuch'"),
    ("--validate dated.csv --validate-labels 1 yes", "has no labels"),
    ("--validate-outcome y", "Name it with --validate"),
    ("--period nosuch", "No table has 'nosuch'"),
    ("--period kind", "no dates or numbers"),
    ("--case 91", "from 1 to 90"),
    ("--case 0", "from 1 to 90"),
    ("--gaps nosuch", "nosuch"),
    ("--added-value nosuch", "nosuch"),
    ("--added-value y", "'y'"),
    ("--model baseline --analysis importance", "no drivers"),
]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        *((f"{RUN} {flags}", cause) for flags, cause in SHARED),
        *((f"{REPORT} {flags}", cause) for flags, cause in SHARED[:-1]),
        (f"{RUN} --coverage 0.999", "tested rows"),
        ("run main.csv --outcome kind --models lda --threshold 20 --save out.assess", "Write 20% as 0.2"),
        (f"{RUN} --permutations 0", "from 1 to"),
        (f"{RUN} --negligible -1", "zero or more"),
        (f"{RUN} --method delong", "AUC"),
        ("score saved.assess main.csv --coverage 0.999", "tested rows"),
        ("score saved.assess lacking.csv", "lacks 'b'"),
        ("score saved.assess main.csv -o no/such/out.csv", "cannot be written"),
    ],
)
def test_a_mistake_is_refused_before_any_fit(line, cause, monkeypatch, capsys, tmp_path):
    monkeypatch.delattr(ac.Runtime, "map")
    assert main(line.split()) == 2
    assert cause in capsys.readouterr().err
    assert not list(tmp_path.glob("out.*"))


def test_scoring_by_a_period_that_the_file_lacks_writes_nothing(capsys, tmp_path):
    assert main(["score", "saved.assess", "main.csv", "-o", "out.csv", "--period", "nosuch"]) == 2
    assert "no column 'nosuch'" in capsys.readouterr().err
    assert not list(tmp_path.glob("out.*"))


def test_the_period_may_be_a_column_of_the_cohort_alone():
    assert main(f"{RUN} --validate dated.csv --period month --case 90 --coverage 0.8".split()) == 0
    assert "over_time" in ac.load_study("out.assess").analyses


def test_the_fits_are_saved_where_the_cohort_suits_only_a_model_that_lost(capsys):
    pd.read_csv("main.csv")[["noise", "y"]].to_csv("scores.csv", index=False)
    assert main(f"{RUN} --predicted noise --validate scores.csv".split()) == 2
    assert "lacks" in capsys.readouterr().err
    assert ac.load_study("out.assess").model == "linear"


@pytest.mark.parametrize(
    "line", [f"{RUN} --json --report out.html", f"{REPORT} --save out.assess --validate dated.csv"]
)
def test_the_files_are_written_before_anything_is_printed(line, monkeypatch, tmp_path):
    at_first_print = []
    monkeypatch.setattr(sys.stdout, "write", lambda _: at_first_print.append(sorted(tmp_path.glob("out.*"))))
    assert main(line.split()) == 0
    assert [path.name for path in at_first_print[0]] == ["out.assess", "out.html"]

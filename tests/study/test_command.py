import io

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main


@pytest.fixture(scope="module")
def result(dataset):
    return ac.assess(dataset(), ["lda", "logistic"], ac.KFold(3))


@pytest.fixture(scope="module")
def folder(result, tmp_path_factory):
    folder = tmp_path_factory.mktemp("scoring")
    with pytest.MonkeyPatch.context() as earlier:
        earlier.setattr("assess_core.study.provenance.installed_libraries", lambda: {"numpy": "1.0"})
        ac.save_study(result, folder / "loans.assess", {"model": "logistic", "threshold": 0.2})
    result.data.frame.drop(columns="default").to_csv(folder / "new.csv", index=False)
    return folder


@pytest.fixture(autouse=True)
def in_the_folder(folder, monkeypatch):
    monkeypatch.chdir(folder)


def test_scores_go_to_standard_output_and_the_account_to_standard_error(result, capsys):
    assert main(["score", "loans.assess", "new.csv"]) == 0
    out, err = capsys.readouterr()
    scored, expected = pd.read_csv(io.StringIO(out)), result.predictions["logistic"].apparent
    np.testing.assert_allclose(scored["probability_yes"], expected, atol=1e-8)
    assert list(scored["call"] == "yes") == list(expected >= 0.2)
    assert "240 rows scored with logistic" in err and "numpy was 1.0 and is now" in err


def test_another_model_a_workbook_and_strictness(result):
    assert main(["score", "loans.assess", "new.csv", "--model", "lda", "-o", "out.xlsx", "--strict"]) == 0
    result.data.frame.drop(columns="default").assign(income=1e9).to_csv("rich.csv", index=False)
    assert main(["score", "loans.assess", "rich.csv", "-o", "out.csv", "--strict"]) == 3
    scored = pd.read_excel("out.xlsx", engine="calamine")
    assert list(scored["call"] == "yes") == list(result.predictions["lda"].apparent >= 0.5)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["new.csv", "loans.assess"], "not a study file"),
        (["loans.assess", "absent.csv"], "cannot be opened"),
        (["loans.assess", "new.csv", "-o", "new.csv"], "the table itself"),
        (["loans.assess", "new.csv", "-o", "loans.assess"], ".csv or .xlsx"),
        (["loans.assess", "new.csv", "--model", "lad"], "Did you mean 'lda'"),
        (["loans.assess", "new.csv", "--separator", ";"], "lacks 'income'"),
    ],
)
def test_bad_input_exits_with_one_line(arguments, cause, capsys):
    assert main(["score", *arguments]) == 2
    out, err = capsys.readouterr()
    assert out == "" and cause in err and err.count("\n") == 1

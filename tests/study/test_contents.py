"""The list of what goes into the report, through every file that a study writes."""

import io
import json
import re
import zipfile
from html import unescape

import pandas as pd
import pytest

import assess_core as ac
from assess_app.command.printing import as_json
from assess_core.analyses.contents import Entry, contents, with_entry

ASKED = {
    "gaps": [{"column": "job"}, {"column": "income"}],
    "case": [{"row": 3}, {"id": "L007", "changes": {"income": 60, "job": "manager"}}],
}
TITLES = [
    "One case: row 3",
    "One case: ID L007, if income were 60 and job were manager",
    "Gaps between groups: job",
    "Gaps between groups: income",
]


@pytest.fixture(scope="module")
def frame(loans):
    return loans(240, 0).assign(loan=[f"L{number:03}" for number in range(240)])


@pytest.fixture(scope="module")
def plain(dataset, frame):
    result = ac.assess(dataset(frame=frame, identifier="loan"), ["logistic", "lda"], ac.KFold(3))
    return ac.Study(result).decide(model="logistic")


def written(write, **options):
    write(file := io.BytesIO(), **options)
    file.seek(0)
    return file


def titles(study):
    return [entry.title for entry in contents(study)]


def test_several_cases_and_gaps_reach_every_file_under_their_own_names(plain):
    study = ac.load_study(written(plain.decide(extra_analyses=ASKED).save))
    assert study.decisions["extra_analyses"] == ASKED
    by_income = plain.analysis("gaps", column="income")

    report = unescape(written(study.report).read().decode())
    assert [each for each in re.findall("<h2>(.*)</h2>", report) if ":" in each] == TITLES
    assert by_income.blocks[0].content in report.split(TITLES[-1])[1]

    sheets = pd.read_excel(written(study.export), None, engine="calamine")
    assert list(sheets["Gaps, income"]["gap"].dropna()) == pytest.approx(
        list(by_income.tables["gaps"]["gap"].dropna())
    )
    assert set(sheets["Gaps, job"]["group"]) <= {"clerk", "manager", "manual"}
    assert set(TITLES) <= set(sheets["About"]["item"])
    assert "gaps,_income.csv" in zipfile.ZipFile(written(study.export, format="zip")).namelist()

    analyses = json.loads(as_json(study, [], None))["analyses"]
    assert [analyses[key]["title"] for key in ("case", "case_2", "gaps", "gaps_2")] == TITLES
    assert analyses["gaps_2"]["text"] == by_income.text


def test_a_what_if_says_what_was_changed_and_gives_the_scored_files_figures(plain, frame):
    rows = pd.concat([frame.iloc[[7]].assign(income=60, job="manager"), frame.iloc[[7]]])
    changed, own = plain.score(rows).frame["probability_yes"]
    text = plain.analysis("case", **ASKED["case"][1]).blocks[0].content
    assert text.startswith("For ID L007 (row 8), if income were 60 and job were manager, the chance")
    assert [float(each) / 100 for each in re.findall(r"([\d.]+)%", text)] == pytest.approx(
        [changed, own], abs=0.005
    )


def test_a_what_if_on_a_column_that_is_no_longer_used_says_so(dataset, frame):
    result = ac.assess(dataset(frame=frame, identifier="loan", exclude=["job"]), ["logistic"], ac.KFold(3))
    text = ac.Study(result, {"extra_analyses": ASKED}).every_analysis()
    (what_if,) = (each.text for each in text if each.name == "case_2")
    assert "logistic does not use 'job', so that change makes no difference" in what_if


def test_an_id_is_found_however_it_is_held_and_a_wrong_or_shared_one_is_refused(plain, dataset, frame):
    with pytest.raises(ac.InputError, match="No row has the ID 'L999'"):
        plain.analysis("case", id="L999")
    numbered = frame.assign(loan=[*range(1000, 1239), 1000])
    study = ac.Study(ac.assess(dataset(frame=numbered, identifier="loan"), ["lda"], ac.KFold(2)))
    assert all("(row 6)" in study.analysis("case", id=each).text for each in (1005, "1005", 1005.0))
    with pytest.raises(ac.InputError, match="on rows 1 and 240"):
        study.analysis("case", id=1000)


def test_adding_or_removing_an_entry_touches_no_other(plain):
    def change(study, entry, is_wanted):
        return study.decide(**with_entry(study, entry, is_wanted))

    own, other = Entry("calibration"), Entry("calibration", about={"model": "lda"})
    both = change(plain, other, True)
    assert [each for each in titles(both) if each not in titles(plain)] == ["Calibration: with lda"]
    assert both.model == "logistic" and "Calibration" in titles(both)
    (of_lda,) = (each for each in both.every_analysis() if each.name == "calibration_2")
    assert of_lda.text == plain.decide(model="lda").analysis("calibration").text

    assert set(titles(both)) - set(titles(change(both, own, False))) == {"Calibration"}
    neither = change(change(both, own, False), other, False)
    assert neither.given.omit == ("calibration",)
    assert change(neither, own, True).given == plain.given
    # Once lda is delivered, the two entries say the same.
    assert titles(both.decide(model="lda")).count("Calibration") == 1


@pytest.mark.parametrize(
    ("asked", "why"),
    [
        ({"gap": {}}, "gaps"),
        ({"gaps": [{"colum": "job"}]}, "colum"),
        ({"gaps": ["job"]}, "extra_analyses"),
        ({"gaps": {"about": {"rule": "costs"}}}, "about"),
        ({"gaps": {"about": {"model": "forest"}}}, "forest"),
    ],
)
def test_a_request_that_cannot_be_met_is_refused_at_once(plain, asked, why):
    with pytest.raises(ac.InputError, match=why):
        plain.decide(extra_analyses=asked)

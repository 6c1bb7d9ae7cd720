import pytest
from sklearn.linear_model import LogisticRegression

import assess_core as ac
from assess_core.data.source import Source
from assess_core.reading import ReadOptions
from tests.app.test_data import upload
from tests.app.work import HEART, reopened, workspace_for
from tests.worlds import patients

SOURCE = Source("heart.csv", ReadOptions(missing=["-9"]))


@pytest.fixture(scope="module")
def heart():
    return ac.assess(ac.Dataset(HEART, "disease"), ["baseline", "logistic", "tree"], ac.KFold(3))


def test_it_opens_with_the_expected_performance_and_the_odds_ratios(dashboard, heart):
    page = dashboard("deliver", workspace=reopened(heart))
    assert f"Expect an AUC of {heart.after_selection().estimate:.2f}"[:-1] in page.text
    assert "refitted on all 303 rows" in page.open_tab("deliver", "The final model").text
    assert "Odds ratio" in page.app.table[0].value
    page.set("selectbox", "Model", "tree")
    assert "the verdict recommends logistic" in page.text
    assert page.workspace.study.decisions["model"] == "tree"


def test_a_study_brings_back_its_judging_decisions_and_reading(dashboard, heart):
    decisions = {"rule": "youden", "judging": {"metric": "brier", "level": 0.9, "negligible": 0.2}}
    page = dashboard("compare", workspace=reopened(heart, decisions, SOURCE))
    assert not page.workspace.is_stale
    summary = page.workspace.study
    assert (summary.decisions, summary.source) == (decisions, SOURCE)


@pytest.mark.parametrize(
    "decisions", [{"rule": "dice"}, {"judging": {"level": "high"}}, {"judging": {"level": 7}}]
)
def test_a_study_with_impossible_choices_is_refused(decisions, heart):
    with pytest.raises(ac.InputError):
        reopened(heart, decisions)


def test_scores_follow_the_cut_off_and_a_refusal_names_its_cause(dashboard, heart):
    frame, workspace = HEART.head(40), reopened(heart)
    page = dashboard("deliver", workspace=workspace)

    def score(table):
        page.open_tab("deliver", "Score a new file").app.file_uploader[0].upload(
            "new.csv", table.to_csv(index=False).encode()
        )
        return page.settle().text

    assert "lacks 'age'" in score(frame.drop(columns="age"))
    assert "40 rows scored with logistic" in score(frame)
    workspace.decide("the cut-off", threshold=0.0)
    assert "40 (100%) called 'yes'" in page.settle().text


def test_a_custom_estimator_says_why_it_has_no_final_model(dashboard):
    result = ac.assess(ac.Dataset(HEART, "disease"), [LogisticRegression()], ac.Holdout())
    page = dashboard("deliver", workspace=reopened(result))
    assert "but not its code" in page.open_tab("deliver", "The final model").text


@pytest.mark.parametrize(
    ("example", "models", "shown"),
    [
        ("auto", ["linear"], "The change is how much mpg grows"),
        ("penguins", ["lda"], "lda is refitted on all 344 rows"),
        ("markers", [ac.Score("radius")], "nothing is fitted"),
        ("heart", [ac.Model("knn", params={"weights": "nonsense"})], "Every model failed"),
    ],
)
def test_other_sorts_of_run(example, models, shown, dashboard, example_data):
    result = ac.assess(example_data(example), models, ac.Holdout())
    page = dashboard("deliver", workspace=reopened(result))
    assert shown in page.open_tab("deliver", "The final model").text


def test_a_leak_is_named_before_anything_is_handed_over(dashboard):
    frame = HEART.assign(treated=lambda rows: rows["disease"] == "yes")
    result = ac.assess(ac.Dataset(frame, "disease"), ["ridge"], ac.Holdout())
    assert any(
        "treated" in error.value for error in dashboard("deliver", workspace=reopened(result)).app.error
    )


def test_the_model_goes_out_as_sql_or_as_a_card(dashboard, heart):
    page = dashboard("deliver", workspace=reopened(heart)).open_tab("deliver", "SQL")
    page.set("text_input", "Table", "clinic.visits")
    assert 'FROM "clinic"."visits"' in page.app.code[0].value
    assert "The card's held-out AUC" in page.open_tab("deliver", "Points card").text


def test_months_that_are_scored_in_turn_are_watched_together(dashboard):
    workspace = workspace_for(ac.Dataset(patients(600, 0), "y"), ["logistic"], ac.KFold(3))
    page = dashboard("deliver", workspace=workspace).open_tab("deliver", "Score a new file")
    upload(page, patients(600, 1), "january.csv")
    upload(page, patients(5, 2).drop(columns="a"), "wrong.csv")
    assert "decayed since february" in upload(page, patients(600, 3, strength=0), "february.csv").text
    assert "decayed" not in page.click("Forget january.csv").text

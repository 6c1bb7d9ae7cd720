import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app import choices
from assess_app.data import changes, loading
from assess_app.plan.models import add_model
from assess_core.data.mends import Mend
from assess_core.examples import EXAMPLES
from tests.app.work import HEART, uploaded, workspace_for
from tests.worlds import GRADES, ratings


@pytest.fixture(scope="module")
def _loaded():
    return uploaded(HEART)


@pytest.fixture
def loaded(dashboard, _loaded):
    """The Data page, once the heart table has been uploaded."""
    return dashboard("data", workspace=_loaded.copy(), run=False)


@pytest.fixture
def page(dashboard):
    return dashboard("data")


def upload(page, content, name="table.csv", *, nth=0):
    if isinstance(content, pd.DataFrame):
        content = content.to_csv(index=False).encode()
    page.app.file_uploader[nth].upload(name, content)
    return page.settle()


def make(page, names, wanted):
    page.widget("text_input", "Names or ranges of columns").set_value(names)
    page.widget("selectbox", "Make them").set_value(wanted)
    return page.click("Apply")


def read_again(page, kind, label, value):
    page.widget(kind, label).set_value(value)
    return page.click("Read the file again")


def test_an_example_reaches_results_in_one_click(page):
    assert {button.key for button in page.app.button} >= {f"example.{key}" for key in EXAMPLES}
    page.app.button(key="example.markers").click()
    assert page.settle().workspace.run.result.names == ["radius", "concavity", "texture"]


@pytest.mark.parametrize("key", EXAMPLES)
def test_an_example_passes_every_check_and_shows_its_credit(dashboard, key):
    page = dashboard("data", key, run=False)
    assert not (page.app.error or page.app.warning or page.app.info)
    assert EXAMPLES[key].credit in page.text
    assert "Guessed" not in page.text


def test_guesses_are_marked_until_they_are_changed(loaded):
    assert "Predicting whether disease is 'yes' (139 of 303 rows" in loaded.text
    assert loaded.text.count("Guessed") == 2
    assert loaded.set("selectbox", "Event class", "no").workspace.choices.data.positive == "no"
    assert loaded.text.count("Guessed") == 1
    assert loaded.set("selectbox", "Outcome", "age").workspace.choices.data.kind == "numeric"
    assert [model.key for model in loaded.workspace.choices.models].count("linear") == 1


def test_one_class_can_be_judged_against_the_rest(dashboard):
    page = dashboard("data", "penguins", run=False).set("selectbox", "Predict it as", "binary")
    assert page.set("selectbox", "Event class", "Adelie").workspace.choices.data.classes == (
        "not Adelie",
        "Adelie",
    )
    assert page.set("selectbox", "Predict it as", "multiclass").workspace.choices.data.kind == "multiclass"


def test_a_number_with_many_values_can_be_predicted_as_an_amount(dashboard):
    page = dashboard("data", "auto", run=False).set("selectbox", "Predict it as", "amount")
    assert page.workspace.choices.data.kind == "amount"


def test_a_file_is_read_once(page, heart, monkeypatch):
    calls = []
    monkeypatch.setattr(
        choices, "read_table", lambda *args, **options: calls.append(1) or ac.read_table(*args, **options)
    )
    make(upload(page, heart).settle(), "age", "ignored").go("plan").go("data")
    assert len(calls) == 1


def test_fixes_take_one_click_and_keep_each_other(page, heart):
    heart["treated"] = heart.disease
    heart["cholesterol"] = heart.cholesterol.astype(object).mask(heart.index == 3, "OK")
    heart["patient"] = heart.index // 3
    upload(page, heart.rename(columns={"disease": "outcome"}))
    assert "'treated' restates the outcome" in page.app.warning[0].value
    page.click("No, ignore this column")
    data = page.workspace.choices.data
    assert (data.roles.exclude, data.roles.group) == (("treated",), "patient")
    assert np.isnan(data.frame.cholesterol[3])
    assert not (page.app.error or page.app.warning)


def test_many_columns_are_chosen_by_ranges(dashboard):
    page = dashboard("data", "heart")
    make(page, "age-chest_pain, st_*", "the only predictors")
    assert page.workspace.choices.data.predictors == ("age", "sex", "chest_pain", "st_depression", "st_slope")
    assert page.workspace.is_stale
    make(page, "cholesterol", "existing score")
    assert page.workspace.sketch().completed().candidates[-1] == ac.Score("cholesterol")


def test_an_ignored_column_also_leaves_models_that_name_their_columns(loaded):
    add_model(loaded.workspace, ac.Model("lda", name="two", columns=["age", "sex"]))
    add_model(loaded.workspace, ac.Model("lda", name="one", columns=["age"]))
    last = make(loaded, "age", "ignored").workspace.choices.models[-1]
    assert (last.name, last.columns) == ("two", ("sex",))
    assert "With no column left, one left the plan" in loaded.text


@pytest.mark.parametrize(
    ("names", "wanted", "cause"),
    [
        ("cholestrol", "ignored", "Did you mean 'cholesterol'?"),
        ("sex", "weight", "must be numbers"),
        ("sex", "existing score", "holds text"),
        ("sex, age", "group", "Only one column"),
        ("", "the only predictors", "Type or paste"),
    ],
)
def test_a_refused_change_says_why_and_changes_nothing(loaded, names, wanted, cause):
    data = loaded.workspace.choices.data
    make(loaded, names, wanted)
    assert cause in loaded.text
    assert loaded.workspace.choices.data is data


def test_a_one_class_outcome_springs_back(page, heart):
    upload(page, heart.assign(site="A")).widget("selectbox", "Outcome").set_value("site")
    page.app.run()
    assert "only one class" in page.text
    assert page.widget("selectbox", "Outcome").value == "disease"


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.csv", b"\n", "The file is empty"),
        ("a.pkl", b"\x80\x04K\x01.", "pickle"),
        ("a.csv", b"x,y\n1,yes\n2,yes\n", "only one class"),
        ("a.assess", b"not a study", "cannot be opened"),
    ],
)
def test_a_bad_file_names_the_cause_and_earlier_work_stays(dashboard, name, content, cause):
    page = dashboard("data", "markers")
    data, result = page.workspace.choices.data, page.workspace.run.result
    upload(page, content, name)
    assert cause in page.text
    assert (page.workspace.choices.data, page.workspace.run.result, page.workspace.is_stale) == (
        data,
        result,
        False,
    )


def test_a_waiting_file_takes_another_outcome_or_is_discarded(page):
    upload(page, b"x,y\n1,yes\n2,yes\n")
    assert "only one class" not in page.click("Discard this file").text
    upload(page, b"x,y\n1,yes\n2,yes\n").set("selectbox", "Outcome in this file", "x")
    assert page.workspace.choices.data.outcome == "x"


def test_a_file_that_failed_is_retried_with_overrides(page, heart):
    upload(page, heart.to_csv(index=False, sep="^").encode())
    assert "only one column" in page.text
    page.widget("selectbox", "Separator").options.append("^")
    read_again(page, "selectbox", "Separator", "^")
    pd.testing.assert_frame_equal(page.workspace.choices.data.frame, heart)


def test_overrides_keep_the_roles_and_a_bad_one_changes_nothing(loaded):
    make(loaded, "age", "ignored")
    make(loaded, "vessels_coloured", "type category")
    data = read_again(loaded, "selectbox", "Keep all rows", "yes").workspace.choices.data
    assert (data.roles.exclude, data.frame.vessels_coloured.dtype) == (("age",), "str")
    assert loaded.workspace.choices.file.table.options.keep_all_rows
    read_again(loaded, "number_input", "Header row", 5000)
    assert loaded.app.error and loaded.workspace.choices.data is data


def test_a_test_file_waits_for_its_missing_column_and_can_be_removed(page, heart):
    upload(upload(page, heart[:200]), heart[200:].drop(columns="age"), "later.csv", nth=1)
    assert "lacks 'age'" in page.text
    make(page, "age", "ignored").click("Try again")
    assert page.workspace.sketch().completed().description.endswith("test file of 103 rows")
    make(page, "vessels_coloured", "type category")
    assert (page.workspace.choices.data.n_rows, page.workspace.choices.data.frame.vessels_coloured.dtype) == (
        303,
        "str",
    )
    assert page.click("Remove the test file").workspace.choices.data.n_rows == 200


def test_a_study_reopens_and_its_roles_can_be_changed(page, heart, tmp_path):
    result = ac.assess(ac.Dataset(heart[:200], "disease", test=heart[200:]), ["lda"])
    ac.save_study(result, tmp_path / "heart.assess")
    upload(page, (tmp_path / "heart.assess").read_bytes(), "heart.assess")
    pd.testing.assert_frame_equal(page.workspace.run.result.summary(), result.summary())
    data = make(page.go("data"), "age", "ignored").workspace.choices.data
    assert (data.n_rows, data.first_test_row, len(data.predictors)) == (303, 200, 4)


def test_clear_faults_are_cleaned_up_unasked_and_that_can_be_undone(page, heart):
    heart.loc[:9, "cholesterol"] = -99
    heart.loc[:19, "sex"] = heart["sex"].str.upper()
    upload(page, heart)
    assert page.workspace.choices.data.frame["sex"].nunique() == 2
    assert "The spellings are merged" in page.text
    assert page.workspace.choices.data.frame["cholesterol"].isna().sum() == 10
    assert "counts as missing" in page.text
    page.click("Undo this")
    assert page.workspace.choices.data.frame["sex"].nunique() == 4
    assert (page.click("Undo this").workspace.choices.data.frame["cholesterol"] == -99).sum() == 10


def test_every_kind_of_mend_is_made_on_the_page_and_can_be_removed(dashboard, heart):
    page = dashboard("data", workspace=workspace_for(ac.Dataset(heart, "disease")), run=False)

    def mend(kind, column, button, *entries):
        page.set("button_group", "What to clean up", kind)
        if column:
            page.set("selectbox", "Leave out the rows where" if "condition" in kind else "Column", column)
        for widget, label, value in entries:
            page.widget(widget, label).set_value(value)
        page.click(button)

    mend("Rows by number", None, "Leave out", ("text_input", "Rows to leave out", "1-3"))
    mend(
        "Rows by condition",
        "age",
        "Leave out",
        ("selectbox", "Comparison", ">"),
        ("text_input", "Value", "70"),
    )
    mend(
        "Missing code",
        "cholesterol",
        "Count it as missing",
        ("text_input", "Code for a missing value", "204"),
    )
    labels = ("multiselect", "Labels to merge", ["atypical angina"]), ("selectbox", "Into", "typical angina")
    mend("Merge labels", "chest_pain", "Merge", *labels)
    mend("Column type", "vessels_coloured", "Set the type", ("selectbox", "Read it as", "category"))
    expected = ac.Dataset(
        heart,
        "disease",
        leave_out=["1-3", "age > 70"],
        missing={"cholesterol": 204},
        merge={"chest_pain": {"atypical angina": "typical angina"}},
        types={"vessels_coloured": "category"},
    )
    assert page.workspace.choices.roles.mends == expected.roles.mends
    assert page.workspace.choices.data.n_rows == (heart["age"][3:] <= 70).sum()
    for _ in range(5):
        page.click("Remove")
    pd.testing.assert_frame_equal(page.workspace.choices.data.frame, heart)


def test_rows_left_out_by_number_come_back_when_the_numbers_change(loaded, heart):
    loaded.widget("text_input", "Rows to leave out").set_value("5")
    assert loaded.click("Leave out").workspace.choices.data.n_rows == 302
    loading.take_test_file(
        loaded.workspace, choices.File("test.csv", heart[:50].to_csv(index=False).encode())
    )
    changes.mend(loaded.workspace, Mend("leave_out", "", "310"))
    loading.use_test_file(loaded.workspace, None)
    assert [mend.value for mend in loaded.workspace.choices.roles.mends] == ["5"]
    assert "back in use" in loaded.settle().text


def test_a_test_file_without_the_outcome_is_offered_to_scoring(loaded, heart):
    upload(loaded, heart.drop(columns="disease"), "new.csv", nth=-2)
    assert loaded.click("Score it instead").workspace.view["deliver.file"].name == "new.csv"


def test_grades_are_proposed_and_put_in_order_on_the_page(page):
    upload(page, ratings(200, 0))
    assert page.workspace.choices.data.grades == tuple(GRADES) and "ordered grades" in page.text
    assert page.click("Reverse").workspace.choices.data.grades == tuple(GRADES[::-1])
    page.widget("selectbox", "Lowest grade").select("fair").run()
    assert page.workspace.choices.data.grades == ("fair", "excellent", "good", "poor")

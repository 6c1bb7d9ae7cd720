import pytest

import assess_core as ac
from assess_core.data.arguments import Roles
from assess_core.data.roles import ROLES, RolesAndScores

START = RolesAndScores(Roles("y", "yes"))
OF_TWO_CLASSES = [role for role in ROLES if role != "exposure"]


@pytest.mark.parametrize("first", [role for role in OF_TWO_CLASSES if role != "outcome"])
def test_a_column_has_only_the_role_that_it_was_last_given(frame, first):
    for second in OF_TWO_CLASSES:
        casting = START.giving(first, ["age"]).giving(second, ["age"])
        data = casting.leaving_as_is([Roles.EVERYTHING]).dataset(frame)
        assert casting.by_column(data)["age"] == second or data.roles.group == data.roles.segment == "age"
        assert ("age" in data.predictors) == (second == "predictor")
        # An outcome remembers that it was ignored, for when another takes its place.
        are_both = {first, second} == {"group", "segment"}
        assert are_both or second == "outcome" or casting == START.giving(second, ["age"])


def test_a_new_outcome_forgets_the_event_and_frees_the_old_one(frame):
    data = START.giving("outcome", ["region"]).dataset(frame)
    assert (data.kind, data.predictors) == ("multiclass", ("age", "income", "y"))


def test_only_these_predictors_leaves_other_roles_and_ids_alone(frame):
    frame["row"] = range(400)
    casting = START.giving("group", ["region"]).giving("existing score", ["income"])
    casting = casting.predicting_from(list(frame.columns), list(frame.columns))
    assert list(casting.by_column(casting.dataset(frame)).values()) == [
        "predictor",
        "existing score",
        "group",
        "outcome",
        "ignored",
    ]
    assert "row" in casting.giving("predictor", ["row"]).dataset(frame).predictors


@pytest.mark.parametrize(
    ("role", "columns", "cause"),
    [("group", ["age", "region"], "Only one"), ("ignored", ["y"], "is the outcome")],
)
def test_what_cannot_be_is_refused(role, columns, cause):
    with pytest.raises(ac.InputError, match=cause):
        START.giving(role, columns)

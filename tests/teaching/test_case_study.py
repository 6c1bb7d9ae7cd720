import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

import assess_core as ac
from assess_core.teaching import case_study


def test_table_one_follows_from_the_two_published_aucs():
    assert case_study.table_one().round(3).to_numpy().tolist() == [
        [0.829, 0.009, 0.812, 0.846],
        [0.830, 0.009, 0.813, 0.847],
    ]


def test_the_simulated_table_shows_what_the_paper_found():
    result = case_study.simulated_splits(10, 0.3, 0)
    summary = result.summary("auc")
    assert (summary["estimate"] < summary["apparent"] - 0.02).all()
    assert result.differences("auc")["p_value"].item() > 0.05
    scored = case_study.simulated_resubstitution().summary("auc")
    assert scored["estimate"].tolist() == pytest.approx(summary["apparent"].tolist())


def test_resubstitution_keeps_a_tables_weights_and_groups(example_data):
    heart = example_data("heart")
    rows = np.arange(len(heart.frame))
    data = ac.Dataset(
        heart.frame.assign(w=1 + rows % 5, g=rows // 3), "disease", "yes", weight="w", group="g"
    )
    fitted = case_study.ten_splits(data, 3, 0.3, 0, ac.Runtime(workers=1))
    scored = case_study.resubstitution(fitted)
    expected = roc_auc_score(
        data.target.codes, fitted.predictions["LDA"].apparent, sample_weight=data.weights
    )
    assert scored.summary("auc").loc["LDA", "estimate"] == pytest.approx(expected)
    assert np.array_equal(scored.data.groups, data.groups)


def test_other_outcomes_are_refused(example_data):
    with pytest.raises(ac.InputError, match="two classes"):
        case_study.ten_splits(example_data("auto"), 3, 0.3, 0, ac.Runtime())


@pytest.mark.parametrize(("columns", "negligible", "choice"), [(3, 0.01, "Full"), (22, 0.05, "Small")])
def test_the_razor_takes_the_small_model_only_when_its_loss_is_shown_to_be_negligible(
    columns, negligible, choice
):
    outcome = case_study.razor(columns, negligible, 0)
    assert outcome.verdict.recommended == choice
    assert (outcome.loss.value + outcome.loss.margin(0.95) <= negligible) == (choice == "Small")

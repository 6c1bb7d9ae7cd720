import numpy as np
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

import assess_core as ac
from tests.simulated import run, scored, two_classes

FRAME = two_classes(200, (1.5, 0.4, 0))
DATA = ac.Dataset(FRAME, "y", 1)
BROKEN = ac.Model(LogisticRegression(C=-1), name="broken")
FOLDS = ac.KFold(5, 2)


def test_better_as_good_and_too_few_rows_are_told_apart():
    best, y = FRAME["x0"], FRAME["y"]
    twin, rival = best - y / 100, np.roll(best, 2) - y / 10
    verdict = scored(y, best=best, twin=twin, rival=rival, noise=FRAME["x2"]).verdict()
    assert verdict.standings == {"best": "best", "twin": "as good", "rival": "unclear", "noise": "worse"}
    assert verdict.headline == "Use best. noise is ruled out; twin is as good; rival may be as good."


def test_the_answer_says_what_to_use_expect_lose_and_collect():
    x, y = FRAME["x0"], FRAME["y"]
    clear = scored(y, marker=x, weak=FRAME["x1"], noise=FRAME["x2"]).verdict()
    assert clear.headline == "Use marker. noise and weak are ruled out."
    assert (clear.loss_bound, clear.rows_to_settle) == (0, None)
    close = scored(y, marker=x, a=np.roll(x, 2) - y / 10, b=np.roll(x, 2) - y / 9).verdict()
    assert close.headline == "Use marker. b is ruled out; a may be as good."
    for words in ("Expect an AUC of", "marker is at most 0.0", f"about {close.rows_to_settle:,.0f} cases"):
        assert words in close.text


def test_the_simpler_model_is_recommended_only_within_the_negligible_difference():
    frame = two_classes(1000, (1.5, 0.5))
    result = run(ac.Dataset(frame, "y", 1), ["lda", ac.Model("lda", name="small", columns=["x0"])], FOLDS)
    reach = result.differences()["upper"].item()
    strict, lenient = (result.verdict(negligible=reach + step) for step in (-1e-6, 1e-6))
    assert (strict.best, strict.recommended, lenient.best, lenient.recommended) == (
        "lda",
        "lda",
        "lda",
        "small",
    )
    assert lenient.headline == "Use small: it is as good as lda, and simpler."


def test_of_equally_simple_models_the_better_figure_wins():
    verdict = scored(FRAME["y"], a=FRAME["x1"], b=FRAME["x0"], c=FRAME["x2"]).verdict(negligible=0.9)
    assert verdict.headline == "Use b. c and a are as good."


def test_simplicity_goes_by_size_and_not_by_the_catalogue():
    small = ac.Model("logistic", name="small", columns=["x0"])
    stump = ac.Model("tree", name="stump", params={"max_leaf_nodes": 2})
    wide = ac.Dataset(two_classes(200, (1.5, *[0] * 9)), "y", 1)
    assert run(DATA, ["lda", small], FOLDS).verdict(negligible=0.9).recommended == "small"
    assert run(wide, ["lda", "knn", stump], FOLDS).verdict(negligible=0.9).recommended == "stump"


def test_few_rows_never_favour_the_simpler_model():
    data = ac.Dataset(two_classes(60, (1.2, 0.8)), "y", 1)
    verdict = run(data, ["lda", ac.Model("lda", name="small", columns=["x0"])], FOLDS).verdict()
    assert (verdict.recommended, verdict.standings["small"]) == ("lda", "unclear")


def test_a_markers_threshold_is_not_applied_to_the_baseline():
    result = scored(FRAME["y"], marker=FRAME["x0"] + 15)
    assert result.verdict("error", threshold=15.7).beats_baseline


def test_each_score_can_have_its_own_threshold():
    result = scored(FRAME["y"], grams=1000 * FRAME["x0"], kilos=FRAME["x0"])
    assert "units may pick the winner" in result.verdict("error", threshold=0.7).text
    own = {"grams": 700, "kilos": 0.7}
    errors = result.summary("error", thresholds=own)["estimate"]
    assert list(errors) == pytest.approx([((FRAME["x0"] >= 0.7) != FRAME["y"]).mean()] * 2)
    assert not ac.Study(result, {"judging": {"metric": "error", "thresholds": own}}).verdict.cautions


def test_a_winner_with_bad_probabilities_gets_a_caution():
    frame = two_classes(2000, (1.2, 0.5))
    risk = frame["x0"] * 1.2 - 0.7
    frame = frame.assign(fair=expit(risk), bold=expit(5 * (risk + frame["x1"] / 2)))
    result = run(
        ac.Dataset(frame, "y", 1), [ac.Score(name, is_probability=True) for name in ("fair", "bold")]
    )
    assert result.verdict().recommended == "bold" and "badly calibrated" in result.verdict().text
    assert "badly calibrated" not in result.verdict("log_loss").text


def test_the_words_fit_what_was_done():
    assert (
        "eld-out"
        not in ac.Study(scored(FRAME["y"], a=FRAME["x0"], b=FRAME["x1"])).analysis("comparison").text
    )
    text = ac.Study(run(DATA, ["lda"], ac.Bootstrap(20))).analysis("comparison").text
    assert ".632+ AUC" in text and "no fit saw" not in text
    notes = run(DATA, [ac.Model("knn", params={"n_neighbors": 900})], FOLDS).notes()
    assert any("900 neighbours" in note for note in notes)


def test_lower_is_better_for_a_loss():
    verdict = run(DATA, ["lda", ac.Model("lda", name="small", columns=["x1"])], FOLDS).verdict("brier")
    assert verdict.headline == "Use lda. small is ruled out."


@pytest.mark.parametrize(
    ("models", "headline", "best"),
    [
        (["lda"], "Use lda. It beats the baseline, which ignores the predictors.", "lda"),
        (["baseline", "lda"], "Use lda. It beats the baseline, which ignores the predictors.", "lda"),
        (["baseline"], "Only the baseline, which ignores the predictors, has a figure for AUC.", "baseline"),
        ([BROKEN], "The held-out AUC is undefined for every model.", None),
    ],
)
def test_headlines_with_little_to_compare(models, headline, best):
    verdict = run(DATA, models, FOLDS).verdict()
    assert (verdict.headline, verdict.best, verdict.recommended) == (headline, best, best)


def test_scores_in_the_same_order_share_the_lead_and_are_not_called_held_out():
    verdict = scored(FRAME["y"], a=FRAME["x0"], b=np.exp(FRAME["x0"])).verdict()
    assert verdict.standings == {"a": "best", "b": "as good"}
    assert verdict.details[0].startswith("a and b share the best AUC")
    assert "leads" not in verdict.text


@pytest.mark.parametrize(("sign", "advice"), [(-1, "that way, reverse it."), (1, "do not reverse")])
def test_a_score_that_runs_backwards_is_not_flipped_but_gets_a_hint(sign, advice):
    data = ac.Dataset(FRAME.assign(s=sign * FRAME["x0"]), "y", 1)
    result = run(data, [ac.Score("s", higher_is_positive=sign < 0)])
    assert result.summary()["estimate"].item() < 0.25
    assert not result.verdict().beats_baseline
    assert advice in result.verdict().cautions[0]


@pytest.mark.parametrize("metric", ["auc", "ks", "average_precision", "error"])
def test_sixty_rows_and_a_hundred_noise_columns_make_no_claim_of_signal(metric):
    data = ac.Dataset(two_classes(60, [0] * 100), "y", 1)
    result = run(data, ["baseline", "lda", "ridge"], FOLDS)
    assert result.summary("auc").loc["ridge", "apparent"] > 0.95
    assert result.verdict(metric).headline.startswith("No model is shown to beat the baseline")
    assert "better than baseline" not in result.verdict(metric).text


def test_many_rows_in_few_groups_are_still_too_few():
    data = ac.Dataset(FRAME.assign(g=np.arange(200) // 40), "y", 1, group="g")
    assert "only 5 groups of 'g'" in run(data, ["lda"]).verdict().cautions[0]


def test_a_strong_score_that_runs_backwards_takes_the_headline():
    verdict = scored(FRAME["y"], weak=FRAME["x1"], strong=-FRAME["x0"]).verdict()
    assert verdict.headline.startswith("Reverse strong before you choose")
    assert f"{roc_auc_score(FRAME['y'], FRAME['x0']):.2f}" in verdict.headline


def test_existing_scores_beside_a_model_also_get_delongs_test_on_all_rows():
    scores = [ac.Score("x0"), ac.Score("x2")]
    gap = run(DATA, scores).differences().iloc[0]
    said = run(DATA, ["lda", *scores], FOLDS).verdict().details[-1]
    assert "on all 200 rows" in said and "DeLong" in said
    assert f"x0 leads x2 by {gap['difference']:.3f}" in said


def test_a_score_that_was_reversed_by_mistake_is_not_told_to_be_reversed():
    verdict = run(DATA, [ac.Score("x0", higher_is_positive=False), ac.Score("x2")]).verdict()
    assert verdict.headline.startswith("Stop reversing x0")

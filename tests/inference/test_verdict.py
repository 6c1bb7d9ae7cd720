import numpy as np
import pytest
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
    assert verdict.headline == "best leads, but is not shown to be better than twin or rival."


def test_the_details_do_not_repeat_the_headline():
    x, y = FRAME["x0"], FRAME["y"]
    clear = scored(y, marker=x, weak=FRAME["x1"], noise=FRAME["x2"]).verdict()
    assert clear.headline == "Use marker: it is better than noise and weak."
    assert len(clear.details) == 1
    close = scored(y, marker=x, a=np.roll(x, 2) - y / 10, b=np.roll(x, 2) - y / 9).verdict()
    assert close.headline == "marker leads, but is not shown to be better than a or b."
    assert close.details[1:] == (
        "There are too few rows to tell it from a or b: a difference above 0.01 is not ruled out.",
        "If one must be chosen, use marker.",
    )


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
    assert "small is simpler." in lenient.details


def test_an_equally_simple_model_is_not_called_simpler():
    verdict = scored(FRAME["y"], a=FRAME["x1"], b=FRAME["x0"], c=FRAME["x2"]).verdict(negligible=0.9)
    assert verdict.headline == "Use a: it is as good as b, the best, and as simple."


def test_lower_is_better_for_a_loss():
    verdict = run(DATA, ["lda", ac.Model("lda", name="small", columns=["x1"])], FOLDS).verdict("brier")
    assert verdict.headline == "Use lda: it is better than small."


@pytest.mark.parametrize(
    ("models", "headline", "best"),
    [
        (["lda"], "lda beats the baseline, which ignores the predictors.", "lda"),
        (["baseline", "lda"], "lda beats the baseline, which ignores the predictors.", "lda"),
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
    assert "only 5 tested groups" in run(data, ["lda"]).verdict().cautions[0]


def test_a_strong_score_that_runs_backwards_takes_the_headline():
    verdict = scored(FRAME["y"], weak=FRAME["x1"], strong=-FRAME["x0"]).verdict()
    assert verdict.headline.startswith("Reverse strong before you choose")
    assert f"{roc_auc_score(FRAME['y'], FRAME['x0']):.2f}" in verdict.headline


def test_existing_scores_beside_a_model_also_get_delongs_test_on_all_rows():
    scores = [ac.Score("x0"), ac.Score("x2")]
    gap = run(DATA, scores).differences().iloc[0]
    said = run(DATA, ["lda", *scores], FOLDS).verdict().details[-1]
    assert "on all 200 rows" in said and "DeLong" in said
    assert f"x0 less x2 is {gap['difference']:.3f}" in said


def test_a_lead_that_holms_adjustment_takes_away_is_explained():
    y, best = FRAME["y"], FRAME["x0"]
    result = scored(y, best=best, **{f"rival{n}": np.roll(best, 2) - y * (0.4 + n / 1000) for n in range(5)})
    pairs = result.differences().query("model == 'best'")
    level = 1 - (pairs["p_value"].max() * pairs["p_adjusted"].min()) ** 0.5
    assert "could be luck among 15 pairs" in result.verdict(level=level).text


def test_a_score_that_was_reversed_by_mistake_is_not_told_to_be_reversed():
    verdict = run(DATA, [ac.Score("x0", higher_is_positive=False), ac.Score("x2")]).verdict()
    assert verdict.headline.startswith("Stop reversing x0")

"""Free text and untidy labels predict by their words, which each training part weighs for itself."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline

import assess_core as ac
from assess_core.study.download import data_in_the_model
from assess_core.words import words_in
from tests.simulated import FILLERS, flights, run, single_models, texts

REMARKS = flights(500)[["remark", "late"]]


def test_words_do_as_well_as_scikit_learns_own_pipeline():
    folds = StratifiedKFold(4)
    peer = make_pipeline(TfidfVectorizer(), LogisticRegression())
    theirs = cross_val_score(peer, REMARKS["remark"], REMARKS["late"], cv=folds, scoring="roc_auc").mean()
    assert run(ac.Dataset(REMARKS, "late"), ["logistic"], folds).summary()["estimate"].item() > theirs - 0.04


@pytest.mark.parametrize("outcome", ["late", "fare", "kind"])
def test_every_model_takes_dates_text_and_a_large_category(outcome):
    frame = flights(200).assign(shop=[f"s{each}" for each in np.random.default_rng(0).zipf(1.2, 200) % 120])
    data = ac.Dataset(frame.assign(kind=np.array(list("abc"))[frame.index % 3]), outcome, as_is=True)
    small = {"n_estimators": 5, "max_iter": 5}
    models = [
        ac.Model(each.key, params={name: small[name] for name in small.keys() & each.parameters.keys()})
        for each in single_models(data.target)
    ]
    assert run(data, models, ac.Holdout()).failures.empty


def test_a_test_rows_text_and_outcome_teach_the_model_nothing():
    changed = REMARKS.copy()
    changed.loc[450:, ["remark", "late"]] = "storm unheard of words here", "no"
    split = [(np.arange(400), np.arange(400, 500))]
    first, second = (
        run(ac.Dataset(each, "late", "yes", as_is=True), ["ridge"], split).held_out_predictions("ridge")
        for each in (REMARKS, changed)
    )
    np.testing.assert_allclose(first["predicted"][:50], second["predicted"][:50], atol=1e-9)


def test_a_model_does_not_lean_on_words_that_are_noise():
    rng = np.random.default_rng(0)
    x = rng.normal(size=600)
    frame = pd.DataFrame({"x": x, "note": texts(rng, 600), "y": x + rng.normal(size=600)})
    models = ["linear", ac.Model("linear", name="without", columns=["x"])]
    with_text, without = run(ac.Dataset(frame, "y"), models, ac.KFold(5)).summary()["estimate"]
    assert with_text < 1.01 * without


def test_a_new_or_misspelt_label_is_placed_by_its_words():
    rng = np.random.default_rng(0)
    ranks, fields = rng.choice(["manager", "assistant"], 600), rng.choice(FILLERS, (600, 2))
    titles = [
        " ".join([*field[: 1 + place % 2], rank])
        for place, (field, rank) in enumerate(zip(fields, ranks, strict=True))
    ]
    frame = pd.DataFrame({"job": titles, "pay": 10 * (ranks == "manager") + rng.normal(size=600)})
    study = ac.Study(run(ac.Dataset(frame, "pay", as_is=True), ["lightgbm"], ac.KFold(2)))
    new = pd.DataFrame({"job": ["Regional MANAGER", "barel managr", "night assistant"]})
    np.testing.assert_allclose(study.score(new).frame["predicted_pay"], [10, 10, 0], atol=2)


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("passenger", "{0}, Mrs {1} {2}"),
        ("where", "{3} {0} Street, {1}"),
        ("last_name", "{0}"),
        ("E-mail", "{0}@b.org"),
    ],
)
def test_names_and_addresses_stay_out(name, pattern):
    rng = np.random.default_rng(0)
    cells = [pattern.format(*(each.title() for each in rng.choice(FILLERS, 3)), row) for row in range(500)]
    data = ac.Dataset(REMARKS.assign(**{name: cells}), "late")
    assert data.predictors == ("remark",)
    assert data.set_aside_columns[name] == "holds names or addresses"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Didn't ARRIVE, café", ["didn't", "arrive", "café"]),
        ("write to a.b@c.org or 07700900123 now", ["write", "to", "or", "now"]),
        ("很好 ok", ["很", "好", "ok"]),
        ("बहुत अच्छा", ["बहुत", "अच्छा"]),
    ],
)
def test_words_in_any_script_but_no_addresses_or_long_numbers(text, words):
    assert words_in(text) == words


def test_a_word_that_is_written_after_the_outcome_is_asked_about():
    is_marked = (REMARKS["late"] == "yes") & (REMARKS.index % 2 == 0)
    frame = REMARKS.assign(remark=REMARKS["remark"] + np.where(is_marked, " refunded", ""))
    (finding,) = [each for each in ac.check(ac.Dataset(frame, "late")) if each.question]
    assert "'remark' has the word 'refunded' in" in finding.message
    assert not [each for each in ac.check(ac.Dataset(REMARKS, "late")) if each.question]


def test_the_effect_of_a_text_names_its_words():
    study = ac.Study(run(ac.Dataset(REMARKS, "late", "yes"), ["ridge"], ac.KFold(2)))
    assert "where remark has 'storm'" in study.analysis("effects").text


def test_the_download_holds_common_words_and_no_text_and_loads_without_the_package(tmp_path):
    frame, new = flights(300), flights(40, seed=1)
    frame.loc[0, "remark"] += " Rumpelstiltskin"
    new.loc[:2, "remark"] = [None, "nothing that was seen", "STORM!"]
    new.to_csv(tmp_path / "new.csv", index=False)
    result, expected = run(ac.Dataset(frame, "late", "yes"), ["ridge", "lightgbm"], ac.KFold(2)), []
    for model in result.names:
        study = ac.Study(result).decide(model=model)
        content = pickle.dumps(study.final_model())
        assert b"storm" in content
        assert b"umpel" not in content
        assert not any(text.encode() in content for text in frame["remark"])
        assert "the words of 'remark'" in data_in_the_model(study)
        assert not study.final.cautions
        (tmp_path / model).write_bytes(content)
        scored = study.score(tmp_path / "new.csv")
        assert "unseen_category" not in {each.code for each in scored.findings}
        expected += list(scored.frame["probability_yes"])
    program = (
        "import sys, pickle, pandas; sys.modules['assess_core'] = None\n"
        "for name in sys.argv[1:]:\n"
        "    print(*pickle.load(open(name, 'rb')).predict_proba(pandas.read_csv('new.csv'))[:, 1])"
    )
    printed = subprocess.check_output([sys.executable, "-c", program, *result.names], cwd=tmp_path, text=True)
    np.testing.assert_allclose(np.array(printed.split(), float), expected, atol=1e-12)


def test_a_record_that_is_entered_again_with_a_new_date_and_remark_is_still_a_copy():
    first, later = flights(200), flights(200, seed=1)
    again = later.assign(fare=first["fare"], late=first["late"])
    frame = pd.concat([first, again]).assign(miles=np.tile(np.arange(200) * 1.7, 2)).drop(columns="id")
    units = ac.Dataset(frame, "late").units
    assert (units[:200] == units[200:]).all()


def test_a_subject_in_words_is_a_predictor_and_a_subjects_number_is_the_group():
    codes = np.random.default_rng(0).integers(len(FILLERS), size=500)
    topics = ac.Dataset(REMARKS.assign(subject=[f"About {FILLERS[code]}" for code in codes]), "late")
    assert "subject" in topics.predictors
    assert ac.Dataset(REMARKS.assign(subject=codes), "late").roles.group == "subject"


def test_a_column_called_email_is_read_where_it_holds_the_messages():
    messages = (REMARKS["remark"] + " ") * 3
    assert ac.Dataset(REMARKS[["late"]].assign(email=messages), "late").predictors == ("email",)

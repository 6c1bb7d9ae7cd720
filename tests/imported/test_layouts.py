"""What each column holds: proposed from its values, asked about, corrected and kept."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import accuracy_score, f1_score, mean_poisson_deviance, roc_auc_score

import assess_core as ac
from assess_app.command import main
from assess_core.imported.gathering import gather, prepared
from assess_core.imported.layout import ROLES, UnclearLayoutError, Use
from assess_core.imported.proposal import holds_predictions
from tests.imported import files, random_files
from tests.imported.test_files import by_hand, judged

TOOLS = Path(__file__).parent / "tools"
EXPECTED = json.loads((TOOLS / "expected.json").read_text())
ANSWERS = {"sas_output_level_0.csv": {"phat": "probability of 0"}}
"""The one file that could as well be a model that runs backwards."""


def figures_of(source, metric=None, **options):
    result = judged(source, **options)
    return result, sorted(result.summary(metric)["estimate"])


@pytest.mark.parametrize("name", EXPECTED)
def test_each_tools_own_file_gives_the_tools_own_figures(name):
    expected = EXPECTED[name]
    frame = prepared(ac.read_table(TOOLS / name).frame)
    assert holds_predictions(frame)
    result, figures = figures_of(frame, expected["metric"], layout=ANSWERS.get(name))
    assert (result.data.outcome, result.data.n_rows) == (expected["outcome"], expected["cases"])
    assert figures == pytest.approx(expected["figures"], abs=3e-4)  # Weka writes three decimals.
    assert {each.code for each in result.findings if each.severity != "info"} <= {"few_events"}


@pytest.mark.parametrize("name", ["caret_grid.csv", "pycaret3_two_classes.csv", "h2o_zero_one.csv"])
def test_a_file_that_a_european_spreadsheet_saved_gives_the_same_figures(name):
    saved = pd.read_csv(TOOLS / name).to_csv(sep=";", decimal=",", index=False, lineterminator="\r\n")
    _, figures = figures_of(io.BytesIO(saved.encode("utf-8-sig")))
    assert figures == pytest.approx(EXPECTED[name]["figures"], abs=1e-6)


def answered(written):
    """The file's predictions, with the count of questions that had to be answered."""
    given = {}
    for n_questions in range(12):
        try:
            return ac.read_predictions(written.frame, layout=given), n_questions
        except UnclearLayoutError as unclear:
            columns = {column for answer in unclear.question.answers.values() for column in answer}
            given |= {column: written.layout.get(column, "other") for column in columns}
    raise AssertionError("The questions never end.")


@pytest.mark.parametrize("seeds", np.arange(36).reshape(4, -1).tolist())
def test_a_random_layout_is_read_right_or_asked_about(seeds):
    for seed in seeds:
        written = random_files.write(seed)
        given, _ = answered(written)
        result = ac.assess(given.data, given.models)
        figures = sorted(result.summary("auc" if result.data.classes else "rmse")["estimate"])
        assert figures == pytest.approx(written.figures, abs=2e-4), (seed, given.layout)
        assert result.data.n_rows == written.n_cases, (seed, given.layout)


@pytest.mark.parametrize("role", ROLES)
def test_a_use_reads_back_from_its_text(role):
    for use in (Use(role), Use("probability", "grade: A of B", "glm: small"), Use("fold", "10")):
        assert Use.from_text(str(use)) == use


@pytest.fixture
def rows():
    rng = np.random.default_rng(0)
    risk = rng.beta(2, 4, 400).round(4)
    return pd.DataFrame({"truth": (rng.random(400) < risk) * 1, "risk": risk})


def test_a_probability_that_runs_backwards_is_asked_about_in_each_front(rows, tmp_path, capsys):
    rows.assign(risk=1 - rows["risk"]).to_csv(source := tmp_path / "p.csv", index=False)
    right = roc_auc_score(rows["truth"], rows["risk"])
    with pytest.raises(ac.InputError, match=r"(?s)Which class.*layout=\{'risk': 'risk: probability of 0'\}"):
        ac.read_predictions(source)
    for label, expected in (("0", right), ("1", 1 - right)):
        assert figures_of(source, layout={"risk": f"probability of {label}"})[1] == pytest.approx([expected])
    assert main(["run", str(source), "--predictions"]) == 2
    assert "--layout risk 'risk: probability of 0'" in capsys.readouterr().err
    assert main(["run", str(source), "--layout", "risk", "probability of 0"]) == 0
    assert f"{right:.3f}" in capsys.readouterr().out


def test_the_other_class_as_the_event_does_not_turn_a_model_round(rows):
    given = ac.read_predictions(rows)
    turned = ac.assess(ac.Dataset(given.frame, "truth", positive=0), given.models)
    assert turned.summary()["estimate"].item() == pytest.approx(roc_auc_score(rows["truth"], rows["risk"]))


@pytest.mark.parametrize("is_one_cut", [True, False])
def test_a_model_is_judged_by_its_own_labels_until_a_threshold_is_set(rows, is_one_cut):
    cuts = 0.2 if is_one_cut else np.resize([0.15, 0.3], 400)
    rows["risk_pred"] = (rows["risk"] >= cuts) * 1
    study = ac.Study(judged(rows))
    study.save(saved := io.BytesIO())
    own = f1_score(rows["truth"], rows["risk_pred"])
    for each in (study, ac.load_study(io.BytesIO(saved.getvalue()))):
        assert each.result.summary("f1")["estimate"].item() == pytest.approx(own)
        assert each.decision.rates.loc["f1", "estimate"] == pytest.approx(own)
        assert "labels that came with risk" in each.analysis("threshold").text
        assert each.source.layouts == {"model 1": ac.read_predictions(rows).layout}
    assert study.decision.threshold == 0.2 or not is_one_cut
    at_a_half = f1_score(rows["truth"], rows["risk"] >= 0.5)
    assert study.result.summary("f1", threshold=0.5)["estimate"].item() == pytest.approx(at_a_half)
    assert study.decide(threshold=0.5).decision.rates.loc["f1", "estimate"] == pytest.approx(at_a_half)


def test_labels_of_several_classes_need_not_be_the_likeliest():
    frame = files.mlr3(files.long_table("four", n_repeats=1).query("model == 'net'")).drop(
        columns="iteration"
    )
    frame["response"] = frame["response"].mask(frame["prob.low"] > 0.1, "low")
    study, right = ac.Study(judged(frame)), accuracy_score(frame["truth"], frame["response"])
    assert study.result.summary("accuracy")["estimate"].item() == pytest.approx(right)
    assert np.trace(study.class_decision.confusion) / 400 == pytest.approx(right)


def test_a_confidence_in_labels_that_were_cut_low_can_be_under_a_half(rows):
    label = rows["risk"] >= 0.25
    frame = pd.DataFrame({"y": rows["truth"], "prediction_label": label * 1})
    frame["prediction_score"] = rows["risk"].where(label, 1 - rows["risk"])
    assert figures_of(frame)[1] == pytest.approx([roc_auc_score(rows["truth"], rows["risk"])])


@pytest.mark.parametrize(("n_repeats", "n_folds"), [(1, 5), (2, 5), (1, 3)])
def test_each_model_is_judged_in_its_own_folds(n_repeats, n_folds):
    table = files.long_table(n_repeats=n_repeats)
    is_net = table["model"] == "net"
    table.loc[is_net, "fold"] = (table["case"] * table["repeat"] + table["case"] // 7)[is_net] % n_folds + 1
    # A shift within each fold changes no rank there, but spoils the ranking in any other folds.
    table.loc[is_net, "value"] = (table["value"] + table["fold"])[is_net] / 6
    result = judged(files.scikit_learn(table))
    assert result.summary()["estimate"].to_dict() == pytest.approx(by_hand(table, "binary").to_dict())
    alone = judged(files.scikit_learn(table[is_net]), layout={"y_proba": "probability of bad"}).summary()
    np.testing.assert_allclose(
        result.summary().loc[["net"], ["lower", "upper"]], alone[["lower", "upper"]], atol=2e-3
    )
    gap = result.differences().query("model == 'boost' and other == 'net'")
    unpaired = np.hypot(*result.summary().eval("upper - lower")[["boost", "net"]])
    assert gap.eval("upper - lower").item() < 0.75 * unpaired  # The models share most of their noise.
    study = ac.Study(result).decide(model="net", segment="region")
    study.report(io.BytesIO())
    study.save(saved := io.BytesIO())
    pd.testing.assert_frame_equal(
        ac.load_study(io.BytesIO(saved.getvalue())).result.summary(), result.summary()
    )


@pytest.mark.parametrize("kind", ["binary", "numeric"])
@pytest.mark.parametrize("tool", [files.caret, files.mlr3])
def test_repeats_without_ids_count_each_case_once(kind, tool):
    named = tool(files.long_table(kind, n_repeats=4).query("model == 'net'"))
    frame = named.drop(columns=["rowIndex", "row_ids"], errors="ignore")
    layout = {"iteration": "fold of 4 repeats"} if (kind, tool) == ("binary", files.mlr3) else None
    if layout:
        with pytest.raises(ac.InputError, match="repeats over the same cases"):
            ac.read_predictions(frame)
    result = judged(frame, layout=layout)
    assert result.data.n_rows == 400
    np.testing.assert_allclose(result.summary().iloc[:, :3], judged(named).summary().iloc[:, :3], rtol=0.01)


def test_ordinary_columns_stay_as_segments_and_doubtful_ones_are_asked_about(rows):
    rng = np.random.default_rng(1)
    frame = rows.assign(region=rng.choice(["north", "south"], 400), svm=8 * rows["risk"] - 3)
    study = ac.Study(judged(frame))
    assert study.result.names == ["risk", "svm"] and study.segment_columns == ["region"]
    frame["rule"] = (rows["risk"] + rng.normal(0, 0.1, 400) > 0.35) * 1
    with pytest.raises(ac.InputError, match="Does 'rule' hold a model's predictions"):
        ac.read_predictions(frame)
    assert judged(frame, layout={"rule": "label"}).names == ["risk", "svm", "rule"]


def test_risks_are_judged_at_their_own_horizon():
    rng = np.random.default_rng(0)
    hazard = np.exp(rng.normal(-7, 0.8, 600))
    ends, lost = rng.exponential(1 / hazard), rng.uniform(100, 2000, 600)
    frame = pd.DataFrame({"time": np.minimum(ends, lost).round(1), "status": (ends < lost) * 1})
    risk = 1 - np.exp(-730 * hazard)
    data = ac.Dataset(frame.assign(p=risk), "status", horizon={"time": 730})
    expected = ac.assess(data, [ac.Predicted("p")]).summary("brier")["estimate"].tolist()
    with pytest.raises(ac.InputError, match=r"(?s)By what time.*By 730"):
        ac.read_predictions(frame.assign(risk_730=risk))
    assert figures_of(frame.assign(p=risk), "brier", layout={"time": "follow-up to 730"})[1] == expected
    # As tidymodels writes them: the chance of surviving, for each of several times.
    long = pd.concat(
        frame.assign(**{".eval_time": t, ".pred_survival": np.exp(-t * hazard)}) for t in (365, 730)
    )
    with pytest.raises(ac.InputError, match=r"For which value of '\.eval_time'"):
        ac.read_predictions(long)
    assert figures_of(long, "brier", layout={".eval_time": "part, judging 730"})[1] == pytest.approx(expected)


def test_a_few_whole_numbers_are_counts_where_the_predictions_are_means():
    rng = np.random.default_rng(0)
    exposure = rng.uniform(0.1, 1, 3000).round(2)
    mean = exposure * np.exp(rng.normal(-1.5, 0.6, 3000))
    frame = pd.DataFrame({"exposure": exposure, "claims": rng.poisson(mean), "pred_glm": mean})
    assert ac.read_predictions(frame).data.kind == "numeric"
    given = gather([("p.csv", frame)], proposes_the_kind=True)
    assert (given.data.kind, given.roles.exposure) == ("count", "exposure")
    deviance = ac.assess(given.data, given.models).summary()["estimate"].item()
    assert deviance == pytest.approx(mean_poisson_deviance(frame["claims"], mean))


def test_grades_keep_their_order():
    grades = dict(zip(files.FOUR, ("good", "poor", "fair", "excellent"), strict=True))
    frame = files.long_table("four", n_repeats=1).replace(grades).rename(columns=grades)
    assert gather([("p.csv", frame)], proposes_the_kind=True).data.grades == (
        "poor",
        "fair",
        "good",
        "excellent",
    )


@pytest.mark.parametrize(
    ("layout", "message"),
    [
        ({"rsk": "score"}, "no column 'rsk'"),
        ({"risk": "chance"}, "cannot hold 'chance'"),
        ({"risk": "probability of maybe"}, "cannot be for 'maybe'"),
        ({"risk": "confidence"}, "Say which column holds that"),
        ({"risk": "outcome", "truth": "outcome"}, "Only one column can be the outcome"),
        ({"risk": "other"}, "looks like a prediction"),
        ({"truth": "part, judging test"}, "is never 'test'"),
    ],
)
def test_a_layout_that_cannot_be_is_refused_with_its_cause(rows, layout, message):
    with pytest.raises(ac.InputError, match=message):
        ac.read_predictions(rows, layout=layout)


@pytest.mark.parametrize(
    ("column", "labels", "is_clear"),
    [
        ("split", ("train", "oot"), True),
        ("cohort", ("derivation", "validation"), True),
        ("Partition", ("1_Training", "2_Testing"), True),
        ("_PartInd_", ("1", "0"), False),
        ("split", ("0", "1"), False),
        ("phase", ("train", "live"), False),
    ],
)
def test_training_rows_are_never_judged_in_silence(rows, column, labels, is_clear):
    frame = rows.assign(**{column: np.repeat(labels, [300, 100])})
    if not is_clear:
        with pytest.raises(ac.InputError, match="For which value"):
            ac.read_predictions(frame)
    layout = None if is_clear else {column: f"part, judging {labels[1]}"}
    assert figures_of(frame, layout=layout)[1] == pytest.approx([roc_auc_score(*rows[300:].to_numpy().T)])


@pytest.mark.parametrize("stray", [9, -1, "unknown"])
def test_a_stray_outcome_leaves_two_classes(rows, stray):
    frame = pd.concat([rows, pd.DataFrame({"truth": [stray], "risk": [0.5]})])
    result, figures = figures_of(io.BytesIO(frame.to_csv(index=False).encode()))
    assert result.data.classes == ("0", "1")
    assert figures == pytest.approx([roc_auc_score(rows["truth"], rows["risk"])])


def test_a_patients_two_eyes_are_not_taken_for_two_models(rows):
    frame = pd.concat(
        rows.assign(patient_id=range(400), eye=eye, risk=rows["risk"] ** k) for k, eye in ((1, "L"), (2, "R"))
    )
    with pytest.raises(ac.InputError, match="What do those values tell apart"):
        ac.read_predictions(frame)
    result = judged(frame, layout={"eye": "other"})
    assert (len(result.names), result.data.n_rows, result.data.roles.group) == (1, 800, "patient_id")


def test_a_file_of_outcomes_takes_a_file_of_predictions(rows):
    frame = rows.assign(id=range(400))
    result = judged(frame[["id", "truth"]], frame[["id", "risk"]].sample(frac=1, random_state=0))
    assert result.summary()["estimate"].item() == pytest.approx(roc_auc_score(rows["truth"], rows["risk"]))


def test_unnamed_percentages_and_sampling_weights_are_found(rows):
    weights = np.where(rows["truth"], 1.0, 10.0) * np.resize([1, 2, 3], 400)
    frame = pd.DataFrame({"default": rows["truth"], "pd_old": 100 * rows["risk"], "sample_weight": weights})
    with pytest.raises(ac.InputError, match="Does 'pd_old' hold a model's predictions"):
        ac.read_predictions(frame)
    expected = roc_auc_score(rows["truth"], rows["risk"], sample_weight=weights)
    assert figures_of(frame, layout={"pd_old": "probability"})[1] == pytest.approx([expected])


def test_logits_are_refused_and_not_taken_for_probabilities():
    frame = files.long_table("four", n_repeats=1).query("model == 'net'")
    logits = np.log(frame[list(files.FOUR)]).add_prefix("logit_").assign(truth=frame["truth"])
    with pytest.raises(ac.InputError, match="softmax"):
        ac.read_predictions(logits)


def test_a_word_among_the_predictions_costs_only_its_row(rows):
    frame = rows.astype({"risk": object})
    frame.loc[0, "risk"] = "failed"
    result, figures = figures_of(frame)
    assert figures == pytest.approx([roc_auc_score(rows["truth"][1:], rows["risk"][1:])])
    assert "missing_predictions" in [each.code for each in result.findings]


@pytest.mark.parametrize("outcome", ["credit_risk", "decision", "paid"])
def test_one_models_probabilities_are_never_the_outcome_of_anothers(outcome):
    table = pd.read_csv(Path(ac.__file__).parent / "examples/credit_predictions.csv")
    given = ac.read_predictions(table.rename(columns={"credit_risk": outcome}))
    assert (given.data.outcome, [model.name for model in given.models]) == (outcome, ["current", "forest"])

import io
import json
import zipfile

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main
from assess_core.examples import EXAMPLES
from assess_core.imported.proposal import holds_predictions
from tests.imported import files


def judged(*frames, **options):
    given = ac.read_predictions(*frames, **options)
    return ac.assess(given.data, given.models)


def by_hand(table, kind):
    def figure(part):
        if kind == "binary":
            return files.auc((part["truth"] == "bad").to_numpy(), np.outer(part["value"], [-1, 1]))
        return files.auc(np.searchsorted(files.FOUR, part["truth"]), part[list(files.FOUR)].to_numpy())

    if kind == "numeric":
        return ((table["value"] - table["truth"]) ** 2).groupby(table["model"]).mean() ** 0.5
    return table.groupby(["model", "repeat", "fold"]).apply(figure).groupby("model").mean()


@pytest.mark.parametrize(
    ("tool", "kind"),
    [
        (files.caret, "four"),
        (files.caret, "numeric"),
        (files.tidymodels, "binary"),
        (files.tidymodels, "four"),
        (files.tidymodels, "numeric"),
        (files.mlr3, "four"),
        (files.scikit_learn, "numeric"),
    ],
)
def test_each_tools_long_file_gives_the_figures_of_its_own_folds(tool, kind):
    """The tests below read the other pairs of tool and kind."""
    table = files.long_table(kind)
    written = tool(table).sample(frac=1, random_state=0)
    assert holds_predictions(written)
    result = judged(io.BytesIO(written.to_csv(index=False).encode()))
    assert (result.data.n_rows, len(result.plan.splits), result.plan.splits.n_repeats) == (400, 10, 2)
    assert result.summary()["estimate"].to_dict() == pytest.approx(by_hand(table, kind).to_dict(), abs=1e-9)
    assert not [each for each in result.findings if each.severity != "info"]


def test_repeats_of_the_same_predictions_do_not_narrow_the_interval():
    once = files.long_table(n_repeats=1)
    thrice = pd.concat([once.assign(repeat=repeat) for repeat in (1, 2, 3)])
    summaries = [judged(files.caret(table)).summary() for table in (once, thrice)]
    pd.testing.assert_frame_equal(*summaries, atol=1e-3)


def test_a_fold_role_finds_the_cases_or_refuses_to_count_repeats_as_new_ones():
    frame = files.caret(files.long_table()).query("model == 'net'")
    model = ac.Predicted("bad", name="net")
    assert ac.assess(ac.Dataset(frame, "obs", "bad", fold="Resample"), [model]).data.n_rows == 400
    with pytest.raises(ac.InputError, match="no column says which rows are the same case"):
        ac.assess(ac.Dataset(frame.drop(columns="rowIndex"), "obs", "bad", fold="Resample"), [model])


@pytest.mark.parametrize(
    ("key", "scheme"), [("heart", ac.KFold(5, 3)), ("penguins", ac.KFold(4)), ("auto", ac.RepeatedHoldout(6))]
)
def test_our_own_export_reads_back_with_the_same_figures(key, scheme):
    result = ac.assess(ac.example(key), ["ridge", ac.Model("tree", name="small tree (2)")], scheme)
    ac.Study(result).export(file := io.BytesIO(), format="zip")
    again = judged(io.BytesIO(zipfile.ZipFile(file).read("held-out_predictions.csv")))
    assert again.names == result.names
    for metric in (None, *(["brier", "f1"] if result.data.classes else ["mae"])):
        ours, theirs = result.summary(metric), again.summary(metric)
        np.testing.assert_allclose(theirs["estimate"], ours["estimate"], rtol=1e-9)
        np.testing.assert_allclose(theirs["upper"] - theirs["lower"], ours["upper"] - ours["lower"], rtol=0.2)


def test_files_are_joined_by_their_ids_whatever_their_order():
    table = files.long_table(n_repeats=1)
    first = files.caret(table.query("model != 'net'"))
    second = table.query("model == 'net'").sample(frac=1, random_state=1)[["case", "value"]]
    result = judged(first, second.set_axis(["id", "p_net"], axis=1))
    assert result.summary()["estimate"].to_dict() == pytest.approx(by_hand(table, "binary").to_dict())


def test_ids_that_name_other_cases_are_refused():
    table = files.long_table(n_repeats=1)
    shifted = files.scikit_learn(table.query("model == 'net'")).eval("id = id - 1")
    with pytest.raises(ac.InputError, match="R counts from 1"):
        ac.read_predictions(files.caret(table), shifted)


def test_predictions_stand_beside_a_model_fitted_on_their_folds():
    data = ac.example("heart")
    ours = ac.assess(data, ["ridge"], ac.KFold(5)).held_out_predictions("ridge").set_index("row")
    frame = data.frame.assign(fold=ours["split"], theirs=ours["predicted"])
    result = ac.assess(
        ac.Dataset(frame, data.outcome, data.positive, fold="fold"), ["ridge", ac.Predicted("theirs")]
    )
    np.testing.assert_allclose(*(each.test for each in result.predictions.values()), atol=1e-7)
    assert result.verdict().text.count("cannot know whether") == 1


def wide():
    table = files.long_table(n_repeats=1)
    own = table.pivot(index=["case", "fold", "truth"], columns="model", values="value").add_prefix("p_")
    return own.reset_index().rename_axis(columns=None)


def four():
    return (
        files.mlr3(files.long_table("four", n_repeats=1))
        .query("learner_id == 'net'")
        .drop(columns="learner_id")
    )


def labels():
    return wide().assign(pred_rule=lambda rows: np.where(rows["p_net"] > 0.5, "bad", "good"))


def changed(frame, column, change, rows=slice(0, 29)):
    frame = frame.reset_index(drop=True)
    frame.loc[rows, column] = change(frame.loc[rows, column])
    return frame


@pytest.mark.parametrize(
    ("code", "count", "frame"),
    [
        ("missing_predictions", 30, lambda: changed(wide(), "p_net", lambda _: np.nan)),
        ("repeated_ids", 7, lambda: pd.concat([wide(), wide().head(7)])),
        ("repeated_ids", 7, lambda: pd.concat([wide(), wide().head(7)]).drop(columns="fold")),
        ("percentages", 400, lambda: wide().eval("p_net = 1 + 99 * p_net")),
        (
            "percentages",
            400,
            lambda: changed(four(), [f"prob.{each}" for each in files.FOUR], lambda p: 100 * p, slice(None)),
        ),
        ("not_probabilities", 30, lambda: changed(four(), "prob.low", lambda p: p + 0.2)),
        ("unknown_labels", 30, lambda: changed(labels(), "pred_rule", lambda label: label + "s")),
    ],
)
def test_each_fault_gets_a_count_and_a_fix_that_clears_it(code, count, frame):
    given = ac.read_predictions(frame())
    (finding,) = [each for each in ac.assess(given.data, given.models).checks() if each.code == code]
    assert len(finding.rows) == count and f"{count} rows" in finding.message
    data = ac.Dataset(given.frame, **given.roles.arguments | finding.fix.arguments)
    left = [
        model
        for model in given.models
        if finding.fix.role != "ignored" or model.columns != finding.fix.columns
    ]
    assert code not in [each.code for each in ac.assess(data, left).checks()]


def test_models_are_compared_on_the_cases_that_they_share():
    table = files.long_table()
    result = judged(files.mlr3(table.query("not (model == 'net' and case <= 20 and repeat == 2)")))
    assert result.summary()["estimate"].to_dict() == pytest.approx(
        by_hand(table.query("case > 20"), "binary").to_dict()
    )


def test_labels_are_judged_by_their_calls_and_never_ranked():
    result = judged(labels())
    assert result.default_metric == "balanced_accuracy"
    assert result.summary().loc["rule", "estimate"] == result.summary().loc["net", "estimate"]
    assert np.isnan(result.summary("auc").loc["rule", "estimate"])
    ac.Study(result).decide(model="rule").report(io.BytesIO())


@pytest.mark.parametrize("key", ["credit", "heart", "markers", "auto", "penguins", "direct_mail"])
def test_an_ordinary_table_is_not_taken_for_predictions(key):
    assert not holds_predictions(EXAMPLES[key].load())


@pytest.mark.parametrize("kind", ["binary", "four", "numeric"])
def test_the_command_judges_saves_and_scores(kind, tmp_path, capsys):
    files.scikit_learn(files.long_table(kind)).to_csv(source := tmp_path / "cv.csv", index=False)
    outputs = ["--save", str(tmp_path / "s.assess"), "--report", str(tmp_path / "r.html")]
    assert main(["run", str(source), "--predictions", "--margin", "0.02", "--json", *outputs]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert printed["analyses"]["champion"]["text"].startswith("Switch: boost is better than production.")
    study = ac.load_study(tmp_path / "s.assess")
    assert study.analysis("champion").text == printed["analyses"]["champion"]["text"]
    assert (tmp_path / "r.html").read_text().count("cannot know whether") == 1
    assert len(study.score(study.data.frame).frame) == 800


def wide_table(**names):
    rng = np.random.default_rng(0)
    risk = rng.uniform(0.05, 0.95, 300)
    frame = pd.DataFrame({"id": range(300), "truth": np.where(rng.random(300) < risk, "yes", "no")})
    return frame.assign(old=(risk + rng.random(300)) / 2, new=risk).rename(columns=names)


@pytest.mark.parametrize("new", ["new", "p_new"])
def test_a_model_needs_no_name_that_marks_it_as_a_prediction(new):
    frame = wide_table(old="production", new=new)
    given = ac.read_predictions(frame)
    assert [model.name for model in given.models] == ["production", "new"]
    assert given.layout["production"] == "production: probability of yes"
    assert holds_predictions(frame)


def test_a_share_that_is_no_prediction_is_not_taken_for_a_model():
    shares = (
        pd.DataFrame(np.random.default_rng(1).random((300, 8))).add_prefix("share of ").add_suffix(" used")
    )
    frame = wide_table(old="p_old", new="p_new").join(shares)
    assert [model.name for model in ac.read_predictions(frame).models] == ["old", "new"]
    assert not holds_predictions(frame.drop(columns=["p_old", "p_new"]))

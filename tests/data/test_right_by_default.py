"""The run that nobody adjusted gives the right answer, or opens with a question and both figures."""

import io
import json
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main
from assess_core.study.script import script
from tests.simulated import FILLERS, ONE_CORE, run, two_classes


def customers(n_customers=80, visits=5, name="customer", share=0.5, seed=0):
    """Each has measures of their own, and an outcome that is pure noise."""
    rng = np.random.default_rng(seed)
    owner = np.repeat(np.arange(n_customers), visits)
    x = rng.normal(size=(n_customers, 4))[owner] + rng.normal(0, 0.1, (len(owner), 4))
    left = (rng.random(n_customers) < share)[owner].astype(int)
    return pd.DataFrame(x).add_prefix("x").assign(**{name: [f"Person {each}" for each in owner]}, y=left)


def leaky(n_rows=300):
    frame = two_classes(n_rows, shifts=(0.6, 0.3))
    return frame.assign(refund=frame["y"] * 5 + np.random.default_rng(1).normal(size=n_rows))


def auc_of(data, model="knn"):
    return (
        run(data, [ac.Model(model, params={"n_neighbors": 3} if model == "knn" else {})], ac.KFold(5))
        .summary()
        .iloc[0]
    )


def reopened(result):
    ac.save_study(result, file := io.BytesIO())
    return ac.load_study(io.BytesIO(file.getvalue()))


def report_of(study):
    study.report(file := io.BytesIO())
    return file.getvalue().decode()


@pytest.mark.parametrize("name", ["customer", "v17"])
@pytest.mark.parametrize("role", [None, "exclude", "segment", "identifier"])
def test_repeated_customers_are_kept_together_whatever_else_the_column_is(name, role):
    data = ac.Dataset(customers(name=name), "y", **({role: name} if role else {}))
    figure = auc_of(data)
    assert figure["lower"] < 0.5 < figure["upper"]
    pd.testing.assert_series_equal(figure, auc_of(ac.Dataset(customers(name=name), "y", group=name)))
    assert [each.code for each in ac.check(data) if name in each.columns] == ["repeated_entity"]


@pytest.mark.parametrize("as_is", [True, ["customer"], "repeated_entity"])
def test_one_argument_undoes_it(as_is):
    data = ac.Dataset(customers(), "y", exclude="customer", as_is=as_is)
    assert auc_of(data)["estimate"] > 0.95 and not data.applied
    (finding,) = [each for each in ac.check(data) if each.code == "repeated_entity"]
    assert finding.severity == ("warning" if as_is is True else "info")


def test_as_is_refuses_a_name_that_is_neither_a_column_nor_a_code():
    with pytest.raises(ac.InputError, match="custmer"):
        ac.Dataset(customers(), "y", as_is=["custmer"])


def test_a_customers_other_name_and_stray_spellings_reach_no_report():
    frame = customers().assign(mail=lambda rows: rows["customer"].str.replace(" ", ".") + "@example.org")
    frame.loc[0, "customer"] = "PERSON 0"
    for roles in ({}, {"group": "customer"}):
        report = report_of(ac.Study(run(ac.Dataset(frame, "y", **roles), ["logistic"], ac.KFold(2))))
        assert not re.search(r"(?i)person[ .]\d", report)


def test_a_row_without_its_customer_is_still_used():
    frame = customers()
    frame.loc[::40, "customer"] = None
    data = ac.Dataset(frame, "y")
    assert data.n_rows == 400 and len(np.unique(data.groups)) == 80 + 10


def test_recordings_are_grouped_by_the_part_of_their_name_that_they_share():
    frame = customers(20, 10, share=0.75).drop(columns="customer")
    frame["file"] = [f"lab_{row // 10:02}_{row % 10}" for row in range(200)]
    assert (ac.Dataset(frame, "y").groups == np.arange(200) // 10).all()
    frame.iloc[:, :4] = np.random.default_rng(0).normal(size=(200, 4))  # Only the outcomes are alike now.
    assert (ac.Dataset(frame, "y").groups == np.arange(200) // 10).all()


def shops(n_shops, rows_each):
    rng, shop = np.random.default_rng(0), np.repeat(np.arange(n_shops), rows_each)
    a, b, noise = rng.normal(size=(3, len(shop)))
    sales = 2 * rng.normal(size=n_shops)[shop] + 0.3 * a + 0.6 * noise
    return pd.DataFrame({"shop": [f"Shop {each}" for each in shop], "a": a, "b": b, "y": sales})


def test_a_category_with_many_rows_for_each_level_stays_a_predictor():
    result = run(ac.Dataset(shops(25, 16), "y"), ["ridge"], ac.KFold(5))
    assert "shop" in result.data.predictors and result.verdict().headline.startswith("Use ridge")


def test_one_with_few_rows_for_each_level_gets_both_figures():
    frame, models = shops(40, 6), [ac.Model("ridge", params={"alpha": 0.1})]
    headline = run(ac.Dataset(frame, "y"), models, ac.KFold(5)).verdict().headline
    new = run(ac.Dataset(frame, "y", group="shop"), models, ac.KFold(5)).summary()["estimate"].item()
    assert headline.startswith("Will the model be used only on values of 'shop' that it has seen?")
    assert f"{new:.2f} on new ones" in headline


def test_a_second_file_with_the_same_customers_says_which_question_it_answers():
    frame = customers()
    later, said = frame.index % 5 == 4, "hold for values that were seen before"
    tested = ac.Study(run(ac.Dataset(frame[~later], "y", test=frame[later]), ["ridge"]))
    assert said in tested.analysis("comparison").text and said in tested.result.verdict().text
    study = ac.Study(run(ac.Dataset(frame[~later], "y"), ["ridge"], ac.KFold(5)))
    assert said in study.validate(frame[later]).analysis("cohort").text
    assert any(said in each.message for each in study.score(frame[later]).findings)
    strangers = customers(seed=1).assign(customer=lambda new: "Other " + new["customer"])
    assert said not in study.validate(strangers).analysis("cohort").text


def test_a_forecast_for_the_same_customers_still_runs_and_says_so():
    frame = customers().assign(month=np.tile(np.arange(5), 80))
    result = run(ac.Dataset(frame, "y", time="month"), ["ridge"])
    assert result.data.groups is None and "may not for new ones" in result.verdict().text


def test_a_possible_leak_opens_the_verdict_with_both_figures():
    result = run(ac.Dataset(leaky(), "y"), ["lda"], ac.KFold(5))
    without = auc_of(ac.Dataset(leaky(), "y", exclude="refund"), "lda")["estimate"]
    expected = (
        "Is 'refund' known before the outcome is? The best AUC is "
        f"{result.summary()['estimate'].item():.3f} with 'refund', and {without:.3f} without it."
    )
    assert result.verdict().headline == result.verdict("brier").headline == expected
    assert result.add(["baseline"], runtime=ONE_CORE).verdict().headline == expected
    study = reopened(result)
    assert study.result.verdict().headline == expected and study.analysis("overview").text.startswith(
        expected
    )


@pytest.mark.parametrize("answer", ["as_is", "exclude"])
def test_what_was_answered_is_not_asked_again(answer):
    data = ac.Dataset(leaky(), "y", **{answer: ["refund"]})
    assert run(data, ["lda"], ac.KFold(5)).verdict().headline.startswith("Use lda")
    assert not [each for each in ac.check(data) if each.question or each.severity != "info"]


def test_a_column_that_no_model_uses_is_not_asked_about():
    result = run(ac.Dataset(leaky(), "y"), [ac.Model("lda", columns=["x0", "x1"])], ac.KFold(5))
    assert result.doubt is None


def test_a_question_that_changes_nothing_does_not_open_the_verdict():
    frame = two_classes(300).assign(p_hat=lambda rows: 1 / (1 + np.exp(0.5 - rows["x0"])))
    verdict = run(ac.Dataset(frame, "y"), ["lda"], ac.KFold(5)).verdict()
    assert verdict.headline.startswith("Use lda") and "It matters little" in verdict.text


def test_cancelling_the_second_run_keeps_the_first_with_its_question():
    runtime = ac.Runtime(workers=1, progress=lambda share: share >= 0.5 and runtime.cancel.set())
    with pytest.raises(ac.Cancelled) as stop:
        ac.assess(ac.Dataset(leaky(), "y"), ["lda"], ac.KFold(5), runtime=runtime)
    assert stop.value.finished.verdict().headline.endswith("The figures hold only if so.")


def answers(**strays):
    frame = two_classes(200).assign(y=lambda table: table["y"].map({0: "no", 1: "yes"}))
    for row, label in strays.items():
        frame.loc[int(row[1:]), "y"] = label
    return frame


@pytest.mark.parametrize("positive", [None, "yes"])
@pytest.mark.parametrize(
    ("label", "counts"),
    [("yse", [100, 100]), ("yess", [100, 100]), ("unknown", [100, 99]), ("maybe", [100, 99])],
)
def test_a_stray_label_in_the_outcome_is_no_class(label, counts, positive):
    data = ac.Dataset(answers(r1=label), "y", positive)
    assert data.classes == ("no", "yes") and data.target.counts.tolist() == counts
    assert f"'{label}' (1 row)" in data.notes[0]


def test_a_rare_class_among_several_is_left_alone():
    labels = ["stage 1", "stage 2", "type A"] * 66 + ["stage 3", "type B"]
    assert len(ac.Dataset(two_classes(200).assign(y=labels), "y").classes) == 5


def test_a_messy_table_gives_the_clean_tables_figures():
    rng = np.random.default_rng(0)
    clean = two_classes(200).assign(colour=rng.choice(["red", "blue"], 200))
    clean["x0"], clean["x1"] = clean["x0"].clip(lower=-1).round(2), clean["x1"].mask(clean.index % 20 == 3)
    messy = clean.assign(
        x0=clean["x0"].astype(str).replace("-1.0", "<-1"),
        x1=clean["x1"].fillna(-999),
        colour=clean["colour"].mask(clean.index % 9 == 0, clean["colour"].str.upper() + " "),
        y=np.where(clean.index % 7, clean["y"].map({0: "no", 1: "yes"}), clean["y"].astype(str)),
    )
    data = ac.Dataset(messy, "y")
    assert {each.code for each in data.applied} == {
        "numbers_as_text",
        "missing_code",
        "category_spellings",
        "mixed_outcome_codes",
    }
    pd.testing.assert_series_equal(auc_of(data, "ridge"), auc_of(ac.Dataset(clean, "y"), "ridge"))
    scored, expected = (
        ac.Study(run(ac.Dataset(each, "y"), ["ridge"], ac.KFold(3)))
        .score(each)
        .frame.filter(like="probability")
        for each in (messy, clean)
    )
    np.testing.assert_allclose(scored, expected, atol=1e-9)
    assert [each.code for each in ac.Dataset(messy, "y", as_is=["x0", "x1", "y"]).applied] == [
        "category_spellings"
    ]


def test_a_numeric_outcome_with_limits_is_a_number():
    frame = two_classes(200).assign(y=lambda table: np.exp(table["x0"]).round(3))
    data = ac.Dataset(frame.assign(y=frame["y"].astype(str).mask(frame["y"] < 0.3, "<0.3")), "y")
    np.testing.assert_allclose(data.target.values, frame["y"].clip(lower=0.3))


def test_what_the_user_said_of_a_column_stands():
    frame = two_classes(200).assign(
        dose=lambda table: table["x0"].round(1).astype(str).mask(table.index < 5, "<1")
    )
    assert not ac.Dataset(frame, "y", types={"dose": "category"}).applied


def test_genotypes_and_tickets_are_not_cleaned_up():
    rng = np.random.default_rng(0)
    numbers = rng.integers(100, 140, 200)
    tickets = [f"{'ABCDEFGH'[each % 8]}/{each}" if each % 3 == 0 else str(each) for each in numbers]
    assert not ac.Dataset(
        two_classes(200).assign(gene=rng.choice(["AA", "Aa", "aa"], 200), ticket=tickets), "y"
    ).applied


def test_rows_that_the_main_file_has_too_are_left_out_of_the_test():
    frame = two_classes(300)
    data = ac.Dataset(frame[:200], "y", test=frame[180:])
    assert (
        run(data, ["lda"])
        .summary()
        .equals(run(ac.Dataset(frame[:200], "y", test=frame[200:]), ["lda"]).summary())
    )


def test_what_was_applied_is_in_the_report_the_study_and_the_script(tmp_path, monkeypatch, capsys):
    result = run(ac.Dataset(customers(), "y"), ["ridge"], ac.KFold(5))
    study, line = reopened(result), "so its rows are kept together in splits and intervals"
    assert study.data.applied == result.data.applied and study.data.asked == result.data.asked
    assert line in study.analysis("overview").text and line in report_of(study)
    assert "Person 1" not in report_of(study)
    monkeypatch.chdir(tmp_path)
    study.save("study.assess")
    exec(script(study))
    assert result.verdict().text in capsys.readouterr().out


def test_the_command_follows_the_same_rule(tmp_path, capsys):
    customers().assign(refund=lambda table: table["y"] * 9 + table["x0"]).to_csv(
        path := tmp_path / "t.csv", index=False
    )

    def printed(*flags):
        with suppress(SystemExit):
            main(["run", str(path), "--outcome", "y", "--models", "ridge", "--n-repeats", "1", *flags])
        return capsys.readouterr().out

    text = printed()
    assert text.startswith(
        "Is 'refund' known before the outcome is? The best AUC is 1.00 with 'refund', and 0."
    )
    assert "To undo: --as-is customer" in text and "If so: --as-is refund If not: --exclude refund" in text
    answered = json.loads(printed("--as-is", "refund", "--as-is", "customer", "--json"))
    assert answered["verdict"]["text"].startswith("Use") and "customer" in answered["data"]["predictors"]


def test_a_measure_that_is_higher_in_a_rare_class_is_no_time_of_follow_up():
    rng = np.random.default_rng(0)
    balance = rng.normal(830, 480, 10_000).clip(0)
    defaulted = rng.random(10_000) < 1 / (1 + np.exp(10.65 - 0.0055 * balance))
    findings = ac.check(ac.Dataset(pd.DataFrame({"balance": balance, "y": defaulted}), "y"))
    assert "follow_up_time" not in {each.code for each in findings}


def test_a_share_that_is_correlated_with_other_columns_is_no_models_prediction():
    frame = two_classes(600, shifts=(1, 0.8, 0.5))
    logits = frame["x0"] + 0.8 * frame["x1"] - 0.8 + np.random.default_rng(1).normal(0, 0.3, 600)
    assert ac.check(ac.Dataset(frame.assign(use=1 / (1 + np.exp(-logits))), "y")) == []


def with_a_dominant(label, n_rows, name="customer", *, is_one_customer):
    """`customers`, and further rows that share one label."""
    spread = 0.1 if is_one_customer else 1
    rng = np.random.default_rng(1)
    more = pd.DataFrame(rng.normal(0, spread, (n_rows, 4))).add_prefix("x")
    outcomes = 1 if is_one_customer else rng.integers(2, size=n_rows)
    return pd.concat([customers(name=name), more.assign(**{name: label}, y=outcomes)], ignore_index=True)


@pytest.mark.parametrize(("name", "n_rows"), [("customer", 250), ("v17", 600)])
def test_one_dominant_customer_does_not_hide_the_others(name, n_rows):
    data = ac.Dataset(with_a_dominant("Acme", n_rows, name, is_one_customer=True), "y")
    assert data.roles.group == name
    assert sorted(np.bincount(data.groups)) == [5] * 80 + [n_rows]


@pytest.mark.parametrize(
    ("label", "n_rows"), [(None, 250), ("none", 250), ("walk-in", 250), (None, 1200), ("guest", 1200)]
)
def test_many_rows_without_a_customer_each_stand_alone(label, n_rows):
    data = ac.Dataset(with_a_dominant(label, n_rows, is_one_customer=False), "y")
    assert sorted(np.bincount(data.groups)) == [1] * n_rows + [5] * 80


@pytest.mark.parametrize("label", ["none", "private"])
def test_a_company_that_nearly_all_rows_lack_stays_a_predictor(label):
    alike = with_a_dominant(label, 3000, "company", is_one_customer=False)
    unlike = alike.assign(company=np.random.default_rng(0).permutation(alike["company"]))
    for frame in (alike, unlike):
        data = ac.Dataset(frame, "y")
        assert data.groups is None and "company" in data.predictors


@pytest.mark.parametrize("ending", ["ology", " studies"])
def test_a_school_subject_is_no_person(ending):
    subjects = [FILLERS[row % 25] + ending for row in range(200)]
    data = ac.Dataset(two_classes(200).assign(subject=subjects), "y")
    assert "subject" in data.predictors and "repeated_entity" not in [each.code for each in ac.check(data)]


@pytest.mark.parametrize("label", ["S{owner:02} run{visit}", "Bär-{owner}-x{visit}.wav"])
def test_a_label_of_several_codes_is_no_phrase(label):
    files = [label.format(owner=row // 5, visit=row % 5) for row in range(400)]
    data = ac.Dataset(customers().drop(columns="customer").assign(file=files), "y")
    assert (data.groups == np.arange(400) // 5).all()

"""The list of analyses, and the surfaces that read it."""

import ast
import errno
import html
import io
import json
import re
import sys
import tempfile
import types
from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from xlsxwriter.worksheet import Worksheet

import assess_core as ac
from assess_app.command import main, printing
from assess_core.analyses import ANALYSES, recipe_for
from assess_core.analyses.blocks import Download, Figure, ResultTable, Text
from assess_core.analyses.contents import contents
from assess_core.reading.export import with_labels
from assess_core.report.workbook import held_out_table
from assess_core.resampling import SCHEMES
from tests.study.conftest import simulated_loans
from tests.worlds import GRADES, policies, ratings

ROOT = Path(__file__).parents[2]
OUTCOMES = {"binary": "default", "multiclass": "grade", "numeric": "loss"}
QUICK = {"n_repeats": 2, "n_resamples": 8, "max_pairs": 30, "n_folds": 3}
FAMILY = {"family": "variables", "columns": ["income", "debt"], "values": [0, 2]}
SWEEPS = ("complexity", "bias_variance", "learning_curve", "vc_dimension")
OF_THE_FINAL_MODEL = ("points", "stability", "effects", "case")
ON_REQUEST = {"points": {}, "permutation_test": {"n_permutations": 3}, "importance": {}} | dict.fromkeys(
    SWEEPS, FAMILY
)
ON_REQUEST |= {"stability": {"n_resamples": 5}, "added_value": {"columns": ["income"]}}
ON_REQUEST |= {"effects": {}, "case": {"row": 2, "changes": {"income": 3}}, "gaps": {"column": "debt"}}
ON_REQUEST |= {"horizons": {}}
ONE_CORE = ac.Runtime(workers=1)
ROLES = {
    "grouped": {"group": "month"},
    "forward": {"time": "month"},
    "own_folds": {"fold": "month"},
    "leave_group_out": {"group": "quarter"},
}
IMPOSSIBLE = [("multiclass", "all_rows"), ("multiclass", "leave_pair_out"), ("numeric", "leave_pair_out")]
WITH_REQUESTS = {
    "binary": ["kfold", "bootstrap", "leave_pair_out", "grouped", "all_rows"],
    "multiclass": ["kfold", "holdout", "test_file"],
    "numeric": [
        "kfold",
        "repeated_holdout",
        "three_way",
        "five_by_two",
        "leave_one_out",
        "leave_group_out",
        "forward",
        "own_folds",
    ],
}
"""Each kind and each scheme meets the analyses that are made on request, though not each pair does."""
CELLS = [cell for cell in product(["binary", "numeric"], SCHEMES) if cell not in IMPOSSIBLE]
# Three classes are slow to fit and to judge, so they meet fewer schemes.
CELLS += product(
    ["multiclass"],
    [*WITH_REQUESTS["multiclass"], "bootstrap", "leave_one_out", "leave_group_out", "forward"],
)
UNWRITTEN = re.compile(r"\b(nan|None|inf)\b")


def run(kind, key):
    frame = simulated_loans(90, 1).assign(month=np.arange(90) // 6)
    frame = frame.drop(columns=[name for name in OUTCOMES.values() if name != OUTCOMES[kind]])
    roles = ROLES | {"test_file": {"test": frame[60:]}}
    frame = frame.assign(quarter=frame["month"] // 4) if key == "leave_group_out" else frame
    data = ac.Dataset(frame[:60] if key == "test_file" else frame, OUTCOMES[kind], **roles.get(key, {}))
    scheme = SCHEMES[key](**{name: value for name, value in QUICK.items() if hasattr(SCHEMES[key](), name)})
    models = [ac.Score("income"), ac.Score("noise")] if key == "all_rows" else ["baseline", "ridge"]
    return ac.assess(data, models, scheme, runtime=ONE_CORE)


def page_of(study):
    """The report without the library that draws its charts."""
    study.report(file := io.BytesIO())
    return file.getvalue().decode().partition("<script>")[0]


def report_of(study):
    return html.unescape(page_of(study))


def workbook_of(study):
    study.export(file := io.BytesIO())
    return pd.read_excel(file, None, engine="calamine")


def check_surfaces_agree(study):
    page, book = page_of(study), workbook_of(study)
    report, notebook = html.unescape(page), html.unescape(study._repr_html_())
    printed, sheets = json.loads(printing.as_json(study, [], None))["analyses"], iter(list(book.values())[1:])
    assert list(printed) == study.analyses
    assert not UNWRITTEN.search(re.sub(r"<script.*?</script>", "", report, flags=re.S))
    charts = re.findall(r'<script type="application/json">(.*?)</script>', page)
    assert len(charts) == report.count("<figcaption>") and all(json.loads(each)["data"] for each in charts)
    reported = [entry.name for entry in contents(study)]
    assert set(study.analyses) - set(reported) <= {"errors", "tolerance"}
    for name in study.analyses:
        analysis, documents = study.analysis(name), [notebook, report] if name in reported else []
        assert printed[name]["text"] == analysis.text
        assert name in reported or all(figure.data for figure in analysis.figures.values())
        captions = [f"<figcaption>{block.title}<" for block in analysis.blocks if block.role == "figure"]
        assert name not in reported or all(caption in report for caption in captions)
        for block in analysis.blocks:
            if isinstance(block, Text) and block.content:
                assert all(block.content in document for document in documents)
                assert block.content in set(book["About"]["text"])
            elif isinstance(block, ResultTable):
                table, sheet = with_labels(analysis.tables[block.name]), next(sheets)
                records = pd.DataFrame(printed[name]["tables"][block.name], columns=table.columns)
                for column in table.select_dtypes("float"):
                    np.testing.assert_allclose(sheet[column].astype(float), table[column], rtol=1e-14)
                    finite = table[column].where(np.isfinite(table[column]))
                    np.testing.assert_array_equal(records[column].astype(float), finite)
                if not (isinstance(block, Download) or block.markup):
                    cells = [f">{cell}</td>" for cell in block.shown.to_numpy().ravel()]
                    assert all(cell in document for cell in cells for document in documents)


def check_each_analysis_can_be_shown(study, names=ANALYSES):
    for analysis in (study.analysis(name) for name in study.analyses if name in names):
        written = [analysis.text]
        for block in analysis.blocks:
            if isinstance(block, Figure):
                assert block.draw().figure.data
                written += [block.title, block.meaning or ""]
            elif isinstance(block, ResultTable) and not isinstance(block, Download):
                written += map(str, [block.heading, *block.shown.columns, *block.shown.to_numpy().ravel()])
        assert not UNWRITTEN.search(" ".join(written)), analysis.name


def check_the_others_have_a_reason(study, asked):
    for name in ANALYSES.keys() - study.analyses - (ON_REQUEST.keys() - asked.keys()):
        with pytest.raises(ac.InputError, match=r"^[A-Za-z][^_]{20,}\.$"):
            study.analysis(name)


def requests_for(kind, scheme):
    if scheme not in WITH_REQUESTS[kind]:
        return {}
    if scheme in (*ROLES, "kfold", "test_file", "all_rows"):
        return ON_REQUEST
    # These ignore the run's splits, so only a scheme that comes with other roles can change them.
    return {name: each for name, each in ON_REQUEST.items() if name not in (*SWEEPS, *OF_THE_FINAL_MODEL)}


@pytest.mark.parametrize(("kind", "scheme"), IMPOSSIBLE)
def test_a_scheme_for_two_classes_is_refused_to_other_outcomes(kind, scheme):
    with pytest.raises(ac.InputError, match="class"):
        run(kind, scheme)


@pytest.mark.parametrize(("kind", "scheme"), CELLS)
def test_each_cell_has_a_result_or_a_reason(kind, scheme):
    asked = requests_for(kind, scheme)
    study = ac.Study(run(kind, scheme), runtime=ONE_CORE).decide(extra_analyses=asked, rule="youden")
    check_the_others_have_a_reason(study, asked)
    assert {"overview", "comparison", "segments", "final_model"} <= set(study.analyses)
    assert ("complexity" in study.analyses) == ("complexity" in asked)
    assert ("threshold" in study.analyses) == (kind != "numeric")
    if scheme == "kfold":
        check_surfaces_agree(study)
    else:
        check_each_analysis_can_be_shown(study)
    assert len(held_out_table(study)) == len(study.result.held_out_predictions(study.model))
    pd.testing.assert_frame_equal(study.analysis("comparison").tables["summary"], study.result.summary())


def of_a_further_kind(kind, key):
    frame = (ratings(150, 0) if kind == "ordinal" else policies(150, 0, level=3)).assign(
        month=np.arange(150) // 15
    )
    outcome, roles = {
        "count": ("claims", {"exposure": "years", "exclude": ["cost"]}),
        "amount": ("cost", {"exposure": "years", "exclude": ["claims"]}),
        "ordinal": ("y", {"order": GRADES}),
        "time_to_event": ("claims", {"horizon": {"years": 0.6}, "exclude": ["cost"]}),
    }[kind]
    if kind == "time_to_event":
        frame["claims"] = frame["claims"].clip(upper=1)
    data = ac.Dataset(
        frame.rename(columns={"a": "income", "b": "debt"}), outcome, **roles | ROLES.get(key, {})
    )
    scheme = SCHEMES[key](**{name: value for name, value in QUICK.items() if hasattr(SCHEMES[key](), name)})
    return ac.assess(data, ["baseline", data.target.plain_model, "ridge"], scheme, runtime=ONE_CORE)


@pytest.mark.parametrize(
    ("kind", "scheme"),
    [
        *product(["ordinal", "time_to_event"], ["kfold", "bootstrap", "forward"]),
        # A count is a kind of amount, and goes through the same analyses.
        *product(["count"], ["kfold", "bootstrap"]),
        *product(["amount"], ["kfold", "forward"]),
    ],
)
def test_each_further_kind_has_a_result_or_a_reason(kind, scheme):
    result = of_a_further_kind(kind, scheme)
    asked = ON_REQUEST if scheme == "kfold" else {}
    study = ac.Study(result, runtime=ONE_CORE)
    study = study.decide(model=result.names[1], extra_analyses=asked, rule="youden")
    check_the_others_have_a_reason(study, asked)
    assert not [name for name in study.analyses if "cannot be made" in study.analysis(name).text]
    if scheme == "kfold" and kind != "amount":
        check_surfaces_agree(study)
    else:
        check_each_analysis_can_be_shown(study)


def test_a_report_has_a_second_confusion_matrix_only_where_costs_change_the_calls():
    study = ac.Study(run("multiclass", "holdout"))
    costly = study.decide(costs={study.data.classes[0]: {study.data.classes[1]: 5}})
    assert [report_of(each).count("<figcaption>Confusion matrix<") for each in (study, costly)] == [1, 2]


def test_every_analysis_made_on_request_is_crossed():
    assert ON_REQUEST.keys() == {name for name in ANALYSES if recipe_for(name).on_request}
    assert {scheme for schemes in WITH_REQUESTS.values() for scheme in schemes} == SCHEMES.keys()


def test_the_architecture_pages_toy_analysis_reaches_every_surface(monkeypatch, tmp_path, capsys):
    section = (ROOT / "docs/architecture.md").read_text().split("### An analysis")[1]
    code, line = re.search(r"```python\n(.*?)```\s+Then add `(.*?)`", section, re.S).groups()
    ((name, module),) = ast.literal_eval(f"{{{line}}}").items()
    exec(code, vars(toy := types.ModuleType(module)))
    monkeypatch.setitem(sys.modules, f"assess_core.analyses.{module}", toy)
    monkeypatch.setitem(ANALYSES, name, module)

    study = ac.Study(run("binary", "holdout"))
    sentence, title = study.analysis(name).text, study.analysis(name).title
    assert sentence in report_of(study) and sentence in html.unescape(study._repr_html_())
    assert workbook_of(study)[title]["rows"].sum() == 90
    study.data.frame.to_csv(tmp_path / "loans.csv", index=False)
    assert main(["run", str(tmp_path / "loans.csv"), "--models", "lda", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["analyses"][name]["text"] == sentence
    assert name not in ac.Study(run("numeric", "holdout")).analyses


@pytest.fixture(scope="module")
def credit():
    return ac.Study(ac.assess(ac.example("credit"), ["lda", "ridge"], ac.KFold(5, 2)))


def test_deciding_gives_a_new_study(credit):
    decided = credit.decide(model="lda", rule="costs", miss_cost=5)
    assert (credit.decisions, decided.decisions) == ({}, {"model": "lda", "rule": "costs", "miss_cost": 5})
    assert decided.decision.threshold < 0.3 and "lda" in decided.analysis("threshold").text


@pytest.mark.parametrize(
    ("ask", "message"),
    [
        (lambda study: study.decide(mis_cost=5), "Did you mean 'miss_cost'"),
        (lambda study: study.decide(model="forest"), "no model 'forest'"),
        (lambda study: study.decide(judging={"metric": "rmse"}), "does not suit"),
        (lambda study: study.analysis("callibration"), "Did you mean 'calibration'"),
        (lambda study: study.analysis("gains", bins=3), "unexpected keyword"),
        (lambda study: study.export("tables.pdf"), "not as '.pdf'"),
    ],
)
def test_a_mistake_is_named(credit, ask, message):
    with pytest.raises(ac.InputError, match=message):
        ask(credit)


def test_the_download_gives_both_the_cross_fitted_counts_and_the_recount(credit):
    study = credit.decide(model="ridge", rule="costs", miss_cost=5)
    rows, counts = workbook_of(study)["Held-out predictions"], study.analysis("threshold").tables["recount"]
    assert list(rows["flagged"]) == list(rows["ridge"] >= study.decision.threshold)
    alarms = [
        (rows["count_weight"] * rows[call])[rows["observed"] == "good"].sum()
        for call in ("flagged_cross_fitted", "flagged")
    ]
    np.testing.assert_allclose(alarms, counts["false_positives"])
    assert alarms[0] != alarms[1]


@pytest.mark.parametrize("fails_in", ["write_number", "_assemble_xml_file"], ids=["filling", "packing"])
def test_a_failed_workbook_leaves_no_rows_on_the_disk(credit, tmp_path, monkeypatch, fails_in):
    def run_out_of_space(*_):
        assert any(path.is_file() for path in (tmp_path / "temporary").rglob("*"))
        raise OSError(errno.ENOSPC, "No space left on device")

    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    monkeypatch.setattr(Worksheet, fails_in, run_out_of_space)
    with pytest.raises(ac.InputError, match="No space left"):
        credit.export(tmp_path / "tables.xlsx")
    assert list(tmp_path.rglob("*")) == [tmp_path / "temporary"]


def test_the_level_reaches_every_sentence(credit):
    text = " ".join(each.text for each in credit.decide(judging={"level": 0.8}).every_analysis())
    assert "80% CI" in text and "95% CI" not in text


def test_with_three_classes_the_decisions_reach_the_report_and_the_scored_file():
    study = ac.Study(ac.assess(ac.example("penguins"), ["ridge"], ac.KFold(3))).decide(
        event="Adelie", threshold=0.9
    )
    scored = study.score(study.data.frame).frame
    assert list(scored["call"] == "Adelie") == list(scored["probability_Adelie"] >= 0.9)
    assert "Flag cases as 'Adelie'" in report_of(study)


def test_what_scoring_would_warn_of_stands_in_the_overview():
    study = ac.Study(ac.assess(ac.example("penguins"), ["lda"], ac.KFold(3)))
    warnings = [
        finding for finding in study.score(study.data.frame).findings if finding.code == "false_certainty"
    ]
    assert bool(warnings) == ("not rely on" in study.analysis("overview").text)


def test_a_studys_own_markers_are_no_test_of_it():
    study = ac.Study(ac.assess(ac.example("markers"), [ac.Score("radius")]))
    assert "no test" in study.score(study.data.frame).promise.text


def test_held_out_rows_can_be_joined_back_to_their_file(tmp_path):
    frame = simulated_loans(60, 0).drop(columns=["loss", "grade"])
    lines = frame.assign(account=[f"A{number:04}" for number in range(60)]).to_csv(index=False).splitlines()
    lines.insert(20, "")
    (tmp_path / "loans.csv").write_text("\n".join(lines))
    command = ["run", str(tmp_path / "loans.csv"), "--models", "lda", "--identifier", "account"]
    assert main([*command, "--export", str(tmp_path / "out.xlsx")]) == 0
    rows = pd.read_excel(tmp_path / "out.xlsx", "Held-out predictions", engine="calamine")
    assert all(
        lines[row].endswith(account) for row, account in zip(rows["row"], rows["account"], strict=True)
    )


def test_the_command_takes_the_decisions_as_flags(tmp_path, capsys):
    ac.example("heart").frame.to_csv(table := tmp_path / "heart.csv", index=False)
    command = ["run", str(table), "--models", "lda", "--save", str(saved := tmp_path / "heart.assess")]
    assert main([*command, "--threshold", "0.3"]) == 0
    assert ac.load_study(saved).decision.threshold == 0.3
    assert main([*command, "--rule", "costs", "--miss-cost", "4", "--analysis", "importance"]) == 0
    assert ac.load_study(saved).choices.miss_cost == 4 and "importance" in ac.load_study(saved).analyses
    assert (
        main([*command, "--model", "ldaa"]) == main([*command, "--rule", "costs", "--threshold", "0.3"]) == 2
    )


def test_a_table_with_two_levels_of_labels_keeps_them():
    table = pd.DataFrame({"auc": [0.8]}, pd.MultiIndex.from_tuples([("paper", "LDA")]))
    assert with_labels(table).iloc[0].tolist() == ["paper", "LDA", 0.8]


def test_a_result_shows_itself_in_a_notebook_as_text():
    result = ac.assess(ac.example("heart"), [ac.Model("lda", name="<b>x</b>"), "baseline"], ac.KFold(3))
    for shown in (result, ac.Study(result), ac.Study(result).analysis("comparison")):
        assert "&lt;b&gt;x" in shown._repr_html_() and "<b>x" not in shown._repr_html_()


def sources(*folders):
    return {
        path.relative_to(ROOT).as_posix(): path.read_text()
        for folder in folders
        for path in (ROOT / folder).rglob("*.py")
    }


def test_only_one_module_reaches_inside_streamlit():
    assert [name for name, code in sources("assess_app", "pages").items() if "from streamlit" in code] == [
        "assess_app/internals.py"
    ]


def test_kinds_and_layouts_are_asked_for_their_traits_and_not_their_names():
    pattern = r'\.kind (==|!=|in|not in) \(?"(binary|multiclass|numeric)|\.layout (==|!=|in|not in) \(?"'
    assert [
        name
        for name, code in sources("assess_core", "assess_app", "pages").items()
        if re.search(pattern, code)
    ] == []

"""What each release promised still holds. A folder here is one release's record, and is never made again."""

import io
import json
from pathlib import Path

import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main
from tests.manual import PAGES, blocks, commands, copy_examples, exit_code, run_python
from tests.released.interface import describe

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
STUDIES = {
    release / f"{name}.assess": saved
    for release in RELEASES
    for name, saved in json.loads((release / "studies.json").read_text()).items()
}
POSITIONAL = ("POSITIONAL_ONLY", "POSITIONAL_OR_KEYWORD")


@pytest.fixture(scope="module")
def now():
    return json.loads(json.dumps(describe()))


@pytest.fixture(scope="module", params=RELEASES, ids=lambda path: path.name)
def then(request):
    return json.loads((request.param / "interface.json").read_text())


def takes_the_same_calls(old, new):
    in_order = [each for each in old if each[1] in POSITIONAL]
    by_name = {name: default for name, _, default in new}
    added = [each for each in new if each[0] not in {name for name, *_ in old}]
    return (
        [each[:2] for each in new[: len(in_order)]] == [each[:2] for each in in_order]
        and all(name in by_name and default in (None, by_name[name]) for name, _, default in old)
        and all(default is not None or kind.startswith("VAR") for _, kind, default in added)
    )


def is_kept(old, new):
    is_signature = isinstance(old, list) and all(isinstance(each, list) for each in old)
    return takes_the_same_calls(old, new) if is_signature else old == new


def test_a_broken_signature_is_noticed():
    first, second = ["a", POSITIONAL[1], None], ["b", POSITIONAL[1], "1"]
    assert is_kept([first, second], [first, second, ["c", "KEYWORD_ONLY", "2"]])
    for broken in ([first], [second, first], [first, [*second[:2], "2"]], [first, second, ["c", *first[1:]]]):
        assert not is_kept([first, second], broken)


@pytest.mark.parametrize("part", ["names", "members"])
def test_names_and_their_arguments(part, then, now):
    assert [name for name, old in then[part].items() if not is_kept(old, now[part][name])] == []


def test_tables_keep_their_columns(then, now):
    for name, columns in then["columns"].items():
        assert now["columns"][name][: len(columns)] == columns


def test_flags(then, now):
    for command, flags in then["flags"].items():
        for flag, old in flags.items():
            new = now["flags"][command][flag]
            assert new["nargs"] == old["nargs"], flag
            assert not new["choices"] or set() < set(old["choices"]) <= set(new["choices"]), flag


@pytest.mark.parametrize("part", ["json", "pages"])
def test_json_keys_and_page_addresses(part, then, now):
    assert set(then[part]) <= set(now[part])


def test_lesson_links(then, now):
    for stem, ideas in then["lessons"].items():
        assert next(iter(now["lessons"][stem])) == next(iter(ideas))
        for slug, controls in ideas.items():
            new = now["lessons"][stem][slug]
            assert controls["defaults"].items() <= new["defaults"].items()
            assert all(set(values) <= set(new[name]) for name, values in controls.items())


@pytest.mark.parametrize("path", STUDIES, ids=lambda path: f"{path.parent.name}-{path.stem}")
def test_a_study_opens_whole_and_scores_as_it_did(path, tmp_path, capsys):
    saved, first, file = STUDIES[path], ac.load_study(path), io.BytesIO()
    ac.save_study(first.result, file, first.decisions)
    for study in (first, ac.load_study(file)):
        result = study.result
        assert (study.decisions, study.source.name) == (saved["decisions"], saved["source"])
        assert (result.names, result.data.n_rows) == (saved["models"], saved["rows"])
        assert list(result.data.predictors) == saved["predictors"]
        sums = {name: result.held_out_predictions(name).iloc[:, 3].sum() for name in result.names}
        assert sums == pytest.approx(saved["held_out_sums"], rel=1e-12)

    assert main(["score", str(path), str(path.parent / "to_score.csv"), "-o", str(tmp_path / "out.csv")]) == 0
    assert "warning (refit_changed)" not in capsys.readouterr().err
    scored, expected = pd.read_csv(tmp_path / "out.csv"), pd.DataFrame(saved["scored"])
    pd.testing.assert_frame_equal(scored[expected.columns], expected, atol=1e-6)


def programs(page):
    return blocks(page, "python"), commands(page)


def pages_that_have_changed():
    """test_docs.py runs those that still show the same programs."""
    for release in RELEASES:
        for page in (release / "programs.md").read_text(encoding="utf-8").split("\n## ")[1:]:
            name = page.split()[0]
            if programs(page) != programs(PAGES.get(name, "")):
                yield pytest.param(page, id=f"{release.name}-{name}")


@pytest.mark.parametrize("page", list(pages_that_have_changed()))
def test_the_programs_in_its_docs_still_run(page, tmp_path, monkeypatch):
    for folder in (tmp_path, tmp_path / "assess_core/examples"):
        copy_examples(folder)
    monkeypatch.chdir(tmp_path)
    assert any(programs(page))
    run_python(page)
    for line in commands(page):
        assert exit_code(line) == 0, line

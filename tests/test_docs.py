"""The docs' examples run, and their links and names are real."""

import doctest
import inspect
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import assess_core as ac
from assess_app.command import main
from assess_core.metrics.catalogue import METRICS
from assess_core.models.catalogue import CATALOGUE

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.M | re.S)


def commands(page):
    lines = (line for block in blocks(page, "sh") for line in block.splitlines())
    return [line for line in lines if re.match("assess (run|score) ", line) and "--scheduler" not in line]


@pytest.fixture
def beside_the_examples(tmp_path, monkeypatch):
    for folder in (tmp_path, tmp_path / "assess_core/examples"):
        shutil.copytree(
            ROOT / "assess_core/examples",
            folder,
            ignore=shutil.ignore_patterns("*.py", "__*"),
            dirs_exist_ok=True,
        )
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "python")], ids=lambda page: page.name
)
def test_python_examples_run(page, beside_the_examples):
    code = "\n".join([f"import sys; sys.path.insert(0, {str(ROOT)!r})", *blocks(page, "python")])
    finished = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (finished.returncode, finished.stderr) == (0, "")


@pytest.mark.parametrize("page", [page for page in PAGES if commands(page)], ids=lambda page: page.name)
def test_commands_run(page, beside_the_examples):
    for line in commands(page):
        assert main(shlex.split(line, comments=True)[1:]) == 0, line


@pytest.mark.parametrize("name", sorted(set(ac.__all__) - {"Cancelled", "InputError", "WorkerError"}))
def test_each_public_name_has_an_example_that_runs(name, beside_the_examples):
    examples = doctest.DocTestParser().get_examples(inspect.getdoc(getattr(ac, name)))
    assert examples
    names = {"pd": pd} | {each: getattr(ac, each) for each in ac.__all__}
    exec("".join(each.source for each in examples), names)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_every_public_name_model_and_metric_is_documented():
    text = (ROOT / "docs/api.md").read_text() + (ROOT / "docs/complexity.md").read_text()
    metrics = [key for key, metric in METRICS.items() if metric.picks_winner]
    assert [
        name for name in (*ac.__all__, *CATALOGUE, *metrics) if not re.search(rf"[`.\n]{name}\b", text)
    ] == []
    assert all(getattr(ac, name) for name in ac.__all__)

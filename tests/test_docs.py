"""The docs' examples run, and their links and names are real."""

import doctest
import inspect
import os
import re
import shlex
import subprocess
import sys
from importlib import import_module

import pandas as pd
import pytest

import assess_core as ac
from assess_app.shell import PAGES as SITE
from assess_core.analyses import ANALYSES
from assess_core.metrics.catalogue import METRICS
from assess_core.models.catalogue import CATALOGUE
from tests.manual import (
    PAGES,
    PATHS,
    ROOT,
    blocks,
    commands,
    copy_examples,
    exit_code,
    run_python,
    shell_lines,
)

README = PAGES["README.md"]
ACTIVATE = "source .venv/bin/activate"
RUN_ELSEWHERE = {
    "python -m pip install .": "browser/test_wheel.py",
    "assess": "browser/test_wheel.py",
    'make run ARGS="--address 0.0.0.0"': "app/test_listening.py",
}


def having(find):
    found = [pytest.param(page, id=name) for name, page in PAGES.items() if find(page)]
    return pytest.mark.parametrize("page", found)


@pytest.fixture
def in_a_clone(tmp_path, monkeypatch):
    copy_examples(tmp_path / "assess_core/examples")
    monkeypatch.chdir(tmp_path)


def make(*arguments):
    """With the environment that runs these tests, which is not set up again."""
    is_set_up = [f"--old-file={sys.prefix}/{stamp}" for stamp in (".run", ".dev")]
    command = ["make", "--no-print-directory", f"VENV={sys.prefix}", *is_set_up, *arguments]
    # An outer make would pass on its own ARGS.
    environment = os.environ | {"MAKEFLAGS": ""}
    return subprocess.check_output(command, cwd=ROOT, env=environment, text=True)


def test_no_block_escapes_these_tests():
    manual = "\n".join(PAGES.values())
    languages = set(re.findall(r"^```(\w*)\n.*?^```", manual, re.M | re.S))
    # Fragments of the source are marked "py", and test_architecture.py runs them.
    assert languages == {"sh", "python", "py", "text", "nginx"}
    others = {line for page in PAGES.values() for line in shell_lines(page) if line not in commands(page)}
    on_this_machine = {line for line in others if not re.search("^dask |--scheduler", line)}
    assert on_this_machine == {"make run", "make test", ACTIVATE, *RUN_ELSEWHERE}


@having(lambda page: blocks(page, "python"))
def test_python_examples_run(page, in_a_clone, capfd):
    run_python(page)
    assert capfd.readouterr().err == ""


@having(lambda page: commands(page) and page != README)
def test_commands_run(page, in_a_clone):
    for line in commands(page):
        assert exit_code(line) == 0, line


def test_the_readmes_command_runs_in_a_shell(in_a_clone, tmp_path):
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (block,) = (each for each in blocks(README, "sh") if ACTIVATE in each)
    subprocess.run(["bash", "-e", "-c", block], check=True, env=os.environ | {"PATH": os.defpath})
    assert "Use " in (tmp_path / "heart.html").read_text()


def test_make_run_starts_the_command_and_make_test_starts_pytest():
    assert make("run", "ARGS=--version").split()[-1] == ac.__version__
    assert "1 passed" in make("test", "ARGS=--numprocesses=0 tests/test_docs.py -k opens_with_this_version")


@pytest.mark.parametrize("line", re.findall(r"`make (.*?)`", PAGES["architecture.md"]))
def test_each_make_target_starts_a_module_that_loads(line):
    """The measurements take hours, and so are only looked up."""
    printed = make("--dry-run", *shlex.split(line))
    assert sys.prefix in printed
    for module in re.findall(r"python -m (benchmarks\S*)", printed):
        loaded = import_module(module)
        assert not hasattr(loaded, "__path__") or import_module(f"{module}.__main__")


@pytest.mark.parametrize("name", sorted(set(ac.__all__) - {"Cancelled", "InputError", "WorkerError"}))
def test_each_public_name_has_an_example_that_runs(name, in_a_clone, tmp_path):
    copy_examples(tmp_path)
    examples = doctest.DocTestParser().get_examples(inspect.getdoc(getattr(ac, name)))
    assert examples
    names = {"pd": pd} | {each: getattr(ac, each) for each in ac.__all__}
    exec("".join(each.source for each in examples), names)


@pytest.mark.parametrize("page", PATHS, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_every_public_name_model_metric_and_analysis_is_documented():
    text = PAGES["api.md"] + PAGES["complexity.md"]
    metrics = [key for key, metric in METRICS.items() if metric.picks_winner]
    names = (*ac.__all__, *CATALOGUE, *metrics, *ANALYSES)
    assert [name for name in names if not re.search(rf"[`.]{name}\b", text)] == []
    assert all(getattr(ac, name) for name in ac.__all__)


def test_the_ideas_of_each_lesson_are_listed():
    rows = re.findall(r"^\| `(\w+)` \|.*\| (.*) \|$", PAGES["teaching.md"], re.M)
    listed = {stem: set(re.findall(r"\w+", ideas)) for stem, ideas in rows}
    lessons = {stem: import_module(f"assess_app.learn.{stem}").LESSON for stem in SITE["Learn"]}
    assert listed == {stem: set(lesson.ideas) for stem, lesson in lessons.items()}


def test_the_changelog_opens_with_this_version():
    assert re.search(r"^## (.*)", PAGES["CHANGELOG.md"], re.M)[1] == ac.__version__

"""Runs the programs that the text of a Markdown page shows, as its reader would."""

import re
import shlex
import shutil
import warnings
from pathlib import Path

from assess_app.command import main

ROOT = Path(__file__).parents[1]
PATHS = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]
PAGES = {path.name: path.read_text(encoding="utf-8") for path in PATHS}
_WITHOUT_A_SERVER = re.compile(r"assess (run|score|report|--version)\b(?!.*--scheduler)")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def shell_lines(page):
    return [line for block in blocks(page, "sh") for line in block.splitlines()]


def commands(page):
    return list(filter(_WITHOUT_A_SERVER.match, shell_lines(page)))


def copy_examples(folder):
    folder.mkdir(parents=True, exist_ok=True)
    for path in (ROOT / "assess_core/examples").glob("*.csv"):
        shutil.copy(path, folder)


def run_python(page):
    """A page's blocks are one program, and it must give no warning."""
    with warnings.catch_warnings(action="error"):
        exec("\n".join(blocks(page, "python")), {})


def exit_code(line):
    try:
        return main(shlex.split(line, comments=True)[1:])
    except SystemExit as stop:
        return stop.code

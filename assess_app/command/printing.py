"""What the command prints, for people and for scripts."""

import json
import math
import shutil
import sys
import textwrap
from typing import Any

from assess_core.data.checks import Finding
from assess_core.deliver.summary import Summary
from assess_core.inference import tables
from assess_core.inference.permutation import PermutationTest


def as_text(summary: Summary, reading_notes: list[str], test: PermutationTest | None) -> str:
    result, evidence, verdict = summary.result, summary.evidence, summary.verdict
    method = f"Judged by {result.plan.description}; intervals by {evidence.method_text}."
    board = tables.leaderboard(evidence, verdict, summary.level).to_string(index=False)
    blocks = [
        _wrapped(verdict.headline),
        _wrapped(" ".join([*verdict.details, *verdict.cautions])),
        "\n".join(map(printable, board.split("\n"))),
        _wrapped(summary.expected.text) if len(verdict.standings) > 1 else "",
        _wrapped(test.text) if test else "",
        _wrapped(f"{result.data.description}. {method}"),
    ]
    lists = {"Checks": list(map(finding_line, result.findings)), "Notes": _notes(summary, reading_notes)}
    for title, lines in lists.items():
        if lines:
            blocks.append("\n".join([f"{title}:", *(_wrapped(f"- {line}", "  ") for line in lines)]))
    return "\n\n".join(filter(None, blocks))


def as_json(summary: Summary, reading_notes: list[str], test: PermutationTest | None) -> str:
    result, data, evidence = summary.result, summary.result.data, summary.evidence
    content = {
        "metric": evidence.metric.key,
        **_members(evidence.metric, "threshold band"),
        "method": evidence.method,
        "level": summary.level,
        "seed": result.plan.seed,
        "scheme": result.plan.scheme.key,
        "judged_by": result.plan.description,
        "data": _members(data, "outcome kind positive n_rows set_aside_rows predictors"),
        "verdict": _members(summary.verdict, "best recommended text negligible beats_baseline standings"),
        "summary": evidence.summary(summary.level).reset_index().to_dict("records"),
        "differences": evidence.differences(summary.level).to_dict("records"),
        "after_selection": _members(summary.after_selection, "model estimate lower upper"),
        "permutation_test": test and _members(test, "model p_value"),
        "failures": result.failures.to_dict("records"),
        "checks": [_members(finding, "code severity message columns rows") for finding in result.findings],
        "notes": [*_notes(summary, reading_notes), *evidence.notes],
    }
    return json.dumps(_without_nan(content), indent=2, allow_nan=False)


def finding_line(finding: Finding) -> str:
    return f"{finding.severity} ({finding.code}): {finding.message}"


def printable(line: str) -> str:
    """So that a cell of a table cannot send codes to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _notes(summary: Summary, reading_notes: list[str]) -> list[str]:
    return [*reading_notes, *summary.result.data.notes, *summary.result.run_notes]


def _members(thing: object, names: str) -> dict[str, Any]:
    return {name: getattr(thing, name) for name in names.split()}


def _wrapped(text: str, indent: str = "") -> str:
    if not sys.stdout.isatty():
        return printable(text)
    return textwrap.fill(
        printable(text), min(shutil.get_terminal_size().columns, 110), subsequent_indent=indent
    )


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nan(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

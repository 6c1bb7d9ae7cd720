"""What the command prints, for people and for scripts."""

import json
import shutil
import sys
import textwrap
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
import numpy as np

from assess_app.command.cohort import matching_advice, validation
from assess_app.command.mending import as_flags, as_is_flags
from assess_core.analyses.cohort.side_by_side import side_by_side
from assess_core.analyses.comparison.tuning_advice import worth_tuning
from assess_core.analyses.writing import sentences
from assess_core.data.checks import Finding
from assess_core.inference import tables
from assess_core.inference.permutation import PermutationTest
from assess_core.report.analysis import Analysis
from assess_core.study.gate import Ruling
from assess_core.study.scoring import ScoredFile
from assess_core.study.study import Study

_LONGEST_FIX = 400


def as_text(study: Study, reading_notes: list[str]) -> str:
    result, evidence, verdict = study.result, study.evidence, study.verdict
    method = f"Judged by {result.plan.description}; intervals by {evidence.method_text}."
    board = tables.leaderboard(evidence, verdict, study.level).to_string(index=False)
    paragraphs = [*_answers(study), f"{result.data.description}. {method}"]
    blocks = [
        _wrapped(verdict.headline),
        _wrapped(" ".join([*verdict.details, *verdict.cautions])),
        "\n".join(map(printable, board.split("\n"))),
        *map(_wrapped, paragraphs),
    ]
    notes = [*reading_notes, *result.data.other_notes, *result.run_notes]
    lists = {"Checks": list(map(finding_line, result.findings)), "Notes": notes}
    for title, lines in lists.items():
        if lines:
            blocks.append("\n".join([f"{title}:", *(_wrapped(f"- {line}", "  ") for line in lines)]))
    return "\n\n".join(filter(None, blocks))


def _answers(study: Study) -> Iterator[str]:
    """To whatever else was asked or decided."""
    if study.has_model and study.model != study.verdict.recommended:
        yield study.expected.text
    if not study.obstacle("champion"):
        yield study.analysis("champion").text
    if study.given.costs and study.has_model:
        yield study.analysis("classes").text
    asked = {"by_group", *study.given.extra_analyses}
    yield from (study.analysis(name).answer for name in study.analyses if name in asked)
    if study.cohort:
        yield sentences(validation(study).answer, matching_advice(study))
    if advice := worth_tuning(study.evidence, study.verdict):
        yield f"{advice} Add --effort thorough."


def as_json(
    study: Study, reading_notes: list[str], test: PermutationTest | None, gate: Sequence[Ruling] = ()
) -> str:
    result, data, evidence = study.result, study.result.data, study.evidence
    content = {
        "metric": evidence.metric.key,
        **_members(evidence.metric.options, "threshold thresholds band"),
        "method": evidence.method,
        "level": study.level,
        "seed": result.plan.seed,
        "scheme": result.plan.scheme.key,
        "judged_by": result.plan.description,
        "data": _members(data, "outcome kind positive n_rows set_aside_rows predictors"),
        "verdict": _members(
            study.verdict,
            "best recommended text negligible beats_baseline standings loss_bound rows_to_settle",
        ),
        "summary": evidence.summary(study.level).reset_index().to_dict("records"),
        "differences": evidence.differences(study.level).to_dict("records"),
        "after_selection": _members(study.after_selection, "model estimate lower upper"),
        "permutation_test": test and _members(test, "model p_value"),
        "failures": result.failures.to_dict("records"),
        "checks": [
            _members(finding, "code severity message columns rows is_applied question")
            for finding in result.findings
        ],
        "notes": [*reading_notes, *data.notes, *result.run_notes, *evidence.notes],
        "analyses": {analysis.name: analysis.as_json for analysis in study.every_analysis()},
        "require": gate,
    }
    return _dumped(content)


def scored_as_json(study: Study, scored: ScoredFile, watch: Analysis | None, gate: list[Ruling]) -> str:
    trial, promise = scored.trial, scored.promise
    figures = None if promise is None else side_by_side(trial).reset_index().to_dict("records")
    content = {
        "model": study.model,
        "file": trial.cohort.name,
        "n_rows": len(trial.values),
        "text": scored.headline,
        "promise": promise
        and _members(promise, "estimate lower upper n_rows standing is_miscalibrated is_broken text"),
        "figures": figures,
        "drift": scored.drift.to_dict("records"),
        "checks": [_members(finding, "code severity message columns rows") for finding in scored.findings],
        "watch": watch and watch.as_json,
        "require": gate,
    }
    return _dumped(content)


def _dumped(content: dict[str, Any]) -> str:
    # msgspec writes NaN and infinity as null.
    plain = msgspec.json.encode(content, enc_hook=_plain)
    return json.dumps(json.loads(plain), indent=2)


def finding_line(finding: Finding) -> str:
    fix = as_flags(finding.fix) if finding.fix else ""
    remedies = {"Fix": fix}
    if finding.is_applied:
        remedies = {"To undo": as_is_flags(finding)}
    elif finding.question:
        remedies = {f"{finding.question} If so": as_is_flags(finding), "If not": fix}
    offers = (f" {when}: {flags}" for when, flags in remedies.items() if 0 < len(flags) <= _LONGEST_FIX)
    label = "applied" if finding.is_applied else finding.severity
    return f"{label} ({finding.code}): {finding.message}{''.join(offers)}"


def printable(line: str) -> str:
    """So that a cell of a table cannot send codes to the terminal."""
    return "".join(letter if letter.isprintable() else " " for letter in line)


def _members(thing: object, names: str) -> dict[str, Any]:
    return {name: getattr(thing, name) for name in names.split()}


def _wrapped(text: str, indent: str = "") -> str:
    if not sys.stdout.isatty():
        return printable(text)
    return textwrap.fill(
        printable(text), min(shutil.get_terminal_size().columns, 110), subsequent_indent=indent
    )


def _plain(value: object) -> Any:
    return value.item() if isinstance(value, np.generic) else str(value)

"""What `assess run` prints, for people and for scripts."""

import json
import math
import shutil
import sys
import textwrap
from dataclasses import asdict, dataclass
from typing import Any

from assess_core.assessment import Assessment
from assess_core.data.checks import Finding
from assess_core.inference import tables
from assess_core.inference.permutation import PermutationTest
from assess_core.wording import with_interval


@dataclass(frozen=True)
class Outcome:
    result: Assessment
    options: dict[str, Any]
    """The metric and its options."""
    negligible: float | None
    level: float
    findings: list[Finding]
    reading_notes: list[str]
    permutation: PermutationTest | None

    def as_text(self) -> str:
        result, evidence = self.result, self.result.evidence(**self.options)
        verdict, chosen = result.verdict(**self._judging), result.after_selection(**self._judging)
        blocks = [
            _wrapped(verdict.headline),
            _wrapped(" ".join([*verdict.details, *verdict.cautions])),
            tables.leaderboard(evidence, verdict, self.level).to_string(index=False),
        ]
        if len(chosen.times_chosen) > 1:
            figure = with_interval(chosen.estimate, chosen.lower, chosen.upper, level=self.level)
            expected = f"On new rows, allowing for its having been picked, expect of {chosen.model}"
            blocks.append(_wrapped(f"{expected}: {evidence.metric.noun} {figure}."))
        if self.permutation:
            blocks.append(_wrapped(self.permutation.text))
        method = f"Judged by {result.plan.description}; intervals by {evidence.method_text}."
        blocks.append(_wrapped(f"{result.data.description}. {method}"))
        checks = [f"{finding.severity} ({finding.code}): {finding.message}" for finding in self.findings]
        for title, lines in (("Checks", checks), ("Notes", self._notes)):
            if lines:
                blocks.append("\n".join([f"{title}:", *(_wrapped(f"- {line}", "  ") for line in lines)]))
        # A cell of the table must not be able to send codes to the terminal.
        text = "\n\n".join(filter(None, blocks))
        return "".join(letter if letter.isprintable() or letter == "\n" else " " for letter in text)

    def as_json(self) -> str:
        result, data, test = self.result, self.result.data, self.permutation
        evidence, verdict = result.evidence(**self.options), result.verdict(**self._judging)
        chosen = result.after_selection(**self._judging)
        content = {
            "metric": evidence.metric.key,
            "level": self.level,
            "seed": result.plan.seed,
            "scheme": result.plan.description,
            "data": {
                "outcome": data.outcome,
                "kind": data.kind,
                "positive": data.positive,
                "rows": data.n_rows,
                "set_aside_rows": data.set_aside_rows,
                "predictors": data.predictors,
            },
            "verdict": {
                name: getattr(verdict, name) for name in ("best", "recommended", "text", "negligible")
            },
            "summary": evidence.summary(self.level).reset_index().to_dict("records"),
            "differences": evidence.differences(self.level).to_dict("records"),
            "after_selection": {
                name: getattr(chosen, name) for name in ("model", "estimate", "lower", "upper")
            },
            "permutation_test": test and {"model": test.model, "p_value": test.p_value},
            "failures": result.failures.to_dict("records"),
            "checks": [
                {name: value for name, value in asdict(item).items() if name != "fix"}
                for item in self.findings
            ],
            "notes": [*self._notes, *evidence.notes],
        }
        return json.dumps(_without_nan(content), indent=2, allow_nan=False)

    @property
    def _judging(self) -> dict[str, Any]:
        return {**self.options, "negligible": self.negligible, "level": self.level}

    @property
    def _notes(self) -> list[str]:
        return [*self.reading_notes, *self.result.data.notes, *self.result.run_notes]


def _wrapped(text: str, indent: str = "") -> str:
    if not sys.stdout.isatty():
        return text
    return textwrap.fill(text, min(shutil.get_terminal_size().columns, 110), subsequent_indent=indent)


def _without_nan(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_nan(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [_without_nan(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value

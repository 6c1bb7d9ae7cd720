"""Study files: data, plan, predictions and decisions in one zip. docs/study-files.md lists the entries."""

import json
from collections.abc import Mapping
from typing import Any

import msgspec

from assess_core.assessment import Assessment
from assess_core.data.source import Source
from assess_core.engine.plan import Plan
from assess_core.errors import InputError
from assess_core.files import Place, reading, refusing_damage, writing
from assess_core.study.files import candidates, cohort, dataset, predictions, splits
from assess_core.study.files.archive import Reader, Writer, expect
from assess_core.study.files.manifest import Header, Manifest
from assess_core.study.files.values import plain
from assess_core.study.provenance import (
    Recommendation,
    Reopened,
    Validated,
    libraries_of,
    source_of,
)

EXTENSION = "assess"
VERSION = 3


def write_study(
    result: Assessment,
    path: Place,
    decided: str,
    source: Source | str | None,
    recommended: Recommendation | None,
    validated: Validated | None,
) -> None:
    plan = result.plan
    with writing(path) as file, Writer(file) as archive:
        manifest = Manifest(
            format="model-assessment-study",
            version=VERSION,
            libraries=dict(libraries_of(result)),
            source=source_of(result, source),
            seed=plan.seed,
            data=dataset.write(archive, plan.data),
            splits=splits.write(archive, plan),
            candidates=[
                candidates.write(archive, number, item, result.predictions[item.name])
                for number, item in enumerate(plan.candidates)
            ],
            recommended=recommended,
            cohort=cohort.write(archive, validated) if validated else None,
            doubt=result.doubt,
        )
        fields = msgspec.to_builtins(manifest, enc_hook=str)
        archive.text("study.json", json.dumps(fields, indent=1, allow_nan=False))
        archive.text("decisions.json", decided)


def read_study(path: Place) -> tuple[Reopened, dict[str, Any]]:
    """The result and its decisions."""
    remedy = "Use another copy, or save the study again."
    with reading(path) as file, refusing_damage("study", remedy), Reader(file) as archive:
        fields = archive.json("study.json")
        if (version := msgspec.convert(fields, Header).version) > VERSION:
            raise InputError(
                f"The study was saved by a newer Model Assessment, in format {version}; this one reads up to "
                f"format {VERSION}. Upgrade Model Assessment to open it."
            )
        manifest = msgspec.convert(fields, Manifest)
        data = dataset.read(archive, manifest.data, manifest.source)
        scheme, stored = splits.read(archive, manifest.splits, data)
        plan = Plan(data, candidates.read(manifest.candidates, data), scheme, stored, manifest.seed)
        predicted = {
            item.name: predictions.read(archive, number, manifest.candidates[number], plan)
            for number, item in enumerate(plan.candidates)
        }
        validated = cohort.read(archive, manifest.cohort, data) if manifest.cohort else None
        result = Reopened(
            plan, predicted, manifest.libraries, manifest.recommended, validated, manifest.doubt
        )
        expect(
            not manifest.recommended or manifest.recommended.model in (None, *result.names),
            "the recommended model is absent",
        )
        return result, archive.json("decisions.json")


def decisions_as_json(decisions: Mapping[str, Any]) -> str:
    try:
        if not isinstance(decisions, Mapping):
            raise TypeError(f"it is of type {type(decisions).__name__}")
        return json.dumps(plain(decisions), indent=1)
    except (TypeError, RecursionError) as error:
        raise InputError(
            f"The decisions must be a mapping that JSON can hold, but {error}. "
            "Use text, numbers, lists, and mappings whose keys are text."
        ) from error

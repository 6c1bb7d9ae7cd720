"""Study files: data, plan, predictions and decisions in one zip. docs/study-files.md defines the format."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from assess_core.assessment import Assessment
from assess_core.deliver.provenance import Reopened, Source, libraries_of, source_of
from assess_core.deliver.study import candidates, dataset, predictions, splits
from assess_core.deliver.study.archive import Reader, Writer, expect
from assess_core.deliver.study.values import Record, plain
from assess_core.engine.plan import MAX_SEED, Plan
from assess_core.errors import InputError
from assess_core.files import Place, reading, refusing_damage, writing
from assess_core.tables.options import ReadOptions

__all__ = ["EXTENSION", "Source", "Study", "load_study", "save_study"]

EXTENSION = "assess"
FORMAT = "model-assessment-study"
VERSION = 1
_READ_OPTIONS = (
    *("separator", "decimal", "thousands", "encoding", "header_row"),
    *("sheet", "missing", "day_first", "keep_all_rows", "merge_spellings", "types"),
)


@dataclass(frozen=True, eq=False)
class Study:
    """A reopened study. `libraries` are the versions that made its predictions."""

    result: Assessment
    decisions: dict[str, Any]
    source: Source | None
    libraries: Mapping[str, str]


def save_study(
    result: Assessment,
    path: Place,
    decisions: Mapping[str, Any] | None = None,
    *,
    source: Source | str | None = None,
) -> None:
    """Write a result, with all of its data, to one file that reopens without refitting.

    Parameters
    ----------
    result : what `assess` returned. Of an estimator of your own, only the predictions are kept.
    path : a path, which is replaced in one step, or a binary file.
    decisions : any mapping that JSON can hold, such as costs and a cut-off.
    source : the name of the table, for reports.
    """
    if not isinstance(result, Assessment):
        raise InputError(f"save_study needs the result of assess(), not {type(result).__name__}.")
    plan, decided = result.plan, _as_json({} if decisions is None else decisions)
    with writing(path) as file, Writer(file) as archive:
        manifest = {
            "format": FORMAT,
            "version": VERSION,
            "libraries": dict(libraries_of(result)),
            "source": _describe_source(source_of(result, source)),
            "seed": plan.seed,
            "data": dataset.write(archive, plan.data),
            "splits": splits.write(archive, plan),
            "candidates": [
                candidates.describe(item) | predictions.write(archive, number, result.predictions[item.name])
                for number, item in enumerate(plan.candidates)
            ],
        }
        archive.text("study.json", json.dumps(manifest, indent=1, allow_nan=False))
        archive.text("decisions.json", decided)


def load_study(path: Place) -> Study:
    """Reopen a study from a path or a binary file. Nothing is refitted, and nothing in the file is run.

    Raises InputError for a file that is damaged, too large when unpacked, or from a newer version.
    """
    remedy = "Use another copy, or save the study again."
    with reading(path) as file, refusing_damage("study", remedy), Reader(file) as archive:
        manifest = archive.record("study.json")
        _check_version(manifest)
        data = dataset.read(archive, manifest.record("data"))
        scheme, stored = splits.read(archive, manifest.record("splits"), data)
        entries, seed = manifest.records("candidates"), manifest.get("seed", int)
        expect(0 <= seed <= MAX_SEED, "the seed is out of range")
        plan = Plan(data, candidates.read(entries, data), scheme, stored, seed)
        predicted = {
            item.name: predictions.read(archive, number, entries[number], plan)
            for number, item in enumerate(plan.candidates)
        }
        source, libraries = _read_source(manifest), manifest.mapping("libraries", str)
        decisions = archive.record("decisions.json").fields
        return Study(Reopened(plan, predicted, source, libraries), decisions, source, libraries)


def _check_version(manifest: Record) -> None:
    expect(manifest.fields.get("format") == FORMAT, "study.json describes something else")
    version = manifest.get("version", int)
    if version > VERSION:
        raise InputError(
            f"The study was saved by a newer Model Assessment, in format {version}; this one reads up to "
            f"format {VERSION}. Upgrade Model Assessment to open it."
        )
    expect(version >= 1, f"there is no format {version}")


def _as_json(decisions: Mapping[str, Any]) -> str:
    try:
        if not isinstance(decisions, Mapping):
            raise TypeError(f"it is of type {type(decisions).__name__}")
        return json.dumps(plain(decisions), indent=1)
    except (TypeError, RecursionError) as error:
        raise InputError(
            f"The decisions must be a mapping that JSON can hold, but {error}. "
            "Use text, numbers, lists, and mappings whose keys are text."
        ) from error


def _describe_source(source: Source | None) -> dict[str, Any] | None:
    if source is None:
        return None
    options = source.options and {name: plain(getattr(source.options, name)) for name in _READ_OPTIONS}
    return {"name": source.name, "read_options": options}


def _read_source(manifest: Record) -> Source | None:
    if manifest.optional("source", dict) is None:
        return None
    source = manifest.record("source")
    options = source.optional("read_options", dict)
    read = None if options is None else ReadOptions(**{name: options.get(name) for name in _READ_OPTIONS})
    return Source(source.get("name", str), read)

"""One table's work in a folder: an index of the choices, the tables that it names, and a study file.

A large file is written once, under a new name. The index is replaced last and in one step, so the folder
always holds a whole save, and a changed decision costs only the index.
"""

import hashlib
import io
import json
import logging
import secrets
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path
from typing import Any

import msgspec

from assess_app.autosave.listing import INDEX
from assess_app.autosave.values import Packer, Unpacker
from assess_app.choices import Choices, File
from assess_app.data.loading import load_upload
from assess_app.workspace import Notice, Run, Step, Workspace
from assess_core.assessment import Assessment
from assess_core.errors import InputError
from assess_core.files import writing
from assess_core.study.decisions import Decisions
from assess_core.study.files import EXTENSION, frame
from assess_core.study.files.archive import Reader, Writer, expect
from assess_core.study.files.manifest import StoredColumn
from assess_core.study.provenance import validation_of
from assess_core.study.study import load_study, save_study

logger = logging.getLogger(__name__)
Parts = dict[int, tuple[object, str]]
"""By its id, each large thing that is on the disk, and its file's name."""
_VERSION = 1
"""Raise it with any change that an earlier release could not read, and go on reading the earlier ones."""
_LOST_RESULTS = (
    "The kept results are damaged. Your table, plan and decisions are back, so run the plan again."
)
_LOST_CHOICES = (
    "Some of the kept work is damaged. The last run is back, but check its plan and your decisions."
)


def write(folder: Path, choices: Choices, run: Run | None, parts: Parts) -> None:
    """`parts` is brought up to date, so that neither the next save nor another attempt writes them again."""
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir(mode=0o700, exist_ok=True)
    needed = set[int]()

    def stored(thing: Any, store: Callable[[Path, Any], str] = _write_table) -> str:
        if id(thing) not in parts or not (folder / parts[id(thing)][1]).exists():
            parts[id(thing)] = (thing, store(folder, thing))
        needed.add(id(thing))
        return parts[id(thing)][1]

    decisions = choices.decided.get(run.choices.question, Decisions()) if run else Decisions()
    in_study = _in_study(run.result) if run else {}
    saved_plan = choices.file.saved_plan
    if run and saved_plan and saved_plan.data.frame is run.result.data.frame:
        in_study["plan"] = saved_plan
    tables = {choices.file.token, run.choices.file.token} if run else {choices.file.token}
    choices = _only_about(tables, choices)
    ran = _only_about(tables, run.choices) if run else None
    packer = Packer(stored, in_study)
    index = {
        "version": _VERSION,
        "name": choices.file.name,
        "is_example": choices.file.example is not None,
        "choices": packer.packed(choices),
        "ran": packer.packed(ran),
        "is_partial": run and run.is_partial,
        "decisions": packer.packed(decisions),
        "study": run and stored(run.result, partial(_write_study, run=run, decisions=decisions)),
        "objects": packer.objects,
    }
    with writing(folder / INDEX) as file:
        file.write(json.dumps(index).encode())
    for unneeded in parts.keys() - needed:
        del parts[unneeded]
    _keep_only(folder, {INDEX, *(name for _, name in parts.values())})


def _keep_only(folder: Path, in_use: set[str]) -> None:
    for path in list(folder.iterdir()):
        if path.name in in_use:
            path.chmod(0o600)
        else:
            path.unlink()


def _only_about(tables: set[str], choices: Choices) -> Choices:
    """Deleting the work on an earlier table must leave none of its cohorts in this folder."""
    cohorts = {question: each for question, each in choices.cohorts.items() if question.token in tables}
    return choices if len(cohorts) == len(choices.cohorts) else replace(choices, cohorts=cohorts)


def _in_study(result: Assessment) -> dict[str, object]:
    """A reopened study's cohort must come back as the very one whose predictions it holds."""
    return {"cohort": validated.cohort} if (validated := validation_of(result)) else {}


def _write_study(folder: Path, result: Assessment, *, run: Run, decisions: Decisions) -> str:
    name = f"{secrets.token_hex(8)}.{EXTENSION}"
    save_study(result, folder / name, decisions.to_mapping(), source=run.choices.source)
    return name


def _write_table(folder: Path, table: Any) -> str:
    """An upload is kept as it came, so that it can still be read in another way."""
    name = _name_of_upload(table) if isinstance(table, bytes) else f"{secrets.token_hex(8)}.table"
    with writing(folder / name) as file:
        if isinstance(table, bytes):
            file.write(table)
        else:
            with Writer(file) as archive:
                columns = msgspec.to_builtins(frame.write(archive, table))
                archive.text("study.json", json.dumps({"columns": columns}))
    return name


def _name_of_upload(content: bytes) -> str:
    return f"{hashlib.sha256(content).hexdigest()[:32]}.upload"


def _read_table(path: Path) -> Any:
    content = path.read_bytes()
    if path.suffix == ".upload":
        expect(path.name == _name_of_upload(content), "the table has changed")
        return content
    with Reader(io.BytesIO(content)) as archive:
        return frame.read(archive, msgspec.convert(archive.json("study.json")["columns"], list[StoredColumn]))


@dataclass(frozen=True)
class Resumed:
    workspace: Workspace
    parts: Parts | None
    """None if something was damaged. The workspace's notice then says what."""


def read(folder: Path) -> Resumed:
    """As much as can be read. Raises InputError if that is nothing."""
    index: dict[str, Any] = {}
    try:
        index = dict(json.loads((folder / INDEX).read_bytes()))
        if index["version"] <= _VERSION:
            return _from_index(folder, index)
    except Exception as error:
        logger.warning("The work in %s cannot be read: %r", folder, error)
        return _rescued(folder, index)
    raise InputError("That work was kept by a newer version of Model Assessment. Upgrade to resume it.")


def _rescued(folder: Path, index: dict[str, Any]) -> Resumed:
    try:
        return Resumed(_from_study(folder, index), None)
    except Exception as error:
        raise InputError("That work is damaged, and cannot be resumed. Load its table again.") from error


def _from_index(folder: Path, index: dict[str, Any]) -> Resumed:
    parts: Parts = {}

    def loaded(name: str, load: Callable[[Path], Any] = _read_table) -> Any:
        thing = load(folder / Path(name).name)
        parts[id(thing)] = (thing, name)
        return thing

    try:
        result = index["study"] and loaded(index["study"], lambda path: load_study(path).result)
    except InputError as error:
        logger.warning("The study in %s cannot be read: %s", folder, error)
        result = None
    in_study = _in_study(result) | {"plan": result.plan} if result else {}
    unpacker = Unpacker(index["objects"], cache(loaded), in_study)
    run = Run(unpacker.unpacked(index["ran"]), result, index["is_partial"]) if result else None
    workspace = Workspace((Step("resuming", unpacker.unpacked(index["choices"]), run),))
    if index["study"] and not result:
        workspace.notice = Notice(_LOST_RESULTS, is_error=True)
        return Resumed(workspace, None)
    return Resumed(workspace, parts)


def _from_study(folder: Path, index: dict[str, Any]) -> Workspace:
    """The study holds the table too, and the decisions as they were when its run ended."""
    latest = max(folder.glob(f"*.{EXTENSION}"), key=lambda path: path.stat().st_mtime)
    load_upload(workspace := Workspace(), File(latest.name, latest.read_bytes()))
    choices = workspace.choices
    with suppress(InputError, KeyError, TypeError):
        later = Decisions.from_mapping(index["decisions"]["decisions"])
        choices = replace(choices, decided={choices.question: later})
    return Workspace((Step("resuming", choices, workspace.run),), notice=Notice(_LOST_CHOICES, is_error=True))

"""What the private folder holds: one folder for each table that was worked on, with an index in it."""

import json
import re
import secrets
import shutil
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

INDEX = "work.json"
MOST_KEPT = 5
_OURS = re.compile(r"work-[0-9a-f]{16}")


@dataclass(frozen=True)
class Kept:
    folder: Path
    time: datetime
    name: str = "Earlier work"
    has_results: bool = False
    is_example: bool = False


def new_folder(root: Path) -> Path:
    return root / f"work-{secrets.token_hex(8)}"


def kept_in(root: Path) -> list[Kept]:
    """The latest first. A damaged index is listed too, so that its work can be rescued or deleted."""
    found = []
    for folder in _folders(root):
        with suppress(OSError):  # Its first save did not end, or another launch has just taken it.
            found.append(_described(folder))
    return sorted(found, key=lambda kept: kept.time, reverse=True)


def _described(folder: Path) -> Kept:
    time = datetime.fromtimestamp((folder / INDEX).stat().st_mtime)
    try:
        index = json.loads((folder / INDEX).read_bytes())
        return Kept(folder, time, str(index["name"]), bool(index["study"]), bool(index["is_example"]))
    except (OSError, ValueError, KeyError, TypeError):
        return Kept(folder, time)


def prune(root: Path) -> None:
    """Examples are counted apart, so that trying a few never costs anyone their own work."""
    everything = kept_in(root)
    own = [kept.folder for kept in everything if not kept.is_example]
    examples = [kept.folder for kept in everything if kept.is_example]
    for folder in set(_folders(root)) - {*own[:MOST_KEPT], *examples[:MOST_KEPT]}:
        shutil.rmtree(folder, ignore_errors=True)


def _folders(root: Path) -> list[Path]:
    """The user may have named a folder that also holds other things."""
    try:
        return [path for path in root.iterdir() if _OURS.fullmatch(path.name)]
    except OSError:
        return []

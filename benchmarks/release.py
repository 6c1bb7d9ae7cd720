"""The first release, unpacked from the repository's history, as a peer."""

import io
import subprocess
import tarfile
from pathlib import Path

COMMIT = "7fd50fc"
ROOT = Path(__file__).parents[1]


def folder():
    place = ROOT / "build" / COMMIT
    if not place.exists():
        with tarfile.open(
            fileobj=io.BytesIO(subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT))
        ) as tar:
            tar.extractall(place, filter="data")
    return place

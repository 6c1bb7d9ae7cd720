"""Work that any release kept must resume whole. Mend a failure here in the reader, never in kept/."""

import json
import shutil
from dataclasses import fields

import pytest

import assess_core as ac
from assess_app.autosave import files
from assess_app.autosave.listing import INDEX, kept_in, new_folder
from assess_app.autosave.values import CLASSES
from tests.app.kept_work import FOLDER, described

EXPECTED = {
    (path.stem, name): about
    for path in sorted(FOLDER.glob("*.json"))
    for name, about in json.loads(path.read_text()).items()
}


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    root = tmp_path_factory.mktemp("kept")
    for archive in FOLDER.glob("*.zip"):
        shutil.unpack_archive(archive, root / archive.stem)
    return root


@pytest.mark.parametrize(("release", "name"), EXPECTED)
def test_it_is_offered_and_resumes_whole(kept, tmp_path, release, name):
    expected = EXPECTED[release, name]
    shutil.copytree(kept / release / name, new_folder(tmp_path))
    (offered,) = kept_in(tmp_path)
    assert (offered.name, offered.has_results) == (expected["file"][0], "run" in expected)
    workspace = files.read(offered.folder).workspace
    assert workspace.notice is None
    assert described(workspace) == expected


def test_every_class_and_field_that_is_kept_has_been_frozen(kept):
    """A scheme's key and settings are held still by the study file's format."""
    frozen = {
        (each["class"], field)
        for index in kept.rglob(INDEX)
        for each in json.loads(index.read_text())["objects"]
        for field in each["fields"]
    }
    written = {
        (name, field.name)
        for name, kind in CLASSES.items()
        for field in fields(kind)
        if field.init and not name.startswith("scheme.")
    }
    assert written - frozen == set(), "Raise the version in files.py, and run tests/app/kept_work.py."


def test_work_of_a_newer_release_is_not_called_damaged(kept, tmp_path):
    folder = shutil.copytree(kept / "1.1.0/own_table", tmp_path / "work")
    index = json.loads((folder / INDEX).read_text())
    (folder / INDEX).write_text(json.dumps(index | {"version": 1000}))
    with pytest.raises(ac.InputError, match="newer version"):
        files.read(folder)

"""One person's work on their own disk. tests/browser/test_autosave.py kills a real server."""

import errno
import json
import os
import shutil
import stat
import threading
from dataclasses import replace
from functools import cache
from pathlib import Path

import pandas as pd
import pytest

import assess_core as ac
from assess_app import internals, session
from assess_app.autosave import listing
from assess_app.autosave.launch import Launch
from assess_app.autosave.saver import Saver
from assess_app.choices import Choices, File, Import
from assess_app.command import main
from assess_app.data import changes, loading
from assess_app.jobs import Job
from assess_app.keeping import Keeper
from assess_app.settings import Settings
from assess_app.workspace import Run, Workspace
from assess_core.data.mends import Mend
from assess_core.examples import EXAMPLES
from assess_core.imported.gathering import gather
from tests.app.work import HEART, run_plan, with_example

TESTS = Path(__file__).parents[1]


class Server:
    """A launch, whose tabs are open until `open_tabs` is emptied."""

    def __init__(self, root):
        self.root, self.open_tabs, self.redrawn = root, set(), []
        self.keeper = Keeper(Settings(), self.open_tabs.__contains__)
        self.saver = Saver(root, self.keeper, self.redrawn.append)

    def open(self, workspace):
        self.open_tabs.add(workspace.token)
        self.keeper.keep(workspace, workspace.token)
        self.saver.watch(workspace)
        self.saver.save_all()
        return workspace

    def resume(self):
        return self.open(self.saver.resume(listing.kept_in(self.root)[0].folder))


@pytest.fixture
def root(tmp_path):
    return tmp_path / "kept"


def planned(name="heart.csv"):
    return _planned(name).copy()


@cache
def _planned(name):
    loading.load_upload(workspace := Workspace(), File(name, HEART.to_csv(sep=";", index=False).encode()))
    models = [ac.Model("lda"), ac.Model("ridge", columns=["age", "sex"], tune={"alpha": (1, 10)})]
    workspace.edit("the plan", replace(workspace.choices.with_models(models), scheme=ac.KFold(3), seed=7))
    return workspace


@pytest.fixture(scope="module")
def _finished():
    workspace = run_plan(planned())
    workspace.decide("the costs", rule="costs", miss_cost=5, author="Ada")
    return workspace


@pytest.fixture
def finished(_finished):
    return _finished.copy()


def names(root):
    return [kept.name for kept in listing.kept_in(root)]


def copy_of(root):
    """What a kill at this moment would leave."""
    return Path(shutil.copytree(root, root.with_name(os.urandom(4).hex())))


def assert_same(resumed, original):
    was, now = original.choices, resumed.choices
    for name in vars(was).keys() - {"file", "test", "cohorts", "decided"}:
        assert getattr(now, name) == getattr(was, name), name
    assert (now.data.predictors, list(now.data.rows)) == (was.data.predictors, list(was.data.rows))
    assert (now.source, resumed.is_stale, resumed.notice) == (was.source, original.is_stale, None)
    if original.run:
        assert resumed.study.verdict.text == original.study.verdict.text
        assert resumed.study.choices == original.study.choices
        pd.testing.assert_frame_equal(resumed.run.result.summary(), original.run.result.summary())


def test_a_table_with_its_roles_and_plan_comes_back_before_any_run(root):
    workspace = planned()
    changes.retype(workspace, {"age": "category"})
    changes.mend(workspace, Mend("missing", "cholesterol", "564"))
    loading.take_test_file(workspace, File("later.csv", HEART.head(80).to_csv(index=False).encode()))
    Server(root).open(workspace)
    resumed = Server(root).resume()
    assert_same(resumed, workspace)
    assert (resumed.run, resumed.choices.test.name) == (None, "later.csv")
    assert resumed.choices.file.content == workspace.choices.file.content
    assert run_plan(resumed).study.verdict.text == run_plan(workspace).study.verdict.text


def test_results_decisions_and_a_cohort_come_back_and_so_does_a_later_plan(root, finished):
    finished.validate_on(finished.study.read_cohort(HEART.tail(150), name="elsewhere"))
    (server := Server(root)).open(finished)
    resumed = Server(copy_of(root)).resume()
    assert_same(resumed, finished)
    assert resumed.study.analysis("cohort").text == finished.study.analysis("cohort").text
    finished.edit("the seed", replace(finished.choices, seed=8))
    server.saver.save_all()
    assert_same(resumed := Server(root).resume(), finished)
    assert resumed.is_stale


@pytest.mark.parametrize("key", EXAMPLES)
def test_every_example_comes_back(root, key):
    workspace = Server(root).open(with_example(key))
    assert_same(resumed := Server(root).resume(), workspace)
    assert resumed.choices.file.example is EXAMPLES[key]


@pytest.mark.parametrize(
    "path",
    ["fixtures/format1_number", "fixtures/format2", "fixtures/format2_horizon", "released/1.0.0/test_file"],
)
def test_a_study_that_was_reopened_comes_back(root, path):
    loading.load_upload(workspace := Workspace(), File("a.assess", (TESTS / f"{path}.assess").read_bytes()))
    Server(root).open(workspace)
    assert_same(resumed := Server(root).resume(), workspace)
    assert resumed.choices.data is resumed.run.result.data


def test_predictions_made_elsewhere_come_back_with_their_file(root):
    upload = File("h2o.csv", (TESTS / "imported/tools/h2o_three_classes.csv").read_bytes())
    found = gather([(upload.name, upload.frame)], {})
    file = File(upload.name, found.frame, saved_source=found.source, made_by=Import(upload))
    (workspace := Workspace()).edit("loading", Choices(file, found.roles, found.models).with_models([]))
    Server(root).open(run_plan(workspace))
    assert_same(resumed := Server(root).resume(), workspace)
    assert resumed.choices.file.made_by.file.content == upload.content


def test_a_kill_at_any_step_of_a_save_leaves_the_earlier_work_or_the_later(root, finished, monkeypatch):
    (server := Server(root)).open(finished)
    earlier, moments = finished.copy(), []
    loading.load_upload(finished, File("heart.csv", HEART.iloc[9:].to_csv(index=False).encode()))
    run_plan(finished)

    def after_a_copy(step):
        return lambda *arguments: (moments.append(copy_of(root)), step(*arguments))[1]

    with monkeypatch.context() as patch:
        for step in ("fsync", "replace", "unlink"):
            patch.setattr(os, step, after_a_copy(getattr(os, step)))
        server.saver.save_all()
    found = [Server(moment).resume() for moment in moments]
    are_later = [resumed.choices.data.n_rows < len(HEART) for resumed in found]
    assert are_later == sorted(are_later) and set(are_later) == {False, True}
    for resumed, is_later, moment in zip(found, are_later, moments, strict=True):
        assert_same(resumed, finished if is_later else earlier)
        assert len(list(moment.glob("*/*"))) == 3  # What the kill left over has gone.


def test_a_run_in_progress_replaces_the_finished_one_only_as_it_ends(root, finished):
    server, earlier = Server(root), finished.run
    finished.edit("the seed", replace(finished.choices, seed=8))
    later = run_plan(finished.copy()).run
    finished.job = Job("Fitting", print, Workspace.land, so_far=Run(later.choices, later.result, True))
    finished.land(finished.job.so_far)
    server.open(finished)
    assert Server(copy_of(root)).resume().run.result.plan.seed == earlier.result.plan.seed
    finished.job.value = later  # No page takes it in, since the tab has been closed.
    finished.job.finished.set()
    server.saver.save_all()
    run = Server(root).resume().run
    assert (run.result.plan.seed, run.is_partial) == (8, False)


def test_a_decision_or_a_resumption_writes_only_the_index_and_all_is_private(root, finished):
    def large_files():
        return {path.name: path.stat().st_ino for path in root.glob("*/*") if path.name != listing.INDEX}

    (server := Server(root)).open(finished)
    before = large_files()
    finished.decide("the title", title="Second thoughts")
    server.saver.save_all()
    assert Server(root).resume().study.given.title == "Second thoughts"
    assert large_files() == before and len(before) == 2
    if os.name == "posix":
        assert {stat.S_IMODE(path.stat().st_mode) for path in (root, *root.rglob("*"))} == {0o700, 0o600}


def test_a_full_disk_is_said_once_and_leaves_the_last_save(root, finished, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (server := Server(root)).open(finished)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        finished.decide("the author", author="Grace")
        server.saver.save_all()
        assert "not kept: no space left on device" in finished.notice.text
        finished.decide("the title", title="Again")
        server.saver.save_all()
    assert (finished.notice, server.redrawn) == (None, [finished])
    assert server.saver.problem_of(finished) == "no space left on device"
    assert Server(copy_of(root)).resume().study.given.author == "Ada"
    monkeypatch.setattr("assess_app.autosave.saver._RETRY_SECONDS", 0)
    server.saver.save_all()
    assert (server.saver.problem_of(finished), Server(root).resume().study.given.author) == ("", "Grace")
    assert "kept again" in finished.notice.text


def damage(root, pattern):
    for path in root.glob(f"*/{pattern}"):
        path.write_bytes(path.read_bytes()[:-200])


@pytest.mark.parametrize(
    ("pattern", "author"), [("*.assess", "Grace"), ("*.upload", "Grace"), (listing.INDEX, "Ada")]
)
def test_one_damaged_file_is_said_and_the_rest_comes_back(root, finished, pattern, author):
    (server := Server(root)).open(finished)
    finished.decide("the author", author="Grace")
    server.saver.save_all()
    damage(root, pattern)
    resumed = (server := Server(root)).resume()
    assert "damaged" in resumed.notice.text and (resumed.run is None) == (pattern == "*.assess")
    study = (resumed if resumed.run else run_plan(resumed)).study
    assert (study.verdict.text, study.given.author) == (finished.study.verdict.text, author)
    server.saver.clear(resumed)
    assert not list(root.iterdir())


def test_an_index_cannot_make_any_other_class(root):
    Server(root).open(planned())
    index = json.loads((path := next(root.glob(f"*/{listing.INDEX}"))).read_text())
    index["objects"][-1] = {"class": "Workspace", "fields": {}}
    path.write_text(json.dumps(index))
    with pytest.raises(ac.InputError, match="damaged"):
        Server(root).resume()
    assert names(root) == ["heart.csv"]


def test_two_launches_on_the_same_work_each_keep_their_own(root, finished):
    (first := Server(root)).open(finished)
    (second := Server(root)).resume().decide("the author", author="Grace")
    first.saver.save_all()
    second.saver.save_all()
    resumed = [Server(root).saver.resume(kept.folder) for kept in listing.kept_in(root)]
    assert sorted(each.study.given.author for each in resumed) == ["Ada", "Grace"]


def test_a_closed_tab_is_taken_up_and_an_open_one_is_copied(root, finished):
    (server := Server(root)).open(finished)
    folder = listing.kept_in(root)[0].folder
    twin = server.saver.resume(folder)
    assert twin is not finished and twin.steps == finished.steps and server.saver.is_open(folder)
    server.open_tabs.clear()
    assert server.saver.resume(folder) is finished
    server.saver.delete(folder)
    server.saver.save_all()
    assert (names(root), server.keeper.find(finished.token)) == ([], None)


def test_other_work_leaves_the_earlier_and_clearing_deletes_only_its_own(root, finished):
    Server(root).open(planned("ignored.csv"))
    finished.validate_on(finished.study.read_cohort(HEART.tail(150)))
    (server := Server(root)).open(finished)
    loading.load_example(finished, EXAMPLES["markers"])
    server.saver.save_all()
    assert sorted(names(root)) == ["Breast cancer markers", "heart.csv", "ignored.csv"]
    example = next(kept.folder for kept in listing.kept_in(root) if kept.is_example)
    assert len(list(example.iterdir())) == 2  # Nothing of the earlier table's.
    server.saver.clear(finished)
    server.saver.save_all()
    assert names(root) == ["ignored.csv"]


def test_a_slow_save_holds_up_no_redraw_and_cannot_outlast_clearing(root, finished, monkeypatch):
    server, is_saving, may_end = Server(root), threading.Event(), threading.Event()
    monkeypatch.setattr(os, "fsync", lambda _: (is_saving.set(), may_end.wait(60)))
    (saving := threading.Thread(target=server.open, args=[finished])).start()
    assert is_saving.wait(60)
    with finished.lock:
        finished.decide("the author", author="Grace")
    server.saver.watch(finished)
    assert (server.saver.problem_of(finished), names(root), saving.is_alive()) == ("", [], True)
    (clearing := threading.Thread(target=server.saver.clear, args=[finished])).start()
    may_end.set()
    saving.join()
    clearing.join()
    assert not list(root.iterdir())


def test_old_work_is_pruned_but_not_for_examples_and_nothing_else_is_touched(root):
    (root / "work-in-progress").mkdir(parents=True)
    listing.new_folder(root).mkdir()  # A first save that was cut short.
    for age in range(14):
        (folder := listing.new_folder(root)).mkdir()
        index = folder / listing.INDEX
        index.write_text(json.dumps({"name": age, "study": None, "is_example": age < 7}))
        os.utime(index, (0, 1e9 - age))
    listing.prune(root)
    assert names(root) == [*map(str, (0, 1, 2, 3, 4, 7, 8, 9, 10, 11))]
    assert len(list(root.iterdir())) == 11 and (root / "work-in-progress").exists()


def test_only_the_secret_admits_and_the_ticket_only_once():
    launch = Launch()
    assert not launch.admits(["", None])
    launch.make_personal()
    ticket = launch.ticket
    assert not launch.admits(["", None, 1, "é", launch.secret[:-1]])
    assert [launch.admits([key]) for key in (ticket, ticket, launch.secret, "")] == [True, False, True, False]


@pytest.mark.parametrize(
    ("flags", "environment", "is_personal"),
    [
        ([], {}, True),
        (["--address", "0.0.0.0"], {}, False),
        ([], {"STREAMLIT_SERVER_ALLOWED_HOSTS": "assess.test"}, False),
        ([], {"ASSESS_WORK_FOLDER": "none"}, False),
    ],
)
def test_a_shared_server_has_no_secret(flags, environment, is_personal, monkeypatch, root):
    links = {}
    monkeypatch.setattr(internals, "serve", lambda _: None)
    monkeypatch.setattr(internals, "end_links", links.update)
    monkeypatch.setattr("assess_app.command.serve.LAUNCH", launch := Launch())
    monkeypatch.setattr("assess_app.command.serve._check_free", lambda *_: None)
    monkeypatch.setattr("assess_app.command.serve._load_libraries", lambda: None)
    for name, value in ({"ASSESS_WORK_FOLDER": str(root)} | environment).items():
        monkeypatch.setenv(name, value)
    assert main(flags) == 0
    assert bool(launch.secret) == bool(links) == is_personal
    assert not is_personal or launch.secret not in links["opened"]


def test_the_pages_offer_say_where_and_clear_for_the_owner_alone(root, finished, dashboard, monkeypatch):
    Server(root).open(finished)
    monkeypatch.setattr(session, "SAVER", saver := Saver(root, session.KEEPER, print))
    page = dashboard("data")
    assert "heart.csv" not in page.text
    assert "Kept until this tab closes" in dashboard("plan", workspace=planned("theirs.csv"), run=False).text
    page.app.session_state["is_owner"] = True
    assert "heart.csv" in page.settle().text
    assert "Kept in" in page.click("Resume").text and page.workspace.study.given.author == "Ada"
    saver.save_all()
    assert names(root) == ["heart.csv"]
    page.click("Clear it")
    saver.save_all()
    assert not list(root.iterdir()) and page.app.session_state["is_owner"]

"""The command among signals, consoles and paths."""

import io
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd
import psutil
import pytest
from sklearn.neural_network import MLPClassifier

import assess_core as ac
from assess_app.command import main, run

HEART = str(Path(ac.__file__).parent / "examples" / "heart.csv")
COMMAND = [sys.executable, "-m", "assess_app.command", "run"]


def test_ctrl_c_in_a_neural_net_ends_the_run(monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(MLPClassifier, "_backprop", interrupted)
    assert main(["run", HEART, "--models", "neural_net", "--scheme", "holdout", "--workers", "1"]) == 130


def workers_of(process):
    workers = []
    while len(workers) < 2 and process.poll() is None:
        time.sleep(0.05)
        children = psutil.Process(process.pid).children()
        workers = [each for each in children if "LokyProcess" in " ".join(each.cmdline())]
    return workers


def test_sigterm_ends_the_workers():
    flags = ["--models", "forest", "--param", "forest.n_estimators=3000", "--workers", "2"]
    with subprocess.Popen([*COMMAND, HEART, *flags], stdout=subprocess.PIPE) as process:
        workers = workers_of(process)
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 130
    assert len(workers) == 2 and not psutil.wait_procs(workers, timeout=20)[1]


def test_ctrl_c_while_the_workers_start_ends_them_in_silence():
    flags = ["--models", "forest", "--param", "forest.n_estimators=3000", "--workers", "2"]
    options = {"stderr": subprocess.PIPE, "text": True, "start_new_session": True}
    with subprocess.Popen([*COMMAND, HEART, *flags], **options) as process:
        workers = workers_of(process)
        time.sleep(0.3)  # They are then importing their libraries.
        os.killpg(process.pid, signal.SIGINT)  # As a terminal does.
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130 and not psutil.wait_procs(workers, timeout=20)[1]


def test_a_sign_that_the_console_lacks_is_escaped(tmp_path, monkeypatch):
    path, console = tmp_path / "heart.csv", io.TextIOWrapper(io.BytesIO(), "cp1252")
    pd.read_csv(HEART).replace({"disease": {"yes": "≥50%"}}).to_csv(path, index=False)
    monkeypatch.setattr(sys, "stdout", console)
    assert main(["run", str(path), "--models", "lda", "--scheme", "holdout"]) == 0
    assert rb"\u226550%" in console.buffer.getvalue()


@pytest.mark.parametrize("flag", ["--save", "--report"])
def test_a_path_is_checked_before_any_fit(monkeypatch, tmp_path, capsys, flag):
    monkeypatch.delattr(run, "carry_out_both_ways")
    assert main(["run", HEART, flag, str(tmp_path)]) == 2
    assert "is a folder" in capsys.readouterr().err

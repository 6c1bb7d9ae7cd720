"""Three real databases. Each fixture gives a function that loads a table and runs a query on it."""

import os
import shutil
import socket
import sqlite3
import subprocess
import tempfile
from contextlib import closing
from pathlib import Path

import duckdb
import pandas as pd
import pg8000.native
import pytest

from assess_core.study.sql import DIALECTS

TYPES = {"f": "DOUBLE PRECISION", "i": "BIGINT", "b": "BOOLEAN", "M": "TIMESTAMP"}


def quoted(name):
    return '"' + name.replace('"', '""') + '"'


def creation(frame):
    columns = (f"{quoted(name)} {TYPES.get(kind.kind, 'TEXT')}" for name, kind in frame.dtypes.items())
    return f"CREATE TABLE cases ({', '.join(columns)})"


def in_sqlite(frame, query):
    with closing(sqlite3.connect(":memory:")) as connection:
        frame.to_sql("cases", connection, index=False)
        return pd.read_sql(query, connection)


def in_duckdb(frame, query):
    with duckdb.connect(config={"threads": 1, "autoinstall_known_extensions": False}) as connection:
        connection.register("given", frame)
        connection.execute("CREATE TABLE cases AS SELECT * FROM given")
        return connection.execute(query).df()


@pytest.fixture(scope="session")
def in_postgresql():
    initdb = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
    if initdb is None:
        assert not os.environ.get("CI"), "PostgreSQL must be installed in CI."
        pytest.skip("PostgreSQL is not installed.")
    user = "nobody" if os.geteuid() == 0 else None  # It refuses to run as root.
    with tempfile.TemporaryDirectory() as folder, socket.socket() as probe:
        if user:
            shutil.chown(folder, user)
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        probe.close()

        def run(program, *arguments):
            command = [Path(initdb).with_name(program), "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run("initdb", "-U", "tests", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        run("pg_ctl", "start", "-w", "-l", f"{folder}/log", "-o", f"-h 127.0.0.1 -p {port} -k {folder} -F")
        try:
            with pg8000.native.Connection("tests", "127.0.0.1", "postgres", port) as connection:
                yield lambda frame, query: _in_postgresql(connection, frame, query)
        finally:
            run("pg_ctl", "stop", "-m", "immediate")


def _in_postgresql(connection, frame, query):
    connection.run(f"DROP TABLE IF EXISTS cases; {creation(frame)}")
    rows = frame.to_csv(index=False, header=False, na_rep="(null)")
    connection.run("COPY cases FROM STDIN (FORMAT csv, NULL '(null)')", stream=[rows])
    return pd.DataFrame(connection.run(query), columns=[column["name"] for column in connection.columns])


@pytest.fixture(params=DIALECTS)
def database(request):
    """Its dialect, and its function."""
    runs = {"sqlite": in_sqlite, "duckdb": in_duckdb}
    return request.param, runs.get(request.param) or request.getfixturevalue("in_postgresql")

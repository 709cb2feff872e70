"""The four databases, each as a function from a table and a query to its first column."""

import atexit
import os
import shutil
import signal
import sqlite3
import subprocess
import tempfile
import time
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

import duckdb
import pandas as pd
import pytest

from explorer.export.sql import TABLE

_TYPES = {"b": "BOOLEAN", "i": "BIGINT", "f": "DOUBLE PRECISION", "M": "TIMESTAMP(6)"}


def sqlite(table, query):
    with closing(sqlite3.connect(":memory:")) as database:
        table.to_sql(TABLE, database, index=False)
        return [row[0] for row in database.execute(query)]


def duck(table, query):
    """`table` may be the path of a file, for DuckDB's own loader."""
    with duckdb.connect(config={"threads": 1}) as database:
        database.execute("SET TimeZone = 'UTC'")
        if isinstance(table, Path):
            database.read_csv(str(table), comment="").create(TABLE)
        else:
            database.from_df(table).create(TABLE)
        return [row[0] for row in database.execute(query).fetchall()]


def postgresql(table, query):
    return _run(_postgresql(), table, query, '"', _TYPES)


def mariadb(table, query):
    table = table.rename(columns=str.strip)
    return _run(_mariadb(), table, query, "`", _TYPES | {"M": "DATETIME(6)"})


DATABASES = {"sqlite": sqlite, "duckdb": duck, "postgresql": postgresql, "mariadb": mariadb}


def _run(connection, table, query, quote, types):
    """A server keeps no order of rows, so they get a number."""
    table = table.assign(position=range(len(table)))[["position", *table]]
    columns = [
        f"{quote}{name.replace(quote, 2 * quote)}{quote} {types.get(dtype.kind, 'TEXT')}"
        for name, dtype in table.dtypes.items()
    ]
    rows = [[None if pd.isna(v) else v for v in row] for row in table.astype(object).to_numpy()]
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE IF EXISTS {TABLE}")
        cursor.execute(f"CREATE TABLE {TABLE} ({', '.join(columns)})")
        cursor.executemany(f"INSERT INTO {TABLE} VALUES ({', '.join(['%s'] * len(columns))})", rows)
        cursor.execute(query)
        return [row[0] for row in sorted(cursor.fetchall(), key=lambda row: row[1])]


@cache
def _postgresql():
    import psycopg

    folder, run = _workplace("postgres", "/usr/lib/postgresql/*/bin")
    # ICU's English sorts as people do, not by bytes.
    settings = "--auth=trust --encoding=UTF8 --locale=C.UTF-8 --locale-provider=icu --icu-locale=en"
    assert not run("initdb", f"{folder}/data", "-U", "test", "--no-sync", *settings.split()).wait()
    run("postgres", "-D", f"{folder}/data", "-F", "-h", "", "-k", folder, "-c", "jit=off")
    return _soon(
        lambda: psycopg.connect(host=folder, user="test", dbname="postgres", autocommit=True)
    )


@cache
def _mariadb():
    import pymysql

    folder, run = _workplace("mariadbd", "/usr/sbin")
    common = "--no-defaults", f"--datadir={folder}/data", "--innodb-log-file-size=4M"
    assert not run("mariadb-install-db", *common).wait()
    # Its default collation takes "a" for "A", and "cote" for "côte".
    settings = "--skip-networking --skip-grant-tables --character-set-server=utf8mb4"
    run(
        "mariadbd",
        *common,
        f"--socket={folder}/socket",
        "--default-storage-engine=Aria",
        *settings.split(),
    )
    connection = _soon(lambda: pymysql.connect(unix_socket=f"{folder}/socket"))
    connection.query("CREATE DATABASE trees")
    connection.select_db("trees")
    return connection


def _workplace(server, debians_folder):
    """A scratch folder, and a way to start the server's programs until the tests end."""
    path = os.pathsep.join([*map(str, Path("/").glob(debians_folder[1:])), os.environ["PATH"]])
    if not shutil.which(server, path=path):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{server} is not installed")
    folder = tempfile.mkdtemp()
    user = "nobody" if os.geteuid() == 0 else None  # neither server runs as root
    if user:
        shutil.chown(folder, user)
    atexit.register(shutil.rmtree, folder)

    def run(program, *arguments):
        command = [shutil.which(program, path=path), *arguments]
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        process = subprocess.Popen(command, user=user, cwd=folder, **quiet)
        atexit.register(process.wait)
        atexit.register(process.send_signal, signal.SIGQUIT)
        return process

    return folder, run


def _soon(connect):
    for _ in range(600):
        with suppress(Exception):
            return connect()
        time.sleep(0.1)
    return connect()

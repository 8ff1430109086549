"""Stores of every earlier version are brought up to date, once and wholly, and newer ones are refused."""

import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from pca_dashboard.errors import UserError
from pca_server.store import migrations
from pca_server.store.backup import back_up
from pca_server.store.findings import Findings
from pca_server.store.records import Store
from tests import running
from tests.pca_server.watching import contents

# What versions without numbered migrations added to the committed store, in the order of their release.
UNNUMBERED = [
    """CREATE TABLE new_rows (
        folder TEXT PRIMARY KEY REFERENCES uploads ON DELETE CASCADE, parent TEXT NOT NULL);
    INSERT INTO new_rows SELECT min(upload), (SELECT id FROM datasets ORDER BY upload DESC) FROM datasets;""",
    """CREATE TABLE findings (
        id TEXT PRIMARY KEY, dataset TEXT NOT NULL REFERENCES datasets ON DELETE CASCADE, title TEXT NOT NULL,
        text TEXT NOT NULL, query TEXT NOT NULL, chart TEXT NOT NULL, created REAL NOT NULL);
    CREATE INDEX findings_by_dataset ON findings (dataset);
    INSERT INTO findings SELECT 'abc', min(id), 'Soils differ', '', '', '', 1 FROM datasets;""",
    """CREATE TABLE projected_by (
        folder TEXT PRIMARY KEY REFERENCES uploads ON DELETE CASCADE, who TEXT NOT NULL);
    INSERT INTO projected_by SELECT folder, 'owner' FROM new_rows;""",
]
LATER_STEP = ("CREATE TABLE later (value)", "INSERT INTO later VALUES (1)")  # It fails if it is run twice.
DATASETS = 4  # in the committed store


def connect(root, **options):
    return closing(sqlite3.connect(root / "records.sqlite3", isolation_level=None, **options))


def old_store(root, additions=UNNUMBERED):
    shutil.copytree(Path(__file__).with_name("format-1") / "store", root)
    with connect(root) as db:
        db.executescript("".join(additions))
    return root


def number(root):
    with connect(root) as db:
        return db.execute("PRAGMA user_version").fetchone()[0]


def schema(root):
    with connect(root) as db:
        return {" ".join(sql.split()) for (sql,) in db.execute("SELECT sql FROM sqlite_master") if sql}


def rows(root):
    with connect(root) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        return {(table, *row) for (table,) in tables for row in db.execute(f"SELECT * FROM {table}")}


def run_and_be_killed(script, root):
    start = """
import os, pathlib, signal, sqlite3, sys
root = pathlib.Path(sys.argv[1])
def die(): os.kill(os.getpid(), signal.SIGKILL)
"""
    ended = subprocess.run([sys.executable, "-c", start + script, root], cwd=running.ROOT, timeout=120)
    assert ended.returncode == -signal.SIGKILL


@pytest.fixture
def later_step(monkeypatch):
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, LATER_STEP))


@pytest.mark.parametrize("additions", range(len(UNNUMBERED) + 1))
def test_an_unnumbered_store_keeps_its_rows_and_gets_the_tables_of_a_new_one(tmp_path, additions):
    root = old_store(tmp_path / "old", UNNUMBERED[:additions])
    before = rows(root)
    with closing(Store(root)) as store:
        assert len(store.find()) == DATASETS
    Store(tmp_path / "new").close()
    assert rows(root) == before and schema(root) == schema(tmp_path / "new")
    assert number(root) == number(tmp_path / "new") == len(migrations.MIGRATIONS)
    assert (root / "format").read_text() == "1\n"


def test_a_store_that_is_up_to_date_is_not_written_to(tmp_path):
    Store(tmp_path).close()
    before = contents(tmp_path)
    Store(tmp_path).close()
    assert contents(tmp_path) == before


def test_workers_that_start_together_apply_a_step_once(tmp_path, later_step):
    root, together = old_store(tmp_path / "old"), threading.Barrier(6)

    def start(_):
        together.wait()
        with closing(Store(root)) as store:
            return len(store.find())

    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(start, range(6))) == [DATASETS] * 6
    assert ("later", 1) in rows(root) and number(root) == len(migrations.MIGRATIONS)


def test_a_step_that_another_process_applies_meanwhile_is_not_repeated(tmp_path, later_step):
    root = old_store(tmp_path / "old")
    with connect(root) as slow, connect(root) as quick:
        slow.set_trace_callback(lambda sql: sql.startswith("BEGIN") and migrations.migrate(quick))
        migrations.migrate(slow)
        assert (quick.total_changes, slow.total_changes) == (1, 0)


def test_a_process_killed_in_a_step_leaves_the_store_as_it_was(tmp_path, later_step):
    root = old_store(tmp_path / "old", [])
    before = schema(root), rows(root)
    script = f"""
from pca_server.store import migrations
migrations.MIGRATIONS += ({(*LATER_STEP, "DELETE FROM datasets", "SELECT die()")},)
db = sqlite3.connect(root / "records.sqlite3", isolation_level=None)
db.create_function("die", 0, die)
migrations.migrate(db)
"""
    run_and_be_killed(script, root)
    assert (schema(root), rows(root)) == before and number(root) == 0
    with closing(Store(root)) as store:
        assert len(store.find()) == DATASETS and ("later", 1) in rows(root)


def test_a_step_that_fails_stops_the_start_and_changes_nothing(tmp_path, monkeypatch):
    root = old_store(tmp_path / "old", [])
    before = schema(root)
    monkeypatch.setattr(migrations, "MIGRATIONS", (*migrations.MIGRATIONS, LATER_STEP, LATER_STEP))
    with pytest.raises(UserError, match="Cannot open"):
        Store(root)
    assert schema(root) == before and number(root) == 0


@pytest.mark.parametrize("killed", [False, True])
def test_a_store_from_a_newer_version_is_refused_untouched(tmp_path, killed):
    root = tmp_path / "what? 100% #1"
    Store(root).close()
    if killed:  # The number is then only in SQLite's log.
        script = (
            "db = sqlite3.connect(root / 'records.sqlite3'); db.execute('PRAGMA user_version = 99'); die()"
        )
        run_and_be_killed(script, root)
    else:
        with connect(root) as db:
            db.execute("PRAGMA user_version = 99")

    def files():
        """SQLite rebuilds its index of the log for any reader. The index holds no data."""
        return {path: None if path.name.endswith("-shm") else data for path, data in contents(root).items()}

    before = files()
    with pytest.raises(UserError, match=r"newer version, to migration 99.*Nothing was changed"):
        Store(root)
    assert files() == before


def test_a_backup_of_an_old_store_is_up_to_date(tmp_path, later_step):
    with closing(Store(old_store(tmp_path / "old"))) as store:
        assert back_up(store, tmp_path / "backup") == DATASETS
    assert number(tmp_path / "backup") == len(migrations.MIGRATIONS)
    with closing(Store(tmp_path / "backup")) as restored:
        assert Findings(restored).get("abc").title == "Soils differ"


def test_a_store_that_lacks_only_its_number_opens_where_nothing_can_be_written(tmp_path):
    root, limits = old_store(tmp_path / "old"), resource.getrlimit(resource.RLIMIT_FSIZE)
    with connect(root) as other_worker:
        other_worker.execute("SELECT 1 FROM uploads").fetchall()
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
        try:
            with closing(Store(root)) as store:
                found = store.find()
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert len(found) == DATASETS and number(root) == 0
    Store(root).close()
    assert number(root) == len(migrations.MIGRATIONS)


def test_read_only_records_pass_unless_they_lack_a_table(tmp_path):
    def migrate_read_only(root):
        address = f"{(root / 'records.sqlite3').as_uri()}?mode=ro"
        with closing(sqlite3.connect(address, uri=True, isolation_level=None)) as db:
            migrations.migrate(db)

    migrate_read_only(old_store(tmp_path / "complete"))
    with pytest.raises(sqlite3.OperationalError, match="readonly"):
        migrate_read_only(old_store(tmp_path / "older", UNNUMBERED[:2]))

"""Losing state, and putting state or the target back to an earlier copy."""

import subprocess
import time
from contextlib import closing

import psycopg

from bollhav.engine.connections import connect
from bollhav.model import Database
from harness.chaos import project
from harness.postgres import find_binaries

_TABLES = [*project.NAMES, "z_bollhav_ledger", "z_bollhav_models"]

# We give way to the workers, so that none of them is the victim of a deadlock, and a frozen one cannot hold us up.
_GIVING_WAY = "SET LOCAL deadlock_timeout = '20ms'; SET LOCAL lock_timeout = '400ms'"
_OTHER_SESSIONS = {
    Database.POSTGRES: "SELECT pg_terminate_backend(pid) FROM pg_stat_activity "
    "WHERE datname = current_database() AND backend_type = 'client backend' AND pid <> pg_backend_pid()",
    Database.MSSQL: "SELECT session_id FROM sys.dm_exec_sessions "
    "WHERE database_id = DB_ID() AND is_user_process = 1 AND session_id <> @@SPID",
}


def dump_state(dsn: str) -> str | None:
    """Returns SQL that makes z_bollhav as it is now, or None if it is missing or locked."""
    options = ["--schema=z_bollhav", "--rows-per-insert=1000", "--lock-wait-timeout=400", "--no-owner"]
    done = subprocess.run([find_binaries() / "pg_dump", *options, dsn], capture_output=True, text=True)
    if done.returncode:
        return None
    return "\n".join(line for line in done.stdout.splitlines() if not line.startswith(("\\restrict", "\\unrestrict")))


def replace_state(dsn: str, dump: str = "") -> bool:
    """Drops z_bollhav under the running workers, and puts a dump in its place. Returns whether it got the locks."""
    with psycopg.connect(dsn, autocommit=True) as conn:
        for _ in range(3):
            try:
                with conn.transaction():
                    conn.execute(f"{_GIVING_WAY}; DROP SCHEMA z_bollhav CASCADE; {dump}")
                return True
            except (psycopg.errors.DeadlockDetected, psycopg.errors.LockNotAvailable, psycopg.errors.InvalidSchemaName):
                continue
    return False


class TargetCopy:
    """The models' tables and their ledger as they were at one moment, kept in the schema `chaos_copy`."""

    def __init__(self, database: Database, dsn: str) -> None:
        self._database, self._dsn = database, dsn
        self.is_taken = False

    def can_be_taken(self) -> bool:
        """Returns whether every table exists. One that is gone while state calls it loaded is rightly refused."""
        tables = self._run("SELECT table_name FROM information_schema.tables WHERE table_schema = 'chaos'")
        return {name for (name,) in tables} >= set(_TABLES)

    def take(self) -> None:
        """Copies the tables. Postgres does so from a snapshot; on SQL Server the workers must have been stopped."""
        if not self._run("SELECT 1 FROM information_schema.schemata WHERE schema_name = 'chaos_copy'"):
            self._run("CREATE SCHEMA chaos_copy")
        begin = "BEGIN ISOLATION LEVEL REPEATABLE READ" if self._database is Database.POSTGRES else "BEGIN TRANSACTION"
        drops = [f'DROP TABLE IF EXISTS chaos_copy."{name}"' for name in _TABLES]
        copies = [f'SELECT * INTO chaos_copy."{name}" FROM chaos."{name}"' for name in _TABLES]
        self._run("; ".join([begin, *drops, *copies, "COMMIT"]))
        self.is_taken = True

    def restore(self) -> None:
        """Puts the copy's rows back, and uses it up. The workers must have been stopped."""
        deletes = [f'DELETE FROM chaos."{name}"' for name in _TABLES]
        inserts = [f'INSERT INTO chaos."{name}" SELECT * FROM chaos_copy."{name}"' for name in _TABLES]
        self._run("; ".join(["BEGIN TRANSACTION", *deletes, *inserts, "COMMIT"]))
        self.is_taken = False

    def wait_until_alone(self) -> None:
        """Waits for the sessions of killed workers to end, as one may still be carrying out a commit."""
        deadline = time.monotonic() + 60
        with closing(connect(self._dsn)) as conn:
            cursor = conn.cursor()
            while time.monotonic() < deadline:
                cursor.execute(_OTHER_SESSIONS[self._database])
                if not cursor.fetchall():
                    return
                time.sleep(0.02)
        raise TimeoutError("others are connected to the target's database, so it cannot be copied or restored")

    def _run(self, statements: str) -> list[tuple]:
        with closing(connect(self._dsn)) as conn:
            cursor = conn.cursor()
            cursor.execute(statements)
            return cursor.fetchall() if cursor.description else []

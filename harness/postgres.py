"""A throwaway Postgres on 127.0.0.1, from the machine's own binaries."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Self

import psycopg

_USUAL_PLACES = ("usr/lib/postgresql/*/bin", "usr/pgsql-*/bin", "opt/homebrew/opt/postgresql*/bin")


def find_binaries() -> Path:
    """The folder that holds `initdb`: POSTGRES_BIN, else the one on PATH, else the newest in the usual places."""
    if chosen := os.environ.get("POSTGRES_BIN"):
        if not (Path(chosen) / "initdb").exists():
            raise SystemExit(f"POSTGRES_BIN is {chosen}, which holds no initdb.")
        return Path(chosen).resolve()
    if on_path := shutil.which("initdb"):
        return Path(on_path).resolve().parent
    found = [initdb.parent for place in _USUAL_PLACES for initdb in Path("/").glob(f"{place}/initdb")]
    if not found:
        raise SystemExit(
            "No PostgreSQL server found. Install one and put its bin folder on PATH: `apt-get install postgresql`, "
            "`dnf install postgresql-server`, `brew install postgresql` or `conda install -c conda-forge postgresql`."
        )
    return max(found)


def free_port(wanted: int = 0) -> int:
    """The wanted port, or else any that is free."""
    with socket.socket() as probe:
        probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)  # a server that has just stopped does not count
        try:
            probe.bind(("127.0.0.1", wanted))
        except (OSError, OverflowError) as error:
            raise SystemExit(f"Port {wanted} cannot be used ({error}). Choose another.") from None
        return int(probe.getsockname()[1])


class ThrowawayPostgres:
    """A server that lives as long as the `with` block. Keyword arguments are server settings."""

    def __init__(self, **settings: str) -> None:
        self.port = free_port()
        self.password = uuid.uuid4().hex
        self._settings = {"port": self.port, "listen_addresses": "127.0.0.1", "unix_socket_directories": "", **settings}
        self._binaries = find_binaries()
        self._databases: list[str] = []
        self._user = "nobody" if os.geteuid() == 0 else None  # Postgres refuses to run as root

    def __enter__(self) -> Self:
        self._home = Path(tempfile.mkdtemp(prefix="bollhav-postgres-"))
        if self._user:
            shutil.chown(self._home, self._user)
        (self._home / "password").write_text(self.password)
        (self._home / "password").chmod(0o644)
        self._run("initdb", "-U", "postgres", "-A", "password", "--pwfile=password", "-E", "UTF8", "--locale=C", "-N")
        with (self._home / "data" / "postgresql.conf").open("a") as conf:
            conf.writelines(f"{name} = '{value}'\n" for name, value in self._settings.items())
        self._run("pg_ctl", "-w", "-l", "log", "start")
        return self

    def __exit__(self, *_: object) -> None:
        self._run("pg_ctl", "-w", "-m", "immediate", "stop")
        shutil.rmtree(self._home)

    def crash_and_restart(self) -> None:
        self._run("pg_ctl", "-w", "-l", "log", "-m", "immediate", "restart")

    def dsn(self, database: str = "postgres") -> str:
        return f"postgresql://postgres:{self.password}@127.0.0.1:{self.port}/{database}"

    def create_database(self, name: str | None = None) -> str:
        """A new, empty database; returns its DSN."""
        name = name or f"db_{uuid.uuid4().hex}"
        with psycopg.connect(self.dsn(), autocommit=True) as conn:
            conn.execute(f'CREATE DATABASE "{name}"')
        self._databases.append(name)
        return self.dsn(name)

    @contextmanager
    def dropping_new_databases(self) -> Iterator[None]:
        """Drops the databases that the block has created. Hundreds of them would take minutes to delete from a disk."""
        earlier = len(self._databases)
        yield
        while len(self._databases) > earlier:
            with psycopg.connect(self.dsn(), autocommit=True) as conn:
                conn.execute(f'DROP DATABASE IF EXISTS "{self._databases.pop()}" WITH (FORCE)')

    def _run(self, program: str, *arguments: str) -> None:
        command = [str(self._binaries / program), "-D", str(self._home / "data"), *arguments]
        done = subprocess.run(command, cwd=self._home, user=self._user, capture_output=True, text=True)
        if done.returncode:
            raise RuntimeError(f"{program} failed: {done.stdout}{done.stderr}")

"""A run's connections, by the name of their DSN variable. Each is opened when first needed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Self

from bollhav.definition.dialect import Database
from bollhav.definition.model import Model
from bollhav.definition.target import TARGET_DSN
from bollhav.engine.secrets import printable, remember
from bollhav.errors import BollhavError, DefinitionError, StateError, TargetError
from bollhav.mssql import settings as mssql_settings
from bollhav.planning.options import environment
from bollhav.writing.backend import Backend

STATE_DSN = "STATE_DSN"

Opener = Callable[[], Any]


def backend_for(conn: Any) -> Backend:
    """Only the library that the connection is from gets imported."""
    if type(conn).__module__.startswith(("pymssql", "pyodbc")):
        from bollhav.mssql.backend import MssqlBackend

        return MssqlBackend(conn)

    from bollhav.postgres.backend import PostgresBackend

    backend = PostgresBackend(conn)
    remember(backend.conn.info.password)
    return backend


def connect(dsn: str) -> Any:
    """A connection in autocommit to the database that a DSN names."""
    if mssql_settings.is_dsn(dsn):
        from bollhav.mssql.connection import connect as connect_mssql

        settings = mssql_settings.from_dsn(dsn)
        remember(settings.get("password"))
        return connect_mssql(settings)

    from bollhav.postgres.connection import connect as connect_postgres

    return connect_postgres(dsn)


def openers_from_env() -> dict[str, Opener]:
    return {name: partial(connect, dsn) for name, dsn in environment().items()}


class Connections:
    """`openers` maps TARGET_DSN, STATE_DSN and the models' `dsn_env_var`s to functions that connect."""

    def __init__(self, openers: Mapping[str, Opener] | None = None) -> None:
        self._openers = openers_from_env() if openers is None else openers
        self._open: dict[str, Backend] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        while self._open:
            with suppress(Exception):
                self._open.popitem()[1].conn.close()

    def __contains__(self, name: str) -> bool:
        return name in self._openers

    def get(self, name: str) -> Backend:
        """A connection that has broken is replaced, so that one model's trouble does not fail the next."""
        if name not in self._open or self._open[name].closed:
            if name not in self._openers:
                raise DefinitionError(f"there is no connection for {name}; set it to the database's DSN")
            try:
                self._open[name] = backend_for(self._openers[name]())
            except Exception as error:
                kind = (
                    type(error) if isinstance(error, BollhavError) else StateError if name == STATE_DSN else TargetError
                )
                raise kind(f"cannot connect to {name}: {printable(str(error)).strip()}") from None
        return self._open[name]

    def target(self, model: Model) -> Backend:
        return self.get(model.target.connection)

    def state(self, target: Backend | None = None) -> Backend | None:
        """Where state lives: at STATE_DSN, else in a Postgres target, else nowhere."""
        if STATE_DSN in self:
            store = self.get(STATE_DSN)
            if store.database is not Database.POSTGRES:
                raise DefinitionError("state lives in Postgres, but STATE_DSN names another database")
            return store
        # TARGET_DSN comes first so that models with targets of their own share one library.
        target = self.get(TARGET_DSN) if TARGET_DSN in self else target
        return target if target and target.database is Database.POSTGRES else None

    def cancel(self) -> None:
        for name, backend in list(self._open.items()):
            if name != STATE_DSN:  # its statements are short, and the next one hands the unit back
                backend.cancel()

"""A run's connections, by the name of their DSN variable. Each is opened when first needed."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any, Self

from bollhav.definition.dialect import Database
from bollhav.definition.model import Model
from bollhav.definition.target import TARGET_DSN
from bollhav.errors import BollhavError, DefinitionError, StateError, TargetError
from bollhav.masking import printable, remember
from bollhav.mssql import settings as mssql_settings
from bollhav.planning.options import environment
from bollhav.writing.backend import Backend

if TYPE_CHECKING:
    from bollhav.state.store import StateStore

STATE_DSN = "STATE_DSN"

Opener = Callable[[], Any]


def backend_for(conn: Any) -> Backend:
    """Returns the backend for a driver's connection. It imports no other driver."""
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
        self._adopted: list[Backend] = []
        self._stores: dict[tuple[Backend, str | None], StateStore] = {}
        self._lock = threading.Lock()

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
                kind: type[BollhavError] = StateError if name == STATE_DSN else TargetError
                if isinstance(error, BollhavError):
                    kind = type(error)
                raise kind(f"cannot connect to {name}: {printable(str(error)).strip()}") from None
        return self._open[name]

    def target(self, model: Model) -> Backend:
        return self.get(model.target.connection)

    def adopt(self, conn: Any) -> Backend:
        """Returns the backend of a connection that the user passes. The user also closes it."""
        with self._lock:
            self._adopted = [backend for backend in self._adopted if backend.conn is conn or not backend.closed]
            backend = next((it for it in (*self._open.values(), *self._adopted) if it.conn is conn), None)
            if backend is None:
                self._adopted.append(backend := backend_for(conn))
            return backend

    def state(self, model: Model | None = None, data: Backend | None = None, given: Any = None) -> Backend | None:
        """Returns where state lives: on the connection that the user has `given`, else at STATE_DSN, else in Postgres.

        That is at TARGET_DSN, so that models with targets of their own share one library, or else on `data`.
        """
        if given is not None and not (data and given is data.conn and data.database is not Database.POSTGRES):
            return _postgres(self.adopt(given), "state_conn is a connection to")
        if STATE_DSN in self:
            return _postgres(self.get(STATE_DSN), "STATE_DSN names")
        has_own_target = data is None or (model is not None and model.target.connection != TARGET_DSN)
        main = self.get(TARGET_DSN) if has_own_target and TARGET_DSN in self else data
        return next((it for it in (main, data) if it and it.database is Database.POSTGRES), None)

    def may_hold_state(self, model: Model, given: Any) -> bool:
        """Returns what `state` would probably find, without connecting."""
        is_elsewhere = given is not None or STATE_DSN in self or model.target.connection != TARGET_DSN
        return is_elsewhere or model.target.database is not Database.MSSQL

    def store(self, state: Backend, suffix: str | None) -> StateStore:
        from bollhav.state.store import StateStore

        with self._lock:
            self._stores = {key: store for key, store in self._stores.items() if not store.backend.closed}
            if (state, suffix) not in self._stores:
                self._stores[state, suffix] = StateStore(state.conn, suffix)
            return self._stores[state, suffix]

    def cancel(self) -> None:
        for name, backend in list(self._open.items()):
            if name != STATE_DSN:  # its statements are short, and the next one hands the window back
                backend.cancel()


def _postgres(backend: Backend, named: str) -> Backend:
    if backend.database is not Database.POSTGRES:
        raise DefinitionError(f"state lives in Postgres, but {named} another database")
    return backend

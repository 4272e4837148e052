"""What the models of one run share."""

from __future__ import annotations

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

from bollhav.engine.connections import Connections
from bollhav.engine.observer import Observer
from bollhav.engine.report import Failure, ModelReport, RunReport
from bollhav.planning.options import RunOptions
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend

if TYPE_CHECKING:
    from bollhav.engine.session import Session
    from bollhav.state.gatekeeper import Unrecorded
    from bollhav.state.store import StateStore


class RunContext:
    def __init__(self, options: RunOptions, connections: Connections, observer: Observer | None = None) -> None:
        self.options, self.connections = options, connections
        self.observer = observer or Observer()
        self.report = RunReport()
        self.unrecorded: dict[str, Unrecorded] = {}
        self.sessions: dict[tuple[str, int], Session] = {}  # by model and id of the data connection
        self._current = threading.local()  # `backend` is that of the thread's innermost session
        self._stores: dict[int, StateStore] = {}
        self._said: set[str] = set()
        self._stopped = False
        self._deadline = None if options.time_budget is None else time.monotonic() + options.time_budget

    def report_of(self, run: ModelRun) -> ModelReport:
        return self.report.models.setdefault(run.model.name, ModelReport(run.model.name))

    def say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.observer.note(text)

    def note(self, run: ModelRun, text: str) -> None:
        if text not in (notes := self.report_of(run).notes):
            notes.append(text)
            self.observer.note(f"{run.model.name}: {text}")

    def fail(self, run: ModelRun, failure: Failure) -> None:
        report = self.report_of(run)
        report.failures.append(failure)
        self.observer.failed(report, failure)

    @contextmanager
    def targeting(self, backend: Backend) -> Iterator[None]:
        """Makes this the connection that `run.conn` gives, in this thread."""
        outer, self._current.backend = getattr(self._current, "backend", None), backend
        try:
            yield
        finally:
            self._current.backend = outer

    def store(self, backend: Backend) -> StateStore:
        from bollhav.state.store import StateStore

        if id(backend.conn) not in self._stores:
            self._stores[id(backend.conn)] = StateStore(backend.conn, self.options.schema_suffix)
        return self._stores[id(backend.conn)]

    def stop(self) -> None:
        """Starts no further unit and cancels the running statement, from any thread. Its window stays owed."""
        self._stopped = True
        self.connections.cancel()

    @property
    def stopped(self) -> bool:
        return self._stopped

    def reason_to_stop(self) -> str | None:
        if self._stopped:
            return "the run was stopped"
        return "the time budget is spent" if self._deadline is not None and time.monotonic() >= self._deadline else None

    def connection(self, run: ModelRun, dsn_env_var: str | None) -> Any:
        return self.backend(run, dsn_env_var).conn

    def stream(self, run: ModelRun, query: Any, params: Any, dsn_env_var: str | None) -> Iterator[Any]:
        return self.backend(run, dsn_env_var).stream(query, params, run.model.frame_size)

    def backend(self, run: ModelRun, dsn_env_var: str | None) -> Backend:
        if dsn_env_var:
            return self.connections.get(dsn_env_var)
        return getattr(self._current, "backend", None) or self.connections.target(run.model)

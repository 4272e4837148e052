"""What the models of one run share."""

from __future__ import annotations

import os
import threading
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from bollhav.definition.sources import SourceFile
from bollhav.engine.connections import Connections
from bollhav.engine.observer import Observer
from bollhav.engine.outcomes import Fate, Outcome
from bollhav.engine.report import ModelReport, RunReport
from bollhav.errors import DataError, NotReady
from bollhav.intervals import Spans, TZInterval
from bollhav.planning.options import RunOptions
from bollhav.planning.run import ModelRun
from bollhav.values.types import LiveColumn
from bollhav.writing.backend import Backend
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import Ledger
from bollhav.writing.writer import Writer, names_own_table

if TYPE_CHECKING:
    from bollhav.state.last_runs import Look
    from bollhav.state.store import StateStore


class NeedsItsTransaction(BaseException):
    """A `read` that runs ahead of its window's transaction has asked for the target. No `except Exception` stops it."""


class RunContext:
    def __init__(self, options: RunOptions, connections: Connections, observer: Observer | None = None) -> None:
        self.options, self.connections = options, connections
        self.observer = observer or Observer()
        self.report = RunReport()
        self.setting_up = threading.RLock()
        """Held while a model is set up, as threads may share the connection to state."""
        self.horizons: dict[str, datetime] = {}
        """How far this run has tried to bring each of its models."""
        self.ahead_of_state: dict[str, Ledger] = {}
        """The ledgers of models of which a plan or a dry-state run knows more than state does."""
        self.supposed_resets: dict[str, Spans] = {}
        """What a plan takes as reset, by model."""
        self.checks_queries = options.dry_run
        """Whether a plan has the database check each query."""
        self.planned_shapes: dict[str, Sequence[LiveColumn]] = {}
        """The columns of the models whose tables a plan would create or alter."""
        self.looks: dict[str, tuple[StateStore, Look]] = {}
        """The models that have been through the run without failing outside their windows, yet to be recorded."""
        self.has_news = False
        """Whether any of those differs from what is recorded in more than its time."""
        self.puts_off_history = False
        """Whether long backlogs of windows that have landed before are left for a second look."""
        self.needs_another_look: set[str] = set()
        """The models that have put off their history, or whose loads have made their earlier windows owed."""
        self.tried: dict[str, set[TZInterval]] = {}
        """The windows of each model whose bodies have failed in this run, or were not ready."""
        self._yields_at: datetime | None = None
        self._said: set[str] = set()
        self._stopped = False
        self._deadline = None if options.time_budget is None else time.monotonic() + options.time_budget

    def report_of(self, run: ModelRun) -> ModelReport:
        name, models = run.model.name, self.report.models
        return models.get(name) or models.setdefault(name, ModelReport(name))

    def record(self, run: ModelRun, outcome: Outcome) -> None:
        report = self.report_of(run)
        report.outcomes.append(outcome)
        if outcome.failure:
            self.observer.failed(report, outcome.failure)

    def say_once(self, text: str) -> None:
        if text not in self._said:
            self._said.add(text)
            self.observer.note(text)

    def note(self, run: ModelRun, text: str) -> None:
        if text not in (notes := self.report_of(run).notes):
            notes.append(text)
            self.observer.note(f"{run.model.name}: {text}")

    def stop(self) -> None:
        """Starts no further window and cancels the running statement, from any thread. Its window stays owed."""
        self._stopped = True
        self.connections.cancel()

    def yield_at(self, moment: datetime) -> None:
        """Starts no window from then on, so that the next run can take up what is new."""
        self._yields_at = moment

    @property
    def stopped(self) -> bool:
        return self._stopped

    def reason_to_stop(self) -> str | None:
        if self._stopped:
            return "the run was stopped"
        if self._deadline is not None and time.monotonic() >= self._deadline:
            return "the time budget is spent"
        if self._yields_at and datetime.now(UTC) >= self._yields_at:
            return "new windows are due, so the next run goes on with the history"
        return None

    def hindrance(self, run: ModelRun) -> Outcome | None:
        """Returns why none of the model's windows may start just now, as an outcome that names none."""
        curfew = run.model.curfew
        if reason := self.reason_to_stop():
            return Outcome(Fate.LEFT, reason=reason)
        if not (curfew and curfew.blocks(now := datetime.now(UTC))):
            return None
        if lifts := curfew.lifts_at(now):
            return Outcome(Fate.UNDER_CURFEW, reason=f"curfew until {lifts.astimezone(curfew.tz):%a %H:%M %Z}")
        return Outcome(Fate.UNDER_CURFEW, reason="a curfew that never lifts")


@dataclass
class Host:
    """What a user's code reaches through its `run`. `data` is what `run.conn` gives, once that is known."""

    context: RunContext
    data: Backend | None = None
    session: Any = None  # the model's, while it is open
    writer: Writer | None = None
    destination: Destination | None = None
    is_reading_ahead: bool = False  # a `read` runs before its window's transaction
    has_lent_target: bool = False  # a body has had the target's connection, or has read its own table

    def connection(self, run: ModelRun, dsn_env_var: str | None) -> Any:
        backend = self.backend(run, dsn_env_var)
        if backend is self.data:
            self._lend_target()
        if self.writer and self.writer.backend is backend:
            self.writer.make_room()  # the body may add rows of its own, which must not go with the old ones
        return backend.conn

    def stream(self, run: ModelRun, query: Any, params: Any, dsn_env_var: str | None) -> Iterator[Any]:
        backend = self.backend(run, dsn_env_var)
        if backend is self.data and names_own_table(run.model, str(query)):
            self._lend_target()
        if self.writer and self.writer.backend is backend:
            self.writer.make_room_for(query)
        return backend.stream_in_zone(query, params, run.model.frame_size, run.model.tz)

    def read_file(
        self, run: ModelRun, file: SourceFile, window: TZInterval | None = None, *, waits: bool = True
    ) -> Iterator[Any]:
        """Yields the frames of the files that a source means. If there is none, the window `waits` or else fails."""
        from bollhav.files.finding import files_at, path_for
        from bollhav.files.reading import read_source

        window = window or (self.writer.window if self.writer else None)
        path = run.model.path_of(path_for(str(file.path), *(run.bounds_of(window) if window else (None, None))))
        found = files_at(path)
        if not found:
            shown = os.path.normpath(path)
            raise NotReady(f"there is no file {shown}") if waits else DataError(f"{shown}: No such file or directory")
        destination = self.destination or Destination(self.backend(run, None), run.model, None)
        for each in found:
            yield from read_source(each, file, destination.columns, run.model.frame_size)

    def _lend_target(self) -> None:
        self.has_lent_target = True
        if self.is_reading_ahead:
            raise NeedsItsTransaction

    def backend(self, run: ModelRun, dsn_env_var: str | None) -> Backend:
        if dsn_env_var:
            return self.context.connections.get(dsn_env_var)
        return self.data or self.context.connections.target(run.model)

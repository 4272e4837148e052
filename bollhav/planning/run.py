"""One model's share of a run: the object that users' functions are handed."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence, Set
from contextvars import ContextVar
from datetime import UTC, datetime
from functools import cached_property, partial
from os import PathLike
from typing import Any, Protocol
from uuid import UUID, uuid4

from bollhav.definition.dialect import Dialect, TableName
from bollhav.definition.model import Model
from bollhav.definition.sources import SourceFile
from bollhav.definition.sql_text import BOUND, REF, refs_in
from bollhav.definition.state import StateMode
from bollhav.errors import BollhavError, DefinitionError
from bollhav.intervals import ALL_TIME, Grid, Spans, TZInterval
from bollhav.planning.graph import Graph
from bollhav.planning.options import RunOptions
from bollhav.planning.reads import Node, node_of
from bollhav.planning.windows import Calendar

_PLACEHOLDER = re.compile(f"{BOUND.pattern}|{REF.pattern}")


class Host(Protocol):
    """The engine's side of a run: its connections, and the window that is being written, if any."""

    writer: Any

    def connection(self, run: ModelRun, dsn_env_var: str | None) -> Any: ...

    def stream(self, run: ModelRun, query: Any, params: Any, dsn_env_var: str | None) -> Iterator[Any]: ...

    def read_file(self, run: ModelRun, file: SourceFile) -> Iterator[Any]: ...


RUNNING: ContextVar[Host | None] = ContextVar("running", default=None)
"""The host of the window whose body this thread is in."""


class ModelRun:
    """One model's share of a run. A `read`, a `query_builder` and a decorated function are each given one."""

    def __init__(
        self,
        model: Model,
        window: TZInterval | None = None,
        intervals: Sequence[TZInterval | None] | None = None,
        run_id: UUID | None = None,
        is_reload: bool = False,
        is_latest: bool = False,
        is_backfill: bool = False,
        *,
        options: RunOptions | None = None,
        now: datetime | None = None,
        graph: Graph | None = None,
    ) -> None:
        if options is None:
            window = window or Spans(intervals or ()).hull
            since, until = (window.start, window.end) if window else (None, None)
            options = RunOptions(latest=is_latest and not window, backfill=is_backfill, since=since, until=until)
        self.model: Model = model
        """The model that is being run."""
        self.declared_target = model.target  # as it was before its columns were found
        self.source_columns: Sequence[Any] = ()  # what they were found from
        self.options = options
        self.graph = graph  # the model and all that it is built from, as this run has them
        self.project = graph  # all the models, as they are declared
        self.selected: Set[str] = {model.name}  # the names of those that the run loads
        self.now = now or datetime.now(UTC)
        self.run_id: UUID = run_id or uuid4()
        """The id under which the run's windows and errors are recorded."""
        self.is_reload: bool = is_reload
        """Whether the tags mark the model with `r:`."""
        self.is_latest: bool = is_latest or options.latest
        """Whether the run was asked for the latest window only."""
        self.is_backfill: bool = is_backfill or options.backfill
        """Whether the run was asked for a range of windows."""
        self._window = window
        self.due: TZInterval | None = None  # its share of `options.data_interval`
        self.ready: Callable[[Model, datetime], datetime] | None = None  # how far a model can come at an instant
        self.inputs_reach = ALL_TIME.end  # its later windows wait for windows of an input that are not complete yet
        self.for_readers = Spans()  # what its stateless readers or `fill_since` ask for; it loads what has not landed
        self.notes: list[str] = []  # what the user should hear about this run
        self.host: Host | None = None
        self._intervals = intervals

    def __repr__(self) -> str:
        return f"ModelRun({self.model.name!r}, {self.window})"

    @property
    def window(self) -> TZInterval | None:
        """The whole span that the run is about, in the model's zone, or None if nothing is due.

        For a TEMPORAL model with no batching it is the span of its contract. If that has no end, it ends at the last
        midnight.
        """
        model, contract = self.model, self.model.contract
        if self._window or model.batching or model.is_timeless or contract is None or contract.begin is None:
            return self._window
        span = TZInterval.between(contract.begin, contract.end or Grid("@daily", model.tz).floor(self.now))
        return span.astimezone(model.tz) if span else None

    @window.setter
    def window(self, window: TZInterval | None) -> None:
        self._window = window

    @property
    def intervals(self) -> Sequence[TZInterval | None]:
        """The windows to load, in the model's zone. For a model with no batching it is `(None,)`."""
        if self._intervals is None:
            if self.calendar is None:
                return (None,)
            self._intervals = self.for_user(self.calendar.grid.cut(self.window) if self.window else ())
        return self._intervals

    @intervals.setter
    def intervals(self, intervals: Sequence[TZInterval | None]) -> None:
        self._intervals = intervals

    @property
    def conn(self) -> Any:
        """The connection to the target. In a body it is in the window's transaction; do not commit it."""
        return self._host().connection(self, None)

    def source_conn(self, dsn_env_var: str) -> Any:
        """Returns a connection to a source. It is opened once for the run, and closed by it.

        :param dsn_env_var: the variable that holds its connection string
        """
        return self._host().connection(self, dsn_env_var)

    def query(self, query: Any, params: Any = None, *, dsn_env_var: str | None = None) -> Iterator[Any]:
        """Streams a SELECT as Arrow tables of `Batch.size` rows. On Postgres it runs in the model's zone.

        :param query: the SELECT
        :param params: the values of its parameters, as the driver takes them
        :param dsn_env_var: the variable that holds the connection string; by default it runs in the target
        """
        return self._host().stream(self, query, params, dsn_env_var)

    def read_file(self, path: str | PathLike[str], **options: Any) -> Iterator[Any]:
        """Streams a file as Arrow tables of the model's columns. If there is no such file, the window waits for it.

        :param path: the file, which may hold `*` and `?`
        :param options: those of `SourceFile`, such as `encoding`
        """
        return self._host().read_file(self, SourceFile(path, **options))

    def ref(self, name: str) -> str:
        """Returns the quoted `schema.table` of an input. A managed one follows the sandbox.

        :param name: the name of a source in the model's `upstream`
        """
        return self.model.ref(name)

    def resolve_query(self, since: datetime | None = None, until: datetime | None = None) -> Any:
        """Returns the model's query for one window: a string, or the psycopg Composable that its function gives.

        :param since: the value of `{{ since }}`
        :param until: the value of `{{ until }}`
        """
        builder = self.model.query_builder
        query = builder(self, since, until) if callable(builder) else builder
        return self.render(query, since, until, self.model.target.dialect) if isinstance(query, str) else query

    def resolve_sql(self, *, since: datetime | None = None, until: datetime | None = None) -> str:
        """Returns the model's query for one window, always as a string.

        :param since: the value of `{{ since }}`
        :param until: the value of `{{ until }}`
        """
        return self.query_text(since, until)

    def query_text(self, since: datetime | None, until: datetime | None, dialect: Dialect | None = None) -> str:
        """Returns the model's query, or its source's `read_query`, for one window."""
        return self.render(self.query_template(since, until), since, until, dialect or self.model.target.dialect)

    def query_template(self, since: datetime | None, until: datetime | None) -> str:
        """Returns that query with its placeholders still in it."""
        query = self.model.query
        built: Any = query(self, since, until) if callable(query) else query
        return built if isinstance(built, str) else str(built.as_string())

    def render(self, query: str, since: datetime | None, until: datetime | None, dialect: Dialect) -> str:
        """Fills in `{{ since }}`, `{{ until }}` and `{{ ref('name') }}`. All other text stays as it is."""

        def fill(match: re.Match[str]) -> str:
            if match["name"]:  # one that stands only in a comment need not be an input
                return self.model.ref(match["name"], dialect) if match["name"] in refs_in(query) else match[0]
            bound = since if match["bound"] == "since" else until
            if bound is None:
                raise DefinitionError(f"{self.model.name}: its query uses {match[0]}, but it has no window")
            return dialect.instant(bound)

        if any(bound and bound.utcoffset() for bound in (since, until)):
            query = dialect.compare_in_zone(query, {it.start() for it in _PLACEHOLDER.finditer(query) if it["bound"]})
        return _PLACEHOLDER.sub(fill, query)

    def render_over_windows(self, query: str, since: str, until: str, dialect: Dialect) -> str:
        """Does `render` with SQL of our own for the bounds, such as the columns of a list of windows."""
        query = dialect.compare_in_zone(query, {it.start() for it in BOUND.finditer(query)})
        return self.render(BOUND.sub(lambda it: since if it["bound"] == "since" else until, query), None, None, dialect)

    @cached_property
    def calendar(self) -> Calendar | None:
        return Calendar(self.model, self.model.chunking, self.now) if self.model.chunking else None

    @cached_property
    def node(self) -> Node:
        return node_of(self.model, self.graph)

    @property
    def horizon(self) -> datetime | None:
        """Where the model ends for one who reads all of it: after the last window that it can have loaded by now."""
        return min(self.calendar.horizon, self.inputs_reach) if self.calendar else None

    def adopt(self, model: Model) -> None:
        """Goes on with another form of the model, such as one whose columns have been found."""
        self.model = model
        self.node = node_of(model, self.graph)
        if self.graph:
            self.graph.models[model.name] = model

    def views_of_project(self) -> dict[TableName, Callable[[], str]]:
        """Returns a function that gives the query of each of the project's views, as this run would make it."""

        def query(view: Model) -> str:
            assert self.project
            producers = {source.name: it.target for source, it in self.project.inputs(view)}
            return ModelRun(view.in_project(producers, suffix)).query_text(None, None, self.model.target.dialect)

        suffix, models = self.model.target.suffix, self.project.models.values() if self.project else ()
        views = [it for it in models if it.is_view and it.target.connection == self.model.target.connection]
        return {view.target.in_sandbox(suffix).table: partial(query, view) for view in views}

    def go_back_to(self, now: datetime) -> None:
        """Takes an earlier time for the present."""
        self.now = now
        if self.model.chunking:
            self.calendar = Calendar(self.model, self.model.chunking, now)

    @property
    def key(self) -> str:
        """What tells this run from others: the same on all its tries and workers, where it has a run key."""
        return self.options.run_key or str(self.run_id)

    @property
    def wants_state(self) -> bool:
        return self.model.stateful and not self.options.state_disabled

    def state_mode(self, stateful: bool) -> StateMode:
        declared = self.model.state.mode if self.model.state and stateful else StateMode.DISCOVER
        return self.options.state_mode or declared

    def redoes(self, stateful: bool) -> bool:
        """Whether the user has asked for windows that already landed to be loaded again."""
        return self.is_reload or self.state_mode(stateful) is not StateMode.DISCOVER

    def scope(self, stateful: bool, first_recorded: datetime | None = None) -> TZInterval | None:
        """Returns the span that the run mode picks, or None if nothing is due. Only a backfill's has its lookback."""
        calendar = self.calendar
        if calendar is None:
            return ALL_TIME
        mode = self.state_mode(stateful)
        if self.is_reload:
            return calendar.whole_contract(first_recorded)
        if self.options.data_interval:
            return self.due
        if self.options.backfill:
            return calendar.backfill(self.options, first_recorded)
        just_latest = self.options.latest or self.options.window_override or mode is StateMode.BULLDOZER
        if not just_latest and (stateful or mode is StateMode.TORCH) and (calendar.begin or first_recorded):
            return calendar.whole_contract(first_recorded)
        latest = calendar.latest()
        if latest and self.ready and not stateful and not calendar.has_ended:
            # Nothing would remember a window that has to wait, so it keeps in step with a coarser input.
            return calendar.clip(self._ready_after(latest.start), self._ready_after(latest.end))
        return latest

    def stateless_scope(self) -> TZInterval | None:
        """Returns the span that the run loads where it has no state, lookback included."""
        scope = self.scope(stateful=False)
        if scope and self.calendar and not self.options.backfill:
            return self.calendar.looking_back(scope)
        return scope

    def cut(self, spans: Iterable[TZInterval | None]) -> list[TZInterval]:
        """Returns the spans as windows of the model's grid."""
        if self.calendar is None:
            return [ALL_TIME] if any(spans) else []
        return [window for span in spans if span for window in self.calendar.grid.cut(span)]

    def bounds_of(self, window: TZInterval) -> tuple[datetime | None, datetime | None]:
        """Returns a window's `since` and `until` as the model's queries get them."""
        [local] = self.for_user([window])
        return (local.since, local.until) if local else (None, None)

    def for_user(self, windows: Sequence[TZInterval]) -> tuple[TZInterval | None, ...]:
        """Returns windows as users see them: in the model's zone, and as None for a model with no batching."""
        if self.calendar is None:
            return (None,) * len(windows)
        return tuple(window.astimezone(self.model.tz) for window in windows)

    def _ready_after(self, tick: datetime) -> datetime:
        assert self.ready and self.model.chunking
        return self.ready(self.model, tick + self.model.chunking.settle)

    def _host(self) -> Host:
        host = RUNNING.get() or self.host
        if host is None:
            raise BollhavError(f"{self.model.name}: connections are there only while the model runs")
        return host

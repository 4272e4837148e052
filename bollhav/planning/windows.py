"""Which span of time a run is about. Pure functions of a model, the options and `now`."""

from collections.abc import Container, Iterable
from datetime import UTC, datetime

from bollhav.definition.model import Model
from bollhav.definition.sources import UpstreamContract
from bollhav.definition.timing import TimeChunking
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Grid, Spans, TZInterval
from bollhav.intervals.clock import repeated_around
from bollhav.planning.graph import Graph
from bollhav.planning.options import RunOptions, read_bound
from bollhav.planning.reads import finder, node_of, reads_of


class Calendar:
    """The windows of one batched model as they stand at `now`."""

    def __init__(self, model: Model, chunking: TimeChunking, now: datetime) -> None:
        self._model, self._chunking, self._now = model, chunking, now
        self.grid = chunking.grid
        begin, end = (model.contract.begin, model.contract.end) if model.contract else (None, None)
        self.begin = begin and self._down(begin)
        # The end of the last window that is both complete and within the contract.
        self.horizon = chunking.complete_at(now)
        self.has_ended = bool(end and end < self.horizon)
        self._end = end.astimezone(UTC) if end else ALL_TIME.end
        self.horizon = min(self._end, self.horizon)

    def whole_contract(self, first_recorded: datetime | None = None) -> TZInterval | None:
        begin = self.begin or first_recorded
        if begin is None:
            raise DefinitionError(f"{self._model.name}: it has no contract begin, so give the run a since bound")
        return self.clip(begin, self.horizon)

    def latest(self) -> TZInterval | None:
        """The latest complete chunk, or the latest complete `latest_window` where the model has one."""
        if not self._chunking.latest_window:
            # Where a coarser `floor_chunk` has held windows back, they all become complete at once.
            since = min(self.grid.back(self.horizon, 1), self._chunking.newest_grid.back(self.horizon, 1))
            return self.clip(since, self.horizon)
        scope = Grid(self._chunking.latest_window, self._chunking.tz)
        end = min(scope.floor(self._now), scope.ceil(self.horizon))
        # A scope finer than the chunk may lie wholly in the chunk that is still open.
        since = min(self._down(scope.back(end, 1)), self.grid.back(self.horizon, 1))
        return self.clip(since, self._up(end))

    def asked(self, options: RunOptions) -> tuple[datetime | None, datetime | None]:
        """The backfill bounds as instants."""
        since, until = (read_bound(it, self._chunking.tz) if it else None for it in (options.since, options.until))
        if since and until and since >= until:
            raise DefinitionError(f"the backfill's until ({options.until}) is not after its since ({options.since})")
        return since, until

    def backfill(self, options: RunOptions, first_recorded: datetime | None = None) -> TZInterval | None:
        """Returns the complete windows between the bounds, with the lookback before a `since` that is given."""
        since, until = self.asked(options)
        span = self.clip(self._down(since), self.horizon) if since else self.whole_contract(first_recorded)
        span = span and self.clip(span.start, self._up(until) if until and until < span.end else span.end)
        # What the user says is loaded, or has deleted, is exactly what the bounds name.
        if span and since and not (options.mark_applied or options.include_append):
            return self.looking_back(span)
        return span

    def looking_back(self, window: TZInterval) -> TZInterval:
        """The window with the model's lookback before it."""
        return self.clip(self.grid.back(window.start, self._chunking.lookback or 0), window.end) or window

    def within(self, spans: Iterable[TZInterval]) -> Spans:
        """Returns the complete windows of the contract that the spans touch."""
        clipped = filter(None, (self.clip(span.start, span.end) for span in spans))
        return Spans(map(self.widen, clipped))

    def widen(self, span: TZInterval) -> TZInterval:
        """Returns the whole windows that a span touches. An end that is open stays so."""
        since = span.start if span.start == ALL_TIME.start else self._down(span.start)
        return TZInterval(since, span.end if span.end == ALL_TIME.end else self._up(span.end))

    def clip(self, since: datetime, until: datetime) -> TZInterval | None:
        """The part of `[since, until)` that is complete and within the contract."""
        return TZInterval.between(max(since, self.begin or ALL_TIME.start), min(until, self.horizon))

    def _down(self, moment: datetime) -> datetime:
        return moment.astimezone(UTC) if self._chunking.fluid else self.grid.floor(moment)

    def _up(self, moment: datetime) -> datetime:
        """Returns the end of the window that reaches `moment`. The contract's last window ends with the contract."""
        end = moment.astimezone(UTC) if self._chunking.fluid else self.grid.ceil(moment)
        return min(end, self._end) if moment <= self._end else end


def with_twins(model: Model, span: TZInterval) -> TZInterval:
    """Returns the span, widened over an hour that the clock repeats if the model's zoneless times cannot divide it."""
    column = model.target.window_column
    if column is None or column.holds_instants or span == ALL_TIME:
        return span
    before, after = (repeated_around(bound, model.tz) for bound in (span.start, span.end))
    return TZInterval(before.start if before else span.start, after.end if after else span.end)


class Readiness:
    """How far each model can have come at an instant without running ahead of its inputs.

    Running `[ready(s), ready(e))` for successive intervals `[s, e)` tiles every model, in any mix of grains and zones.
    A model may run ahead of the inputs that it reads under a contract in `ahead_under`.
    """

    def __init__(self, graph: Graph, moment: datetime, ahead_under: Container[UpstreamContract] = ()) -> None:
        self._graph, self._moment, self._ahead_under = graph, moment.astimezone(UTC), ahead_under
        self._known: dict[str, datetime] = {}

    def of(self, model: Model) -> datetime:
        if not self._known:
            for name in self._graph.order:
                self._known[name] = self._after_inputs(self._graph.models[name])
        return self._known[model.name]

    def _after_inputs(self, model: Model) -> datetime:
        if model.chunking is None:
            return self._moment
        reads = reads_of(node_of(model, self._graph), finder(self._graph))
        inputs = [read.upstream for read in reads if read.contract not in self._ahead_under]
        limits = [self._known[name] for name in inputs if name in self._known]
        return model.chunking.complete_at(min([self._moment - model.chunking.settle, *limits]) + model.chunking.settle)

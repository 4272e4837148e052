"""Which stretch of time a run is about. Pure functions of a model, the options and `now`."""

from datetime import UTC, datetime
from functools import cache

from bollhav.definition.model import Model
from bollhav.definition.sources import UpstreamContract
from bollhav.definition.timing import TimeChunking
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Grid, TZInterval
from bollhav.planning.graph import Graph
from bollhav.planning.options import RunOptions, read_bound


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
        if end and self.has_ended:
            self.horizon = min(self._up(end), self.horizon)

    def whole_contract(self, first_recorded: datetime | None = None) -> TZInterval | None:
        begin = self.begin or first_recorded
        if begin is None:
            raise DefinitionError(f"{self._model.name}: it has no contract begin, so give the run a since bound")
        return self.clip(begin, self.horizon)

    def latest(self) -> TZInterval | None:
        """The latest complete chunk, or the latest complete `latest_window` where the model has one."""
        if not self._chunking.latest_window:
            return self.clip(self.grid.back(self.horizon, 1), self.horizon)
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
        since, until = self.asked(options)
        span = self.clip(self._down(since), self.horizon) if since else self.whole_contract(first_recorded)
        return span and self.clip(span.start, self._up(until) if until and until < span.end else span.end)

    def looking_back(self, window: TZInterval) -> TZInterval:
        """The window with the model's lookback before it."""
        return self.clip(self.grid.back(window.start, self._chunking.lookback or 0), window.end) or window

    def clip(self, since: datetime, until: datetime) -> TZInterval | None:
        """The part of `[since, until)` that is complete and within the contract."""
        return TZInterval.between(max(since, self.begin or ALL_TIME.start), min(until, self.horizon))

    def _down(self, moment: datetime) -> datetime:
        return moment.astimezone(UTC) if self._chunking.fluid else self.grid.floor(moment)

    def _up(self, moment: datetime) -> datetime:
        return moment.astimezone(UTC) if self._chunking.fluid else self.grid.ceil(moment)


def reloaded_from(graph: Graph, model: Model, since: datetime) -> datetime:
    """With no state: where a model must start to take in what lookback loads again, in it and in what it follows."""

    @cache
    def start_of(it: Model) -> datetime:
        chunking, earliest = it.chunking, since
        if chunking and chunking.lookback:
            earliest = chunking.grid.back(chunking.grid.floor(since), chunking.lookback)
        if it.is_view or (chunking and it.state and it.state.follow_upstream):
            read = [up for source, up in graph.inputs(it) if source.contract is not UpstreamContract.EXISTS]
            earliest = min([earliest, *(start_of(up) for up in read if up is not it)])
        return chunking.grid.floor(earliest) if chunking and earliest < since else earliest

    return start_of(model)


class Readiness:
    """How far each model can have come at an instant without running ahead of its inputs.

    Running `[ready(s), ready(e))` for successive intervals `[s, e)` tiles every model, in any mix of grains and zones.
    """

    def __init__(self, graph: Graph, moment: datetime) -> None:
        self._graph, self._moment = graph, moment.astimezone(UTC)
        self._known: dict[str, datetime] = {}

    def of(self, model: Model) -> datetime:
        pending = [model.name]
        while pending:
            name = pending[-1]
            if unknown := [it for it in self._graph.upstreams[name] if it not in self._known]:
                pending.extend(unknown)
            else:
                self._known[name] = self._after_inputs(self._graph.models[pending.pop()])
        return self._known[model.name]

    def _after_inputs(self, model: Model) -> datetime:
        if not model.chunking and not model.is_view:
            return self._moment
        limit = min([self._moment, *(self._known[name] for name in self._graph.upstreams[model.name])])
        if not model.chunking:
            return limit  # a view is as far along as the tables behind it
        return model.chunking.complete_at(limit)

"""A model's managed inputs as they stand in this run, and which of its windows must wait for them.

An input's ledger says what it holds. Its state is asked as well, where it has any: that knows of resets which the
ledger has yet to hear of, of when each window was applied, and of what other programs have loaded.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from functools import cached_property
from typing import TYPE_CHECKING

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model
from bollhav.definition.target import Target
from bollhav.engine.context import RunContext
from bollhav.engine.site import Site
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Applied, Upstream, Waiting, add_unmet
from bollhav.planning.options import read_bound
from bollhav.planning.reads import ENCAPSULATE, EXACT, EXISTS, Node, Read, finder, needed, node_of, reads_of
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend
from bollhav.writing.ledger import Contents, Kind, Ledger

if TYPE_CHECKING:
    from bollhav.state.gatekeeper import Gatekeeper
    from bollhav.state.library import Entry


class Input:
    """One table or view that the model reads. Its ledger and its library entry are each looked up once."""

    def __init__(self, context: RunContext, run: ModelRun, site: Site, read: Read) -> None:
        self._context, self._run, self._site, self.read = context, run, site, read
        self.model: Model | None = run.graph.models.get(read.upstream) if run.graph else None
        """Its code, where it is in the project."""
        self.key = digest(read.upstream)

    @cached_property
    def entry(self) -> Entry | None:
        store = self._site.store
        return store.find(self.read.upstream) if store and (self.model is None or self.model.stateful) else None

    @cached_property
    def ledger(self) -> Ledger | None:
        """Its ledger, if it has one that can be reached."""
        if ahead := self._context.ahead_of_state.get(self.read.upstream):
            ahead.read()
            return ahead
        target, backend = self._target, self._backend
        if target is None or backend is None:
            return None
        ledger = Ledger(backend, target)
        try:
            return ledger if ledger.read().entries else None
        except Exception as error:
            if backend.closed or self.entry is None:
                raise
            self._context.note(
                self._run, f"it follows no change in {self.read.upstream}, whose ledger it cannot read: {error}"
            )
            return None

    @property
    def windowed(self) -> bool:
        return self.model.batching is not None if self.model else bool(self.entry and self.entry.windowed)

    @property
    def goes_by_state(self) -> bool:
        if self._site.store is None or self.read.upstream in self._context.ahead_of_state:
            return False
        if self.read.on_itself:
            return self._site.writes_state
        return self.model is None or self.entry is not None

    def upstream(self, contents: Contents, present: Spans) -> Upstream:
        """Returns what the gates need to know, where the input holds `present`."""
        hull = (contents.landed | present).hull
        begin = self.read.lifetime.start
        if begin == ALL_TIME.start and hull:
            begin = hull.start
        chunking = self.model.chunking if self.model else None
        grid = chunking.grid if chunking and not chunking.fluid else None
        applied = [Applied(span, ALL_TIME.end) for span in present]
        return Upstream(self.windowed, begin, self._horizon(hull, begin), present.unbroken_from(begin), applied, grid)

    def exists(self) -> bool:
        """Returns whether an input with neither ledger nor state is there all the same, from an earlier release."""
        target, backend = self._target, self._backend
        return target is None or backend is None or backend.describe(target.table) is not None

    def loaded_by_others(self, spans: Spans) -> Spans:
        """Returns the part of the spans that state calls applied, and that the ledger will take on trust."""
        from bollhav.state.table import StateTable

        table = StateTable.of(self._site.store, self.entry) if self._site.store else None
        return table.unknown_to_ledger(spans, self.entry.progress.trusted) if table and self.entry else Spans()

    def _horizon(self, held: TZInterval | None, begin: datetime) -> datetime | None:
        """Returns where the input ends for one who reads all of it: where this run, or else its last, has left it."""
        run, options = self._run, self._run.options
        limits = [self._context.horizons.get(self.read.upstream) or (held.end if held else None)]
        if not self._site.stateful and self.model and self.model.chunking:
            # Runs for later intervals may be loading it just now, in any order.
            if options.data_interval and run.ready:
                limits.append(run.ready(self.model, options.data_interval.end))
            elif options.until:
                limits.append(self.model.chunking.grid.floor(read_bound(options.until, run.model.tz)))
        known = [limit for limit in limits if limit]
        return max(begin, min(*known, self.read.lifetime.end)) if known else None

    @cached_property
    def _target(self) -> Target | None:
        if self.model:
            return self.model.target
        metadata = self.entry.description.metadata if self.entry else {}
        if not metadata.get("table"):
            return None
        database = self._site.data.database if self._site.data else None
        target = Target(metadata["table"], schema=metadata.get("schema"), database=database)
        return target.in_sandbox(self._run.model.target.suffix)

    @cached_property
    def _backend(self) -> Backend | None:
        name = self.model.target.connection if self.model else None
        if name and name != self._run.model.target.connection:
            return self._context.connections.get(name) if name in self._context.connections else None
        return self._site.data


class Inputs:
    def __init__(self, context: RunContext, run: ModelRun, site: Site) -> None:
        self._run, self._site = run, site
        node = node_of(run.model, run.graph)
        self._declared = {read.upstream for read in node.reads if read.declared}
        reads = reads_of(node, finder(run.graph, self._in_library), in_sandbox=run.model.target.suffix is not None)
        if node.is_plain_view and not site.stateful:  # it is made in every run, and holds no rows that could be wrong
            reads = [replace(read, contract=EXISTS, freshness=None) for read in reads]
        self.all = [Input(context, run, site, read) for read in sorted(reads, key=lambda read: read.on_itself)]
        self.in_order = any(read.on_itself for read in reads)
        """Whether each window needs all of the model's earlier ones."""

    @cached_property
    def keeper(self) -> Gatekeeper | None:
        """The keeper of the gates that go by state."""
        reads = [it.read for it in self.all if it.goes_by_state]
        if not (reads and self._site.store):
            return None
        from bollhav.state.gatekeeper import Gatekeeper

        return Gatekeeper(self._site.store, reads)

    def unmet(self, windows: Sequence[TZInterval], own: Contents, required: Spans) -> tuple[Waiting, set[TZInterval]]:
        """Returns the windows that must wait, and those that may land but are then owed again.

        A run with no state cannot leave a `required` window for later, so it makes do with an input that is owed again.
        """
        now = datetime.now(UTC)
        waiting = self.keeper.unmet(windows, now) if self.keeper else {}
        passed = [window for window in windows if window not in waiting]
        for_now: set[TZInterval] = set()
        for it in self.all if passed else ():
            if it.read.on_itself:
                if not it.goes_by_state:
                    present = own.current | _unasked(own)
                    add_unmet(waiting, _for_ledger(it, self._site), it.upstream(own, present), passed, now)
            elif it.ledger:
                for_now |= self._wait_for_ledger(it, it.ledger, passed, own, required, waiting)
            elif not (it.goes_by_state or it.exists()):
                add_unmet(waiting, it.read, None, passed, now)
        if self.in_order and waiting:
            first = min(waiting)
            waiting |= {window: waiting[first] for window in passed if window > first and window not in waiting}
        return waiting, for_now - waiting.keys()

    def _wait_for_ledger(
        self, it: Input, ledger: Ledger, windows: list[TZInterval], own: Contents, required: Spans, waiting: Waiting
    ) -> set[TZInterval]:
        followed = own.newest(Kind.FOLLOWED, it.key)
        # Another worker may have made these windows owed for a change that is newer than what we have read.
        contents = ledger.read() if followed and followed.seen > ledger.contents.number else ledger.contents
        read, present = _for_ledger(it, self._site), contents.current | _unasked(contents)

        def shut(among: list[TZInterval], held: Spans) -> Waiting:
            found: Waiting = {}
            add_unmet(found, read, it.upstream(contents, held), among, self._run.now)
            return found

        needs = needed(read, Spans(windows).hull or ALL_TIME, it.upstream(contents, present))
        if read.contract is ENCAPSULATE and needs and present.covers(needs):
            return set()
        unmet = shut(windows, present)
        if unmet and (trusted := it.loaded_by_others(Spans([ALL_TIME]) - contents.landed)):
            present |= trusted
            unmet = shut(list(unmet), present)
        for_now = set()
        if unmet and not self._site.stateful:
            urgent = [window for window in unmet if required.overlaps(window)]
            for_now = set(urgent) - shut(urgent, present | contents.landed).keys()
        for window in unmet.keys() - for_now:
            waiting.setdefault(window, []).extend(unmet[window])
        return for_now

    def _in_library(self, name: str) -> Node | None:
        if self._site.store is None:
            return None
        if name in self._declared:
            return self._site.store.finder()(name)
        with suppress(DefinitionError):  # a raw table's name may fit several models, and then means none
            return self._site.store.finder()(name)
        return None


def _unasked(contents: Contents) -> Spans:
    """Returns the time before the table had a ledger, which readers take on trust until a run sets out to load it."""
    return (
        contents.inherited - Spans(entry.span for entry in contents.of_kind(Kind.ASKED))
        if contents.inherited
        else Spans()
    )


def _for_ledger(it: Input, site: Site) -> Read:
    """Returns the read as a ledger can judge it. That merges windows, and knows neither their cut nor their age."""
    has_grid = bool(it.model and it.model.chunking and not it.model.chunking.fluid)
    loosened = it.read.contract is EXACT and not (has_grid and site.stateful)
    # With no state a model that reads all of an input runs also when that has nothing yet.
    declared = it.read.declared and (site.stateful or it.read.contract is EXACT)
    return replace(it.read, contract=ENCAPSULATE if loosened else it.read.contract, freshness=None, declared=declared)

"""A model's managed inputs as they stand in this run, and which of its windows must wait for them.

An input's ledger says what it holds. Its state is asked as well, where it has any: that knows of resets which the
ledger has yet to hear of, of when each window was applied, and of what other programs have loaded.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from functools import cache, cached_property
from typing import TYPE_CHECKING

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model, qualified_name
from bollhav.definition.sql_text import tables_named
from bollhav.definition.target import Target
from bollhav.engine.context import RunContext
from bollhav.engine.site import Site
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Applied, Upstream, Waiting, add_unmet
from bollhav.planning.options import read_bound
from bollhav.planning.reads import ENCAPSULATE, EXACT, EXISTS, Node, Read, node_of, reads_of
from bollhav.planning.run import ModelRun
from bollhav.planning.snapshots import is_snapshot
from bollhav.writing.backend import Backend
from bollhav.writing.ledger import Contents, Kind, Ledger

if TYPE_CHECKING:
    from bollhav.state.gatekeeper import Gatekeeper
    from bollhav.state.library import Entry


class Input:
    """One table or view that the model reads. Its ledger and its library entry are each looked up once."""

    def __init__(
        self, context: RunContext, run: ModelRun, site: Site, name: str, *, declared: bool, in_production: bool = False
    ) -> None:
        """`in_production` says that a sandbox reads it there."""
        self._context, self._run, self._site, self._name, self._declared = context, run, site, name, declared
        self.in_production = in_production
        self.model: Model | None = run.graph.models.get(name) if run.graph else None
        """Its code, where it is in the project."""
        self.store = site.store
        if in_production and self.model:
            self.model = self.model.writing(self.model.target.in_production()).reading_production(set())
        if in_production and site.store:
            self.store = context.connections.store(site.store.backend, None)
        self._ahead = None if in_production else context.ahead_of_state.get(name)

    @cached_property
    def entry(self) -> Entry | None:
        store = self.store
        if store is None or (self.model and not self.model.stateful):
            return None
        try:
            return store.find(self._name)
        except DefinitionError:
            if self._declared:
                raise
            return None  # a raw table's name may fit several models, and then means none

    @cached_property
    def ledger(self) -> Ledger | None:
        """Its ledger, if it has one that can be reached."""
        if self._ahead:
            self._ahead.read()
            return self._ahead
        target, backend = self._target, self._backend
        if target is None or backend is None:
            return None
        ledger = Ledger(backend, target)
        try:
            return ledger if ledger.read().entries else None
        except Exception as error:
            if backend.closed or (self.model and not self.entry):
                raise
            self._context.note(self._run, f"it cannot read the ledger of {self._name}, and so not follow it: {error}")
            return None

    @cached_property
    def node(self) -> Node | None:
        """What is known of it: from its code, else from the library, else from its ledger. None if it is no model."""
        if self.model:
            return node_of(self.model, self._run.graph)
        if self.entry:
            return self.entry.node
        return Node(self._name, (), windowed=not self.ledger.contents.landed.covers(ALL_TIME)) if self.ledger else None

    @property
    def windowed(self) -> bool:
        return self.node is not None and self.node.windowed

    def goes_by_state(self, read: Read) -> bool:
        if self.store is None or self._ahead:
            return False
        if read.on_itself:
            return self._site.writes_state
        # A stateful model waits for another pipeline to register what it names, where a stateless one cannot tell.
        return self.entry is not None or (self.node is None and self._site.stateful)

    def upstream(self, read: Read, contents: Contents, present: Spans) -> Upstream:
        """Returns what the gates need to know, where the input holds `present`."""
        hull = (contents.landed | present).hull
        begin = read.lifetime.start
        if begin == ALL_TIME.start and hull:
            begin = hull.start
        chunking = self.model.chunking if self.model else None
        grid = chunking.grid if chunking and not chunking.fluid else None
        applied = [Applied(span, ALL_TIME.end) for span in present]
        return Upstream(
            self.windowed, begin, self._horizon(read, hull, begin), present.unbroken_from(begin), applied, grid
        )

    def is_there_unrecorded(self) -> bool:
        """Returns whether an input with neither ledger nor state may be there all the same."""
        if self.model is None or self._backend is None:
            return True
        if self._backend.describe(self.model.target.table) is None:
            return False
        # Another worker may have made it, still empty, since its ledger was looked for.
        return not Ledger(self._backend, self.model.target).read().entries

    def has_table(self) -> bool:
        return bool(self._target and self._backend and self._backend.describe(self._target.table))

    def column_names(self) -> list[str]:
        """Returns its columns as far as they are known without asking its database, else none."""
        if self.model and not self.model.target.finds_columns:
            return [column.name for column in self.model.target.columns]
        described = self.entry.description.metadata.get("columns") if self.entry else None
        return [column["name"] for column in described or () if column.get("type")]

    def loaded_by_others(self, spans: Spans) -> Spans:
        """Returns the part of the spans that state calls applied, and that the ledger will take on trust."""
        from bollhav.state.table import StateTable

        table = StateTable.of(self.store, self.entry) if self.store else None
        return table.unknown_to_ledger(spans, self.entry.progress.trusted) if table and self.entry else Spans()

    def _horizon(self, read: Read, held: TZInterval | None, begin: datetime) -> datetime | None:
        """Returns where the input ends for one who reads all of it: where this run, or else its last, has left it."""
        run, options = self._run, self._run.options
        in_this_run = None if self.in_production else self._context.horizons.get(self._name)
        limits = [in_this_run or (held.end if held else None)]
        if not self._site.stateful and self.model and self.model.chunking:
            # Runs for later intervals may be loading it just now, in any order.
            if options.data_interval and run.ready:
                limits.append(run.ready(self.model, options.data_interval.end))
            elif options.until:
                limits.append(self.model.chunking.grid.floor(read_bound(options.until, run.model.tz)))
        known = [limit for limit in limits if limit]
        return max(begin, min(*known, read.lifetime.end)) if known else None

    @cached_property
    def _target(self) -> Target | None:
        if self.model:
            return self.model.target
        *_, schema, table = [None, *(self.entry.name if self.entry else self._name).split(".")]
        try:
            target = Target(str(table), schema=schema, database=self._site.data.database if self._site.data else None)
            return target.in_sandbox(None if self.in_production else self._run.model.target.suffix)
        except DefinitionError:  # no table can have that name
            return None

    @cached_property
    def _backend(self) -> Backend | None:
        name = self.model.target.connection if self.model else None
        if name and name != self._run.model.target.connection:
            return self._context.connections.get(name) if name in self._context.connections else None
        return self._site.data


class Inputs:
    def __init__(self, context: RunContext, run: ModelRun, site: Site) -> None:
        self._run, self._site = run, site
        declared = {read.upstream for read in run.node.reads if read.declared}

        model, in_sandbox = run.model, run.model.target.suffix is not None
        own_names = {
            it.name: producer.declared_name if (producer := model.producers.get(it.name)) else qualified_name(it)
            for it in model.upstream
        }
        from_production = {own_names[name] for name in model.from_production}

        @cache
        def placed(name: str, in_production: bool) -> Input:
            return Input(context, run, site, name, declared=name in declared, in_production=in_production)

        @cache
        def named(name: str, view: str | None) -> Input:
            """Returns an input where it is read: behind a view in production, that is production."""
            if not in_sandbox or name == model.name:
                return placed(name, False)
            if view is None and name in own_names.values():
                return placed(name, name in from_production)
            is_in_sandbox = view not in from_production and (name in run.selected or placed(name, False).has_table())
            return placed(name, not is_in_sandbox)

        self._named = named
        reads = reads_of(run.node, lambda name: named(name, None).node, in_sandbox=in_sandbox)
        if run.node.is_plain_view and not site.stateful:  # it is made in every run, and holds no rows to be wrong
            reads = [replace(read, contract=EXISTS, freshness=None) for read in reads]
        self.all = [(read, named(read.upstream, read.view)) for read in sorted(reads, key=lambda read: read.on_itself)]
        self.in_order = any(read.on_itself for read in reads)
        """Whether each window needs all of the model's earlier ones."""

    def named(self, name: str) -> Input:
        """Returns an input that the model itself names."""
        return self._named(name, None)

    def are_all_managed(self) -> bool:
        """Returns whether the model reads nothing but models, behind its views too."""
        graph, pending, seen = self._run.graph, [self._run.model], set[str]()
        while pending:
            model = pending.pop()
            producers = {source.name: it for source, it in graph.inputs(model)} if graph else {}
            known = {it.upstream for it in node_of(model, graph).reads if self.named(it.upstream).node}
            if not model.upstream or any(
                it.name not in producers and qualified_name(it) not in known for it in model.upstream
            ):
                return False
            if isinstance(model.query, str) and tables_named(model.query) - _spellings(producers.values(), model):
                return False
            views = [it for it in producers.values() if it.is_view and it.name not in seen]
            seen.update(view.name for view in views)
            pending += views
        return True

    @cached_property
    def keeper(self) -> Gatekeeper | None:
        """The keeper of the gates that go by state. The model's own rows must be there when it is first asked for."""
        reads = [(read, it.store, it.entry) for read, it in self.all if it.store and it.goes_by_state(read)]
        if not reads:
            return None
        from bollhav.state.gatekeeper import Gatekeeper

        return Gatekeeper(reads)

    def unmet(self, windows: Sequence[TZInterval], own: Contents, required: Spans) -> tuple[Waiting, set[TZInterval]]:
        """Returns the windows that must wait, and those that may land but are then owed again.

        A run with no state cannot leave a `required` window for later, so it makes do with an input that is owed again.
        """
        now = datetime.now(UTC)
        waiting = self.keeper.unmet(windows, now) if windows and self.keeper else {}
        passed = [window for window in windows if window not in waiting]
        for_now: set[TZInterval] = set()
        for read, it in self.all if passed else ():
            if read.on_itself:
                if not it.goes_by_state(read):
                    upstream = it.upstream(read, own, own.current | own.inherited)
                    add_unmet(waiting, self._for_ledger(read, it), upstream, passed, now)
            elif it.ledger:
                followed = own.newest(Kind.FOLLOWED, digest(read.upstream))
                if followed and followed.seen > it.ledger.contents.number:
                    it.ledger.read()  # another worker has made windows owed for a change that we have not seen
                unmet, made_do = self._unmet_by_ledger(read, it, it.ledger.contents, passed, required)
                for window, gates in unmet.items():
                    waiting.setdefault(window, []).extend(gates)
                for_now |= made_do
            elif not (it.goes_by_state(read) or it.is_there_unrecorded()):
                add_unmet(waiting, read, None, passed, now)
        if self.in_order and waiting:
            first = min(waiting)
            waiting |= {window: waiting[first] for window in passed if window > first and window not in waiting}
        return waiting, for_now - waiting.keys()

    def _unmet_by_ledger(
        self, read: Read, it: Input, contents: Contents, windows: list[TZInterval], required: Spans
    ) -> tuple[Waiting, set[TZInterval]]:
        read, present = self._for_ledger(read, it), contents.current | contents.inherited

        def shut(among: list[TZInterval], held: Spans) -> Waiting:
            found: Waiting = {}
            add_unmet(found, read, it.upstream(read, contents, held), among, self._run.now)
            return found

        if read.contract is ENCAPSULATE and present.covers(Spans(windows).hull or ALL_TIME):
            return {}, set()
        unmet = shut(windows, present)
        if unmet and (trusted := it.loaded_by_others(Spans([ALL_TIME]) - contents.landed)):
            present |= trusted
            unmet = shut(list(unmet), present)
        urgent = [] if self._site.stateful else [window for window in unmet if required.overlaps(window)]
        if urgent and is_snapshot(self._run):  # what it took for now could not be taken again
            return unmet, set()
        made_do = set(urgent) - shut(urgent, present | contents.landed).keys()
        return {window: gates for window, gates in unmet.items() if window not in made_do}, made_do

    def _for_ledger(self, read: Read, it: Input) -> Read:
        """Returns the read as a ledger can judge it. That merges windows, and knows neither their cut nor their age."""
        read = replace(read, freshness=None)
        has_grid = bool(it.model and it.model.chunking and not it.model.chunking.fluid)
        if read.contract is EXACT and not (has_grid and self._site.stateful):
            read = replace(read, contract=ENCAPSULATE)
        # With no state nothing can stay blocked, so only the time that the input will ever load is waited for.
        return read if self._site.stateful else replace(read, declared=False)


def _spellings(models: Iterable[Model], reader: Model) -> set[str]:
    """Returns the `schema.table` of each model and of their reader, in lower case."""
    targets = [model.target.in_production() for model in (*models, reader)]
    return {str(target.table).lower() for target in targets}

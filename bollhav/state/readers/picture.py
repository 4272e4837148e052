"""One environment at one moment, from its state and from the targets that can be reached."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from datetime import UTC, datetime, timedelta
from functools import cached_property

from bollhav.definition.names import NameIndex
from bollhav.errors import StateError, did_you_mean
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.owed import Status
from bollhav.planning.reads import Read, reads_of
from bollhav.state.last_runs import LastRun
from bollhav.state.library import Entry, Library
from bollhav.state.readers import due
from bollhav.state.readers.blockers import Blocker, chain_from
from bollhav.state.readers.catalog import ReadingStore
from bollhav.state.readers.findings import Inquiry
from bollhav.state.readers.holdings import Holding, holdings, older_than_input
from bollhav.state.readers.overview import Light, ModelStatus, count_windows, overview
from bollhav.state.readers.summaries import SQL, ask_each
from bollhav.state.readers.timeline import Stretch, timeline
from bollhav.state.restating import outdated
from bollhav.state.store import StateStore
from bollhav.state.table import StateTable
from bollhav.writing.backend import Backend
from bollhav.writing.ledger import Kind


class Picture:
    """It reads each thing once, so make a new one for each question. `store` is None where there is no Postgres."""

    def __init__(
        self,
        store: StateStore | None,
        targets: Iterable[Backend] = (),
        suffix: str | None = None,
        now: datetime | None = None,
    ) -> None:
        self.now = now or datetime.now(UTC)
        self.suffix = store.suffix if store else suffix
        self.holdings: dict[str, Holding] = holdings(targets, self.suffix)
        known_to_targets = [holding.entry for holding in self.holdings.values()]
        self.store = ReadingStore(store, known_to_targets) if store else None
        self.entries: Sequence[Entry] = self.store.entries() if self.store else sorted(known_to_targets, key=_name)
        self.inquiry = Inquiry(self.store, self.now, self.holdings)
        self._is_working_off: dict[str, bool] = {}
        self._reads: dict[str, list[Read]] = {}

    @cached_property
    def library(self) -> Library:
        return Library(self.entries)

    def entry(self, name: str) -> Entry:
        """Returns the model that a name means, which may leave out the catalog. A name that means none is an error."""
        if found := NameIndex(self.library.entries).find(name):
            return self.library.entries[found]
        raise StateError(f"there is no model {name!r} here{did_you_mean(name, self.library.entries)}")

    def last_run(self, entry: Entry) -> LastRun:
        return (self.store and self.store.last_runs.get(entry.name)) or LastRun()

    def stateless(self, entry: Entry) -> Holding | None:
        """Returns what the target holds of a model, if that is all there is to go by."""
        return self.holdings.get(entry.name) if entry.table is None and entry.is_readable else None

    def statuses(self, entries: Sequence[Entry]) -> list[ModelStatus]:
        in_state = [entry for entry in entries if not self.stateless(entry)]
        found = {it.name: it for it in overview(self.store, in_state, self.now)} if self.store else {}
        return [found.get(entry.name) or self._status_by_ledger(entry) for entry in entries]

    def timeline(self, entry: Entry) -> list[Stretch]:
        if holding := self.stateless(entry):
            parts = [(span, Status.APPLIED) for span in holding.landed & holding.current]
            parts += [(span, Status.PENDING) for span in holding.landed - holding.current]
            return [_stretch(entry, span, status) for span, status in sorted(parts, key=lambda part: part[0])]
        return timeline(self.store, entry.name) if self.store else []

    def unasked(self, entry: Entry) -> Spans:
        """Returns the model's due time that no run has been asked for."""
        if not entry.windowed or entry.is_view or not entry.is_readable:
            return Spans()
        holding = self.stateless(entry)
        return due.missing(entry, holding.current | holding.landed if holding else self.inquiry.filled(entry), self.now)

    def has_landed_overdue_window(self, table: StateTable, allowance: timedelta) -> bool:
        """Returns whether a window that had been owed for longer than `allowance` has landed within as long."""
        if table.name not in self._is_working_off:
            sql = table.filled_in(SQL["has_landed_overdue_window"])
            self._is_working_off[table.name] = table.store.backend.bound(sql, self.now - allowance, allowance)[0][0]
        return self._is_working_off[table.name]

    def blockers(self, entry: Entry, window: TZInterval | None = None) -> list[Blocker]:
        return chain_from(self.inquiry, entry.name, self.inquiry.owed(entry, window))

    def outdated(self, entry: Entry) -> Spans:
        """Returns the model's loaded time that is older than its inputs."""
        holding, follows = self.holdings.get(entry.name), entry.follow_upstream is not False
        if entry.is_view or entry.is_snapshot:
            return Spans()
        reads = self._reads_of(entry)
        if holding and follows and all(read.upstream in self.holdings for read in reads):
            changed = [it for read in reads for it in older_than_input(holding, read, self.holdings[read.upstream])]
            grid = entry.grid if entry.windowed else None
            return Spans(map(grid.widen, changed) if grid else changed) & holding.ledger.current
        if self.store is None or not reads:
            return Spans()
        looked_at = self.last_run(entry).looked_at if follows and entry.ours else None
        if entry.windowed and not any(self._was_reloaded(read.upstream, looked_at) for read in reads):
            return Spans()
        return Spans(outdated(self.store, entry, self.library, looked_at))

    def _reads_of(self, entry: Entry) -> list[Read]:
        if entry.name not in self._reads:
            self._reads[entry.name] = reads_of(entry.node, self.library.node, in_sandbox=bool(self.suffix))
        return self._reads[entry.name]

    def _was_reloaded(self, name: str, after: datetime | None) -> bool:
        """Returns whether a window of the model may have been loaded again. It saves a statement for most edges."""
        entry = self.library.entries.get(name)
        if entry is None or not entry.ours:
            return True
        last = self._last_reloads.get(name)
        return last is not None and (after is None or last > after)

    @cached_property
    def _last_reloads(self) -> dict[str, datetime | None]:
        store = self.inquiry.store
        inputs = {read.upstream for entry in self.entries for read in self._reads_of(entry)}
        tables = [table for it in self.entries if it.ours and it.name in inputs and (table := StateTable.of(store, it))]
        return dict(ask_each("last_reload", tables))

    def _status_by_ledger(self, entry: Entry) -> ModelStatus:
        if (holding := self.holdings.get(entry.name)) is None:
            unasked = count_windows(entry, self.unasked(entry))
            return ModelStatus(entry.name, Light.PENDING, unasked=unasked, has_table=False)
        last = holding.ledger.newest(Kind.LANDED)
        owed_again = count_windows(entry, holding.landed - holding.current)
        unasked, loaded_until = int(not holding.landed), None
        if entry.windowed and not entry.is_view:
            unasked = count_windows(entry, self.unasked(entry))
        if entry.windowed and (hull := holding.current.hull):
            begin = entry.begin or hull.start
            loaded_until = first_gap if (first_gap := holding.current.unbroken_from(begin)) > begin else None
        return ModelStatus(
            entry.name,
            Light.PENDING if owed_again or unasked else Light.APPLIED,
            pending=owed_again,
            unasked=unasked,
            loaded_until=loaded_until,
            last_applied=last.as_of if last and holding.exists else None,
            has_table=False,
        )


def _name(entry: Entry) -> str:
    return entry.name


def _stretch(entry: Entry, span: TZInterval, status: Status) -> Stretch:
    since, until = (None, None) if span == ALL_TIME else (span.start, span.end)
    return Stretch(since, until, status, count_windows(entry, Spans([span])), None, None, None, None)

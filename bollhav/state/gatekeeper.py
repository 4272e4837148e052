"""Reading from state just what the gates need, for any number of windows at once."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.planning.gates import Applied, Unmet, Upstream, Waiting, add_unmet, check
from bollhav.planning.owed import Status
from bollhav.planning.reads import EXISTS, Node, Read, needed, reads_of
from bollhav.state.claims import Watch
from bollhav.state.library import Entry, node_in
from bollhav.state.store import StateStore
from bollhav.state.table import OPEN, StateTable


@dataclass
class _Post:
    """One gate, and the upstream that it looks at."""

    read: Read
    store: StateStore
    entry: Entry | None
    table: StateTable | None
    upstream: Upstream | None = None


class Gatekeeper:
    def __init__(self, reads: Iterable[tuple[Read, StateStore, Entry | None]]) -> None:
        """Takes each read, as `reads_of` gives it, with the store that has its upstream and the entry there."""
        self._posts = [_Post(read, store, entry, StateTable.of(store, entry)) for read, store, entry in reads]

    @classmethod
    def of(cls, store: StateStore, reader: Node) -> Gatekeeper:
        """Returns the keeper of a reader's gates, for one who has only the library to go by."""
        find = cache(store.find)
        reads = reads_of(reader, lambda name: node_in(find(name)), in_sandbox=store.suffix is not None)
        return cls([(read, store, find(read.upstream)) for read in reads])

    def unmet(self, windows: Sequence[TZInterval], now: datetime) -> Waiting:
        """Returns the windows that must wait, each with every gate that is shut for it."""
        waiting: Waiting = {}
        if not windows:
            return waiting
        for post in sorted(self._posts, key=lambda post: post.read.on_itself):
            post.upstream = self._load(post, windows)
            add_unmet(waiting, post.read, post.upstream, windows, now)
            if post.upstream is None and (hint := post.store.near_names(post.read.upstream)):
                for unmet in waiting.values():
                    unmet[-1] = replace(unmet[-1], hint=hint)
        return waiting

    def look_again(self, window: TZInterval, now: datetime) -> list[Unmet] | None:
        """Returns the gates that are shut for one window now, and keeps what it has read for the others."""
        known = [post.upstream for post in self._posts]
        unmet = self.unmet([window], now).get(window)
        for post, upstream in zip(self._posts, known, strict=True):
            post.upstream = upstream
        return unmet

    def shut_from(self, first: TZInterval, until: datetime, now: datetime) -> bool:
        """Returns True if it is quick to see that every window from `first` to `until` must wait, else False."""
        span = TZInterval(first.start, until)
        for post in self._posts:
            read = post.read
            if read.contract is EXISTS or read.on_itself:
                shut = post.entry is None
            elif post.table is None or not post.table.windowed or read.reads_history(first):
                shut = check(replace(read, freshness=None), self._load(post, [first]), first, now) is not None
            else:
                needs_all = read.declared or (read.lifetime.covers(span) and read.lifetime.start > ALL_TIME.start)
                shut = needs_all and not post.table.rows([Status.APPLIED], span, limit=1)
            if shut:
                return True
        return False

    def watches(self, window: TZInterval, now: datetime) -> list[Watch] | None:
        """Returns what must not have been reopened since `unmet` let the window pass. None if it is no longer fresh."""
        watches = []
        for post in self._posts:
            if post.upstream is None or (post.read.freshness and check(post.read, post.upstream, window, now)):
                return None
            if post.table and (span := needed(post.read, window, post.upstream)):
                watches.append((post.table, span))
        return watches

    def watches_of_group(self, windows: Sequence[TZInterval], now: datetime) -> list[Watch] | None:
        """Does `watches` for windows that follow one another."""
        if any(post.read.freshness for post in self._posts) and any(self.watches(it, now) is None for it in windows):
            return None
        if any(post.upstream is None for post in self._posts):
            return None
        span = TZInterval(windows[0].start, windows[-1].end)
        spans = [(post.table, post.upstream and needed(post.read, span, post.upstream)) for post in self._posts]
        return [(table, read) for table, read in spans if table and read]

    def _load(self, post: _Post, windows: Sequence[TZInterval]) -> Upstream | None:
        read, entry, table = post.read, post.entry, post.table
        if entry is None:
            return None
        if table is None or read.contract is EXISTS:
            return Upstream(entry.windowed)
        if not table.windowed:
            return Upstream(False, applied=_applied(table, Spans([ALL_TIME])))
        if read.reads_history(windows[0]):
            return self._with_history(read, table, windows)
        filled = entry.progress.filled.hull
        begin = entry.begin or (filled.start if filled else None)
        return Upstream(True, begin, applied=_applied(table, Spans(windows)), grid=entry.rigid_grid)

    def _with_history(self, read: Read, table: StateTable, windows: Sequence[TZInterval]) -> Upstream:
        entry = table.store.entry(table.name)
        progress = table.survey(entry).progress
        hull = progress.filled.hull
        if entry is None or hull is None:
            return Upstream(True)
        begin = entry.begin or hull.start
        horizon = (progress.horizon if entry.ours else None) or hull.end
        first_open = [row.window.start for row in table.rows(OPEN, TZInterval(begin, ALL_TIME.end), limit=1)]
        loaded_until = min([progress.filled.unbroken_from(begin), *first_open])
        spans = Spans([ALL_TIME] if read.freshness else [])
        if read.on_itself:
            spans = Spans([TZInterval.between(loaded_until, max(windows).end)])
        return Upstream(True, begin, horizon, loaded_until, _applied(table, spans))


def _applied(table: StateTable, spans: Spans) -> list[Applied]:
    rows = {row.window: row.applied_at for span in spans.or_hull() for row in table.rows([Status.APPLIED], span)}
    return [Applied(window, at or ALL_TIME.start) for window, at in rows.items()]

"""Whether a model is healthy, and why not. The command line, the page and Airflow all ask here."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from bollhav.definition.people import Contact
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.wording import moment_in_words, span_in_words
from bollhav.masking import printable
from bollhav.planning.owed import Status
from bollhav.state.library import Entry
from bollhav.state.readers import due
from bollhav.state.readers.blockers import Blocker, chain_from, path_to
from bollhav.state.readers.findings import MOST_TELLING_FIRST, Cause, Finding
from bollhav.state.readers.overview import ModelStatus, count_windows
from bollhav.state.readers.picture import Picture
from bollhav.state.table import StateTable
from bollhav.writing.ledger import Kind

_IN_THE_QUEUE = (Cause.READY, Cause.RUNNING)
_LONGEST_CAUSE = 600  # characters


class Condition(StrEnum):
    """A model is in the first of these that holds for it."""

    UNKNOWN = "unknown"
    FAILING = "failing"
    LATE = "late"
    UNDECIDED = "undecided"  # it has changed, and the user has yet to say what becomes of its history
    OUTDATED = "outdated"  # it is older than its inputs, or its table lacks what state calls applied
    HEALTHY = "healthy"


@dataclass(frozen=True)
class Health:
    name: str
    condition: Condition
    since: datetime | None = None
    cause: str = ""  # the root cause, as a sentence
    summary: str = ""  # one line with the condition, since when, and the root cause
    root: str | None = None  # the model in which the root cause lies, and its window there
    window: TZInterval | None = None
    held_up_by: Sequence[str] = ()  # the models on the way to the root cause, the nearest first
    owners: Sequence[Contact] = ()
    mends_itself: bool = False  # its next run puts it right
    outdated: int = 0  # the number of its windows that are older than their inputs
    rebuilding: int = 0  # the number of its windows that are yet to be built again after a change

    @property
    def is_healthy(self) -> bool:
        return self.condition is Condition.HEALTHY


def health(
    picture: Picture, entries: Sequence[Entry] | None = None, statuses: Sequence[ModelStatus] | None = None
) -> list[Health]:
    """Returns the health of these models, by default of all. Pass their `statuses` where those are at hand."""
    entries = picture.entries if entries is None else entries
    statuses = picture.statuses(entries) if statuses is None else statuses
    return [_Examination(picture, *pair).health() for pair in zip(entries, statuses, strict=True)]


class _Examination:
    def __init__(self, picture: Picture, entry: Entry, status: ModelStatus) -> None:
        self._picture, self._inquiry, self._now = picture, picture.inquiry, picture.now
        self._entry, self._status = entry, status
        self._holding, self._last_run = picture.holdings.get(entry.name), picture.last_run(entry)

    def health(self) -> Health:
        entry = self._entry
        if not entry.is_readable:
            return self._own(Condition.UNKNOWN, None, "cannot be looked into: this role may not read its state table")
        outdated = self._picture.outdated(entry)
        found = (
            self._failing()
            or self._late()
            or self._never_run()
            or self._undecided()
            or self._lost()
            or self._outdated(outdated)
        )
        return replace(
            found or Health(entry.name, Condition.HEALTHY, summary=f"{entry.name} is healthy", owners=entry.owners),
            outdated=count_windows(entry, outdated),
            rebuilding=self._rebuilding(),
        )

    def _failing(self) -> Health | None:
        found = self._inquiry.failure_in_set_up(self._entry)
        if found is None and self._status.error:
            found = self._inquiry.longest_owed(self._entry, Status.ERROR)
        if found is None and self._status.running:
            found = self._inquiry.longest_owed(self._entry, Status.RUNNING)
        if found is None or found.cause not in (Cause.FAILED, Cause.CRASHED):
            return None
        return self._own(Condition.FAILING, found.since, found.explanation, found.window)

    def _late(self) -> Health | None:
        for found in self._overdue():
            chain = chain_from(self._inquiry, self._entry.name, found)
            roots = [it for it in chain if it.cause is not Cause.WAITING]
            for root in sorted(roots, key=lambda it: it.cause is not Cause.FAILED):
                # A window cannot be owed for longer than the input's window that it waits for, unless that fails.
                moments = [found.since, None if root.cause is Cause.FAILED else root.since]
                since = due.late_from(self._entry, max(filter(None, moments), default=self._now), self._now)
                if since and not self._is_catching_up(root):
                    return self._told(Condition.LATE, since, root, path_to(chain, root))
        return None

    def _overdue(self) -> Iterator[Finding]:
        """Yields the longest owed window of each kind that may be late."""
        entry, status, inquiry = self._entry, self._status, self._inquiry
        held = self._holding.current if self._holding else Spans()
        for kind in MOST_TELLING_FIRST:
            if kind in status.owed_since and due.late_from(entry, status.owed_since[kind], self._now):
                found = inquiry.longest_owed(entry, kind)
                is_reset = kind is Status.PENDING  # of which the ledger has yet to hear
                if found and found.window and (is_reset or not held.covers(found.window)):
                    yield found
        if status.unasked and entry.windowed:
            if found := inquiry.unasked(entry, inquiry.filled(entry) | held):
                yield found
        elif status.unasked and status.last_applied:
            tick = due.refresh_due_since(entry, status.last_applied, self._now)
            yield Finding(
                ALL_TIME, Cause.NOT_RUN, "has not run since its refresh was due; check what schedules it", tick
            )

    def _is_catching_up(self, root: Blocker) -> bool:
        """Returns whether the window only waits for its turn in a backlog from which others have landed lately."""
        entry, store = self._picture.library.entries.get(root.model), self._picture.store
        if entry is None:
            return False
        allowance = due.allowance(entry, self._now)
        if holding := self._picture.stateless(entry):
            last, hull = holding.ledger.newest(Kind.LANDED), holding.landed.hull
            is_at_the_end = hull is not None and root.window is not None and root.window.start >= hull.end
            return is_at_the_end and last is not None and last.as_of > self._now - allowance
        table = StateTable.of(store, entry) if store else None
        if root.cause not in _IN_THE_QUEUE or table is None:
            return False
        return self._picture.has_landed_overdue_window(table, allowance)

    def _never_run(self) -> Health | None:
        if self._entry.table or self._holding:
            return None
        found = self._own(
            Condition.UNKNOWN, None, "has not run here, or keeps no state and its database is out of reach"
        )
        return replace(found, mends_itself=True)

    def _undecided(self) -> Health | None:
        spans = self._holding.ledger.undecided if self._holding else self._last_run.undecided
        defined = self._holding.ledger.newest(Kind.DEFINED) if self._holding else None
        if spans.hull is None:
            return None
        text = (
            "was loaded by an earlier definition, and cannot be built again unasked; "
            "say `rebuild` or `keep` as `history` in the trigger form, or after `--history` in `bollhav run`"
        )
        return self._own(Condition.UNDECIDED, defined.as_of if defined else self._last_run.changed_at, text, spans.hull)

    def _lost(self) -> Health | None:
        """Finds windows that state calls applied, and that a restore or a DROP has taken out of the target."""
        entry, holding, store = self._entry, self._holding, self._picture.store
        table = StateTable.of(store, entry) if store and entry.ours else None
        if holding and not holding.exists and holding.ledger.landed and entry.description.metadata.get("database"):
            return self._own(Condition.OUTDATED, None, f"has lost its table {holding.table}")
        if not (holding and holding.exists and table):
            return None
        lacking = entry.progress.filled - holding.landed - holding.ledger.inherited
        applied = table.applied_among(lacking) if lacking else lacking
        lost = (applied - table.unknown_to_ledger(applied, entry.progress.trusted)).hull if applied else None
        if lost is None or (self._status.last_applied or ALL_TIME.start) > self._now:
            return None  # a window that has landed since the ledger was read is not lost
        found = self._own(Condition.OUTDATED, None, "is applied in state, but missing from its table", lost)
        return replace(found, mends_itself=True)

    def _outdated(self, spans: Spans) -> Health | None:
        if spans.hull is None:
            return None
        follows = self._entry.follow_upstream is not False and self._entry.ours
        mend = "its next run loads it again" if follows else "it does not follow them, so load it again with a reset"
        found = self._own(Condition.OUTDATED, None, f"is older than its inputs; {mend}", spans.hull)
        return replace(found, mends_itself=follows)

    def _rebuilding(self) -> int:
        if self._holding:
            return count_windows(self._entry, self._holding.ledger.rebuilding)
        is_rebuilding = self._last_run.changed_at and not self._last_run.undecided
        return self._status.pending + self._status.running + self._status.blocked if is_rebuilding else 0

    def _own(self, condition: Condition, since: datetime | None, text: str, window: TZInterval | None = None) -> Health:
        return self._told(condition, since, Blocker(0, self._entry.name, window, Cause.FAILED, text, None, []), [])

    def _told(self, condition: Condition, since: datetime | None, root: Blocker, path: Sequence[str]) -> Health:
        entry = self._entry
        tz = self._picture.library.entries.get(root.model, entry).tz
        where = f", for {span_in_words(root.window, tz)}," if root.window and root.window != ALL_TIME else ""
        cause = f"{root.model}{where} {' '.join(printable(root.explanation).split())[:_LONGEST_CAUSE]}"
        when = f" since {moment_in_words(since, entry.tz)}" if since else ""
        summary = f"{entry.name} is {condition.value}{when}: {cause}"
        return Health(entry.name, condition, since, cause, summary, root.model, root.window, path, entry.owners)

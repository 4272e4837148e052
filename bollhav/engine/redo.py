"""Every reason for which a window that has landed is owed again, entered in the model's ledger before it loads."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING
from uuid import uuid4

from bollhav.definition.dialect import digest
from bollhav.definition.state import StateMode
from bollhav.engine import following
from bollhav.engine.changes import Changes
from bollhav.engine.inputs import Inputs
from bollhav.engine.site import Site
from bollhav.errors import StateError
from bollhav.intervals import ALL_TIME, Grid, Spans, TZInterval
from bollhav.planning.run import ModelRun
from bollhav.planning.snapshots import is_snapshot
from bollhav.planning.windows import with_twins
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import ON_TRUST, Contents, Entry, Kind, Ledger
from bollhav.writing.modes.append import cannot_redo

if TYPE_CHECKING:
    from bollhav.state.schedule import Request, Schedule

CLOCK = "clock"  # the FOLLOWED entry whose `as_of` is the last tick of a refresh, or how far a lookback has got
_EARLY = "early"
_FILES = "files"  # the FOLLOWED entry whose `as_of` is when the newest file came


class Redo:
    """`table` is None where there are no rows to look at: in a view, or in a table that does not exist."""

    def __init__(self, run: ModelRun, site: Site, ledger: Ledger, inputs: Inputs, table: Destination | None) -> None:
        self._run, self._site, self._ledger, self._inputs, self._table = run, site, ledger, inputs, table
        self._model, self._key = run.model, digest(run.key)

    def for_changes(self, changes: Changes) -> None:
        """Enters the model's new definition, and what the run's options say of history that awaits a decision."""
        changes.enter(lambda contents, key: self._ask(contents, Spans([ALL_TIME]), key), self._table)
        run, undecided = self._run, self._ledger.contents.undecided
        if undecided and run.options.history == "keep":
            self._ledger.add(lambda contents: [Entry(Kind.KEPT)] if contents.undecided else [])
        elif undecided and run.options.history == "rebuild" and not is_snapshot(run):
            if not self._model.repeatable:
                raise cannot_redo(self._model, undecided.hull or ALL_TIME, run.options)
            self.again(undecided)

    def for_resets(self, requests: Iterable[Request]) -> None:
        """Enters what has been reset in state."""

        def decide(contents: Contents, request: Request) -> list[Entry]:
            spans = request.spans - contents.asked_by(request.key)
            if request.rows_are_gone:
                return contents.ask(spans, request.key, Kind.GONE)
            if request.only_if_landed or not (request.was_applied or self._model.repeatable):
                spans &= contents.landed
            # State may be the only one to know that they have rows, which must be replaced and may have been read.
            unexplained = self._unexplained(contents, spans)
            changes = [Entry(Kind.CHANGED, entry.span) for entry in unexplained]
            return [*unexplained, *changes, *self._ask(contents, spans, request.key)]

        for request in requests:
            self._ledger.add(lambda contents: decide(contents, request))  # noqa: B023

    def for_options(self, scope: Spans) -> None:
        """Enters what bulldozer, torch, `r:` or `include_append` ask for. It refuses what would double rows."""
        run, model, ledger = self._run, self._model, self._ledger
        redoes = run.redoes(self._site.stateful)
        if redoes and self._site.stateful and run.state_mode(stateful=True) is StateMode.TORCH:
            scope = Spans([ALL_TIME])
        if not model.repeatable:
            self._forget_rows_that_are_gone(scope, redoes)
        if not (redoes or run.options.mark_applied):
            self._refuse_unexplained_rows(scope)
        if not redoes:
            return
        is_log_run = model.batching is None and not self._site.stateful

        def decide(contents: Contents) -> list[Entry]:
            spans = scope - contents.asked_by(self._key)
            if model.repeatable or run.options.mark_applied or is_log_run:
                return [
                    *self._unexplained(contents, spans & contents.inherited),
                    *self._ask(contents, scope, self._key),
                ]
            if held := (spans & (contents.landed | contents.inherited)).hull:
                raise cannot_redo(model, held & (run.window or held) or held, run.options)
            # There is nothing to replace, and a load that is under way must not become owed again.
            return contents.ask(spans, self._key, Kind.GONE)

        ledger.add(decide)

    def for_refresh(self) -> None:
        """Enters a table with no windows whose `refresh` has ticked since it was loaded."""
        state = self._model.state
        if not (state and state.refresh):
            return
        tick = Grid(state.refresh, self._model.tz).floor(self._run.now)

        def decide(contents: Contents) -> list[Entry]:
            last = contents.newest(Kind.FOLLOWED, CLOCK)
            if last and last.as_of >= tick:
                return []
            last = last or contents.newest(Kind.LANDED)
            owed = Spans([ALL_TIME] if last and last.as_of < tick else [])
            return [Entry(Kind.FOLLOWED, load=CLOCK, as_of=tick), *self._ask(contents, owed, digest(CLOCK, tick))]

        self._ledger.add(decide)

    def for_lookback(self, scope: TZInterval | None) -> None:
        """Enters the windows that were the newest until now, if this run reaches further than any before it."""
        calendar, chunking = self._run.calendar, self._model.chunking
        if not (calendar and scope and chunking and chunking.lookback):
            return

        def decide(contents: Contents) -> list[Entry]:
            last, landed = contents.newest(Kind.FOLLOWED, CLOCK), contents.landed.hull
            if last and last.as_of >= scope.end:
                return []
            reached = landed.end if landed else scope.end
            owed = Spans()
            if new := TZInterval.between(last.as_of if last else reached, scope.end):
                owed = Spans([calendar.looking_back(new)]) - Spans([new])
            moved = Entry(Kind.FOLLOWED, load=CLOCK, as_of=max(reached, scope.end))
            return [moved, *self._ask(contents, owed, digest(CLOCK, scope.end))]

        self._ledger.add(decide)

    def for_late_files(self) -> Spans:
        """Enters the windows that have got another file. Returns those of them that cannot be loaded again safely."""
        model, table, contents = self._model, self._table, self._ledger.contents
        file = model.own_file if model.batching else None
        if not (file and table and (file.is_one_for_each_window or model.target.window_column)):
            return Spans()
        from bollhav.engine.late_files import arrivals_of, late_files

        arrived_at, cursor = arrivals_of(self._run, file), contents.newest(Kind.FOLLOWED, _FILES)
        is_new = {path: cursor is None or moment > cursor.as_of for path, moment in arrived_at.items()}
        if not any(is_new.values()):
            return Spans()
        to_load, incomplete = late_files(self._run, file, table, contents.current if cursor else Spans(), is_new)
        owed = to_load if model.repeatable else Spans()
        moved = Entry(Kind.FOLLOWED, load=_FILES, as_of=max(arrived_at.values()))
        self._ledger.add(lambda it: [moved, *self._ask(it, owed, digest(_FILES, moved.as_of))])
        return (to_load | incomplete) - owed

    def for_inputs(self, schedule: Schedule | None) -> None:
        """Enters the windows whose inputs have changed. A snapshot only takes note that it has seen the change."""
        inputs = following.followed(self._run, self._inputs)
        self._ledger.add(lambda contents: following.cursors_of_renamed(inputs, contents))

        def decide(contents: Contents) -> list[Entry]:
            found = [following.news(self._run, self._site, read, it, contents) for read, it in inputs]
            owed = Spans(span for spans, _ in found for span in spans)
            if owed and is_snapshot(self._run):
                owed = Spans()
            return [*(cursor for _, cursor in found if cursor), *self._ask(contents, owed, uuid4().hex)]

        self._ledger.add(decide)
        if schedule and schedule.entry:
            from bollhav.state.restating import older_than

            # Another program's loads are in no ledger, so they are found by their times in state.
            # Nor are those of format 1, which a model that followed its inputs then may have yet to take in.
            is_catching_up = schedule.is_format_1 and self._model.follow_upstream
            by_state = [(read, it.entry) for read, it in inputs if it.entry and (is_catching_up or not it.entry.ours)]
            self.again(
                Spans(it for read, entry in by_state for it in older_than(schedule.store, schedule.entry, read, entry))
            )

    def for_a_stateless_run(self, scope: Spans) -> None:
        """Enters the run's windows that have landed. Those that land only once are entered if their rows are gone."""
        model, contents = self._model, self._ledger.contents
        owed = scope & contents.landed
        if not owed or (model.appends and model.batching is None):
            return
        if (model.appends and not model.target.starts_afresh) or is_snapshot(self._run):
            owed = self._without_rows(owed & contents.current)
        self.again(owed, digest(self._run.run_id) if model.batching else None)

    def for_early_time(self, wanted: Spans) -> None:
        """Tells readers of windows that they may not have waited for: before the ledger, or before its first."""

        def decide(contents: Contents) -> list[Entry]:
            hull = contents.landed.hull
            early = contents.inherited | [hull and TZInterval.between(ALL_TIME.start, hull.start)]
            spans = (wanted & early) - contents.asked_by(_EARLY)
            return [entry for span in spans for entry in (Entry(Kind.GONE, span, _EARLY), Entry(Kind.CHANGED, span))]

        self._ledger.add(decide)

    def again(self, spans: Spans, key: str | None = None) -> None:
        self._ledger.add(lambda contents: self._ask(contents, spans, key or uuid4().hex))

    def _ask(self, contents: Contents, spans: Spans, key: str) -> list[Entry]:
        """Returns the entries that ask for the spans, and for all that must be loaded again with them."""
        model, calendar, hull = self._model, self._run.calendar, spans.hull
        if hull is None:
            return []
        if calendar is None:
            return contents.ask(Spans([ALL_TIME]), key)
        if model.target.starts_afresh:
            first = contents.landed.hull or hull
            if hull.start <= first.start or (model.appends and not model.target.window_column):
                return contents.ask(Spans([ALL_TIME]), key)
        spans = Spans(calendar.widen(with_twins(model, calendar.widen(span))) for span in spans)
        if self._inputs.in_order and model.follow_upstream is not False:
            spans |= [TZInterval(hull.start, ALL_TIME.end)]
        return contents.ask(spans, key)

    def _unexplained(self, contents: Contents, spans: Spans) -> list[Entry]:
        """Returns entries by which the spans have landed and are owed, so that loading them replaces their rows."""
        return [Entry(Kind.LANDED, span, ON_TRUST, rows=1) for span in spans - contents.landed] if self._table else []

    def _forget_rows_that_are_gone(self, scope: Spans, redoes: bool) -> None:
        """Forgets windows that cannot be replaced, where the table is empty or the user says that they are gone."""
        contents, options = self._ledger.contents, self._run.options
        if options.include_append:
            spans = scope if redoes or options.backfill else scope - contents.current
            self._ledger.add(lambda it: it.ask(spans, self._key, Kind.GONE))
        elif self._model.batching or redoes:
            may_redo = (redoes and scope - contents.asked_by(self._key)) or contents.stale
            if may_redo and (contents.landed or contents.inherited):
                self._forget_if_empty(self._key)

    def _forget_if_empty(self, key: str) -> None:
        table = self._table

        def decide(contents: Contents) -> list[Entry]:
            if table and table.has_rows():
                return []
            return [Entry(Kind.GONE, load=key), *contents.changes_in([ALL_TIME])]

        self._ledger.add(decide)

    def _refuse_unexplained_rows(self, scope: Spans) -> None:
        model, table, contents = self._model, self._table, self._ledger.contents
        unknown = scope & contents.inherited
        if not (table and unknown and model.appends) or model.target.starts_afresh:
            return
        if model.batching and model.target.window_column:
            has_rows = any(table.has_rows(table.partition(span).condition_without_twins()) for span in unknown)
            mend = f"replace them with {self._run.options.spell('state_mode', 'bulldozer')}"
        else:
            # Nothing tells which rows are which, so whatever has landed has to answer for them all.
            has_rows = not contents.landed and bool(model.batching or self._site.stateful) and table.has_rows()
            mend = f"say with {self._run.options.spell('include_append')} that none is of these windows"
        if has_rows:
            raise StateError(
                f"{model.name}: {model.target.table} has rows of which nothing is known, and APPEND would double them; "
                f"say what is loaded with {self._run.options.spell('mark_applied')} and bounds, or {mend}"
            )

    def _without_rows(self, spans: Spans) -> Spans:
        """Returns the windows whose rows somebody has deleted, as far as the table can tell."""
        had_rows = Spans(entry.span for entry in self._ledger.contents.of_kind(Kind.LANDED) if entry.rows)
        spans &= had_rows
        # Other windows than its own cannot tell: a day's row may be stamped with its first hour.
        is_recut = self._run.options.interval_override or self._run.options.timezone_override
        if spans and self._table and self._model.target.window_column and not is_recut:
            return Spans(self._table.empty_among(self._run.cut(spans)))
        if spans:
            self._forget_if_empty("")
        return Spans()

"""Where state and a table's ledger disagree on what has landed: which of them is believed."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from bollhav.engine.redo import CLOCK
from bollhav.intervals import ALL_TIME, Spans
from bollhav.planning.run import ModelRun
from bollhav.writing.ledger import ON_TRUST, Contents, Entry, Kind, Ledger

if TYPE_CHECKING:
    from bollhav.state.schedule import Schedule


class Disagreement(NamedTuple):
    applied_but_owed: Spans = Spans()
    trusted: Spans = Spans()  # the part of that on which state is believed


def settle_disagreement(run: ModelRun, ledger: Ledger, schedule: Schedule | None) -> Disagreement:
    """Enters the windows that state calls applied and the ledger does not have.

    Those that no ledger has seen, such as another program's, are taken on trust. The others have been lost.
    """
    if not (schedule and schedule.table and schedule.fits_model and schedule.has_applied):
        return Disagreement()
    progress = schedule.progress
    applied = schedule.table.applied_among(progress.filled - ledger.contents.current)
    if not applied:
        return Disagreement()
    ledger.read()  # another worker may have landed them just now
    is_first_meeting = progress.trusted is None
    # What was applied before the table was created is no longer there.
    creations = [entry.as_of for entry in ledger.contents.of_kind(Kind.GONE) if is_first_meeting]
    created = max(creations, default=ALL_TIME.start)
    trusted = schedule.table.unknown_to_ledger(applied - ledger.contents.landed, progress.trusted, created)
    as_of = run.now if run.calendar else progress.horizon or run.now

    def decide(contents: Contents) -> list[Entry]:
        lost = applied - trusted - contents.landed
        entries = [Entry(Kind.LANDED, span, ON_TRUST, contents.number, as_of, 1) for span in trusted - contents.landed]
        # A target that has been restored lacks windows which readers in other databases have read.
        entries += [Entry(Kind.CHANGED, span) for span in lost]
        entries += [Entry(Kind.GONE, span) for span in lost - contents.inherited]
        if entries and is_first_meeting and progress.horizon and not contents.newest(Kind.FOLLOWED, CLOCK):
            entries.append(Entry(Kind.FOLLOWED, load=CLOCK, as_of=progress.horizon))
        return entries

    ledger.add(decide)
    return Disagreement(applied, trusted)

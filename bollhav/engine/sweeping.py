"""Ending the rebuild of an upsert table. Its windows only add and change rows, so the rest are taken out afterwards."""

from bollhav.writing.destination import Destination
from bollhav.writing.ledger import SWEEP, Contents, Entry, Kind, Ledger


def sweep(destination: Destination) -> None:
    """Deletes the rows that no window has written since the model changed, once all the windows have landed again.

    The key log was emptied at the change, so it tells which rows those are.
    """
    backend, log = destination.backend, destination.key_log
    ledger = Ledger(backend, destination.target)

    def is_due(contents: Contents) -> bool:
        return contents.awaits_sweep and not contents.stale

    def take_out() -> None:
        assert log
        with backend.transaction(log.lock):
            if not is_due(contents := ledger.read()):
                return
            entries, unlogged = [Entry(Kind.FOLLOWED, load=SWEEP)], log.is_unlogged_sql()
            if log.knows(contents.landed) and destination.has_rows(unlogged):
                destination.delete(unlogged)
                entries.append(Entry(Kind.CHANGED))
            ledger.add(
                lambda it: entries if it.newest(Kind.FOLLOWED, SWEEP) == contents.newest(Kind.FOLLOWED, SWEEP) else []
            )

    if log and is_due(ledger.read()):
        backend.retry_on_conflict(take_out)

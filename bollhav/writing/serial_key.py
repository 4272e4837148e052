"""Finding the rows at the end of a frame whose key is higher than any that an upsert table has or has staged."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bollhav.values.types import Kind
from bollhav.writing.destination import Destination

if TYPE_CHECKING:
    import pyarrow as pa


class SerialKey:
    """It serves one window's write, and finds nothing unless the key is a single integer."""

    def __init__(self, destination: Destination) -> None:
        self._destination, self._fewest_rows = destination, destination.backend.fewest_new_rows
        key = destination.key_columns
        self._name = key[0].name if self._fewest_rows and [it.type.kind for it in key] == [Kind.INTEGER] else None
        self._highest_staged: list[int] = []  # of each frame

    def note_staged(self, rows: pa.Table) -> None:
        if self._name:
            import pyarrow.compute as pc

            self._highest_staged.append(pc.max(rows[self._name]).as_py())

    def count_new_at_end(self, rows: pa.Table) -> int:
        """Returns their number, or 0 where they are too few to be worth a load of their own."""
        if not (self._name and self._fewest_rows and rows.num_rows >= self._fewest_rows):
            return 0
        backend, keys = self._destination.backend, rows[self._name].to_numpy()
        [(in_table,)] = backend.rows(f"SELECT MAX({backend.names([self._name])}) FROM {self._destination.quoted}")
        taken = self._highest_staged if in_table is None else [in_table, *self._highest_staged]
        old_places = (keys <= max(taken)).nonzero()[0] if taken else []
        first_new = int(old_places[-1]) + 1 if len(old_places) else 0
        count = len(keys) - first_new
        if count < self._fewest_rows or (first_new and keys[:first_new].max() >= keys[first_new:].min()):
            return 0
        return count

"""UPSERT_NO_DELETE: rows are merged on the key."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from bollhav.writing.modes.base import Mode
from bollhav.writing.stage import Stage

if TYPE_CHECKING:
    import pyarrow as pa


class Upsert(Mode):
    inserts_queries_directly = False

    def load(self, rows: pa.Table, bulk_load: Callable[[], None]) -> bool:
        destination = self.destination
        key = [column for column in destination.columns if column.name in destination.key]
        return destination.backend.load_if_new(destination.table, key, rows, bulk_load)

    def publish(self, stage: Stage) -> None:
        destination = self.destination
        destination.backend.upsert(destination.table, stage.table, destination.columns, destination.key, stage.rows)

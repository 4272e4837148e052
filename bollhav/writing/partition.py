"""A unit's window as the partition column counts time: in instants, or on the model's wall clock."""

from __future__ import annotations

from typing import TYPE_CHECKING

from bollhav.definition.dialect import TableName
from bollhav.definition.model import Model
from bollhav.errors import DataError
from bollhav.intervals import TZInterval
from bollhav.values.types import Kind, LiveColumn
from bollhav.writing.backend import Backend

if TYPE_CHECKING:
    import pyarrow as pa


class Partition:
    def __init__(self, backend: Backend, model: Model, column: LiveColumn, unit: TZInterval) -> None:
        self._backend, self._model, self.column = backend, model, column
        self._window = window = unit.astimezone(model.tz)
        if column.type.kind is Kind.TIMESTAMPTZ:
            self.bounds = window.start, window.end
        else:
            self.bounds = window.since.replace(tzinfo=None), window.until.replace(tzinfo=None)

    @property
    def condition(self) -> str:
        dialect = self._backend.dialect
        since, until = (dialect.instant(it) if it.tzinfo else dialect.wall_clock(it) for it in self.bounds)
        return f"{dialect.quote(self.column.name)} >= {since} AND {dialect.quote(self.column.name)} < {until}"

    def pick(self, rows: pa.Table) -> pa.Table:
        return rows.filter(self._inside(rows)) if rows.num_rows else rows

    def refuse_outsiders(self, rows: pa.Table) -> None:
        if (outsider := self._inside(rows).index(False).as_py()) >= 0:
            raise self._outside(rows[self.column.name][outsider].as_py())

    def refuse_outsiders_in(self, table: TableName) -> None:
        column, quoted = self._backend.dialect.quote(self.column.name), self._backend.dialect.table(table)
        [(count, value)] = self._backend.rows(
            f"SELECT COUNT(*), MIN({column}) FROM {quoted} WHERE {column} IS NULL OR NOT ({self.condition})"
        )
        if count:
            raise self._outside(value)

    def _inside(self, rows: pa.Table) -> pa.ChunkedArray:
        import pyarrow as pa
        import pyarrow.compute as pc

        values = rows[self.column.name]
        if values.null_count:
            raise self._outside(None)
        values = values.cast(pa.timestamp("us")) if self.column.type.kind is Kind.DATE else values
        since, until = (pa.scalar(bound, values.type) for bound in self.bounds)
        return pc.and_(pc.greater_equal(values, since), pc.less(values, until))

    def _outside(self, value: object) -> DataError:
        return DataError(
            f"{self._model.name}: column {self.column.name!r} holds {'NULL' if value is None else value}, outside "
            f"the window {self._window}; a rerun could never replace that row"
        )

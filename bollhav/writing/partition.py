"""A window as the `partition_on` column counts time: in instants, or on the model's wall clock."""

from __future__ import annotations

from datetime import datetime
from typing import TYPE_CHECKING

from bollhav.definition.dialect import Dialect
from bollhav.definition.model import Model
from bollhav.errors import DataError
from bollhav.intervals import TZInterval
from bollhav.intervals.clock import repeated_around, wall_time
from bollhav.masking import HIDDEN
from bollhav.planning.windows import with_twins
from bollhav.values.types import Kind, LiveColumn

if TYPE_CHECKING:
    import pyarrow as pa


class Partition:
    """The values of one column that belong to one window.

    In the hour that the clock repeats, a zoneless value may belong to several windows, which are then twins.
    """

    def __init__(self, dialect: Dialect, model: Model, column: LiveColumn, window: TZInterval) -> None:
        self._dialect, self._model, self.column = dialect, model, column
        self._window = window
        if column.type.kind is Kind.TIMESTAMPTZ:
            self.bounds = window.start, window.end
        else:
            widened = with_twins(model, window)
            self.bounds = wall_time(widened.start, model.tz), wall_time(widened.end, model.tz)

    def condition(self, value: str | None = None) -> str:
        """Returns SQL that is true where the column, or another `value`, belongs to the window."""
        return self._between(value or self._dialect.quote(self.column.name), *self.bounds)

    def condition_without_twins(self) -> str:
        """Returns SQL that is true for the rows that can belong to no other window."""
        tz = self._model.tz
        repeated = repeated_around(self._window.start, tz)
        since = wall_time(repeated.end, tz) if repeated else self.bounds[0]
        return self._between(self._dialect.quote(self.column.name), since, self._until_twins())

    def pick(self, rows: pa.Table) -> pa.Table:
        """Returns the window's rows, from a source that has those of all windows. Of twins, the last takes them all."""
        return rows.filter(self._inside(rows, self._until_twins())) if rows.num_rows else rows

    def refuse_outsiders(self, rows: pa.Table) -> None:
        if (outsider := self._inside(rows, self.bounds[1]).index(False).as_py()) >= 0:
            raise self.outside(rows[self.column.name][outsider].as_py())

    def outside(self, value: object) -> DataError:
        """Returns the error for a row that does not belong to the window."""
        if self.column.sensitive and value is not None:
            value = HIDDEN
        return DataError(
            f"{self._model.name}: column {self.column.name!r} holds {'NULL' if value is None else value}, outside "
            f"the window {self._window.astimezone(self._model.tz)}; partition_on says which window a row belongs to, "
            "so take only rows from since up to, and not including, until"
        )

    def _until_twins(self) -> datetime:
        repeated = repeated_around(self._window.end, self._model.tz)
        return wall_time(repeated.start, self._model.tz) if repeated and not self.bounds[1].tzinfo else self.bounds[1]

    def _between(self, value: str, *bounds: datetime) -> str:
        since, until = (self._dialect.instant(it) if it.tzinfo else self._dialect.wall_clock(it) for it in bounds)
        return f"{value} >= {since} AND {value} < {until}"

    def _inside(self, rows: pa.Table, until: datetime) -> pa.ChunkedArray:
        import pyarrow as pa
        import pyarrow.compute as pc

        values = rows[self.column.name]
        if values.null_count:
            raise self.outside(None)
        values = values.cast(pa.timestamp("us")) if self.column.type.kind is Kind.DATE else values
        lowest, highest = (pa.scalar(bound, values.type) for bound in (self.bounds[0], until))
        return pc.and_(pc.greater_equal(values, lowest), pc.less(values, highest))

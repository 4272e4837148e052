"""The times outside a window to which the rows belong that its write adds, changes or deletes.

A reader that cuts the table by such a column owes those times again. They are counted here in whole seconds since
1970: by UTC in a column of instants, and by the model's wall clock in the others.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.bridging import bridged
from bollhav.intervals.clock import repeated_around, wall_time
from bollhav.intervals.interval import from_micros, to_micros
from bollhav.values.types import Kind, LiveColumn
from bollhav.writing import ledger
from bollhav.writing.destination import Destination

if TYPE_CHECKING:
    import pyarrow as pa

_MICROS = 1_000_000
_HOUR, _DAY = 3600, 86_400
_NEAR = 400 * _DAY  # times this near the window are grouped by the hour, and the others by the day
_MOST_SPANS = 48  # for one column of one window
_FEW_SPANS = 4  # which are not worth importing NumPy for
_FEW_ROWS = 200
_TIMES_AT_ONCE = 16_000  # the arrays for so few stay in the cache, and need no new pages of memory
_SPANS_IN_A_SLICE = 4 * _MOST_SPANS
_EPOCH = datetime(1970, 1, 1)
# Times beyond these, such as infinity, count as these. The margin is for zones and for the readers' windows.
_EARLIEST = to_micros(ALL_TIME.start) // _MICROS + 800 * _DAY
_LATEST = to_micros(ALL_TIME.end) // _MICROS - 800 * _DAY


class ChangedTimes:
    """Collects the times of one window's write, for these date and timestamp columns."""

    def __init__(self, destination: Destination, window: TZInterval, columns: Sequence[LiveColumn]) -> None:
        self.columns = columns
        self._backend, self._tz, self._window = destination.backend, destination.model.tz, window
        self._found: dict[LiveColumn, list[tuple[int, int]]] = defaultdict(list)

    def are_inside(self, rows: pa.Table) -> bool:
        """Returns whether a frame has no time outside the window."""
        return not any(self._reaches_outside(column, rows) for column in self.columns)

    def add_frame(self, rows: pa.Table) -> None:
        for column in self.columns:
            if not self._reaches_outside(column, rows):
                continue
            times = _as_integers(rows[column.name]).drop_null()
            for first in range(0, len(times), _TIMES_AT_ONCE):
                seconds = _in_seconds(column, times.slice(first, _TIMES_AT_ONCE).to_numpy())
                self._found[column] += bridged(seconds, seconds + _length(column), _SPANS_IN_A_SLICE, _HOUR)

    def add_rows(self, source: str, *, with_clause: str = "") -> int:
        """Adds the rows of a table or of a subquery with a name, and returns their number. There must be a column."""
        values = [(column, self._backend.dialect.quote(column.name)) for column in self.columns]
        # Most rows lie inside the window, and the sooner they are left out the less they cost.
        any_outside = " OR ".join(self._outside_sql(*value) for value in values)
        summary = self._summary_sql(values, f"{source} WHERE {any_outside}")
        rows = self._backend.rows(f"{with_clause}{summary} UNION ALL SELECT NULL, COUNT(*), NULL, NULL FROM {source}")
        self._add_summary(values, rows)
        return next(int(count) for place, count, _, _ in rows if place is None)

    def add_values(self, values: Sequence[tuple[LiveColumn, str]], source: str, most_rows: int) -> bool:
        """Adds expressions that each give times of a column. Returns whether `FROM source` gave any row."""
        if most_rows > _FEW_ROWS:
            rows = self._backend.rows(self._summary_sql(values, source))
            self._add_summary(values, rows)
            return bool(rows)
        # Fetching so few takes less time than the server would need to plan their summary.
        seconds = ", ".join(self._backend.seconds_sql(value, column.type) for column, value in values)
        rows = self._backend.rows_of_frequent_query(f"SELECT {seconds} FROM {source}")
        for place, (column, _) in enumerate(values):
            times = {row[place] for row in rows} - {None}
            self._found[column] += [(time, time + _length(column)) for time in times]
        return bool(rows)

    def entries(self) -> list[ledger.Entry]:
        """Returns the CHANGED entries for all that has been added."""
        entries = []
        for column, found in self._found.items():
            stretches = found
            if len(found) > _FEW_SPANS:
                stretches = bridged([start for start, _ in found], [end for _, end in found], _MOST_SPANS, _HOUR)
            spans = Spans(self._span(column, *stretch) for stretch in stretches) - Spans([self._window])
            entries += [ledger.Entry(ledger.Kind.CHANGED, span, ledger.column_key(column.name)) for span in spans]
        return entries

    def _add_summary(self, values: Sequence[tuple[LiveColumn, str]], summary: Sequence[tuple[Any, ...]]) -> None:
        for place, _, first, last in summary:
            if first is not None:
                column = values[place][0]
                self._found[column].append((first, last + _length(column)))

    def _summary_sql(self, values: Sequence[tuple[LiveColumn, str]], source: str) -> str:
        """Returns a query of the first and last time in each hour or day, for each value, in one pass over the rows."""
        fence = self._backend.subquery_fence
        seconds_sql = self._backend.seconds_sql
        outsiders = ", ".join(
            f"CASE WHEN {self._outside_sql(column, value)} THEN {seconds_sql(value, column.type)} END AS t{place}"
            for place, (column, value) in enumerate(values)
        )
        places = ", ".join(f"({place})" for place in range(len(values)))
        picks = " ".join(f"WHEN {place} THEN t{place}" for place in range(len(values)))
        in_one_column = (
            f"SELECT place, CASE place {picks} END AS t FROM (SELECT {outsiders} FROM {source}{fence}) AS outsiders "
            f"CROSS JOIN (VALUES {places}) AS places (place){fence}"
        )
        start = to_micros(self._window.start) // _MICROS
        grain = f"CASE WHEN t BETWEEN {start - _NEAR} AND {start + _NEAR} THEN {_HOUR} ELSE {_DAY} END"
        return f"SELECT place, COUNT(*), MIN(t), MAX(t) FROM ({in_one_column}) AS times GROUP BY place, t - t % {grain}"

    def _inside(self, column: LiveColumn) -> tuple[int, int]:
        """Returns the first second, and the one after the last, of the values that lie wholly inside the window."""
        start, end, tz = self._window.start, self._window.end, self._tz
        if column.type.kind is Kind.TIMESTAMPTZ:
            bounds = start.replace(tzinfo=None), end.replace(tzinfo=None)
        else:
            before, after = repeated_around(start, tz), repeated_around(end, tz)
            bounds = wall_time(before.end if before else start, tz), wall_time(after.start if after else end, tz)
        second = timedelta(seconds=1)
        first_whole_second = -((_EPOCH - bounds[0]) // second)
        return first_whole_second, (bounds[1] - _EPOCH) // second - _length(column) + 1

    def _outside_sql(self, column: LiveColumn, value: str) -> str:
        dialect = self._backend.dialect
        spell = dialect.instant if column.type.kind is Kind.TIMESTAMPTZ else dialect.wall_clock
        since, until = (spell(from_micros(bound * _MICROS)) for bound in self._inside(column))
        return f"{value} < {since} OR {value} >= {until}"

    def _reaches_outside(self, column: LiveColumn, rows: pa.Table) -> bool:
        import pyarrow.compute as pc

        extremes = pc.min_max(rows[column.name])
        if not extremes["min"].is_valid:
            return False
        since, until = self._inside(column)
        return not all(since <= _in_seconds(column, extreme.value) < until for extreme in extremes.values())

    def _span(self, column: LiveColumn, start: int, end: int) -> TZInterval | None:
        first, last = (from_micros(min(max(it, _EARLIEST), _LATEST) * _MICROS) for it in (start, end - 1))
        if column.type.kind is not Kind.TIMESTAMPTZ:
            # A time that the clock repeats or skips has two readings.
            first = min(self._readings(first))
            last = max(self._readings(last))
        return TZInterval(first, last + timedelta(seconds=1))

    def _readings(self, wall: datetime) -> list[datetime]:
        return [wall.replace(tzinfo=self._tz, fold=fold).astimezone(UTC) for fold in (0, 1)]


def _length(column: LiveColumn) -> int:
    """Returns the number of seconds that one value stands for."""
    return _DAY if column.type.kind is Kind.DATE else 1


def _as_integers(times: pa.ChunkedArray) -> pa.ChunkedArray:
    """Returns days or microseconds since 1970, as Arrow stores them."""
    return times.cast(f"int{times.type.bit_width}").cast("int64")


def _in_seconds(column: LiveColumn, stored: Any) -> Any:
    """Converts a number, or an array of them, from what Arrow stores."""
    return stored * _DAY if column.type.kind is Kind.DATE else stored // _MICROS

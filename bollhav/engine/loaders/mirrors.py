"""Keeping a copy of a table.

A source has only the present version of each row. So loads take turns, and the last one is right, whichever windows
it was for.
"""

from collections.abc import Sequence
from contextlib import closing
from datetime import datetime, timedelta

from bollhav.definition.dialect import Dialect, TableName
from bollhav.definition.model import Model
from bollhav.definition.target import WriteMode
from bollhav.engine.loaders.base import Loader
from bollhav.intervals import ALL_TIME, Grid, Spans, TZInterval
from bollhav.intervals.interval import to_micros
from bollhav.planning.run import ModelRun
from bollhav.values.types import Kind as ValueKind
from bollhav.values.types import LiveColumn
from bollhav.writing.backend import Backend
from bollhav.writing.ledger import Contents, Entry, Kind, Ledger
from bollhav.writing.partition import Partition
from bollhav.writing.read_ahead import read_ahead
from bollhav.writing.type_map import travels_as_text
from bollhav.writing.writer import Writer

# The FOLLOWED entry that says when all the source's keys were last looked at, and `seen` under which definition.
_COMPARED = "compared"


class Mirroring(Loader):
    writes_as_one = takes_any_span = True

    def __init__(self, run: ModelRun, source: Backend) -> None:
        assert run.model.mirror
        self._run, self._source, self._mirror = run, source, run.model.mirror
        self._table = run.model.ref(run.model.upstream[0].name, source.dialect)

    def __call__(self, writer: Writer) -> None:
        run, window, mirror = self._run, writer.window, self._mirror
        ledger = Ledger(writer.backend, run.model.target).read()
        compared = ledger.newest(Kind.FOLLOWED, _COMPARED)
        if mirror.changed_at is None or compared is None or self._must_take_all(ledger, compared, window):
            self._take_all(writer, removes_missing=mirror.deletes is not None)
        else:
            since = window.start - mirror.overlap
            writer.write_from(self._source, self._select(writer, writer.destination.columns, since, window.end))
            if mirror.deletes is None or Grid(mirror.deletes, run.model.tz).floor(window.end) <= compared.as_of:
                return
            self._compare_keys(writer)
        defined = ledger.newest(Kind.DEFINED)
        seen = to_micros(defined.as_of if defined else ALL_TIME.start)
        writer.changes.append(Entry(Kind.FOLLOWED, load=_COMPARED, seen=seen, as_of=max(run.now, window.end)))

    def write_as_one(self, writer: Writer, windows: Sequence[TZInterval]) -> Sequence[int]:
        self(writer)
        return [*(0 for _ in windows[1:]), writer.row_count]

    def _must_take_all(self, ledger: Contents, compared: Entry, window: TZInterval) -> bool:
        """Returns whether the source has gained a column, or all that the table holds is to be loaded again."""
        defined = ledger.newest(Kind.DEFINED)
        has_changed = defined is not None and to_micros(defined.as_of) > compared.seen
        return has_changed or not (ledger.landed - Spans([window]))

    def _take_all(self, writer: Writer, *, removes_missing: bool) -> None:
        destination, model = writer.destination, self._run.model
        is_empty = not destination.has_rows()
        if removes_missing and not is_empty:
            writer.takes_whole_source()
        is_direct = is_empty and model.write_mode is WriteMode.UPSERT_NO_DELETE
        writer.write_from(self._source, self._select(writer, destination.columns), into_empty_table=is_direct)

    def _compare_keys(self, writer: Writer) -> None:
        """Removes the rows that the source no longer has, and takes all if it has one that was missed."""
        backend, destination, model = writer.backend, writer.destination, self._run.model
        columns = [it for it in destination.columns if it.name in destination.key or it.name == self._mirror.changed_at]
        keys, rows = self._copied(writer, columns)
        quoted, quote = backend.dialect.table(keys), backend.dialect.quote
        writer.mode.remove_missing(quoted)
        same_key = " AND ".join(f"present.{name} = kept.{name}" for name in map(quote, destination.key))
        changed_at = next(column for column in columns if column.name == self._mirror.changed_at)
        same_time = f"CASE WHEN {backend.differs_sql([changed_at], 'present.', 'kept.')} THEN 1 ELSE 0 END = 0"
        is_held = f"{same_key} AND {same_time} AND {writer.mode.current_rows}"
        held = f"SELECT 1 FROM {destination.quoted} AS present WHERE {is_held}"
        is_to_come = Partition(
            backend.dialect, model, changed_at, TZInterval(writer.window.end, ALL_TIME.end)
        ).condition()
        is_due = f"CASE WHEN {is_to_come} THEN 1 ELSE 0 END = 0"
        has_missed = backend.rows(
            f"SELECT 1 WHERE EXISTS (SELECT 1 FROM {quoted} AS kept WHERE {is_due} AND NOT EXISTS ({held}))"
        )
        backend.drop_stage(keys, rows)
        if has_missed:
            self._take_all(writer, removes_missing=False)

    def _copied(self, writer: Writer, columns: Sequence[LiveColumn]) -> tuple[TableName, int]:
        """Streams some columns of all the source's rows into a staging table. Returns that, and their number."""
        from bollhav.values.frames import conform

        backend, source, model = writer.backend, self._source, self._run.model
        stage = backend.create_stage(writer.destination.table, columns, None)
        query, rows = self._select(writer, columns), 0
        if source is backend:
            rows = backend.insert_query(stage, columns, query, model.tz)
        elif backend.can_pipe_from(source, columns):
            rows = backend.pipe(source, stage, columns, query, model.tz, None)
        else:
            with source.in_zone(model.tz), closing(read_ahead(source, query, model.frame_size)) as frames:
                for frame in frames:
                    backend.load(stage, columns, conform(frame, columns, model.tz, model=model.name), model.name, rows)
                    rows += frame.num_rows
        backend.prepare_to_join(stage, writer.destination.key, rows)
        return stage, rows

    def _select(
        self,
        writer: Writer,
        columns: Sequence[LiveColumn],
        since: datetime | None = None,
        until: datetime | None = None,
    ) -> str:
        run, source, dialect = self._run, self._source, self._source.dialect
        types, values = {column.name: column.type for column in run.source_columns}, []
        for column in columns:
            name, databases = dialect.quote(column.name), (source.database, writer.backend.database)
            is_text = travels_as_text(types[column.name], *databases, same_connection=source is writer.backend)
            values.append(f"CAST({name} AS {dialect.long_text}) AS {name}" if is_text else name)
        query = f"SELECT {', '.join(values)} FROM {self._table}"
        if since and until:
            changed_at = next(it for it in run.source_columns if it.name == self._mirror.changed_at)
            query += f" WHERE {_changed_between(dialect, run.model, changed_at, since, until)}"
        return query


def _changed_between(dialect: Dialect, model: Model, column: LiveColumn, since: datetime, until: datetime) -> str:
    """Returns a condition for the rows that may have changed in a span. A date stands for any time of its day."""
    if column.type.kind is ValueKind.DATE:
        since -= timedelta(days=1)
    return Partition(dialect, model, column, TZInterval(since, until)).condition()

"""The work of a model that has no `execute` function of the user's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bollhav.definition.model import Model
from bollhav.definition.sources import SourceFile, SourceHardcoded
from bollhav.engine.context import Host
from bollhav.engine.transaction import Body
from bollhav.errors import DefinitionError
from bollhav.intervals import TZInterval
from bollhav.planning.queries import window_use
from bollhav.planning.run import ModelRun
from bollhav.writing.tables import ddl_lock, ensure_schema
from bollhav.writing.writer import Writer


def body_for(host: Host, run: ModelRun) -> Body:
    model = run.model
    only_source = model.upstream[0].type if len(model.upstream) == 1 else None
    if model.read:
        return partial(_read_body, run, model.read)
    if model.query is not None:
        return _query_body(host, run)
    if not isinstance(only_source, SourceFile | SourceHardcoded):
        raise DefinitionError(
            f"{model.name}: nothing says how to load it; give it read= or query_builder=, "
            "or run it with your own @model_lifecycle function"
        )
    if model.batching and not model.target.window_column:
        raise DefinitionError(f"{model.name}: to take each window's rows it needs a time column with partition_on=True")
    if model.batching and isinstance(only_source, SourceFile):
        return _windowed_file_body(model, only_source)
    return lambda writer: writer.write(_frames(writer, only_source), pick_window=model.batching is not None)


def build_view(writer: Writer) -> None:
    backend, target = writer.backend, writer.model.target
    backend.lock(ddl_lock(target.table.schema))
    ensure_schema(backend, target.table.schema, target.suffix)
    backend.replace_view(target.table, backend.as_text(writer.run.resolve_query()))


def _read_body(run: ModelRun, read: Callable[..., Any], writer: Writer) -> None:
    frames = read(run, *run.for_user([writer.window]))
    if frames is None:
        raise DefinitionError(f"{run.model.name}: its read returned None; return the frames, or [] for no rows")
    writer.write(frames)


def _windowed_file_body(model: Model, source: SourceFile) -> Body:
    windows = None

    def body(writer: Writer) -> None:
        from bollhav.files.windows import FileWindows

        nonlocal windows
        windows = windows or FileWindows(model.name, model.tz)
        partition = writer.destination.partition(writer.window)
        frames = windows.covering(partial(_frames, writer, source), partition.column, *partition.bounds)
        writer.write(frames, pick_window=True)

    return body


def _query_body(host: Host, run: ModelRun) -> Body:
    model = run.model
    if len(model.foreign_connections) > 1:
        connections = " and ".join(sorted(model.foreign_connections))
        raise DefinitionError(f"{model.name}: one query cannot read from {connections}")
    is_checked = not (model.batching and model.appends)

    def body(writer: Writer) -> None:
        nonlocal is_checked
        if not is_checked:
            _refuse_overlapping_query(run, writer.window)
            is_checked = True
        source = host.backend(run, next(iter(model.foreign_connections), None))
        query = run.query_text(*run.bounds_of(writer.window), source.dialect)
        if source is writer.backend:
            writer.write_query(query)
        else:
            with source.in_zone(model.tz):
                writer.write(source.stream_for_loading(query, model.frame_size))

    return body


def _refuse_overlapping_query(run: ModelRun, window: TZInterval) -> None:
    """Refuses a query that would append the same rows in more than one window."""
    next_window = TZInterval(window.end, window.end + window.duration)
    if run.query_text(*run.bounds_of(window)) == run.query_text(*run.bounds_of(next_window)):
        problem = "would append the same rows for every window"
    elif (use := window_use(run)) and (overlap := use.overlap()):
        problem = f"{overlap}, so other windows would append the same rows"
    else:
        return
    raise DefinitionError(f"{run.model.name}: its query {problem}; filter it by `>= since` and `< until`")


def _frames(writer: Writer, source: SourceFile | SourceHardcoded) -> Any:
    model = writer.model
    if isinstance(source, SourceHardcoded):
        if source.rows is not None:
            return list(source.rows)
        return writer.backend.stream_for_loading(source.sql, model.frame_size)

    from bollhav.files.reading import read_file

    return read_file(
        Path(model.origin[0]).parent / Path(source.path).expanduser(),
        writer.destination.columns,
        encoding=source.encoding,
        separator=source.separator,
        remove_top_rows=source.remove_top_rows,
        dateformat=source.dateformat,
        decimal=source.decimal,
        size=model.frame_size,
    )

"""The work of a model that has no `execute` function of the user's."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from bollhav.definition.model import Model
from bollhav.definition.sources import SourceFile, SourceHardcoded, SourceModel
from bollhav.engine.context import RunContext
from bollhav.engine.session import Body
from bollhav.errors import DefinitionError
from bollhav.intervals import TZInterval
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend
from bollhav.writing.writer import UnitWriter


def body_for(context: RunContext, run: ModelRun) -> Body:
    model = run.model
    only_source = model.upstream[0].type if len(model.upstream) == 1 else None
    if model.read:
        return partial(_read_body, run, model.read)
    if model.query_builder is not None:
        return _query_body(context, run, None)
    if isinstance(only_source, SourceModel) and only_source.read_query:
        return _query_body(context, run, only_source.read_query)
    if not isinstance(only_source, SourceFile | SourceHardcoded):
        raise DefinitionError(
            f"{model.name}: nothing says how to load it; give it read= or query_builder=, "
            "or run it with your own @model_lifecycle function"
        )
    partition = model.target.partition_column
    if model.batching and not (partition and partition.holds_time):
        raise DefinitionError(f"{model.name}: to take each window's rows it needs a time column with partition_on=True")
    if model.batching and isinstance(only_source, SourceFile):
        return _windowed_file_body(model, only_source)
    return lambda writer: writer.write(_frames(writer, only_source), pick_window=model.batching is not None)


def _read_body(run: ModelRun, read: Callable[..., Any], writer: UnitWriter) -> None:
    frames = read(run, *run.for_user([writer.unit]))
    if frames is None:
        raise DefinitionError(f"{run.model.name}: its read returned None; return the frames, or [] for no rows")
    writer.write(frames)


def _windowed_file_body(model: Model, source: SourceFile) -> Body:
    windows = None

    def body(writer: UnitWriter) -> None:
        from bollhav.files.windows import FileWindows

        nonlocal windows
        windows = windows or FileWindows(model.name, model.tz)
        frames = windows.covering(partial(_frames, writer, source), writer.partition.column, *writer.partition.bounds)
        writer.write(frames, pick_window=True)

    return body


def _query_body(context: RunContext, run: ModelRun, read_query: str | None) -> Body:
    model = run.model
    text = read_query or model.query_builder
    if len(model.foreign_connections) > 1:
        raise DefinitionError(
            f"{model.name}: one query cannot read from {' and '.join(sorted(model.foreign_connections))}"
        )
    is_checked = not (model.batching and model.doubles_if_repeated)

    def query_for(unit: TZInterval, source: Backend) -> str:
        [window] = run.for_user([unit])
        since, until = (window.since, window.until) if window else (None, None)
        query = text(run, since, until) if callable(text) else text
        return run.render(source.as_text(query), since, until, source.dialect)

    def body(writer: UnitWriter) -> None:
        nonlocal is_checked
        source, unit = context.backend(run, next(iter(model.foreign_connections), None)), writer.unit
        query = query_for(unit, source)
        if not is_checked and query == query_for(TZInterval(unit.end, unit.end + unit.duration), source):
            raise DefinitionError(
                f"{model.name}: its query would append the same rows for every window; filter it by since and until"
            )
        is_checked = True
        if source is writer.backend:
            writer.write_query(query)
        else:
            with source.in_zone(model.tz):
                writer.write(source.stream_for_loading(query, model.frame_size))

    return body


def _frames(writer: UnitWriter, source: SourceFile | SourceHardcoded) -> Any:
    model = writer.model
    if isinstance(source, SourceHardcoded):
        return (
            list(source.rows)
            if source.rows is not None
            else writer.backend.stream_for_loading(source.sql, model.frame_size)
        )

    from bollhav.files.reading import read_file

    return read_file(
        _beside(model, Path(source.path)),
        writer.columns,
        encoding=source.encoding,
        separator=source.separator,
        remove_top_rows=source.remove_top_rows,
        dateformat=source.dateformat,
        decimal=source.decimal,
        size=model.frame_size,
    )


def _beside(model: Model, path: Path) -> Path:
    return Path(model.origin[0]).parent / path.expanduser()

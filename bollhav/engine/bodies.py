"""The work of a model that has no `execute` function of the user's."""

from functools import partial
from pathlib import Path
from typing import Any

from bollhav.backend.writer import UnitWriter
from bollhav.definition.model import Model
from bollhav.definition.sources import SourceFile, SourceHardcoded, SourceModel
from bollhav.engine.context import RunContext
from bollhav.engine.session import Body
from bollhav.errors import DefinitionError
from bollhav.planning.run import ModelRun, mentions_window


def body_for(context: RunContext, run: ModelRun) -> Body:
    model = run.model
    only_source = model.upstream[0].type if len(model.upstream) == 1 else None
    if read := model.read:
        return lambda writer: writer.write(read(run, *run.for_user([writer.unit])))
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


def _windowed_file_body(model: Model, source: SourceFile) -> Body:
    windows = None

    def body(writer: UnitWriter) -> None:
        from bollhav.backend.file_windows import FileWindows

        nonlocal windows
        windows = windows or FileWindows(model.name, model.tz)
        frames = windows.covering(partial(_frames, writer, source), writer.partition.column, *writer.partition.bounds)
        writer.write(frames, pick_window=True)

    return body


def _query_body(context: RunContext, run: ModelRun, read_query: str | None) -> Body:
    model = run.model
    text = read_query or model.query_builder
    if model.batching and model.doubles_if_repeated and isinstance(text, str) and not mentions_window(text):
        raise DefinitionError(
            f"{model.name}: its query would append the same rows for every window; "
            "filter it by {{ since }} and {{ until }}"
        )
    if len(model.foreign_connections) > 1:
        raise DefinitionError(
            f"{model.name}: one query cannot read from {' and '.join(sorted(model.foreign_connections))}"
        )

    def body(writer: UnitWriter) -> None:
        [window] = run.for_user([writer.unit])
        since, until = (window.since, window.until) if window else (None, None)
        source = context.backend(run, next(iter(model.foreign_connections), None))
        query = text(run, since, until) if callable(text) else text
        query = run.render(source.as_text(query), since, until, source.dialect)
        if source is writer.backend:
            writer.write_query(query)
        else:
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

    from bollhav.backend.files import read_file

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

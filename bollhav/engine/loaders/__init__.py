"""The work of a model that has no `execute` function of the user's: a class for each place that rows come from."""

from functools import partial
from typing import Any

from bollhav.definition.sources import SourceFile, SourceHardcoded
from bollhav.engine.context import Host
from bollhav.engine.loaders.base import Loader
from bollhav.engine.loaders.frames import Frames
from bollhav.engine.loaders.mirrors import Mirroring
from bollhav.engine.loaders.queries import ForeignQuery, Query
from bollhav.engine.loaders.whole_sources import WholeSource
from bollhav.engine.shapes import source_of
from bollhav.errors import DefinitionError
from bollhav.intervals import TZInterval
from bollhav.planning.run import ModelRun

__all__ = ["Loader", "loader_for"]


def loader_for(host: Host, run: ModelRun) -> Loader:
    model = run.model
    assert host.data
    if model.read:
        return Frames(host, run, partial(_read, run))
    if model.mirror:
        return Mirroring(run, source_of(host.context, model, host.data))
    if model.query is not None:
        source = source_of(host.context, model, host.data)
        return Query(run) if source is host.data else ForeignQuery(host, run, source)
    if (file := model.own_file) and file.is_one_for_each_window:
        return Frames(host, run, partial(host.read_file, run, file))
    only_source = model.upstream[0].type if len(model.upstream) == 1 else None
    if not isinstance(only_source, SourceFile | SourceHardcoded):
        raise DefinitionError(
            f"{model.name}: nothing says how to load it; give it read= or query_builder=, "
            "or run it with your own @model_lifecycle function"
        )
    if model.batching and not model.target.window_column:
        raise DefinitionError(f"{model.name}: to take each window's rows it needs a time column with partition_on=True")
    return WholeSource(host, run, only_source)


def _read(run: ModelRun, window: TZInterval) -> Any:
    assert run.model.read
    frames = run.model.read(run, *run.for_user([window]))
    if frames is None:
        raise DefinitionError(f"{run.model.name}: its read returned None; return the frames, or [] for no rows")
    return frames

"""One file, or rows that are written out in the model, from which each window takes its own."""

from typing import TYPE_CHECKING, Any

from bollhav.definition.sources import SourceFile, SourceHardcoded
from bollhav.engine.context import Host
from bollhav.engine.loaders.base import Loader
from bollhav.planning.run import ModelRun
from bollhav.writing.writer import Writer

if TYPE_CHECKING:
    from bollhav.files.windows import FileWindows


class WholeSource(Loader):
    def __init__(self, host: Host, run: ModelRun, source: SourceFile | SourceHardcoded) -> None:
        self._host, self._run, self._source = host, run, source
        self._windows: FileWindows | None = None

    def __call__(self, writer: Writer) -> None:
        model = self._run.model
        if model.batching and isinstance(self._source, SourceFile):
            from bollhav.files.windows import FileWindows

            self._windows = self._windows or FileWindows(model.name, model.tz)
            partition = writer.destination.partition(writer.window)
            frames = self._windows.covering(lambda: self._frames(writer), partition.column, *partition.bounds)
        else:
            frames = self._frames(writer)
        writer.write(frames, pick_window=model.batching is not None)

    def _frames(self, writer: Writer) -> Any:
        source = self._source
        if isinstance(source, SourceFile):
            return self._host.read_file(self._run, source, waits=False)
        if source.rows is not None:
            return list(source.rows)
        return writer.backend.stream_for_loading(source.sql, writer.model.frame_size)

"""Rows that come as frames. For a group they are read first and kept, so no failure has the source read twice."""

from collections.abc import Callable, Generator, Iterator, Sequence
from typing import Any, NamedTuple

from bollhav.engine.context import Host, NeedsItsTransaction
from bollhav.engine.loaders.base import Loader
from bollhav.intervals import TZInterval
from bollhav.planning.run import RUNNING, ModelRun
from bollhav.writing.groups import write_frames_of_each
from bollhav.writing.writer import Writer

MOST_ROWS_KEPT = 100_000


class _Read(NamedTuple):
    """What one window's read gave, and what it then raised."""

    frames: list[Any]
    rows: int
    error: Exception | None = None

    def again(self) -> Iterator[Any]:
        yield from self.frames
        if self.error:
            raise self.error


class Frames(Loader):
    writes_as_one = True

    def __init__(self, host: Host, run: ModelRun, read: Callable[[TZInterval], Any]) -> None:
        self._host, self._run, self._read = host, run, read
        self._kept: dict[TZInterval, _Read] = {}

    def __call__(self, writer: Writer) -> None:
        kept = self._kept.pop(writer.window, None)  # a retry reads anew
        if kept:
            writer.write(kept.again())
        else:
            self._write_unread(writer)
        if self._host.has_lent_target:
            self.takes_groups = False

    def prepare(self, windows: Sequence[TZInterval], is_enough: Callable[[], bool]) -> Sequence[TZInterval]:
        rows = 0
        for done, window in enumerate(windows):
            if rows >= MOST_ROWS_KEPT or (done and window not in self._kept and is_enough()):
                return windows[:done]
            read = self._kept.get(window) or self._read_and_keep(window)
            if read is None or read.error:
                return windows[:done]
            rows += read.rows
        return windows

    def write_in_group(self, writer: Writer) -> None:
        writer.write(self._kept[writer.window].again())

    def write_as_one(self, writer: Writer, windows: Sequence[TZInterval]) -> Sequence[int]:
        from bollhav.values.merging import merged

        reads = [self._kept[window] for window in windows]
        counts = [read.rows for read in reads]
        write_frames_of_each(writer, windows, merged([frame for read in reads for frame in read.frames]), counts)
        return counts

    def forget(self, windows: Sequence[TZInterval]) -> None:
        for window in windows:
            self._kept.pop(window, None)

    def _write_unread(self, writer: Writer) -> None:
        writer.write(self._read(writer.window))

    def _read_and_keep(self, window: TZInterval) -> _Read | None:
        """Reads a window outside any transaction. Returns None if it is too large to keep, or needs one."""
        from bollhav.values.frames import each_frame
        from bollhav.values.merging import kept

        frames, rows, error, given = [], 0, None, None
        outer, self._host.is_reading_ahead = RUNNING.set(self._host), True
        try:
            for frame in each_frame(given := self._read(window)):
                frames.append(kept(frame))
                rows += len(frames[-1])
                if rows > MOST_ROWS_KEPT:
                    return None
        except NeedsItsTransaction:
            self.takes_groups = False
            return None
        except Exception as raised:
            error = raised
        finally:
            self._host.is_reading_ahead = False
            RUNNING.reset(outer)
            if isinstance(given, Generator):
                given.close()
        self._kept[window] = _Read(frames, rows, error)
        return self._kept[window]

"""Rows that a model's query gives, in the target's database or in another."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from bollhav.definition.sql_text import BOUND, tokens
from bollhav.definition.target import WriteMode
from bollhav.engine.context import Host
from bollhav.engine.loaders.base import Loader
from bollhav.engine.loaders.frames import Frames
from bollhav.errors import DefinitionError
from bollhav.intervals import TZInterval
from bollhav.planning.queries import window_use
from bollhav.planning.run import ModelRun
from bollhav.writing.backend import Backend
from bollhav.writing.groups import write_query_of_each
from bollhav.writing.writer import Writer


class Query(Loader):
    def __init__(self, run: ModelRun) -> None:
        self._run, self._texts = run, _Texts(run)
        query = run.model.query
        # A bound inside a longer text cannot become a column, and a query with none would be run only once.
        bounds = [token for token in tokens(query) if BOUND.search(token)] if isinstance(query, str) else []
        self.writes_as_one = bool(bounds) and all(map(BOUND.fullmatch, bounds)) and not _may_read_itself(run)

    def __call__(self, writer: Writer) -> None:
        writer.write_query(self._texts.of(writer.window, writer.backend))

    def write_as_one(self, writer: Writer, windows: Sequence[TZInterval]) -> Sequence[int]:
        self._texts.of(windows[0], writer.backend)
        return write_query_of_each(writer, windows, str(self._run.model.query))


class ForeignQuery(Frames):
    def __init__(self, host: Host, run: ModelRun, source: Backend) -> None:
        super().__init__(host, run, self._frames)
        self._source, self._texts = source, _Texts(run)

    def _write_unread(self, writer: Writer) -> None:
        writer.write_from(self._source, self._texts.of(writer.window, self._source))

    def _frames(self, window: TZInterval) -> Iterator[Any]:
        source, model = self._source, self._run.model
        with source.in_zone(model.tz):
            yield from source.stream_for_loading(self._texts.of(window, source), model.frame_size, is_target=False)


class _Texts:
    """The model's query for each window. It refuses one that would load the same rows in several."""

    def __init__(self, run: ModelRun) -> None:
        self._run, self._is_checked = run, False

    def of(self, window: TZInterval, backend: Backend) -> str:
        run, model = self._run, self._run.model
        if model.batching and not self._is_checked:
            if model.appends:
                self._refuse_overlap(window)
            elif model.write_mode is WriteMode.HISTORY and model.target.window_column is None:
                self._refuse_partial_snapshot()
        self._is_checked = True
        return run.query_text(*run.bounds_of(window), backend.dialect)

    def _refuse_overlap(self, window: TZInterval) -> None:
        run, next_window = self._run, TZInterval(window.end, window.end + window.duration)
        if run.query_text(*run.bounds_of(window)) == run.query_text(*run.bounds_of(next_window)):
            problem = "would append the same rows for every window"
        elif (use := window_use(run)) and (overlap := use.overlap()):
            problem = f"{overlap}, so other windows would append the same rows"
        else:
            return
        raise DefinitionError(f"{run.model.name}: its query {problem}; filter it by `>= since` and `< until`")

    def _refuse_partial_snapshot(self) -> None:
        use = window_use(self._run)
        if cut := next((cut for cut in use.cuts if cut.is_lower), None) if use else None:
            raise DefinitionError(
                f"{self._run.model.name}: its query takes only a window's changes, but HISTORY with no partition_on "
                f"would end every key that a window lacks; say partition_on={cut.column!r}"
            )


def _may_read_itself(run: ModelRun) -> bool:
    """Returns whether the query selects from the model's table by its bare name. With a schema it runs in order."""
    words = [token.strip('"[]').lower() for token in tokens(str(run.model.query))]
    return any(word in ("from", "join") and name == run.model.target.name.lower() for word, name in pairwise(words))

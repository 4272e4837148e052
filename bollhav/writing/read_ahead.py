"""Reading a source's next frame while the target takes the last one."""

from __future__ import annotations

from collections.abc import Generator
from concurrent.futures import ThreadPoolExecutor
from typing import TYPE_CHECKING

from bollhav.writing.backend import Backend

if TYPE_CHECKING:
    import pyarrow as pa


def read_ahead(source: Backend, query: str, size: int) -> Generator[pa.Table, None, None]:
    """Yields a query's frames. Nothing else may use the source's connection until this is closed."""
    frames = source.stream_for_loading(query, size, is_target=False)
    try:
        # The first is read here, where a timeout can interrupt it. Most windows have no second.
        frame = next(frames, None)
        with ThreadPoolExecutor(1) as reader:
            while frame is not None and frame.num_rows == size:
                coming = reader.submit(next, frames, None)
                yield frame
                frame = coming.result()
        if frame is not None:
            yield frame
            yield from frames
    finally:
        if isinstance(frames, Generator):
            frames.close()

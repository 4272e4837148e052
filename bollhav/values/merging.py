"""Keeping the small frames of many windows, and merging them, since each frame costs far more than its rows do."""

import sys
from collections.abc import Hashable, Mapping, Sequence
from itertools import chain, groupby
from typing import Any

import pyarrow as pa


def kept(frame: Any) -> Any:
    """Returns a copy of a frame that stays as it is, whatever its maker does next with its own."""
    if isinstance(frame, list | tuple):
        # Asking whether a row is a Mapping takes longer than copying it.
        return [dict(row) if type(row) is dict or isinstance(row, Mapping) else row for row in frame]
    if isinstance(frame, pa.Table | pa.RecordBatch):
        return pa.table(frame)
    if _library(frame) == "pandas":
        return frame.copy()
    return frame.collect() if hasattr(frame, "collect") else frame.clone()


def merged(frames: Sequence[Any]) -> list[Any]:
    """Returns kept frames with the same rows in the same order. Only those with equal columns and types are merged."""
    return [_joined(list(alike)) for _, alike in groupby(filter(len, frames), key=_shape)]


def _library(frame: object) -> str:
    return next(
        (it for it in ("pandas", "polars") if isinstance(frame, getattr(sys.modules.get(it), "DataFrame", ()))), ""
    )


def _shape(frame: Any) -> Hashable:
    if isinstance(frame, list):
        return frozenset(chain.from_iterable(frame))
    if _library(frame) == "pandas":
        return "pandas", tuple(frame.columns), tuple(frame.dtypes)
    return _library(frame), frame.schema if isinstance(frame, pa.Table) else (tuple(frame.columns), tuple(frame.dtypes))


def _joined(frames: list[Any]) -> Any:
    first = frames[0]
    if isinstance(first, list):
        return list(chain.from_iterable(frames))
    if isinstance(first, pa.Table):
        return pa.concat_tables(frames).combine_chunks()
    return sys.modules[_library(first)].concat(frames) if len(frames) > 1 else first

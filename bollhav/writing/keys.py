"""Finding out on our side, where it is much quicker than on the server, that no key repeats."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pyarrow as pa


def are_distinct(rows: pa.Table, key: Sequence[str]) -> bool:
    """By their bytes. A server may still take two texts or numbers for one."""
    import pyarrow as pa
    import pyarrow.compute as pc

    first = rows[key[0]]
    if pa.types.is_integer(first.type) and pc.all(pc.less(first[:-1], first[1:]), min_count=0).as_py():
        return True
    return bool(rows.group_by(list(key), use_threads=False).aggregate([]).num_rows == rows.num_rows)


class DistinctKeys:
    """Follows a series of frames, remembering only the highest key. `certain` ends as soon as it cannot tell."""

    def __init__(self, key: Sequence[str]) -> None:
        self._key = key
        self._highest: Any = None
        self.certain = bool(key)

    def add(self, rows: pa.Table) -> None:
        import pyarrow as pa
        import pyarrow.compute as pc

        types = [rows[name].type for name in self._key]
        self.certain = self.certain and all(pa.types.is_integer(it) or pa.types.is_temporal(it) for it in types)
        if self.certain:
            extremes = pc.min_max(rows[self._key[0]])
            is_beyond = self._highest is None or pc.greater(extremes["min"], self._highest).as_py()
            self.certain, self._highest = is_beyond and are_distinct(rows, self._key), extremes["max"]

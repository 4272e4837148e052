"""Comparing a sandbox's tables with production's, over the windows that the sandbox holds. The database does it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bollhav.definition.columns import SqlColumn
from bollhav.definition.dialect import TableName
from bollhav.definition.model import Model
from bollhav.definition.target import VALID_FROM, Target, WriteMode
from bollhav.intervals import ALL_TIME, Spans
from bollhav.masking import HIDDEN
from bollhav.state.readers.holdings import Holding
from bollhav.values.types import Kind
from bollhav.writing.backend import LiveTable
from bollhav.writing.partition import Partition

_SAMPLES = 3
_SIGN = "z_bollhav_sign"
_NUMBERS = {Kind.INTEGER, Kind.FLOAT, Kind.DECIMAL}
_SPELT = {Kind.TEXT, Kind.JSON, Kind.OTHER, Kind.TEXT_ARRAY}  # which are compared by their letters

Row = dict[str, Any]


@dataclass(frozen=True)
class TableDiff:
    """How one of a sandbox's tables differs from production's. Rows are compared by the columns that both have."""

    model: str
    windows: Spans
    is_new: bool = False  # production has no such table
    columns_added: Sequence[str] = ()
    columns_removed: Sequence[str] = ()
    columns_retyped: Sequence[str] = ()
    columns_renamed: Sequence[str] = ()
    rows: int = 0  # in the sandbox
    added: int = 0
    removed: int = 0
    changed: int = 0  # where a key or a grain tells that an added and a removed row are one
    samples: dict[str, list[Row]] = field(default_factory=dict)  # "sandbox" and "production": rows that only it has
    note: str | None = None

    @property
    def differs(self) -> bool:
        columns = self.columns_added or self.columns_removed or self.columns_retyped or self.columns_renamed
        return bool(self.is_new or columns or self.added or self.removed or self.changed)


def diff(sandbox: Holding, production: Holding | None, suffix: str, hidden: set[str]) -> TableDiff:
    """Compares one model's two tables. The values of the `hidden` columns are not shown."""
    backend, name = sandbox.backend, sandbox.entry.name
    theirs = TableName(str(sandbox.table.schema).removesuffix(f"_{suffix}"), sandbox.table.name)
    new, old = backend.describe(sandbox.table), backend.describe(theirs)
    assert new
    if old is None:
        [(rows,)] = backend.rows(f"SELECT COUNT(*) FROM {backend.dialect.table(sandbox.table)}")
        return TableDiff(name, sandbox.landed, is_new=True, rows=rows, added=rows)
    renamed = _renamed_columns(sandbox, new, old)
    their_rows, quote = backend.dialect.table(theirs), backend.dialect.quote
    if renamed:
        names = ", ".join(f"{quote(it)} AS {quote(renamed.get(it, it))}" for it in old.columns)
        their_rows = f"(SELECT {names} FROM {their_rows})"
        columns = [replace(it, name=renamed.get(it.name, it.name)) for it in old.columns.values()]
        old = replace(old, columns={it.name: it for it in columns})
    comparison = _Comparison(sandbox, production, their_rows, new, old)
    shared = [column for column in new.columns if column in old.columns]
    found = TableDiff(
        name,
        sandbox.landed,
        columns_added=[column for column in new.columns if column not in old.columns],
        columns_removed=[column for column in old.columns if column not in new.columns],
        columns_retyped=[
            f"{column} ({old.columns[column].type.sql} to {new.columns[column].type.sql})"
            for column in shared
            if old.columns[column].type != new.columns[column].type
        ],
        columns_renamed=[f"{before} to {after}" for before, after in renamed.items()],
    )
    return comparison.rows(found, shared, hidden) if shared else found


def _renamed_columns(sandbox: Holding, new: LiveTable, old: LiveTable) -> dict[str, str]:
    """Returns the sandbox's name for each column that production still has under its former one."""
    declared = sandbox.entry.description.metadata.get("columns") or ()
    pairs = [(column.get("renamed_from"), column["name"]) for column in declared]
    return {
        before: after
        for before, after in pairs
        if before in old.columns and before not in new.columns and after not in old.columns
    }


class _Comparison:
    """`theirs` is production's rows in SQL, with the sandbox's names for the columns."""

    def __init__(
        self, sandbox: Holding, production: Holding | None, theirs: str, new: LiveTable, old: LiveTable
    ) -> None:
        self._sandbox, self._production, self._theirs, self._new, self._old = sandbox, production, theirs, new, old
        self._backend, self._metadata = sandbox.backend, sandbox.entry.description.metadata

    def rows(self, found: TableDiff, shared: Sequence[str], hidden: set[str]) -> TableDiff:
        backend, quote = self._backend, self._backend.dialect.quote
        ours, key = backend.dialect.table(self._sandbox.table), self._key(shared)
        within, note = self._within(shared, key)
        names = backend.names(shared)
        both = (
            f"SELECT {self._values(shared)}, 1 AS {_SIGN} FROM {ours} UNION ALL "
            f"SELECT {self._values(shared)}, -1 FROM {self._theirs} AS theirs "
            f"WHERE {within}"
        )
        surplus = f"SUM({_SIGN})"
        sizes = [backend.dialect.size_of(quote(name)) for name in shared if self._may_be_padded(name)]
        odd = (
            f"SELECT {names}, {surplus} AS {_SIGN} FROM ({both}) AS sides "
            f"GROUP BY {', '.join([names, *sizes])} HAVING {surplus} <> 0"
        )
        sums = (
            f"SUM(CASE WHEN {_SIGN} > 0 THEN {_SIGN} ELSE 0 END) AS ours, "
            f"SUM(CASE WHEN {_SIGN} < 0 THEN -{_SIGN} ELSE 0 END) AS theirs"
        )
        by_key = f"SELECT {sums} FROM ({odd}) AS odd" + (f" GROUP BY {backend.names(key)}" if key else "")
        paired = "CASE WHEN ours < theirs THEN ours ELSE theirs END" if key else "0"
        [(rows, *counts)] = backend.rows(
            f"SELECT (SELECT COUNT(*) FROM {ours}), SUM(ours), SUM(theirs), SUM({paired}) FROM ({by_key}) AS by_key"
        )
        only_ours, only_theirs, changed = (int(count or 0) for count in counts)
        order = ", ".join(map(quote, key or shared))
        samples = {}
        for side, sign, count in (("sandbox", ">", only_ours), ("production", "<", only_theirs)):
            first = backend.dialect.first_rows(
                _SAMPLES, f"{names} FROM ({odd}) AS odd WHERE {_SIGN} {sign} 0 ORDER BY {order}"
            )
            if count:
                samples[side] = [_shown(shared, row, hidden) for row in backend.rows(first)]
        added, removed = only_ours - changed, only_theirs - changed
        return replace(found, rows=rows, added=added, removed=removed, changed=changed, samples=samples, note=note)

    def _values(self, names: Sequence[str]) -> str:
        """Returns either side's columns in a form that both sides can be grouped by."""
        return ", ".join(f"{self._comparable(name)} AS {self._backend.dialect.quote(name)}" for name in names)

    def _comparable(self, name: str, prefix: str = "") -> str:
        value = prefix + self._backend.dialect.quote(name)
        return self._backend.dialect.exact_text(value) if self._is_spelt(name) else value

    def _is_spelt(self, name: str) -> bool:
        """Returns whether a column is compared as text."""
        kinds = {side.columns[name].type.kind for side in (self._new, self._old)}
        return not (kinds <= _NUMBERS or (len(kinds) == 1 and kinds.isdisjoint(_SPELT)))

    def _may_be_padded(self, name: str) -> bool:
        return self._is_spelt(name) or self._new.columns[name].type.kind is Kind.BYTES

    def _key(self, shared: Sequence[str]) -> list[str]:
        """Returns the columns that tell rows apart: the declared key, or else a mart's times and texts."""
        columns = self._metadata.get("columns") or ()
        key = [it["name"] for it in columns if it["primary_key"]] or [it["name"] for it in columns if it["unique"]]
        if key and self._metadata.get("write_mode") == WriteMode.HISTORY.value:
            key.append(VALID_FROM)
        if key and set(key) <= set(shared):
            return key
        grain = [name for name in shared if self._new.columns[name].type.kind not in _NUMBERS]
        return grain if grain and self._is_unique(grain) else []

    def _is_unique(self, names: Sequence[str]) -> bool:
        table = self._backend.dialect.table(self._sandbox.table)
        rows = f"SELECT {self._values(names)} FROM {table}"
        repeats = f"SELECT 1 AS one FROM ({rows}) AS grain GROUP BY {self._backend.names(names)} HAVING COUNT(*) > 1"
        return not self._backend.rows(f"SELECT 1 WHERE EXISTS ({repeats})")

    def _within(self, shared: Sequence[str], key: Sequence[str]) -> tuple[str, str | None]:
        """Returns a condition for production's rows that the sandbox should have, and what is amiss with it."""
        landed, column = self._sandbox.landed, self._metadata.get("partition_on")
        if landed.covers(ALL_TIME) or (self._production and not (self._production.landed - landed)):
            return "1 = 1", None
        if column and column in shared:
            model = Model(
                Target(self._sandbox.table.name, columns=[SqlColumn(column, type="DATE")]), tz=self._sandbox.entry.tz
            )
            parts = [Partition(self._backend.dialect, model, self._old.columns[column], span) for span in landed]
            return " OR ".join(f"({part.condition()})" for part in parts) or "1 = 0", None
        if not key:
            return "1 = 1", "it has no partition_on or key, so production's other windows count as removed"
        pairs = " AND ".join(f"{self._comparable(it, 'ours.')} = {self._comparable(it, 'theirs.')}" for it in key)
        ours = self._backend.dialect.table(self._sandbox.table)
        note = "it has no partition_on, so only the keys that the sandbox holds are compared"
        return f"EXISTS (SELECT 1 FROM {ours} AS ours WHERE {pairs})", note


def _shown(names: Sequence[str], values: Sequence[Any], hidden: set[str]) -> Row:
    def shown(name: str, value: Any) -> Any:
        if name in hidden:
            return HIDDEN
        return value if value is None or isinstance(value, bool | int) else str(value)

    return {name: shown(name, value) for name, value in zip(names, values, strict=True)}

"""A model's inputs, and what it demands of the managed ones."""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from datetime import timedelta
from enum import Enum
from typing import Any, ClassVar

from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError


class UpstreamContract(Enum):
    EXISTS = "exists"
    EXACT = "exact"
    ENCAPSULATE = "encapsulate"
    THROUGH = "through"
    WHOLE = "whole"


class FreshnessScope(Enum):
    LATEST = "latest"
    ALL = "all"


@dataclass(frozen=True)
class Freshness(Validated):
    """The newest (LATEST) or every (ALL) upstream window that is read was applied at most `within` ago."""

    within: timedelta
    scope: FreshnessScope = FreshnessScope.LATEST

    def _validate(self) -> None:
        if self.within <= timedelta():
            raise DefinitionError(f"Freshness: within must be positive, not {self.within}")


@dataclass(frozen=True)
class SourceType(Validated):
    kind: ClassVar[str]

    _: KW_ONLY
    extra: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class SourceModel(SourceType):
    """A table: another model's, or a raw one."""

    kind = "model"

    schema: str | None = None
    catalog: str | None = None
    dsn_env_var: str | None = None
    read_query: str | None = None
    partitioned_by: str | None = None


@dataclass(frozen=True)
class SourceFile(SourceType):
    """A CSV, Parquet, JSON or Excel file, which may be compressed.

    A relative path starts at the file that defines the model. With `{since:%Y%m%d}` or `{until:...}` in it, each window
    has its own file and waits while that is missing. With `*` or `?` in it, all the files that match are read.
    """

    kind = "file"

    path: str | os.PathLike[str]
    encoding: str | None = None
    separator: str | None = None
    _: KW_ONLY
    remove_top_rows: int = 0
    dateformat: str | None = None
    decimal: str | None = None
    sheet: str | None = None

    @property
    def is_one_for_each_window(self) -> bool:
        return re.search(r"\{(since|until)\b", str(self.path)) is not None


@dataclass(frozen=True)
class SourceApi(SourceType):
    kind = "api"

    base_url: str | None = None


@dataclass(frozen=True)
class SourceHardcoded(SourceType):
    """Rows written out in the model, as dicts or as a SELECT."""

    kind = "hardcoded"

    rows: Sequence[Mapping[str, Any]] | None = None
    sql: str | None = None

    def to_dataframe(self, conn: Any = None) -> Any:
        """The rows as a Polars frame where Polars is installed, else as a pandas one. `sql` runs on `conn`."""
        from importlib import import_module, util

        rows = self.rows
        if rows is None:
            if conn is None:
                raise DefinitionError("SourceHardcoded(sql=...).to_dataframe needs a connection")
            cursor = conn.cursor()
            cursor.execute(self.sql)
            names = [column[0] for column in cursor.description]
            rows = [row if isinstance(row, dict) else dict(zip(names, row, strict=True)) for row in cursor.fetchall()]
        return import_module("polars" if util.find_spec("polars") else "pandas").DataFrame(list(rows))

    def _validate(self) -> None:
        if (self.rows is None) == (self.sql is None):
            raise DefinitionError("SourceHardcoded takes either rows or sql")


@dataclass(frozen=True)
class Source(Validated):
    """One input. If it names a model, each window waits for what it reads there, and follows when that changes."""

    name: str
    type: SourceType = field(default_factory=SourceModel)
    contract: UpstreamContract | None = None
    freshness: Freshness | None = None
    deactivate_for_dev: bool = False
    _: KW_ONLY
    by: str | None = None
    """The input's column that a Python body compares with its window. For a query it is found by parsing."""
    snapshot: bool = False
    """True says that a Python body stamps the input's present contents with its window, so it is never redone."""

    def __post_init__(self) -> None:
        self._set("type", self.type or SourceModel())
        super().__post_init__()

    def _validate(self) -> None:
        if self.by and self.snapshot:
            raise DefinitionError(f"source {self.name!r}: a snapshot is not cut by time, so it takes no `by`")
        if self.contract and not isinstance(self.type, SourceModel):
            raise DefinitionError(f"source {self.name!r}: a {self.type.kind} source has no state to put a contract on")
        if self.freshness and self.contract in (None, UpstreamContract.EXISTS):
            raise DefinitionError(f"source {self.name!r}: freshness needs a contract other than EXISTS")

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


# These two equal their text, and model files that were written for PyPI's `bollhav` compare them with it.
class UpstreamContract(str, Enum):  # noqa: UP042
    """What a window needs of an input that is a model, before it may run."""

    EXISTS = "exists"
    """The input is there at all. It is neither waited for nor followed."""
    EXACT = "exact"
    """The input has loaded the very same window."""
    ENCAPSULATE = "encapsulate"
    """The input has loaded windows that cover this one, or its only window."""
    THROUGH = "through"
    """The input is loaded from its beginning through this window.

    On the model itself it means up to this window, so that its windows run in order.
    """
    WHOLE = "whole"
    """The input is loaded from its beginning to as far as it could be when it last ran."""


class FreshnessScope(str, Enum):  # noqa: UP042
    """Which of the input's windows a `Freshness` is about."""

    LATEST = "latest"
    """The newest window that is read."""
    ALL = "all"
    """Every window that is read."""


@dataclass(frozen=True)
class Freshness(Validated):
    """A demand that an input was loaded recently, by its state. Until then the reader's window is blocked."""

    within: timedelta
    """The longest time that may have passed since it was loaded."""
    scope: FreshnessScope = FreshnessScope.LATEST
    """Which of its windows must be that recent."""

    def _validate(self) -> None:
        if self.within <= timedelta():
            raise DefinitionError(f"Freshness: within must be positive, not {self.within}")


@dataclass(frozen=True)
class SourceType(Validated):
    """What all kinds of source share."""

    kind: ClassVar[str]

    _: KW_ONLY
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Data of your own, which bollhav does not read."""


@dataclass(frozen=True)
class SourceModel(SourceType):
    """A table, which another model may write."""

    kind = "model"

    schema: str | None = None
    """Its schema, if the source's name leaves that out."""
    catalog: str | None = None
    """Its catalog, if the source's name leaves that out."""
    dsn_env_var: str | None = None
    """The variable that holds its connection string. The model's query then runs there, and the rows are streamed."""
    read_query: str | None = None
    """A SELECT that serves as the model's query, if it has no `query_builder` and no other source."""
    partitioned_by: str | None = None
    """A label for your own code, which bollhav does not read."""


@dataclass(frozen=True)
class SourceFile(SourceType):
    """A CSV, Parquet, JSON or Excel file, which may be compressed. Its suffix gives the format."""

    kind = "file"

    path: str | os.PathLike[str]
    """Where it is. A relative path starts at the file that defines the model.

    With `{since:%Y%m%d}` or `{until:...}` in it, each window has its own file and waits while that is missing. With `*`
    or `?` in it, all the files that match are read.
    """
    encoding: str | None = None
    """A Python codec, such as `cp1252`. By default it is UTF-8, with or without a byte-order mark; it is never guessed.
    """
    separator: str | None = None
    """One ASCII character. By default it is the comma, semicolon, tab or bar that splits the header into the columns.
    """
    _: KW_ONLY
    remove_top_rows: int = 0
    """How many lines, or rows of a sheet, to skip before the header is looked for."""
    dateformat: str | None = None
    """A `strptime` pattern, such as `%d/%m/%Y`, for dates that could be read in two ways."""
    decimal: str | None = None
    """The decimal mark, a point or a comma, for numbers that could be read in two ways."""
    sheet: str | None = None
    """The name of a workbook's sheet. By default it is the only sheet that has values."""

    @property
    def is_one_for_each_window(self) -> bool:
        return re.search(r"\{(since|until)\b", str(self.path)) is not None


@dataclass(frozen=True)
class SourceApi(SourceType):
    """An API that the model's `read` calls. It only shows in the lineage."""

    kind = "api"

    base_url: str | None = None
    """Its address, for your own code to read."""


@dataclass(frozen=True)
class SourceHardcoded(SourceType):
    """Rows that are written out in the model. Give either `rows` or `sql`."""

    kind = "hardcoded"

    rows: Sequence[Mapping[str, Any]] | None = None
    """The rows, as dicts."""
    sql: str | None = None
    """A SELECT that gives the rows, and runs in the target database."""

    def to_dataframe(self, conn: Any = None) -> Any:
        """Returns the rows as a Polars frame if Polars is installed, and else as a pandas one.

        :param conn: the connection on which `sql` runs
        """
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
    """A model's name, a table's `schema.table`, or any label. The catalog may be left out if only one model fits."""
    type: SourceType = field(default_factory=SourceModel)
    """What kind of input it is. By default it is a table."""
    contract: UpstreamContract | None = None
    """What each window waits for. With None it is ENCAPSULATE, for the time that the input will ever load."""
    freshness: Freshness | None = None
    """How recently the input must have been loaded. It needs a contract other than EXISTS."""
    deactivate_for_dev: bool = False
    """True has a sandbox that lacks this input read it from production, without waiting for it."""
    _: KW_ONLY
    by: str | None = None
    """The input's column that a Python body compares with its window. For a query it is found by parsing."""
    snapshot: bool = False
    """True says that a Python body stamps the input's present contents with its window, so it is never redone."""

    @property
    def kind(self) -> str:
        """What its type is: "model", "file", "api" or "hardcoded"."""
        return self.type.kind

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

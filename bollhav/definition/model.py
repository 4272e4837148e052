"""The model: what it writes, what it reads, and when."""

import json
import sys
from collections.abc import Callable, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass, field, replace
from datetime import UTC, timedelta, timezone, tzinfo
from enum import Enum
from os import PathLike
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from bollhav.definition.checks import Check
from bollhav.definition.curfew import Curfew
from bollhav.definition.dialect import DIALECTS, Dialect, TableName
from bollhav.definition.mirroring import Mirror
from bollhav.definition.names import NameIndex
from bollhav.definition.people import People
from bollhav.definition.sources import Source, SourceFile, SourceModel
from bollhav.definition.sql_text import refs_in
from bollhav.definition.state import State
from bollhav.definition.tags import Tags
from bollhav.definition.target import Target, WriteMode, with_suffix
from bollhav.definition.timing import Batch, Contract, Temporality, TimeChunking
from bollhav.definition.validated import Validated
from bollhav.errors import DefinitionError, did_you_mean
from bollhav.intervals import usable_zone

_USUAL_TAGS = Tags()
_NO_ZONE = timezone(timedelta(), "not given")


class Materialization(Enum):
    """What a model makes in the database."""

    TABLE = "table"
    """A table, which its runs fill."""
    VIEW = "view"
    """A view over its `query_builder`, which is made again when the query changes."""


@dataclass(frozen=True, eq=False, repr=False)
class Model(Validated):
    """A table or a view, with what it reads and how its time is cut into windows.

    Its rows come from `read`, from `query_builder`, from its only source if that is a `SourceFile` or a
    `SourceHardcoded`, or else from your own decorated functions. `define`, `mirror` and SQL files are shorter ways to
    make one.
    """

    target: Target
    """The table that it writes."""
    contract: Contract | None = None
    """The span of time that it covers."""
    batching: Batch | None = None
    """How that span is cut into windows. With None the model has one window, which is all of time."""
    _: KW_ONLY
    temporality: Temporality = Temporality.TEMPORAL
    """TIMELESS says that time means nothing to the model, as for a list of countries."""
    materialization: Materialization = Materialization.TABLE
    """Whether it is a table or a view."""
    query_builder: str | Callable[..., Any] | None = None
    """A SELECT that gives a window's rows, or a function of `(run, since, until)` that returns one.

    `{{ since }}`, `{{ until }}` and `{{ ref('schema.table') }}` are filled in. A function may also return a psycopg
    `Composable`.
    """
    read: Callable[..., Any] | None = None
    """A function of `(run, window)` that returns or yields the window's rows.

    They may be lists of dicts, or pandas, Polars or Arrow frames. `[]` means no rows, and None is an error. The window
    is a `TZInterval`, or None for a model with no batching.
    """
    tz: tzinfo = _NO_ZONE
    """The zone of its queries and its `refresh`. By default that of its batching, else of its contract, else UTC."""
    tagging: Tags | None = None
    """Which tags it gets from its name, its schema and its catalog."""
    tags: Set[str] = frozenset()
    """More tags by which a run can select it."""
    state: State | None = None
    """`State()` has its windows tracked, so that a run loads all that are owed. With None it is stateless."""
    curfew: Curfew | None = None
    """The hours in which it must not start a window."""
    enabled: bool = True
    """False keeps every run from selecting it."""
    description: str | None = None
    """A text about it, which the lineage page and Airflow show."""
    upstream: Sequence[Source] = ()
    """Its inputs. If it is left out, they are the `ref`s of a `query_builder` that is a string."""
    checks: Sequence[Check] = ()
    """Conditions that each window's rows must meet before they are committed."""
    people: People | None = None
    """Who answers for it."""
    extra: Mapping[str, Any] = field(default_factory=dict)
    """Data of your own, which bollhav does not read."""
    renamed_from: str | None = None
    """The `table` or `schema.table` that it was called before. That table is renamed, with its rows and its state."""
    mirror: Mirror | None = None
    """What `mirror()` sets. Leave it out."""
    origin: tuple[str, int] = field(default=("", 0), init=False)  # the file and line that built it
    producers: Mapping[str, Target] = field(default_factory=dict, init=False)  # by source name; see `in_project`
    from_production: Set[str] = field(default=frozenset(), init=False)  # the sources that a sandbox reads there
    derived: tuple[Set[str], tzinfo, Sequence[Source]] = (frozenset(), _NO_ZONE, ())
    """The tags, zone and sources that follow from other fields, so that `dataclasses.replace` finds them anew."""

    def __repr__(self) -> str:
        return f"Model({self.name!r})"

    @property
    def name(self) -> str:
        """`catalog.schema.name` as declared, with no suffix."""
        return self.target.declared_name

    @property
    def former_target(self) -> Target | None:
        """Where it wrote before it was renamed."""
        if self.renamed_from is None:
            return None
        own = [self.target.catalog, self.target.schema]
        *before, name = self.renamed_from.split(".", 2)
        catalog, schema = own[: len(own) - len(before)] + list(before)
        former = Target(name, schema=schema, catalog=catalog, database=self.target.database)
        return former.in_sandbox(self.target.suffix)

    @property
    def is_sql_file(self) -> bool:
        return self.origin[0].lower().endswith(".sql")

    @property
    def place(self) -> str:
        """What a message about its query calls it: its SQL file, or else its name."""
        return self.origin[0] if self.is_sql_file else self.name

    @property
    def is_view(self) -> bool:
        """Whether it is a view."""
        return self.materialization is Materialization.VIEW

    @property
    def is_table(self) -> bool:
        """Whether it is a table."""
        return not self.is_view

    @property
    def is_temporal(self) -> bool:
        """Whether its `temporality` is TEMPORAL."""
        return self.temporality is Temporality.TEMPORAL

    @property
    def is_timeless(self) -> bool:
        """Whether its `temporality` is TIMELESS."""
        return self.temporality is Temporality.TIMELESS

    @property
    def upstream_names(self) -> list[str]:
        """The names of its sources that have a contract."""
        return [source.name for source in self.upstream if source.contract]

    @property
    def source_names(self) -> list[str]:
        """The names of its sources that have no contract."""
        return [source.name for source in self.upstream if not source.contract]

    @property
    def single_upstream(self) -> Source:
        """Its only source. It is a `DefinitionError` if it has none, or several."""
        if len(self.upstream) != 1:
            raise DefinitionError(f"{self.name}: it has {len(self.upstream)} sources, not one; pick from its upstream")
        return self.upstream[0]

    @property
    def single_model_source(self) -> SourceModel:
        """The type of its only source. It is a `DefinitionError` if that is not a table."""
        source = self.single_upstream
        if not isinstance(source.type, SourceModel):
            raise DefinitionError(f"{self.name}: its source {source.name!r} is of the kind {source.kind}, not a table")
        return source.type

    @property
    def stateful(self) -> bool:
        """Whether it has a `state`."""
        return self.state is not None

    @property
    def chunking(self) -> TimeChunking | None:
        """How time is cut, or None for a model with no windows."""
        return self.batching.time if self.batching else None

    @property
    def query(self) -> str | Callable[..., Any] | None:
        """Its `query_builder`, or the `read_query` of its only source."""
        if self.query_builder is None and len(self.upstream) == 1 and isinstance(self.upstream[0].type, SourceModel):
            return self.upstream[0].type.read_query
        return self.query_builder

    @property
    def frame_size(self) -> int:
        return self.batching.size if self.batching else Batch.size

    @property
    def write_mode(self) -> WriteMode:
        return self.target.write_mode or WriteMode.APPEND

    @property
    def rebuilds(self) -> bool:
        """Whether the model's one window replaces every row."""
        return self.is_table and not self.batching and (self.target.write_mode is None or self.target.starts_afresh)

    @property
    def appends(self) -> bool:
        """Whether a load adds rows without looking at those that are there."""
        return self.is_table and self.write_mode is WriteMode.APPEND and not self.rebuilds

    @property
    def repeatable(self) -> bool:
        """Whether a window can be loaded again and leave each of its rows once."""
        return not self.appends or bool(self.batching and (self.target.window_column or self.target.starts_afresh))

    @property
    def follow_upstream(self) -> bool | None:
        """Whether it is loaded again when its inputs change. None is yes, except for a dimension's changes."""
        if self.is_view or not self.repeatable:
            return False
        return self.state.follow_upstream if self.state else None

    @property
    def follows_changes(self) -> bool:
        """Whether the user wants it to keep up with its inputs, even if it cannot load a window again."""
        return self.state is None or self.state.follow_upstream is not False

    @property
    def foreign_connections(self) -> set[str]:
        """The `dsn_env_var`s of its source tables that are not on the target's connection."""
        tables = [source.type for source in self.upstream if isinstance(source.type, SourceModel)]
        return {table.dsn_env_var for table in tables if table.dsn_env_var} - {self.target.connection}

    def ref(self, name: str, dialect: Dialect | None = None) -> str:
        """Returns the quoted `schema.table` of an input, or of the model itself. A managed one follows the sandbox.

        :param name: the name of a source in `upstream`
        :param dialect: whose quotes to use; by default those of the target's database
        """
        # A query on another connection may be in another dialect, and every database reads the standard's quotes.
        own = DIALECTS[None] if self.foreign_connections else self.target.dialect
        return (dialect or own).table(self.table_of(name))

    @property
    def own_file(self) -> SourceFile | None:
        """The file that is its only source, where it has no body but that."""
        only_source = self.upstream[0].type if len(self.upstream) == 1 else None
        return only_source if isinstance(only_source, SourceFile) and not (self.read or self.query_builder) else None

    def path_of(self, path: str | PathLike[str]) -> Path:
        """Returns the path of a file, where a relative one starts at the file that defines the model."""
        return Path(self.origin[0]).parent / Path(path).expanduser()

    def in_project(self, producers: Mapping[str, Target], suffix: str | None) -> "Model":
        """Returns a copy that knows the targets of its managed inputs, and that writes to the sandbox `suffix`."""
        return self._copy(producers=producers, target=self.target.in_sandbox(suffix))

    def reading_production(self, sources: Set[str]) -> "Model":
        """Returns a copy that, in a sandbox, reads these of its sources from production."""
        return self._copy(from_production=frozenset(sources))

    def writing(self, target: Target) -> "Model":
        """Returns a copy with another form of its own target, such as one whose columns have been found."""
        return self._copy(target=target)

    def also_reading(self, sources: Sequence[Source]) -> "Model":
        return self._copy(upstream=(*self.upstream, *sources))

    def refreshed(self, cron: str) -> "Model":
        return self._copy(state=self.state and replace(self.state, refresh=cron))

    def defined_at(self, origin: tuple[str, int]) -> "Model":
        return self._copy(origin=origin)

    def changed(self, **values: Any) -> "Model":
        """Returns a copy with other values, which counts as defined in the same place."""
        return replace(self, **values).defined_at(self.origin)

    def lineage(self) -> dict[str, Any]:
        """Returns its name and its inputs as plain data. It needs no database."""
        return {
            "model": self.name,
            "kind": self.temporality.value,
            "upstream": [{"name": it.name, "kind": it.contract.value} for it in self.upstream if it.contract],
            "sources": [{"name": it.name, "kind": it.type.kind} for it in self.upstream if not it.contract],
            "inputs_known": bool(self.upstream),
        }

    def lineage_json(self) -> str:
        """Returns `lineage()` as JSON."""
        return json.dumps(self.lineage(), indent=2, ensure_ascii=False)

    def lineage_tree(self) -> str:
        """Returns `lineage()` drawn as a tree."""
        lineage = self.lineage()
        lines = [f"{self.name} ({lineage['kind']})"]
        groups = [group for group in ("upstream", "sources") if lineage[group]]
        for group in groups:
            branch, indent = ("└─", "   ") if group == groups[-1] else ("├─", "│  ")
            lines.append(f"{branch} {group}")
            for item in lineage[group]:
                lines.append(f"{indent}{'└─' if item is lineage[group][-1] else '├─'} {item['name']} ({item['kind']})")
        return "\n".join(lines)

    def table_of(self, name: str) -> TableName:
        tables = {qualified_name(it): it for it in self.upstream if isinstance(it.type, SourceModel)}
        source = next((it for it in tables.values() if it.name == name), None)
        source = source or tables.get(NameIndex(tables).find(name) or "")
        if source is None:
            if NameIndex([self.name]).find(name):
                return self.target.table
            raise DefinitionError(
                f"{self.name}: ref({name!r}) is not a table in its upstream list{did_you_mean(name, tables)}"
            )
        producer = self.producers.get(source.name)
        schema, table = (
            (producer.schema, producer.name) if producer else [None, *qualified_name(source).split(".")][-2:]
        )
        if self.target.suffix and (producer or source.contract) and source.name not in self.from_production:
            schema = with_suffix(schema or self.target.dialect.default_schema, self.target.suffix)
        return TableName(schema, str(table))

    def _validate(self) -> None:
        given_tags = self.tags - self.derived[0]
        given_zone = None if self.tz is self.derived[1] else usable_zone(self.tz)
        self._set("tags", (self.tagging or _USUAL_TAGS).of(self.target) | given_tags)
        self._set("tz", self._zone(given_zone))
        given_sources = () if self.upstream == self.derived[2] else self.upstream
        self._set("upstream", given_sources or self._sources_in_query())
        zone, sources = _NO_ZONE if given_zone else self.tz, () if given_sources else self.upstream
        self._set("derived", (self.tags - given_tags, zone, sources))
        if self.is_table and self.query is not None and self.read is None and not self.target.has_types:
            self._set("target", self.target._copy(finds_columns=True))
        builder = sys._getframe(3)  # past __post_init__ and __init__
        while builder.f_back and builder.f_globals.get("__name__") in ("dataclasses", "copy"):
            builder = builder.f_back
        self._set("origin", (builder.f_code.co_filename, builder.f_lineno))
        if problem := self._shape_problem() or self._repeat_problem():
            raise DefinitionError(f"{self.name}: {problem}")

    def _sources_in_query(self) -> tuple[Source, ...]:
        refs = refs_in(self.query_builder) if isinstance(self.query_builder, str) else ()
        return tuple(Source(name) for name in refs if not NameIndex([self.name]).find(name))

    def _zone(self, given: tzinfo | None) -> tzinfo:
        if self.batching:
            if given and str(given) != str(self.batching.time.tz):
                raise DefinitionError(f"{self.name}: a model has one zone; give {given} to its TimeChunking as tz")
            return self.batching.time.tz
        zone_of_begin = self.contract.begin.tzinfo if self.contract and self.contract.begin else None
        return given or (zone_of_begin if isinstance(zone_of_begin, ZoneInfo) else UTC)

    def _shape_problem(self) -> str | None:
        if self.batching and self.temporality is Temporality.TIMELESS:
            return "a TIMELESS model is one window and takes no batching"
        if self.batching and self.state and self.state.refresh:
            return "refresh is for a model with no windows; use lookback to load windows again"
        if self.is_view and self.query_builder is None:
            return "a VIEW needs a query_builder"
        if self.is_view and (self.read or self.checks or self.target.staging or self.target.starts_afresh):
            return "a VIEW holds no rows, so it takes no read, checks, staging, truncate_table or recreate_table"
        untyped = [column.name for column in self.target.columns if not column.type_name]
        if untyped and not (self.target.finds_columns and (self.mirror or (self.query and not self.read))):
            return f"column {untyped[0]!r} needs a type, as there is no query to tell it; declare the columns"
        if self.write_mode is WriteMode.HISTORY and self.chunking and self.chunking.fluid:
            return "HISTORY dates its versions by the windows, so those cannot be FLUID"
        files = [source.type for source in self.upstream if isinstance(source.type, SourceFile)]
        if self.batching is None and self.read is None and any(file.is_one_for_each_window for file in files):
            return "its file is named by {since} or {until}, but it has no windows"
        if self.renamed_from and self.former_target and self.former_target.declared_name == self.name:
            return "renamed_from is its own name"
        names = [qualified_name(source) for source in self.upstream]
        if len(set(names)) < len(names):
            return f"source {max(names, key=names.count)!r} is declared twice"
        return None

    def _repeat_problem(self) -> str | None:
        if self.appends and self.chunking and (self.chunking.lookback or self.chunking.fluid):
            feature = "FLUID" if self.chunking.fluid else "lookback"
            return f"{feature} loads windows again, which APPEND is not for; use UPSERT_NO_DELETE or RECREATE_PARTITION"
        if self.state and self.state.follow_upstream and not self.repeatable:
            return "follow_upstream loads windows again, and APPEND can replace them only by a partition_on time column"
        return None


def qualified_name(source: Source) -> str:
    """The source's name, with the schema and catalog of its `SourceModel` where the name leaves them out."""
    name = source.name
    if isinstance(source.type, SourceModel):
        for dots, prefix in enumerate((source.type.schema, source.type.catalog)):
            if prefix and name.count(".") == dots:
                name = f"{prefix}.{name}"
    return name

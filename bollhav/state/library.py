"""A model as the library describes it to other pipelines and to tools."""

import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import cache, cached_property
from hashlib import blake2b
from typing import Any
from uuid import UUID
from zoneinfo import ZoneInfo

from bollhav.definition.curfew import Curfew
from bollhav.definition.dialect import DIALECTS, Database, TableName, digest
from bollhav.definition.model import Model, qualified_name
from bollhav.definition.names import NameIndex
from bollhav.definition.people import Contact
from bollhav.definition.sources import Freshness, FreshnessScope, Source, UpstreamContract
from bollhav.definition.state import State
from bollhav.definition.timing import Contract
from bollhav.errors import DefinitionError
from bollhav.intervals import ALL_TIME, Grid, Spans, TZInterval
from bollhav.planning.owed import ONE_UNIT, Progress
from bollhav.planning.reads import Node, Read
from bollhav.planning.run import ModelRun

FORMAT_VERSION = 3


@dataclass(frozen=True)
class Description:
    """The columns of a library row that follow from the model's code."""

    upstream: Sequence[str]
    sources: Sequence[Mapping[str, str]]
    model_type: str
    temporality: str
    fixed_intervals: bool
    metadata: Mapping[str, Any]


@dataclass(frozen=True)
class Entry:
    """A library row with its progress. Other programs write the library too, so any metadata may be missing."""

    name: str
    description: Description
    table: TableName | None
    last_seen: datetime
    seen_lately: bool
    progress: Progress
    ours: bool  # no other program has run the model since we did
    rows_deleted: int | None
    is_snapshot: bool = False
    table_format: int = 0  # which of our columns its table has; 0 where another program may have made it
    looked_at: datetime | None = None  # when it was last set up, if that run left nothing to mend or decide
    is_readable: bool = True  # False where the role may not read its table
    unstarted_reset: tuple[UUID, Spans] | None = None  # what has been reset where it had no started row

    @classmethod
    def unregistered(cls, name: str, described: Mapping[str, Any], seen: datetime) -> "Entry":
        """Returns an entry for a model that has no row in the library, from the fields of its description."""
        is_snapshot = bool(described["metadata"].get("snapshot"))
        return cls(name, Description(**described), None, seen, False, Progress(), True, None, is_snapshot)

    @property
    def is_view(self) -> bool:
        return self.description.model_type == "VIEW"

    @property
    def windowed(self) -> bool:
        if "batching" in self.description.metadata:
            return bool(self.description.metadata["batching"])
        return self.description.temporality == "temporal" and not self.is_view

    @property
    def recorded_tz(self) -> tzinfo | None:
        """None where another program wrote the entry."""
        metadata = self.description.metadata
        zone = metadata.get("tz") or (metadata.get("batching") or {}).get("tz")
        return _zone(zone) if zone else None

    @property
    def tz(self) -> tzinfo:
        return self.recorded_tz or UTC

    @property
    def grid(self) -> Grid | None:
        """That of its windows, or of its `refresh`. None where the entry does not tell."""
        metadata = self.description.metadata
        cron = (metadata.get("batching") or {}).get("chunk") or metadata.get("refresh")
        return Grid(cron, self.recorded_tz) if cron and self.recorded_tz else None

    @property
    def settle(self) -> timedelta:
        return timedelta(seconds=self.description.metadata.get("settle_seconds") or 0)

    @property
    def late_after(self) -> timedelta | None:
        """What its State says, if it says."""
        seconds = self.description.metadata.get("late_after_seconds")
        return timedelta(seconds=seconds) if seconds else None

    @property
    def curfew(self) -> Curfew | None:
        recorded = self.description.metadata.get("curfew")
        if not recorded:
            return None
        windows = [(time.fromisoformat(start), time.fromisoformat(end)) for start, end in recorded["windows"]]
        return Curfew(windows, recorded["days"], _zone(recorded["tz"]), recorded["allowed"])

    @property
    def owners(self) -> list[Contact]:
        owners = (self.description.metadata.get("people") or {}).get("owners") or ()
        return [Contact(owner.get("name") or "", owner.get("email")) for owner in owners]

    @property
    def rigid_grid(self) -> Grid | None:
        """Known only where we wrote the entry, since other programs do not record the zone."""
        return self.grid if self.ours and self.windowed and self.description.fixed_intervals else None

    @property
    def repeatable(self) -> bool:
        """Whether loading a window again leaves each row once."""
        metadata = self.description.metadata
        return bool(metadata.get("repeatable", self.is_view or metadata.get("write_mode", "APPEND") != "APPEND"))

    @property
    def begin(self) -> datetime | None:
        """Where its first window starts, if its contract says."""
        metadata = self.description.metadata
        begin = (metadata.get("first_window") if self.ours else None) or (metadata.get("contract") or {}).get("begin")
        return datetime.fromisoformat(begin).astimezone(UTC) if begin else None

    @property
    def recorded_grid(self) -> str | None:
        """What its rows are cut by. Of another program's rows only the cron is known, and not always that."""
        chunk = (self.description.metadata.get("batching") or {}).get("chunk")
        if self.ours or (self.windowed and not chunk):
            return self.progress.grid
        if not self.windowed:
            return ONE_UNIT
        return Grid(str(chunk)).cron if self.description.fixed_intervals else f"fluid {chunk}"

    @property
    def end(self) -> datetime | None:
        """Where its last window ends, if its contract says."""
        metadata = self.description.metadata
        end = (metadata.get("last_window") if self.ours else None) or (metadata.get("contract") or {}).get("end")
        return datetime.fromisoformat(end).astimezone(UTC) if end else None

    @property
    def follow_upstream(self) -> bool | None:
        return self.description.metadata.get("follow_upstream")

    @cached_property
    def node(self) -> Node:
        metadata = self.description.metadata
        declared = {it.get("name"): it for it in metadata.get("upstreams") or ()}
        reads = [_read(name, declared.get(name, {}), self.name) for name in self.description.upstream]
        in_production = metadata.get("ungated_in_production") or ()
        reads += [
            Read(name, declared=False, in_production=name in in_production) for name in metadata.get("ungated") or ()
        ]
        lifetime = TZInterval.between(self.begin or ALL_TIME.start, self.end or ALL_TIME.end) if self.windowed else None
        timeless = self.description.temporality == "timeless"
        return Node(self.name, reads, self.windowed, self.is_view, timeless, lifetime or ALL_TIME)


def node_in(entry: Entry | None) -> Node | None:
    return entry.node if entry else None


class Library:
    """All the entries of one environment, for a question that looks up many."""

    def __init__(self, entries: Iterable[Entry]) -> None:
        self.entries = {entry.name: entry for entry in entries}
        self._names = NameIndex(self.entries)

    def node(self, name: str) -> Node | None:
        """Returns the node of the model that a name means. A name that fits several means none."""
        with suppress(DefinitionError):
            if found := self._names.find(name):
                return self.entries[found].node
        return None


def _read(name: str, declared: Mapping[str, Any], reader: str) -> Read:
    bound = declared.get("freshness") or {}
    scope = FreshnessScope(bound.get("scope") or "latest")
    freshness = Freshness(timedelta(seconds=bound["within_seconds"]), scope) if bound.get("within_seconds") else None
    contract = UpstreamContract(declared.get("contract") or "encapsulate")
    return Read(name, contract, freshness, name == reader, in_production=bool(declared.get("deactivate_for_dev")))


def _upstream_name(model: Model, source: Source) -> str:
    producer = model.producers.get(source.name)
    return producer.declared_name if producer else qualified_name(source)


def name_digest(full_name: str) -> str:
    return blake2b(full_name.encode(), digest_size=8).hexdigest()


def state_table_name(full_name: str) -> str:
    """The name that every program sharing the schema computes for a model's table."""
    *context, table = full_name.lower().replace("-", "_").split(".")
    slug = "_".join(filter(None, (re.sub("[aeiou]", "", "_".join(context))[:16], table)))[:44]
    while not DIALECTS[Database.POSTGRES].fits(name := f"{slug}_{name_digest(full_name)}"):
        slug = slug[:-1]  # letters of several bytes
    return name


def describe(run: ModelRun) -> Description:
    model, node = run.model, run.node
    target, chunking, contract = model.target, model.chunking, model.contract or Contract()
    gated = [source for source in model.upstream if source.contract]
    ungated = [read for read in node.reads if not read.declared]
    in_production = {
        _upstream_name(model, source)
        for source in model.upstream
        if (source.name in model.from_production if target.suffix else source.deactivate_for_dev)
    }
    rigid, state = not (chunking and chunking.fluid), model.state or State()
    metadata = {
        "catalog": target.catalog,
        "schema": target.schema,
        "table": target.name,
        "database": target.database and target.database.value,
        "connection": target.connection,
        "tz": _zone_name(model.tz),
        "refresh": state.refresh,
        "late_after_seconds": state.late_after and state.late_after.total_seconds(),
        "settle_seconds": chunking and chunking.settle.total_seconds(),
        "curfew": model.curfew and _described_curfew(model.curfew),
        "ddl": digest(target.indexes, target.kept_columns, target.dropped_columns, target.starts_afresh),
        "partition_on": target.window_column and target.window_column.name,
        "description": model.description,
        "people": model.people and {role: list(contacts) for role, contacts in asdict(model.people).items()},
        "tags": sorted(model.tags),
        "write_mode": model.write_mode.value,
        "repeatable": model.repeatable,
        "follow_upstream": model.follow_upstream,
        "columns": [
            {
                "name": column.name,
                "type": column.type_name,
                **{it: getattr(column, it) for it in ("nullable", "primary_key", "unique", "sensitive", "description")},
                **{it: getattr(column, it) for it in ("length", "precision", "scale", "renamed_from")},
            }
            for column in target.columns
        ],
        "contract": {"begin": _iso(contract.begin), "end": _iso(contract.end)},
        "ungated": [read.upstream for read in ungated],
        "ungated_in_production": [read.upstream for read in ungated if read.upstream in in_production],
        "first_window": _iso(node.lifetime.start if chunking and contract.begin else None),
        "last_window": _iso(node.lifetime.end if chunking and contract.end else None),
        "batching": chunking
        and {
            "chunk": chunking.chunk,
            "tz": _zone_name(chunking.tz),
            "window": chunking.latest_window,
            "lookback": chunking.lookback,
            "size": model.frame_size,
            "fixed_intervals": rigid,
        },
        "upstreams": [
            {
                "name": _upstream_name(model, source),
                "contract": source.contract and source.contract.value,
                "freshness": source.freshness
                and {"within_seconds": source.freshness.within.total_seconds(), "scope": source.freshness.scope.value},
                "deactivate_for_dev": _upstream_name(model, source) in in_production,
            }
            for source in gated
        ],
    }
    return Description(
        upstream=[_upstream_name(model, source) for source in gated],
        sources=[{"name": _upstream_name(model, it), "kind": it.type.kind} for it in model.upstream if not it.contract],
        model_type=model.materialization.name,
        temporality=model.temporality.value,
        fixed_intervals=rigid,
        metadata=metadata,
    )


def _described_curfew(curfew: Curfew) -> dict[str, Any]:
    return {
        "windows": [[start.isoformat(), end.isoformat()] for start, end in curfew.windows],
        "days": None if curfew.days is None else sorted(curfew.days),
        "tz": _zone_name(curfew.tz),
        "allowed": curfew.allowed,
    }


def _zone_name(tz: tzinfo) -> str:
    return str(getattr(tz, "key", tz))


@cache
def _zone(name: str) -> tzinfo:
    if name.startswith("UTC"):
        return datetime.strptime(name[3:] or "Z", "%z").tzinfo or UTC
    return ZoneInfo(name)


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None

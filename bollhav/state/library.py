"""A model as the library describes it to other pipelines and to tools."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta, tzinfo
from hashlib import blake2b
from typing import Any
from zoneinfo import ZoneInfo

from bollhav.definition.dialect import DIALECTS, Database, TableName
from bollhav.definition.model import Model
from bollhav.definition.sources import Freshness, FreshnessScope, UpstreamContract
from bollhav.definition.timing import Contract
from bollhav.intervals import Grid
from bollhav.planning.gates import Gate, upstream_name
from bollhav.planning.owed import ONE_UNIT, Progress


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

    @property
    def is_view(self) -> bool:
        return self.description.model_type == "VIEW"

    @property
    def windowed(self) -> bool:
        if "batching" in self.description.metadata:
            return bool(self.description.metadata["batching"])
        return self.description.temporality == "temporal" and not self.is_view

    @property
    def tables_behind(self) -> Sequence[str]:
        """The managed inputs of a view that shows time as they do: one that is neither batched nor TIMELESS."""
        shows_time = self.is_view and not self.windowed and self.description.temporality == "temporal"
        return self.description.upstream if shows_time else ()

    @property
    def recorded_tz(self) -> tzinfo | None:
        """None where another program wrote the entry."""
        zone = (self.description.metadata.get("batching") or {}).get("tz")
        if zone is None:
            return None
        return datetime.strptime(zone[3:] or "Z", "%z").tzinfo if zone.startswith("UTC") else ZoneInfo(zone)

    @property
    def tz(self) -> tzinfo:
        return self.recorded_tz or UTC

    @property
    def rigid_grid(self) -> Grid | None:
        """Known only where we wrote the entry, since other programs do not record the zone."""
        if self.ours and self.windowed and self.description.fixed_intervals and (tz := self.recorded_tz):
            return Grid(self.description.metadata["batching"]["chunk"], tz)
        return None

    @property
    def repeatable(self) -> bool:
        """Whether loading a unit again leaves each row once."""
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
    def ungated(self) -> list[str]:
        """The models of its own project that it reads with no contract."""
        return list(self.description.metadata.get("ungated") or ())

    @property
    def gates(self) -> list[Gate]:
        declared = {it.get("name"): it for it in self.description.metadata.get("upstreams") or ()}
        return [_gate(name, declared.get(name, {}), self.name) for name in self.description.upstream]


def _gate(name: str, declared: Mapping[str, Any], downstream: str) -> Gate:
    bound = declared.get("freshness") or {}
    scope = FreshnessScope(bound.get("scope") or "latest")
    freshness = Freshness(timedelta(seconds=bound["within_seconds"]), scope) if bound.get("within_seconds") else None
    return Gate(name, UpstreamContract(declared.get("contract") or "encapsulate"), freshness, name == downstream)


def name_digest(full_name: str) -> str:
    return blake2b(full_name.encode(), digest_size=8).hexdigest()


def state_table_name(full_name: str) -> str:
    """The name that every program sharing the schema computes for a model's table."""
    *context, table = full_name.lower().replace("-", "_").split(".")
    slug = "_".join(filter(None, (re.sub("[aeiou]", "", "_".join(context))[:16], table)))[:44]
    while not DIALECTS[Database.POSTGRES].fits(name := f"{slug}_{name_digest(full_name)}"):
        slug = slug[:-1]  # letters of several bytes
    return name


def describe(model: Model, first_window: datetime | None) -> Description:
    target, chunking, contract = model.target, model.chunking, model.contract or Contract()
    gated = [source for source in model.upstream if source.contract]
    ungated = [model.producers.get(source.name) for source in model.upstream if not source.contract]
    rigid = not (chunking and chunking.fluid)
    metadata = {
        "catalog": target.catalog,
        "schema": target.schema,
        "table": target.name,
        "database": target.database and target.database.value,
        "description": model.description,
        "people": model.people and {role: list(contacts) for role, contacts in asdict(model.people).items()},
        "tags": sorted(model.tags),
        "write_mode": model.write_mode.value,
        "repeatable": not model.doubles_if_repeated,
        "columns": [
            {
                "name": column.name,
                "type": column.data_type.value,
                **{it: getattr(column, it) for it in ("nullable", "primary_key", "unique", "sensitive")},
                **{it: getattr(column, it) for it in ("length", "precision", "scale")},
            }
            for column in target.columns
        ],
        "contract": {"begin": _iso(contract.begin), "end": _iso(contract.end)},
        "ungated": [it.declared_name for it in ungated if it and it.declared_name != model.name],
        "first_window": _iso(first_window),
        "batching": chunking
        and {
            "chunk": chunking.chunk,
            "tz": str(getattr(chunking.tz, "key", chunking.tz)),
            "window": chunking.latest_window,
            "lookback": chunking.lookback,
            "size": model.frame_size,
            "fixed_intervals": rigid,
        },
        "upstreams": [
            {
                "name": upstream_name(model, source),
                "contract": source.contract and source.contract.value,
                "freshness": source.freshness
                and {"within_seconds": source.freshness.within.total_seconds(), "scope": source.freshness.scope.value},
                "deactivate_for_dev": source.deactivate_for_dev,
            }
            for source in gated
        ],
    }
    return Description(
        upstream=[upstream_name(model, source) for source in gated],
        sources=[{"name": upstream_name(model, it), "kind": it.type.kind} for it in model.upstream if not it.contract],
        model_type=model.materialization.name,
        temporality=model.temporality.value,
        fixed_intervals=rigid,
        metadata=metadata,
    )


def _iso(moment: datetime | None) -> str | None:
    return moment.isoformat() if moment else None

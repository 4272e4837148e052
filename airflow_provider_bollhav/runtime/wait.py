"""What a state sensor waits for, in a form that reaches the triggerer."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import TYPE_CHECKING, Any

from bollhav.api import Read, TZInterval
from bollhav.model import Freshness, FreshnessScope, UpstreamContract

if TYPE_CHECKING:
    from bollhav.state.watching import Verdict


@dataclass(frozen=True)
class Wait:
    read: Read
    units: Sequence[TZInterval]
    schema_suffix: str | None = None

    def to_json(self) -> dict[str, Any]:
        freshness = self.read.freshness
        return {
            "model": self.read.upstream,
            "contract": self.read.contract.value,
            "freshness": freshness and [freshness.within.total_seconds(), freshness.scope.value],
            "units": [[unit.start.isoformat(), unit.end.isoformat()] for unit in self.units],
            "schema_suffix": self.schema_suffix,
        }

    @classmethod
    def from_json(cls, it: Mapping[str, Any]) -> Wait:
        fresh = it["freshness"] and Freshness(timedelta(seconds=it["freshness"][0]), FreshnessScope(it["freshness"][1]))
        units = [TZInterval(*map(datetime.fromisoformat, bounds)) for bounds in it["units"]]
        return cls(Read(it["model"], UpstreamContract(it["contract"]), fresh), units, it["schema_suffix"])

    @property
    def batch(self) -> tuple[Read, str | None]:
        """Waits that share this are judged by the same few queries."""
        return self.read, self.schema_suffix


def judge(conn: Any, waits: Sequence[Wait]) -> list[Verdict]:
    """The verdicts on waits of one batch."""
    from bollhav.state.store import StateStore
    from bollhav.state.watching import verdicts

    read, suffix = waits[0].batch
    return verdicts(StateStore(conn, suffix), read, [wait.units for wait in waits], datetime.now(UTC))

"""What a task has loaded, kept until it is announced. Airflow drops the asset events of a try that fails."""

from __future__ import annotations

import time
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from airflow.sdk import BaseOperator, Context

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.assets import is_model_asset, model_asset
from airflow_provider_bollhav.runtime.work import Work
from bollhav.api import ALL_TIME, RunReport, Spans, TZInterval

KEY = "bollhav_loads"

_FREE_SAVES = 5  # these are made however slowly Airflow answers
_SHARE_FOR_SAVING = 0.02


def windows_as_json(windows: Spans) -> list[dict[str, str]]:
    return [{"since": span.start.isoformat(), "until": span.end.isoformat()} for span in windows]


@dataclass(frozen=True)
class Load:
    windows: Spans = field(default_factory=Spans)
    units: int = 0
    rows: int = 0
    partitions: frozenset[str] = frozenset()

    def __add__(self, other: Load) -> Load:
        return Load(
            self.windows | other.windows,
            self.units + other.units,
            self.rows + other.rows,
            self.partitions | other.partitions,
        )

    @classmethod
    def from_json(cls, it: Mapping[str, Any]) -> Load:
        windows = (TZInterval(*(datetime.fromisoformat(w[end]) for end in ("since", "until"))) for w in it["windows"])
        return cls(Spans(windows), it["units"], it["rows"], frozenset(it["partitions"]))

    def event(self) -> dict[str, Any]:
        return {"windows": windows_as_json(self.windows), "units": self.units, "rows": self.rows}

    def to_json(self) -> dict[str, Any]:
        return {**self.event(), "partitions": sorted(self.partitions)}


Loads = dict[str, Load]  # by the name of the model's asset


def total(parts: Iterable[Mapping[str, Any] | None]) -> Loads:
    """The sum of loads that were stored as JSON."""
    loads: Loads = {}
    for part in parts:
        for name, load in (part or {}).items():
            loads[name] = loads.get(name, Load()) + Load.from_json(load)
    return loads


def announce(task: BaseOperator, context: Context, loads: Loads) -> None:
    """Airflow emits an event for every outlet of a task that succeeds, so those of idle models are taken away."""
    task.outlets = [outlet for outlet in task.outlets if not is_model_asset(outlet) or outlet.name in loads]
    for asset in filter(is_model_asset, task.outlets):
        event, load = context["outlet_events"][asset], loads[asset.name]
        event.extra.update(load.event())
        if load.partitions:
            event.add_partitions(sorted(load.partitions))


class Unannounced:
    """One task's unannounced loads, over all of its tries. `shared` also puts them in XCom, for another task."""

    def __init__(self, context: Context, work: Work, *, shared: bool, partitioned: bool, resumed: bool) -> None:
        self._context, self._work, self._shared, self._partitioned = context, work, shared, partitioned
        self._memory = compat.task_memory(context)
        stored = self._memory.get(KEY) if resumed or context["ti"].try_number > 1 else None
        self._is_stored = bool(stored)
        self._earlier = stored["loads"] if stored else {}
        # A try that was killed could not write down its last windows, but the ledger shows them.
        self._follows_a_crash = bool(stored and not stored["closed"])
        self._started, self._spent, self._saved_units = time.monotonic(), 0.0, -1
        self._free_saves = _FREE_SAVES

    def loads(self, report: RunReport) -> Loads:
        loads, options = total([self._earlier]), self._work.asked
        for model in () if options.dry_run else report.models.values():
            recovered = self._follows_a_crash or not options.state_disabled
            if units := model.applied + (model.landed_before if recovered else []):
                windows = [unit for unit in units if unit != ALL_TIME]
                keys = (f"{window.start:%Y-%m-%dT%H:%M:%S}" for window in windows if self._partitioned)
                name = model_asset(model.name, options.schema_suffix).name
                loads[name] = loads.get(name, Load()) + Load(Spans(windows), len(units), model.rows, frozenset(keys))
        return loads

    def checkpoint(self, report: RunReport) -> None:
        """Saves in case the process is killed, as long as saving takes only a small share of the task's time."""
        now, units = time.monotonic(), report.totals()["applied"]
        if units > self._saved_units and (self._free_saves or self._spent < _SHARE_FOR_SAVING * (now - self._started)):
            loads = self.loads(report)
            self._share(loads)
            self._store(loads, closed=False)
            self._spent += time.monotonic() - now
            self._free_saves = max(self._free_saves - 1, 0)
            self._saved_units = units

    def close(self, report: RunReport, *, keep: bool) -> Loads:
        """Returns the loads of all tries. `keep` leaves the announcing to a later one."""
        loads = self.loads(report)
        self._share(loads)
        if keep and loads:
            self._store(loads, closed=True)
        elif self._is_stored and not (keep and self._follows_a_crash):
            self._memory.delete(KEY)
        return loads

    def _share(self, loads: Loads) -> None:
        if self._shared and loads:
            self._context["ti"].xcom_push(KEY, _as_json(loads))

    def _store(self, loads: Loads, *, closed: bool) -> None:
        self._memory.set(KEY, {"closed": closed, "loads": _as_json(loads)})
        self._is_stored = True


def _as_json(loads: Loads) -> dict[str, Any]:
    return {name: load.to_json() for name, load in loads.items()}

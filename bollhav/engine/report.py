"""What a run did."""

from __future__ import annotations

import traceback
from dataclasses import dataclass, field
from typing import Any

from bollhav.engine.secrets import printable
from bollhav.errors import BollhavError, DefinitionError
from bollhav.intervals import ALL_TIME, Spans, TZInterval

_MOST_LISTED = 20


@dataclass(frozen=True)
class Failure:
    """`window` is None where the model failed outside its units. The texts hold no password."""

    window: TZInterval | None
    error: BaseException
    kind: str
    message: str
    traceback: str

    @classmethod
    def of(cls, window: TZInterval | None, error: BaseException) -> Failure:
        described = traceback.TracebackException.from_exception(error)  # it copes with a broken __str__
        return cls(
            window, error, type(error).__name__, printable(str(described)), printable("".join(described.format()))
        )

    def __str__(self) -> str:
        first_line = self.message.partition("\n")[0][:500]
        where = f"{self.window}: " if self.window and self.window != ALL_TIME else ""
        return where + (first_line if isinstance(self.error, BollhavError) else f"{self.kind}: {first_line}")


@dataclass
class ModelReport:
    name: str
    applied: list[TZInterval] = field(default_factory=list)  # the units that this run loaded; in a plan, would load
    rows: int = 0
    failures: list[Failure] = field(default_factory=list)
    marked: int = 0  # marked applied without running
    landed_before: list[TZInterval] = field(default_factory=list)  # loaded by an earlier try, as its receipt shows
    blocked: int = 0
    blocked_reason: str | None = None
    elsewhere: int = 0  # held by another worker
    waiting: set[TZInterval] = field(default_factory=set)  # the time that is blocked, or held by another worker
    left: list[TZInterval] = field(default_factory=list)  # owed, but not started; `held` says why
    held: str | None = None
    under_curfew: bool = False
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0

    @property
    def unloaded(self) -> Spans:
        """The time that is known not to be loaded: all of it, if the model never got to its units."""
        failed = (failure.window or ALL_TIME for failure in self.failures)
        return Spans([*failed, *self.waiting, *(self.left or [ALL_TIME] * bool(self.held))])

    @property
    def unfinished(self) -> bool:
        return bool(self.held or self.blocked or self.elsewhere)

    def summary(self, loaded: str = "loaded") -> str:
        parts = [
            self.applied and f"{_units(len(self.applied))} {loaded}" + f", {self.rows:,} rows" * bool(self.rows),
            self.marked and f"{_units(self.marked)} marked applied",
            self.landed_before and f"{_units(len(self.landed_before))} had landed before (bulldozer loads again)",
            self.failures and (f"{len(self.failures):,} failed" if self.failures[0].window else "failed"),
            self.blocked and f"{self.blocked:,} blocked ({self.blocked_reason})",
            self.elsewhere and f"{self.elsewhere:,} running elsewhere",
            self.held and (f"{len(self.left):,} left: " if self.left else "not run: ") + self.held,
        ]
        return "; ".join(str(part) for part in parts if part) or "nothing to do"

    def to_json(self) -> dict[str, Any]:
        """Small whatever the run did: windows are merged, and lists are cut short."""
        values = {
            "applied": len(self.applied),
            "windows": [_bounds(span) for span in list(Spans(self.applied))[:_MOST_LISTED] if span != ALL_TIME],
            "rows": self.rows,
            "failed": len(self.failures),
            "errors": [str(failure) for failure in self.failures[:_MOST_LISTED]],
            "marked": self.marked,
            "landed_before": len(self.landed_before),
            "blocked": self.blocked,
            "blocked_reason": self.blocked_reason,
            "elsewhere": self.elsewhere,
            "left": len(self.left),
            "held": self.held,
            "notes": self.notes[:_MOST_LISTED],
            "seconds": round(self.seconds, 3),
        }
        return {"model": self.name, **{key: value for key, value in values.items() if value or key == "applied"}}


@dataclass
class RunReport:
    models: dict[str, ModelReport] = field(default_factory=dict)

    def __getitem__(self, name: str) -> ModelReport:
        return self.models[name]

    @property
    def failures(self) -> list[Failure]:
        return [failure for model in self.models.values() for failure in model.failures]

    @property
    def ok(self) -> bool:
        """Blocked work and curfews are not failures."""
        return not self.failures

    @property
    def hopeless(self) -> bool:
        """Whether it failed only in ways that running again cannot mend."""
        return not self.ok and all(isinstance(failure.error, DefinitionError) for failure in self.failures)

    def totals(self) -> dict[str, int]:
        models = self.models.values()
        return {
            "applied": sum(len(model.applied) for model in models),
            "rows": sum(model.rows for model in models),
            "blocked": sum(model.blocked for model in models),
            "failed": len(self.failures),
        }

    def summary(self, loaded: str = "loaded") -> str:
        totals, count = self.totals(), len(self.models)
        return (
            f"{count:,} model{'s' * (count != 1)}: {_units(totals['applied'])} {loaded}"
            + f", {totals['rows']:,} rows" * bool(totals["rows"])
            + f", {totals['blocked']:,} blocked, {totals['failed']:,} failed"
        )

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **self.totals(), "models": [model.to_json() for model in self.models.values()]}


def _units(count: int) -> str:
    return f"{count:,} unit{'s' * (count != 1)}"


def _bounds(window: TZInterval) -> dict[str, str]:
    return {"since": window.start.isoformat(), "until": window.end.isoformat()}

"""What a run did, for people and for JSON. It is a view of the outcomes, and nothing is decided by it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bollhav.engine.outcomes import Failure, Fate, Outcome, succeeded
from bollhav.intervals import ALL_TIME, Spans, TZInterval

_MOST_LISTED = 20


@dataclass(frozen=True)
class Edit:
    """How a model's code differs from what last ran."""

    is_new: bool
    reasons: Sequence[str]  # in what ways it gives other rows
    query_before: str | None
    query: str | None
    ddl: Sequence[str]
    built_again: Spans
    undecided: Spans


@dataclass
class ModelReport:
    name: str
    outcomes: list[Outcome] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    seconds: float = 0.0
    edit: Edit | None = None

    @property
    def applied(self) -> list[TZInterval]:
        """The windows that this run loaded; in a plan, would load."""
        return self._windows(Fate.LANDED)

    @property
    def landed_before(self) -> list[TZInterval]:
        return self._windows(Fate.LANDED_BEFORE)

    @property
    def left(self) -> list[TZInterval]:
        """The windows that are owed and were not started; `held` says why."""
        return self._windows(Fate.LEFT, Fate.UNDER_CURFEW)

    @property
    def rows(self) -> int:
        return sum(outcome.rows for outcome in self.outcomes)

    @property
    def failures(self) -> list[Failure]:
        return [outcome.failure for outcome in self.outcomes if outcome.failure]

    @property
    def marked(self) -> int:
        return self._count(Fate.MARKED)

    @property
    def blocked(self) -> int:
        return self._count(Fate.BLOCKED)

    @property
    def elsewhere(self) -> int:
        return self._count(Fate.ELSEWHERE)

    @property
    def blocked_reason(self) -> str | None:
        return self._reason(Fate.BLOCKED)

    @property
    def held(self) -> str | None:
        return self._reason(Fate.LEFT, Fate.UNDER_CURFEW)

    @property
    def forgotten(self) -> Spans:
        """What it left that no later run will load by itself."""
        return Spans(window for outcome in self.outcomes if outcome.forgotten for window in outcome.windows)

    def summary(self, loaded: str = "loaded") -> str:
        parts = []
        if applied := self.applied:
            parts.append(_loaded(len(applied), self.rows, loaded))
        if self.marked:
            parts.append(f"{_windows(self.marked)} marked applied")
        if before := self.landed_before:
            parts.append(f"{_windows(len(before))} had landed before")
        if failures := self.failures:
            parts.append(f"{len(failures):,} failed" if failures[0].window else "failed")
        if self.blocked:
            parts.append(f"{self.blocked:,} blocked ({self.blocked_reason})")
        if self.elsewhere:
            parts.append(f"{self.elsewhere:,} running elsewhere")
        if self.held:
            parts.append(f"{len(self.left):,} left: {self.held}" if self.left else f"not run: {self.held}")
        if forgotten := self.forgotten.hull:
            parts.append(f"with no state nothing remembers {forgotten}, so run it again")
        return "; ".join(parts) or "nothing to do"

    def to_json(self) -> dict[str, Any]:
        """Returns a document that is small whatever the run did: windows are merged, and lists are cut short."""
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

    def _windows(self, *fates: Fate) -> list[TZInterval]:
        return [window for outcome in self.outcomes if outcome.fate in fates for window in outcome.windows]

    def _count(self, fate: Fate) -> int:
        return sum(len(outcome.windows) + outcome.unlisted for outcome in self.outcomes if outcome.fate is fate)

    def _reason(self, *fates: Fate) -> str | None:
        return next((outcome.reason for outcome in self.outcomes if outcome.fate in fates and outcome.reason), None)


@dataclass
class RunReport:
    models: dict[str, ModelReport] = field(default_factory=dict)

    def __getitem__(self, name: str) -> ModelReport:
        return self.models[name]

    @property
    def outcomes(self) -> list[Outcome]:
        return [outcome for model in self.models.values() for outcome in model.outcomes]

    @property
    def failures(self) -> list[Failure]:
        return [failure for model in self.models.values() for failure in model.failures]

    @property
    def ok(self) -> bool:
        return succeeded(self.outcomes)

    def trouble(self) -> list[str]:
        """Returns a line for each model that keeps the run from succeeding."""
        troubled = [model for model in self.models.values() if not succeeded(model.outcomes)]
        return [f"{it.name}: {it.failures[0] if it.failures else it.summary()}" for it in troubled]

    def totals(self) -> dict[str, int]:
        models = self.models.values()
        return {
            "applied": sum(len(model.applied) for model in models),
            "rows": sum(model.rows for model in models),
            "blocked": sum(model.blocked for model in models),
            "failed": len(self.failures),
        }

    def summary(self, loaded: str = "loaded") -> str:
        totals = self.totals()
        models = "1 model" if len(self.models) == 1 else f"{len(self.models):,} models"
        done = _loaded(totals["applied"], totals["rows"], loaded)
        return f"{models}: {done}, {totals['blocked']:,} blocked, {totals['failed']:,} failed"

    def to_json(self) -> dict[str, Any]:
        return {"ok": self.ok, **self.totals(), "models": [model.to_json() for model in self.models.values()]}


def _loaded(windows: int, rows: int, verb: str) -> str:
    if rows == 0:
        return f"{_windows(windows)} {verb}"
    return f"{_windows(windows)} {verb}, {'1 row' if rows == 1 else f'{rows:,} rows'}"


def _windows(count: int) -> str:
    return "1 window" if count == 1 else f"{count:,} windows"


def _bounds(window: TZInterval) -> dict[str, str]:
    return {"since": window.start.isoformat(), "until": window.end.isoformat()}

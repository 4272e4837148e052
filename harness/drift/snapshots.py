"""Watches that each window of a snapshot holds its input as it was, and stays so unless the history asks for a redo."""

from collections import Counter
from collections.abc import Callable
from datetime import datetime

from harness.drift.clock import ALL_TIME, Span
from harness.drift.history import Reset, Run
from harness.drift.oracle import Tables, totals
from harness.drift.project import Kind, Project, Spec
from harness.drift.source import Row
from harness.drift.wording import describe


class SnapshotWatch:
    def __init__(self, project: Project, read: Callable[[Spec], list[Row]]) -> None:
        self.specs = [spec for spec in project if spec.kind is Kind.SNAPSHOT]
        self.read = read
        self.seen: dict[str, dict[datetime, Row]] = {spec.name: {} for spec in self.specs}
        self.redos_allowed: Counter[tuple[str, datetime]] = Counter()  # by the model and its window's start

    @property
    def tables(self) -> Tables:
        return {name: list(rows.values()) for name, rows in self.seen.items()}

    def before_run(self, run: Run, now: datetime) -> None:
        for spec in self.specs:
            if not run.selects(spec.name):
                continue
            has_state = spec.stateful and run.records_state
            if run.redo == "bulldozer" and run.bounds:
                self._allow(spec, run.bounds, now)
            elif run.redo:
                self._allow(spec, ALL_TIME, now)
            elif run.bounds and not has_state:  # with no state, to name a window is to ask for it
                self._allow(spec, run.bounds, now)
            elif run.data_interval:  # its share begins earlier if it keeps in step with a coarser input
                self._allow(spec, Span(ALL_TIME.since, run.data_interval.until), now)

    def before_reset(self, reset: Reset, now: datetime) -> None:
        for spec in self.specs:
            if spec.name == reset.model:
                self._allow(spec, reset.bounds or ALL_TIME, now)
            elif reset.downstream and any(it.name == reset.model for it in spec.ancestors):
                self._allow(spec, ALL_TIME, now)

    def look(self, *, inputs_stood_still: bool) -> list[str]:
        """Notes the windows that have landed since the last look, and returns what is wrong with them.

        `inputs_stood_still` says that no other worker can have written an input after its snapshot was taken.
        """
        problems = []
        for spec in self.specs:
            rows = self.read(spec)
            if len({row["starts_at"] for row in rows}) < len(rows):
                problems.append(f"{spec.name} holds a window twice: {describe(rows)}")
            for row in rows:
                since = row["starts_at"]
                before = self.seen[spec.name].get(since)
                if row == before:
                    continue
                self.seen[spec.name][since] = row
                if before and self.redos_allowed[spec.name, since] == 0:
                    problems.append(f"{spec.name} was redone unasked: {describe(before)} became {describe(row)}")
                elif before:
                    self.redos_allowed[spec.name, since] -= 1
                if inputs_stood_still and row != {"starts_at": since, **totals(self.read(spec.input))}:
                    problems.append(f"{spec.name} landed {describe(row)}, which is not what its input held")
        return problems

    def _allow(self, spec: Spec, span: Span, now: datetime) -> None:
        for window in spec.grid.windows(spec.begin, now):
            if window.overlaps(span):
                self.redos_allowed[spec.name, window.since] += 1

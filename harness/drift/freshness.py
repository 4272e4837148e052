"""How new a version of the source each window of an extract must hold.

No tool can see that a row changed in a window which it has loaded. The change is owed only once something makes that
window load again: lookback, a refresh, a redo or a reset.
"""

from collections import defaultdict

from harness.drift.clock import ALL_TIME, Span
from harness.drift.history import Reset, Run
from harness.drift.oracle import due_windows
from harness.drift.product import Outcome
from harness.drift.project import Project, Spec, Write
from harness.drift.source import SourceSystem


class Freshness:
    def __init__(self, project: Project, source: SourceSystem) -> None:
        self.extracts = [spec for spec in project if spec.feed]
        self.source = source
        self.loaded: dict[tuple[str, Span], int] = {}  # the version when a run last said that it loaded the window
        self.asked: dict[tuple[str, Span], int] = {}  # the version when a redo or reset was last asked for
        self.in_store: set[str] = set()  # the models that the store in use knows, so that they can be reset
        self.last_failed: dict[str, int] = {}
        # A lookback that failed is remembered only by state. Without it, none up to this version is still owed.
        self.lookback_forgotten: dict[str, int] = defaultdict(int)

    def oldest_allowed(self, spec: Spec, window: Span) -> int:
        """Returns the oldest version of the source that the window may hold after a quiet run."""
        versions = [self.loaded.get((spec.name, window), 0), self.asked.get((spec.name, window), 0)]
        if spec.refresh:
            return max(*versions, self.source.first_version_at(spec.refresh.floor(self.source.now)))
        versions.append(self.source.first_version_at(window.until))
        if spec.stateful:
            later = [it for it in due_windows(spec, self.source.now) if it.since >= window.until]
            for new_window in later[: spec.lookback]:
                version = self.source.first_version_at(new_window.until)
                if version > self.lookback_forgotten[spec.name]:
                    versions.append(version)
        return max(versions)

    def after_run(self, run: Run, outcome: Outcome) -> None:
        version = self.source.version
        for spec in self.extracts:
            if not run.selects(spec.name):
                continue
            for window in outcome.loaded.get(spec.name, ()):
                self.loaded[spec.name, window] = version
            has_state = spec.stateful and run.records_state
            fails = self.source.fails(spec.name)
            if fails and has_state:
                self.last_failed[spec.name] = version
            elif fails:
                self.lookback_forgotten[spec.name] = version
            if outcome.refusals:
                continue
            if has_state:
                self.in_store.add(spec.name)
            if run.redo and (has_state or not fails):
                self._ask(spec, self._redone(spec, run))

    def after_reset(self, reset: Reset, outcome: Outcome) -> None:
        for spec in self.extracts:
            if spec.name == reset.model and spec.name in self.in_store and not (outcome.refusals or reset.changed):
                self._ask(spec, reset.bounds or ALL_TIME)

    def forget_state(self) -> None:
        """Stops demanding what only the store in use remembered."""
        self.asked.clear()
        self.in_store.clear()
        for name, version in self.last_failed.items():
            self.lookback_forgotten[name] = max(version, self.lookback_forgotten[name])

    def _redone(self, spec: Spec, run: Run) -> Span:
        windows = due_windows(spec, self.source.now)
        if run.bounds:
            return run.bounds
        if run.redo == "bulldozer" and windows:
            return windows[-1]
        return ALL_TIME

    def _ask(self, spec: Spec, span: Span) -> None:
        if spec.write is Write.APPEND:
            return  # it cannot be redone
        for window in due_windows(spec, self.source.now):
            if window.overlaps(span):
                self.asked[spec.name, window] = self.source.version

"""Plays one history, ends it with a quiet run, and compares every table with a fresh build."""

import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from harness.drift import product
from harness.drift.clock import HOUR, Grid, Span
from harness.drift.databases import Databases
from harness.drift.definitions import models_of
from harness.drift.drops import drop_files
from harness.drift.freshness import Freshness
from harness.drift.history import (
    Deploy,
    History,
    OtherStore,
    Outage,
    OutagesEnd,
    Reset,
    Run,
    StateIsLost,
    Step,
    TimePasses,
    TwoWorkers,
)
from harness.drift.oracle import FreshBuild, bag, due_windows
from harness.drift.product import Outcome
from harness.drift.project import Edit, Feed, Kind, Project, Spec, Write
from harness.drift.releases import Releases
from harness.drift.snapshots import SnapshotWatch
from harness.drift.source import Row, SourceSystem
from harness.drift.wording import describe


class Difference(Exception):
    """A way in which the product broke its promise. While a history shrinks, its `kind` must stay the same."""

    def __init__(self, kind: str, detail: str) -> None:
        super().__init__(kind, detail)
        self.kind, self.detail = kind, detail


@dataclass
class Verdict:
    difference: Difference | None = None  # the first
    played: list[tuple[Step, list[Outcome]]] = field(default_factory=list)  # the closing steps too
    windows: int = 0  # that exist in the end
    loads: int = 0  # of a window, however often
    grouped: int = 0  # of those loads, the ones that shared a transaction
    rows: int = 0  # that were compared


def play(history: History, databases: Databases, *, pauses: bool = False) -> Verdict:
    """With `pauses`, two workers pause at random. That finds more races, but may not find one again."""
    databases.clear()
    with tempfile.TemporaryDirectory() as folder, product.grouping(early=history.groups_early):
        simulation = _Simulation(history, databases, Path(folder), pauses)
        try:
            simulation.play()
        except Difference as difference:
            simulation.verdict.difference = difference
    return simulation.verdict


class _Simulation:
    def __init__(self, history: History, databases: Databases, folder: Path, pauses: bool) -> None:
        self.history, self.databases, self.folder, self.pauses = history, databases, folder, pauses
        self.source = SourceSystem(history.start)
        self.freshness = Freshness(history.project, self.source)
        self.snapshots = SnapshotWatch(history.project, databases.read)
        self.ever_loaded: dict[str, set[Span]] = defaultdict(set)
        self.verdict = Verdict()
        self.store, self.other_store = databases.dsns.stores
        if history.state_in_target and not databases.mssql:
            self.store = databases.dsns.target

    def play(self) -> None:
        self.releases = Releases(self.history.project, self.folder, self.define)
        for step in self.history.steps:
            self.take(step)
        if self.source.outages:
            self.take(OutagesEnd())
        self.wait_until_comparable()
        self.decide_on_history()
        self.fill_holes()
        self.run_quietly()
        self.compare("after the quiet run")
        self.check_idle(self.run_quietly())
        self.compare("after the second quiet run")

    def define(self, project: Project, file: Path) -> list:
        try:
            return models_of(project, file, history=self.history, source=self.source, mssql=self.databases.mssql)
        except Exception as error:
            raise Difference("a model cannot be defined", repr(error)) from error

    @property
    def project(self) -> Project:
        return self.releases.newest.project

    @property
    def tables(self) -> list[Spec]:
        return [spec for spec in self.project if spec.kind is not Kind.VIEW]

    @property
    def openers(self) -> product.Openers:
        return self.databases.openers(self.store)

    def take(self, step: Step) -> list[Outcome]:
        """Makes a step happen. The product may refuse it, but must not crash or touch a snapshot."""
        outcomes = []
        match step:
            case TimePasses():
                self.source.advance(step.until, step.rows)
                for feed in {spec.feed for spec in self.project if spec.feed and not (spec.python or spec.from_files)}:
                    self.databases.write_feed(feed, self.source.rows(feed))
            case Outage():
                self.source.outages.append(step)
                self.databases.write_outages(self.source.outages)
            case OutagesEnd():
                self.source.outages.clear()
                self.databases.write_outages([])
            case Run():
                outcomes = self.run_at_once([step])
            case TwoWorkers():
                with product.stumbling() if self.pauses else nullcontext():
                    outcomes = self.run_at_once([step.first, step.second])
            case Reset():
                self.snapshots.before_reset(step, self.source.now)
                outcomes = [product.reset(self.releases.newest, step, self.source.now, self.openers)]
                self.freshness.after_reset(step, outcomes[0])
            case Deploy():
                self.releases.deploy(step)
                if step.edit is Edit.MODEL_NAME:
                    self.freshness.in_store.discard(step.model)
            case StateIsLost():
                self.databases.drop_state(self.store)
                self.freshness.forget_state()
            case OtherStore():
                self.store, self.other_store = self.other_store, self.store
                self.freshness.forget_state()
        if isinstance(step, TimePasses | Outage | OutagesEnd):
            for spec in self.project:
                if spec.from_files:
                    drop_files(spec, self.source, self.folder)
        self.verdict.played.append((step, outcomes))
        if crashes := [crash for outcome in outcomes for crash in outcome.crashes]:
            raise Difference("a step crashed", crashes[0])
        # After an edit, a run loads the new windows of all models first, and their history afterwards.
        stood_still = len(outcomes) == 1 and not self.releases.has_deployed
        if outcomes and (problems := self.snapshots.look(inputs_stood_still=stood_still)):
            raise Difference("a snapshot is wrong", problems[0])
        return outcomes

    def run_at_once(self, runs: list[Run]) -> list[Outcome]:
        for run in runs:
            self.snapshots.before_run(run, self.source.now)
        with ThreadPoolExecutor(len(runs)) as workers:
            work = partial(product.run, now=self.source.now, openers=self.openers)
            outcomes = list(workers.map(work, map(self.releases.of, runs), runs))
        for run, outcome in zip(runs, outcomes, strict=True):
            self.releases.of(run).has_run |= run == Run() and outcome.ok
            self.verdict.grouped += outcome.grouped
            self.freshness.after_run(run, outcome)
            for spec in self.tables:
                windows = outcome.loaded.get(spec.name, [])
                self.ever_loaded[spec.name].update(windows)
                self.verdict.loads += len(windows)
        return outcomes

    def wait_until_comparable(self) -> None:
        """Lets time pass until it is clear what a fresh build gives.

        It would lack an order whose last change is in an unfinished window, and it may or may not sum up a table that
        has no complete window yet. A mirror finds what was deleted, or committed long after its time, once a day.
        """
        moments = [self.source.now]
        for spec in self.project:
            if spec.feed is Feed.ORDERS:
                moments += [spec.grid.ceil(order["updated_at"] + HOUR) for order in self.source.rows(Feed.ORDERS)]
            if spec.kind is Kind.MIRROR:
                moments.append(spec.grid.ceil(Grid("daily", spec.grid.zone).ceil(self.source.now + HOUR)))
            if spec.kind is Kind.SUMMARY:
                while not all(due_windows(it, max(moments)) for it in spec.ancestors):
                    moments.append(max(moments) + HOUR)
        if max(moments) > self.source.now:
            self.take(TimePasses(max(moments)))

    def decide_on_history(self) -> None:
        """Has those edited models built again which never are unasked: extracts, and Python readers of a view."""
        deploys = [step for step in self.history.steps if isinstance(step, Deploy)]
        changed = {step.model for step in deploys if step.edit in (Edit.VALUE, Edit.FILTER)}
        for spec in self.tables:
            is_extract = spec.feed and spec.name in changed
            reads_view = spec.python and any(it.name in changed and it.kind is Kind.VIEW for it in spec.ancestors)
            if not (is_extract or reads_view) or spec.kind is Kind.SNAPSHOT or spec.write is Write.APPEND:
                continue
            with_inputs = tuple(it.name for it in (*spec.ancestors, spec))
            if self.history.decides_by_reset and spec.stateful:
                self.take(Run(with_inputs))
                self.take(Reset(spec.name, changed=True))
            else:
                self.take(Run(with_inputs, history="rebuild"))

    def fill_holes(self) -> None:
        """Backfills the windows that a model with no state never loaded, as its user must: no default run does."""
        for spec in self.tables:
            if holes := self.holes(spec):
                if spec.ancestors:
                    self.take(Run(tuple(it.name for it in spec.ancestors)))
                self.take(Run((spec.name,), bounds=Span(holes[0].since, holes[-1].until)))

    def holes(self, spec: Spec) -> list[Span]:
        if spec.stateful or spec.grid is None:
            return []
        windows = due_windows(spec, self.source.now)
        if all(it.grid in (None, spec.grid) for it in spec.ancestors):
            windows = windows[:-1]  # a default run loads the latest, unless it keeps in step with another grid
        return [window for window in windows if window not in self.ever_loaded[spec.name]]

    def run_quietly(self) -> Outcome:
        [outcome] = self.take(Run())
        if not outcome.ok:
            raise Difference("a quiet run failed", "\n".join([*outcome.refusals, *outcome.outages]))
        return outcome

    def compare(self, when: str) -> None:
        found = {spec.name: self.databases.read(spec) for spec in self.project}
        build = FreshBuild(self.source, self.freshness.oldest_allowed, self.snapshots.tables, found)
        wanted = build.build(self.project)
        for spec in self.project:
            if bag(found[spec.name]) != bag(wanted[spec.name]):
                detail = _rows_that_differ(spec, wanted[spec.name], found[spec.name])
                raise Difference(f"a table differs {when}", detail)
        self.verdict.windows = sum(len(due_windows(spec, self.source.now)) for spec in self.tables)
        self.verdict.rows = sum(map(len, found.values()))

    def check_idle(self, outcome: Outcome) -> None:
        """Demands that no model with state loaded anything, but to follow one with no state that did."""
        busy = [spec for spec in self.tables if outcome.loaded.get(spec.name)]
        for spec in busy:
            if spec.stateful and not any(it in busy for it in spec.ancestors):
                detail = f"{spec.name} loaded {describe(outcome.loaded[spec.name])}"
                raise Difference("the second quiet run was not idle", detail)


def _rows_that_differ(spec: Spec, wanted: list[Row], found: list[Row]) -> str:
    lines = [f"{spec.name}:"]
    for label, rows in (("lacks", bag(wanted) - bag(found)), ("should not have", bag(found) - bag(wanted))):
        lines += [f"  {label} {describe(dict(row))}" for row in rows.elements()]
    return "\n".join(lines)

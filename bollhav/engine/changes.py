"""What has been edited in a model since it last ran, and what becomes of the history that it has loaded."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum, auto
from typing import Any
from uuid import uuid4

from bollhav.definition.dialect import digest
from bollhav.definition.model import Model
from bollhav.definition.target import WriteMode
from bollhav.engine.inputs import Inputs
from bollhav.engine.site import Site
from bollhav.errors import BollhavError
from bollhav.intervals import ALL_TIME, Spans, TZInterval
from bollhav.intervals.interval import to_micros
from bollhav.planning.fingerprints import Fingerprint, edited_at, fingerprint_of
from bollhav.planning.reads import EXISTS
from bollhav.planning.run import ModelRun
from bollhav.planning.snapshots import is_snapshot
from bollhav.state.library import describe
from bollhav.writing.destination import Destination
from bollhav.writing.ledger import SWEEP, Contents, Entry, Kind, Ledger
from bollhav.writing.records import Record, create_records_table, read_record, write_record
from bollhav.writing.renaming import MOVED

_DEPLOY_TIME = timedelta(minutes=30)  # for so long after a new definition was at work, the old one is a straggler's
_DEFINITIONS_REMEMBERED = 5


class Superseded(BollhavError):
    """This worker has code that a deploy has just replaced."""

    def __init__(self) -> None:
        super().__init__("other workers have a newer definition of it")


class History(Enum):
    UNTOUCHED = auto()
    BUILT_AGAIN = auto()
    UNDECIDED = auto()


@dataclass(frozen=True)
class Change:
    """How a model differs from its record."""

    before: Fingerprint | None  # None where it has no record
    now: Fingerprint
    reasons: Sequence[str]  # in what ways it gives other rows, if it does
    history: History
    inputs_changed: bool  # the definition of a model that it reads has, so that a `*` may mean other columns


class Changes:
    """Compares a model with its record, and then enters the new one. `found` is None where they agree."""

    def __init__(self, run: ModelRun, site: Site, ledger: Ledger, inputs: Inputs) -> None:
        self._run, self._site, self._ledger, self._inputs = run, site, ledger, inputs
        self.description = describe(run)
        self._fingerprint = fingerprint_of(run)
        self._views_changed, self._inputs_defined = self._marks_of_inputs()
        described = json.dumps(vars(self.description), sort_keys=True)
        self._key = self._fingerprint.key + digest(described)
        self._record: Record = {}
        self.found: Change | None = None
        self._compared_with = last = ledger.contents.newest(Kind.DEFINED)
        if site.data and not run.model.target.finds_columns and not self._agrees_with(last):
            self._record = (last and read_record(site.data, run.model.target.table)) or {}
            self.found = self._compare(last)

    @property
    def columns_before(self) -> Mapping[str, Mapping[str, Any]]:
        """The columns that the model had when it last ran, by name."""
        columns = () if self.found else self.description.metadata["columns"]
        if self._record:
            columns = self._record["description"]["metadata"]["columns"]
        return {column["name"]: column for column in columns}

    def enter(self, ask: Callable[[Contents, str], Sequence[Entry]], table: Destination | None) -> None:
        """Stores the new record with what becomes of the history. `ask` gives the entries that owe all again."""
        change, data, model = self.found, self._site.data, self._run.model
        if change is None or data is None:
            return
        seen, key_log = self._compared_with, None

        def decide(contents: Contents) -> list[Entry]:
            nonlocal key_log
            last = contents.newest(Kind.DEFINED)
            if self._agrees_with(last):
                return []
            if last and last != seen:  # another worker has just entered a definition
                if last.load.startswith(self._fingerprint.key):
                    return []
                raise Superseded
            # A worker with the earlier code may have landed the table's first window since the comparison.
            history = self._fate_of_history(change.reasons, contents)
            key_log = table.key_log if table and history is History.BUILT_AGAIN else None
            changed_at = datetime.now(UTC) if change.reasons else last.as_of if last else ALL_TIME.start
            marks = {"seen": self._views_changed, "rows": self._inputs_defined}
            entries = [Entry(Kind.DEFINED, load=self._key, as_of=changed_at, **marks)]  # type: ignore[arg-type]
            if history is not History.UNTOUCHED:
                entries += [Entry(Kind.EARLIER, span) for span in contents.landed & Spans([self._run.node.lifetime])]
            if history is History.BUILT_AGAIN or (model.is_view and change.inputs_changed):
                entries += ask(contents, uuid4().hex)
            if key_log:
                entries.append(Entry(Kind.FOLLOWED, load=SWEEP, seen=1))
            return entries

        def store_record() -> None:
            write_record(data, model.target.table, self._new_record(change))
            if key_log:
                key_log.clear()

        if not self._ledger.pretends:
            create_records_table(data, model.target)
        self._ledger.add(decide, along=store_record)

    def refuse_if_replaced(self, contents: Contents) -> None:
        """Raises if another worker has since entered a definition that gives other rows than this one."""
        last = contents.newest(Kind.DEFINED)
        if last and last.load and last != self._compared_with and not last.load.startswith(self._fingerprint.key):
            raise Superseded

    def _agrees_with(self, last: Entry | None) -> bool:
        if last is None or last.load != self._key:
            return False
        return last.seen >= self._views_changed and last.rows >= self._inputs_defined

    def _marks_of_inputs(self) -> tuple[int, int]:
        """Returns when a view that the model names last changed its rows and, for a view, when an input was defined."""
        model = self._run.model
        named = {read.upstream: read for read in self._run.node.reads if not read.on_itself}
        last = self._ledger.contents.newest(Kind.DEFINED)
        views_changed, inputs_defined = last.seen if last else 0, 0
        for name in named:
            it = self._inputs.named(name)
            is_followed_view = it.node is not None and it.node.is_view and named[name].contract is not EXISTS
            contents = it.ledger.contents if (is_followed_view or model.is_view) and it.ledger else Contents()
            defined = contents.newest(Kind.DEFINED)
            # Until an edited view has been made again, it gives the rows that it gave before.
            if defined and is_followed_view and not contents.rebuilding and (model.is_view or model.follows_changes):
                views_changed = max(views_changed, to_micros(defined.as_of))
            if defined and model.is_view:
                inputs_defined = max(inputs_defined, defined.number)
        return views_changed, inputs_defined

    def _compare(self, last: Entry | None) -> Change:
        model, now = self._run.model, self._fingerprint
        if last and last.load == MOVED and not self._takes_over_a_former_name():
            self._refuse_if_straggling(last.as_of)
        if last is None or not self._record:
            return Change(None, now, [], History.UNTOUCHED, inputs_changed=False)
        before = Fingerprint(**self._record["fingerprint"])
        if now.edition in self._record["earlier"] and not model.target.suffix:
            self._refuse_if_straggling(datetime.fromisoformat(self._record["since"]))
        now = now.filled_from(before)
        renamed = {it.renamed_from: it.name for it in model.target.columns if it.renamed_from}
        reasons = now.differences(before, renamed, self._moved_inputs())
        if self._views_changed > last.seen:
            reasons.append("a view that it reads")
        contents = self._ledger.contents
        # Other keys get a key log of their own, which lacks the windows that a rebuild has done so far.
        if contents.awaits_sweep and any(
            before.columns.get(it) != now.columns.get(it) for it in model.target.merge_key
        ):
            reasons.append("its key")
        return Change(before, now, reasons, self._fate_of_history(reasons, contents), self._inputs_defined > last.rows)

    def _takes_over_a_former_name(self) -> bool:
        """Returns whether the project knows of the renaming, so that this is a new model under the old name."""
        models = self._run.project.models.values() if self._run.project else ()
        return any(it.former_target and it.former_target.declared_name == self._run.model.name for it in models)

    def _refuse_if_straggling(self, replaced_at: datetime) -> None:
        """Raises unless this earlier definition is meant to come back, as it is after a revert or a rollback."""
        run, landing = self._run, self._ledger.contents.newest(Kind.LANDED)
        edited, now = edited_at(run.model), datetime.now(UTC)
        at_work = min(now, max(replaced_at, landing.as_of if landing else replaced_at))
        is_reverted = edited is None or edited > replaced_at  # code with no file, as in a notebook, is never deployed
        if not (is_reverted or run.redoes(self._site.stateful) or now > at_work + _DEPLOY_TIME):
            raise Superseded

    def _moved_inputs(self) -> dict[str, str]:
        """Returns the name by which the model calls each renamed input, by the names that it may have used before."""
        run, moved = self._run, dict[str, str]()
        for source, producer in run.graph.inputs(run.model) if run.graph else ():
            parts = former.declared_name.split(".") if (former := producer.former_target) else []
            moved |= {".".join(parts[first:]): source.name for first in range(len(parts))}
        return moved

    def _fate_of_history(self, reasons: Sequence[str], contents: Contents) -> History:
        run, model = self._run, self._run.model
        if not (reasons and contents.landed):
            return History.UNTOUCHED
        if model.mirror:
            return History.UNTOUCHED  # it compares the whole source with the table at its next load
        if model.is_view or (model.batching is None and model.repeatable and model.write_mode is not WriteMode.HISTORY):
            return History.BUILT_AGAIN
        can_be_replaced = model.repeatable and model.write_mode is not WriteMode.HISTORY and not is_snapshot(run)
        if can_be_replaced and (model.target.suffix or self._inputs_hold_its_history(contents)):
            return History.BUILT_AGAIN
        return History.UNDECIDED

    def _inputs_hold_its_history(self, contents: Contents) -> bool:
        if not reads_only_models(self._run.model, self._inputs):
            return False
        lifetime = Spans([self._run.node.lifetime])
        own = (contents.landed & lifetime).hull
        if contents.inherited & lifetime and self._run.model.contract and self._run.model.contract.begin:
            return False  # it has rows from before its ledger, which would not be built again
        if Destination.keeps_key_log(self._run.model) and self._may_have_rows_of_no_window(contents):
            return False  # the sweep that ends an upsert's rebuild would delete them
        for read, it in self._inputs.all:
            if own and it.windowed and not read.on_itself and not (it.node and it.node.is_view):
                held = (it.ledger.contents.landed | it.ledger.contents.inherited).hull if it.ledger else None
                begins = read.lifetime.start
                # Time before an input's first window was never there, unless its begin has been moved forward since.
                if held is None or (
                    own.start < begins
                    and it.ledger
                    and it.ledger.contents.landed.overlaps(TZInterval(own.start, begins))
                ):
                    return False
        return True

    def _may_have_rows_of_no_window(self, contents: Contents) -> bool:
        """Returns whether the table may hold rows that a rebuild would not write, as they are from before its time."""
        model, data, lifetime = self._run.model, self._site.data, Spans([self._run.node.lifetime])
        if contents.landed - lifetime or contents.inherited & lifetime:
            return True
        live = data.describe(model.target.table) if data and contents.inherited else None
        return live is not None and not live.made_by_us

    def _new_record(self, change: Change) -> Record:
        run, earlier = self._run, list(self._record.get("earlier", ()))
        is_other = change.before is not None and change.before.edition != change.now.edition
        if change.before and is_other:
            earlier = [key for key in (*earlier, change.before.edition) if key != change.now.edition]
        description = asdict(self.description)
        description["metadata"]["snapshot"] = is_snapshot(run)
        return {
            "name": run.model.name,
            "suffix": run.model.target.suffix,
            "description": description,
            "fingerprint": asdict(change.now),
            "earlier": earlier[-_DEFINITIONS_REMEMBERED:],
            "since": datetime.now(UTC).isoformat() if is_other or not self._record else self._record["since"],
        }


def reads_only_models(model: Model, inputs: Inputs) -> bool:
    """Returns whether it is a SQL model and all that it reads, through views too, is managed."""
    if model.read or model.query is None or not model.upstream:
        return False
    return inputs.are_all_managed()

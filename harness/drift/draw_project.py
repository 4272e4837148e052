"""Draws random projects, of those for which the promise says what every table must hold."""

from dataclasses import replace
from datetime import datetime
from random import Random

from harness.drift.clock import Grid
from harness.drift.project import Feed, Kind, Project, Running, Spec, Write

_GRAINS = {"6-hourly": 1, "12-hourly": 3, "daily": 10, "2-daily": 2, "weekly": 1}
_ZONES = ("UTC", "Europe/Stockholm", "Europe/Stockholm", "America/New_York")
_DERIVED = {
    Kind.RUNNING: 2,
    Kind.COPY: 5,
    Kind.TOTALS: 5,
    Kind.VIEW: 4,
    Kind.BALANCE: 2,
    Kind.SNAPSHOT: 2,
    Kind.SUMMARY: 2,
}
_ROW_BY_ROW = (Kind.COPY, Kind.RUNNING)
_CHANGING_FEEDS = (Feed.ORDERS, Feed.ORDER_LOG, Feed.CARTS)


def weighted(chance: Random, weights: dict):
    """Returns one of the keys, each as likely as its value says."""
    return chance.choices(list(weights), list(weights.values()))[0]


def draw_project(chance: Random, start: datetime, *, calm: bool = False) -> Project:
    """Returns three to seven models.

    A calm project asks little of the product: each model has state and a contract on each input, and no view stands on
    a table that waits for a coarser one.
    """
    return _Drawing(chance, start, calm).project()


class _Drawing:
    def __init__(self, chance: Random, start: datetime, calm: bool) -> None:
        self.chance, self.start, self.calm = chance, start, calm
        self.usual_zone = chance.choice(_ZONES)
        self.share_without_state = 0 if calm else chance.choice([0, 0, 0, 0.3, 0.3, 1])
        self.share_in_short_form = chance.choice([0, 0.4, 1])
        self.specs: list[Spec] = []

    def project(self) -> Project:
        size = self.chance.choice([3, 3, 4, 4, 5, 6, 7])
        self.specs.append(self.worded(self.first()))
        if self.happens(0.3):
            self.specs.append(self.worded(self.dimension()))
        if size > 4 and self.happens(0.4):
            self.specs.append(self.worded(self.first()))
        while len(self.specs) < size:
            if spec := self.derived():
                self.specs.append(self.worded(spec))
        return tuple(self.specs)

    def happens(self, probability: float) -> bool:
        return self.chance.random() < probability

    def new(self, kind: Kind, **fields) -> Spec:
        name = f"{kind.name.lower()}{len(self.specs)}"
        return Spec(name=name, kind=kind, **{"stateful": not self.happens(self.share_without_state), **fields})

    def worded(self, spec: Spec) -> Spec:
        """Returns a SQL model in one of the ways in which it can be written."""
        if spec.python or spec.from_files or spec.kind is Kind.MIRROR:
            return spec
        must_be_short = spec.write is Write.UPSERT and _may_lose_keys(spec)  # only that form follows deletes unasked
        return replace(
            spec,
            short_form=must_be_short or (spec.kind is not Kind.BALANCE and self.happens(self.share_in_short_form)),
            spells_out_input=spec.input is not None and spec.contract is None and self.happens(0.4),
            selects_star=spec.kind is Kind.VIEW and self.happens(0.5),
        )

    def grid(self) -> Grid:
        zone = self.usual_zone if self.happens(0.75) else self.chance.choice(_ZONES)
        return Grid(weighted(self.chance, _GRAINS), zone)

    def contract(self, *possible: str) -> str | None:
        if not self.calm and self.happens(0.4):
            return None
        return self.chance.choice(possible)

    def dimension(self) -> Spec:
        refresh = Grid(self.chance.choice(["daily", "daily", "12-hourly"]))
        python = self.happens(0.5)
        return self.new(
            Kind.DIMENSION, feed=Feed.PRODUCTS, write=Write.REBUILD, refresh=refresh, python=python, stateful=True
        )

    def first(self) -> Spec:
        """Returns a model that reads the source."""
        return weighted(self.chance, {self.extract: 6, self.mirror: 2.5, self.history: 1.5})()

    def reading(self, kind: Kind, feed: Feed, **fields) -> Spec:
        grid = self.grid()
        # The last quiet run waits until the window of the last change is complete, so keep that short.
        while feed in (Feed.ORDERS, Feed.CARTS) and grid.grain == "weekly":
            grid = self.grid()
        return self.new(kind, feed=feed, grid=grid, begin=grid.floor(self.start), **fields)

    def mirror(self) -> Spec:
        write = Write.HISTORY if self.happens(0.35) else Write.UPSERT
        cut_by = "updated_at" if self.happens(0.7) else None
        return self.reading(Kind.MIRROR, Feed.CARTS, write=write, cut_by=cut_by, other_connection=self.happens(0.5))

    def history(self) -> Spec:
        kind, cut_by = self.chance.choice([(Kind.EXTRACT, "updated_at"), (Kind.AS_OF, None)])
        return self.reading(kind, Feed.ORDER_LOG, write=Write.HISTORY, cut_by=cut_by, python=self.happens(0.4))

    def extract(self) -> Spec:
        feed = weighted(self.chance, {Feed.EVENTS: 6, Feed.ORDERS: 2, Feed.ORDER_LOG: 2})
        body = weighted(self.chance, {"sql": 5, "python": 3, "files": 2})
        spec = self.reading(Kind.EXTRACT, feed, python=body == "python", from_files=body == "files")
        if feed is not Feed.EVENTS:
            spec = replace(spec, cut_by="updated_at", drops_updated_at=self.happens(0.4))
            return self.written(spec, {Write.UPSERT: 1}, looks_back=0.2)
        spec = replace(spec, cut_by=self.chance.choice(["placed_at", "updated_at"]))
        writes = {Write.APPEND: 3, Write.APPEND_PARTITIONED: 3, Write.UPSERT: 2, Write.RECREATE: 4, Write.TRUNCATE: 1}
        return self.written(spec, writes, looks_back=0.5)

    def written(self, spec: Spec, writes: dict[Write, int], *, looks_back: float) -> Spec:
        """Returns the model with one of these write modes, and perhaps with lookback."""
        spec = replace(spec, write=weighted(self.chance, writes))
        if spec.write is Write.TRUNCATE:
            return replace(spec, stateful=True)  # with no state, a default run of it is refused
        if spec.write in (Write.UPSERT, Write.RECREATE) and self.happens(looks_back):
            return replace(spec, lookback=self.chance.choice([1, 2]))
        return spec

    def derived(self) -> Spec | None:
        """Returns a model that reads an earlier one, or None if the kind that was drawn does not fit that input."""
        kind = weighted(self.chance, _DERIVED)
        if self.specs[-1].kind is Kind.DIMENSION and self.happens(0.7):
            return self.cutting(Kind.COPY, self.specs[0])  # a fact for it
        source = self.specs[-1] if self.happens(0.5) else self.chance.choice(self.specs)
        if source.contract == "EXISTS" and source.kind is Kind.VIEW:
            return None  # its readers would neither wait nor follow, so nothing is promised of them
        if kind is Kind.VIEW:
            contract = "EXISTS" if self.happens(0.1) else self.contract("ENCAPSULATE")
            return self.new(kind, input=source, contract=contract)
        if kind is Kind.SUMMARY:
            contract = self.contract("ENCAPSULATE", "WHOLE")
            return self.new(kind, input=source, contract=contract, write=Write.REBUILD, python=self.happens(0.2))
        if kind is Kind.SNAPSHOT:
            writes = {Write.APPEND: 1, Write.APPEND_PARTITIONED: 1, Write.UPSERT: 1, Write.RECREATE: 3}
            return self.written(self.windowed(kind, source), writes, looks_back=0)
        if source.table.grid is None or (kind in _ROW_BY_ROW and "id" not in source.columns):
            return None
        if kind is Kind.RUNNING and any(it.write is Write.HISTORY for it in (source, *source.ancestors)):
            return None  # a self-join would make one row of two versions
        return self.cutting(kind, source)

    def windowed(self, kind: Kind, source: Spec) -> Spec:
        """Returns a reader of `source` with a grid, a contract that can be met, and a begin that suits both."""
        table = source.table
        grid = table.grid if table.grid and self.happens(0.55) else self.grid()
        possible = ["ENCAPSULATE", "ENCAPSULATE"]
        if kind is Kind.SNAPSHOT:
            possible.append("EXISTS")
        elif table.grid:
            possible.append("THROUGH")
        if source.grid == grid:
            possible += ["EXACT", "EXACT"]
            if source.kind is Kind.EXTRACT:
                possible.append("WHOLE")
        contract = self.contract(*possible)
        begin = grid.floor(self.start)
        # Only with no contract may a window begin before its input does.
        if table.begin and begin < table.begin and (contract or source.kind is Kind.VIEW):
            begin = grid.ceil(table.begin)
        return self.new(kind, input=source, contract=contract, grid=grid, begin=begin)

    def cutting(self, kind: Kind, source: Spec) -> Spec:
        """Returns a model that reads its window's rows of `source`."""
        endings = ("_at",) if kind in _ROW_BY_ROW else ("_at", "_from", "_to")
        cut_by = self.chance.choice([column for column in source.stored_columns if column.endswith(endings)])
        spec = replace(self.windowed(kind, source), cut_by=cut_by, python=self.happens(0.2))
        if kind is Kind.RUNNING:  # nothing could tell how far a Python body reaches
            spec = replace(spec, running=self.chance.choice(list(Running)), python=False)
        dimensions = [it for it in self.specs if it.kind is Kind.DIMENSION]
        if kind is Kind.COPY and dimensions and self.happens(0.8):
            spec = replace(spec, dimension=dimensions[0], dimension_contract=self.contract("ENCAPSULATE", "WHOLE"))
        writes = {Write.APPEND_PARTITIONED: 3, Write.RECREATE: 6}
        if kind is not Kind.BALANCE:
            writes[Write.TRUNCATE] = 1
        has_one_row_for_a_key = spec.input.table.write is Write.UPSERT
        if not _may_lose_keys(spec) or (has_one_row_for_a_key and not spec.python):
            writes[Write.UPSERT] = 3
        if _never_has_to_follow(spec):
            writes[Write.APPEND] = 20  # few models qualify
        return self.written(spec, writes, looks_back=0.1)


def _may_lose_keys(spec: Spec) -> bool:
    """Whether a changed order can move out of all of a model's windows, where a plain upsert would keep it."""
    if spec.kind not in _ROW_BY_ROW or all(it.feed not in _CHANGING_FEEDS for it in spec.ancestors):
        return False
    if any(it.feed is Feed.CARTS or it.write is Write.HISTORY for it in spec.ancestors):
        return True
    source = spec.input.table
    in_step = spec.cut_by == "updated_at" and spec.grid == source.grid and spec.begin == source.begin
    return not (in_step and source.write is Write.UPSERT)


def _never_has_to_follow(spec: Spec) -> bool:
    """Whether what a model's window reads can never change, as an APPEND with no partition_on needs."""
    source = spec.input.table
    if source.write is not Write.APPEND or spec.cut_by != source.window_column or spec.dimension or spec.running:
        return False
    if source.kind is Kind.EXTRACT and source.cut_by == "placed_at":
        return False  # it may be redone while it is empty, and then gains late events
    return spec.contract != "WHOLE"  # which lets a window run before the input has it

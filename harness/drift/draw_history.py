"""Draws a random history from a seed."""

from dataclasses import replace
from datetime import UTC, datetime
from random import Random

from harness.drift.clock import ALL_TIME, HOUR, Span
from harness.drift.draw_edits import possible_deploys
from harness.drift.draw_project import draw_project, weighted
from harness.drift.history import (
    Deploy,
    History,
    OtherStore,
    Outage,
    OutagesEnd,
    Reset,
    Run,
    SourceRow,
    StateIsLost,
    Step,
    TimePasses,
    TwoWorkers,
)
from harness.drift.project import Edit, Feed, Kind
from harness.drift.releases import edited

# Each is shortly before a Sunday, when a week ends. Stockholm's clocks change on the last two of those Sundays.
_STARTS = (
    datetime(2024, 1, 5, tzinfo=UTC),
    datetime(2024, 2, 29, tzinfo=UTC),
    datetime(2024, 3, 29, tzinfo=UTC),
    datetime(2024, 10, 25, tzinfo=UTC),
)


def draw_history(seed: int, *, calm: bool = False) -> History:
    """Returns a project and about ten steps. In a calm history nothing runs before the last quiet run."""
    chance = Random(seed)
    start = chance.choice(_STARTS) + chance.randrange(12) * HOUR
    project = draw_project(chance, start, calm=calm)
    steps = _Drawing(chance, project, start).steps()
    if calm:
        steps = [step for step in steps if isinstance(step, TimePasses)]
    return History(
        project,
        start,
        state_in_target=chance.random() < 0.5,
        steps=tuple(steps),
        groups_early=chance.random() < 0.8,
        decides_by_reset=chance.random() < 0.5,
    )


class _Drawing:
    def __init__(self, chance: Random, project, start: datetime) -> None:
        self.chance, self.project = chance, project
        self.start = self.now = start
        self.feeds = {spec.feed for spec in project}
        self.last_deploy: Deploy | None = None
        self.rows: dict[Feed, dict[int, SourceRow]] = {feed: {} for feed in Feed}

    def happens(self, probability: float) -> bool:
        return self.chance.random() < probability

    def moment(self, since: datetime, until: datetime) -> datetime:
        """Returns an hour from `since` up to, but not including, `until`."""
        return since + self.chance.randrange((until - since) // HOUR) * HOUR

    def span(self) -> Span:
        since = self.moment(self.start, self.now)
        return Span(since, min(since + self.chance.choice([1, 6, 24, 48]) * HOUR, self.now))

    def steps(self) -> list[Step]:
        count = self.chance.randint(6, 12)
        steps: list[Step] = [self.time_passes(self.chance.randint(24, 54))]
        deploys_at = self.chance.sample(range(1, count - 1), self.chance.choice([0, 0, 1, 1, 2]))
        while len(steps) < count:
            if deploys_at and len(steps) >= min(deploys_at):
                deploys_at.remove(min(deploys_at))
                steps += self.deploy()
            else:
                steps.append(self.step_after(steps))
        return steps

    def deploy(self) -> list[Step]:
        """Returns an edit, perhaps with a failure in its rebuild and with workers that still have the old code."""
        possible = possible_deploys(self.project)
        weights = {it: 3 if it.edit in (Edit.VALUE, Edit.FILTER) else 1 for it in possible}
        if self.last_deploy in weights:
            weights[self.last_deploy] = sum(weights.values()) / 2  # it is taken back
        if not weights:
            return []
        deploy = self.last_deploy = weighted(self.chance, weights)
        self.project = edited(self.project, deploy)
        steps: list[Step] = [Run()] if self.happens(0.8) else []
        if self.happens(0.4):
            steps.append(self.time_passes(self.chance.choice([12, 24])))
        steps.append(deploy)
        if self.happens(0.3):
            steps.append(self.outage(deploy.model))
        old, new = Run(old_code=True), Run()
        ways = [[], [new], [new, old], [old, new, old], [TwoWorkers(old, new)], [TwoWorkers(new, old), old]]
        return steps + self.chance.choice(ways)

    def step_after(self, steps: list[Step]) -> Step:
        weights = {self.time_passes: 6, self.run: 8, self.two_workers: 1, self.outage: 2}
        if isinstance(steps[-1], TimePasses | Outage):
            weights[self.time_passes] = 1
            weights[self.run] = 14
        if any(isinstance(step, Outage) for step in steps[-4:-1]):
            weights[OutagesEnd] = 2
        if any(isinstance(step, Run | TwoWorkers) for step in steps):
            weights.update({self.correction: 2, self.reset: 2, StateIsLost: 0.8, OtherStore: 0.8})
        return weighted(self.chance, weights)()

    def outage(self, rather: str | None = None) -> Outage | OutagesEnd:
        able = [it for it in self.project if it.kind not in (Kind.VIEW, Kind.MIRROR)]
        if not able:
            return OutagesEnd()
        spec = self.chance.choice([it for it in able if it.name == rather] or able)
        if spec.grid is None or self.happens(0.2):
            return Outage(spec.name, ALL_TIME)
        since = spec.grid.floor(self.moment(self.start, self.now))
        return Outage(spec.name, Span(since, since + self.chance.choice([1, 1, 30]) * HOUR))

    def reset(self) -> Reset:
        spec = self.project[0] if self.happens(0.4) else self.chance.choice(self.project)
        bounds = self.span() if self.happens(0.8) else None
        return Reset(spec.name, bounds, downstream=self.happens(0.5))

    def two_workers(self) -> TwoWorkers:
        return TwoWorkers(Run(), Run() if self.happens(0.5) else self.run())

    def run(self) -> Run:
        way = weighted(self.chance, {"default": 8, "latest": 2, "backfill": 2, "redo": 4, "stateless": 3, "dry": 1})
        models = None
        if self.happens(0.7 if way == "redo" else 0.3):
            models = tuple(it.name for it in self.project if self.happens(0.4)) or (self.project[0].name,)
        match way:
            case "latest":
                return Run(models, latest=True)
            case "backfill":
                return Run(models, bounds=self.span())
            case "redo":
                redo = self.chance.choice(["bulldozer", "bulldozer", "torch", "reload"])
                bounds = self.span() if redo != "reload" and self.happens(0.6) else None
                return Run(models, bounds=bounds, redo=redo, state_disabled=self.happens(0.15))
            case "stateless":
                window = self.chance.choice([{"latest": True}, {"bounds": self.span()}, {"data_interval": self.span()}])
                return Run(models, state_disabled=True, **window)
            case "dry":
                return Run(models, dry_state=True)
        return Run(models, old_code=self.last_deploy is not None and self.happens(0.2))

    def time_passes(self, hours: int | None = None) -> TimePasses:
        hours = hours or self.chance.choice([3, 7, 12, 18, 24, 24, 30, 48])
        since, self.now = self.now, self.now + hours * HOUR
        rows = []
        for moment in sorted({self.moment(since, self.now) for _ in range(2 + hours // 8)}):
            rows += self.source_writes(moment)
        return TimePasses(self.now, tuple(rows))

    def source_writes(self, moment: datetime) -> list[SourceRow]:
        rows = []
        if Feed.PRODUCTS in self.feeds and (not self.rows[Feed.PRODUCTS] or self.happens(0.4)):
            product = len(self.rows[Feed.PRODUCTS]) + 1
            rows.append(SourceRow(Feed.PRODUCTS, product, moment, moment, product, self.chance.randint(2, 9)))
            self.remember(rows[-1])
        if Feed.EVENTS in self.feeds:
            is_late = self.happens(0.35)
            placed_at = self.moment(max(self.start, moment - 60 * HOUR), moment + HOUR) if is_late else moment
            rows.append(self.new_row(Feed.EVENTS, placed_at, moment))
        if self.feeds & {Feed.ORDERS, Feed.ORDER_LOG}:
            is_change = self.rows[Feed.ORDERS] and self.happens(0.55)
            rows.append(self.changed_order(moment) if is_change else self.new_row(Feed.ORDERS, moment, moment))
        if Feed.CARTS in self.feeds:
            rows.append(self.cart(moment))
        return rows

    def cart(self, moment: datetime) -> SourceRow:
        """Returns a cart that is new, changed, deleted or back again. Its `updated_at` may be long before `moment`."""
        stamp = max(self.start, moment - self.chance.choice([0, 0, 0, 1, 5, 30]) * HOUR)
        older = [cart for cart in self.rows[Feed.CARTS].values() if cart.updated_at < stamp]
        if not older or self.happens(0.45):
            return self.new_row(Feed.CARTS, stamp, stamp)
        cart = self.chance.choice(older)
        if self.happens(0.25):
            cart = replace(cart, placed_at=self.moment(cart.placed_at, stamp + HOUR))
        return self.remember(replace(cart, updated_at=stamp, amount=self.amount(), is_deleted=self.happens(0.35)))

    def new_row(self, feed: Feed, placed_at: datetime, updated_at: datetime) -> SourceRow:
        if Feed.PRODUCTS in self.feeds:
            # History does not follow a dimension, so a product is there before it sells. Product 0 never is.
            on_sale = [0, *(row.id for row in self.rows[Feed.PRODUCTS].values() if row.placed_at <= placed_at)]
            product = on_sale[-1] if self.happens(0.6) else self.chance.choice(on_sale)
        else:
            product = self.chance.randint(1, 6)
        return self.remember(SourceRow(feed, len(self.rows[feed]) + 1, placed_at, updated_at, product, self.amount()))

    def changed_order(self, moment: datetime) -> SourceRow:
        order = self.chance.choice(list(self.rows[Feed.ORDERS].values()))
        if self.happens(0.25):
            order = replace(order, placed_at=self.moment(order.placed_at, moment + HOUR))
        return self.remember(replace(order, updated_at=moment, amount=self.amount()))

    def correction(self) -> TimePasses:
        """Returns an hour in which an old event gets another amount, with no timestamp to show it."""
        if not self.rows[Feed.EVENTS]:
            return self.time_passes()
        event = self.chance.choice(list(self.rows[Feed.EVENTS].values()))
        self.now += HOUR
        return TimePasses(self.now, (self.remember(replace(event, amount=self.amount())),))

    def amount(self) -> int:
        return self.chance.randint(1, 999)

    def remember(self, row: SourceRow) -> SourceRow:
        self.rows[row.feed][row.id] = row
        return row

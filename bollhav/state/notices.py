"""Telling a channel once when a model turns failing, late or undecided, and once when it recovers."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from bollhav.postgres.named_sql import named_statements
from bollhav.state.readers.health import Condition, Health
from bollhav.state.store import StateStore

_SQL = named_statements(__package__, "notices.sql")
_TROUBLE = (Condition.FAILING, Condition.LATE, Condition.UNDECIDED)


@dataclass(frozen=True)
class Turn:
    """A model's turn for the worse, or its recovery."""

    health: Health
    since: datetime  # when the trouble began
    held_up: Sequence[str] = ()  # the readers that are in trouble only because of it

    @property
    def has_recovered(self) -> bool:
        return self.health.condition not in _TROUBLE


def tell_of_turns(store: StateStore, channel: str, healths: Sequence[Health], send: Callable[[Turn], None]) -> None:
    """Calls `send` for each turn that the channel has not heard of. If it raises, that turn is sent the next time."""
    troubled = {it.name: it for it in healths if it.condition in _TROUBLE}
    if not (troubled or store.is_up_to_date()):
        return
    store.ensure()
    heads = {name: _head(it, troubled) for name, it in troubled.items()}
    told = {name for (name,) in store.backend.bound(_SQL["told"].format(schema=store.quoted), channel)}

    def once(statement: str, health: Health, *values: object) -> None:
        # The row stays locked while the notice is sent, so another run waits, and then finds nothing to do.
        with store.backend.transaction():
            sql = _SQL[statement].format(schema=store.quoted)
            for (since,) in store.backend.bound(sql, channel, health.name, *values):
                held_up = sorted(name for name, head in heads.items() if head == health.name != name)
                send(Turn(health, since, held_up))

    errors = []
    for health in healths:
        try:
            if heads.get(health.name) == health.name and health.name not in told:
                once("begin", health, health.since)
            elif health.name in told and health.condition not in (*_TROUBLE, Condition.UNKNOWN):
                once("end", health)
        except Exception as error:  # the others are still sent
            errors.append(error)
    if errors:
        raise errors[0]


def _head(health: Health, troubled: dict[str, Health]) -> str:
    """Returns the model whose notice tells of this one: the last troubled one on the way to its root cause."""
    return next((name for name in reversed(health.held_up_by) if name in troubled), health.name)

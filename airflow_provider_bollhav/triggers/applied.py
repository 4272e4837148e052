"""Starting DAGs when windows are applied, in or outside Airflow. This module is imported while DAGs are parsed."""

from __future__ import annotations

import asyncio
import time
from collections.abc import AsyncIterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any

from airflow.triggers.base import BaseEventTrigger, TriggerEvent

if TYPE_CHECKING:
    from bollhav.state.watching import Mark, News

_LONGEST_BURST = 12  # times `settle`, after which a model that never goes quiet is announced all the same


class BollhavAppliedTrigger(BaseEventTrigger):
    """For an `AssetWatcher`: one event for each burst of applied windows. `applied_asset` sets it up.

    How far it has seen is kept in the asset's state store, so a restart neither repeats nor misses anything.
    What was applied before its very first look is not announced.

    :param model: the model's name, which may leave out the catalog
    :param state_conn_id: the postgres connection that holds z_bollhav
    :param schema_suffix: watches this sandbox instead of production
    :param settle: the seconds without a newly applied window that end a burst
    :param poll_interval: the seconds between looks, for writers that do not notify and for poolers
    """

    def __init__(
        self,
        model: str,
        state_conn_id: str,
        schema_suffix: str | None = None,
        settle: float = 5,
        poll_interval: float = 60,
    ) -> None:
        super().__init__()
        self.model, self.state_conn_id, self.schema_suffix = model, state_conn_id, schema_suffix
        self.settle, self.poll_interval = settle, poll_interval

    def serialize(self) -> tuple[str, dict[str, Any]]:
        names = ("model", "state_conn_id", "schema_suffix", "settle", "poll_interval")
        return f"{__name__}.{type(self).__name__}", {name: getattr(self, name) for name in names}

    async def run(self) -> AsyncIterator[TriggerEvent]:
        from airflow_provider_bollhav.runtime.loads import windows_as_json
        from airflow_provider_bollhav.triggers.feed import subscribe
        from bollhav.state.watching import Mark

        assert self.asset_state_store is not None, "BollhavAppliedTrigger belongs in an AssetWatcher"
        async with subscribe(self.state_conn_id) as state:
            stored: Any = await asyncio.to_thread(self.asset_state_store.get, self._key)
            if stored:
                seen = Mark(datetime.fromisoformat(stored[0]), stored[1])
            else:
                seen = await self._remember((await state.ask(self._look, Mark(), self._key)).mark)
            while True:
                news, began = await state.ask(self._look, seen, self._key), time.monotonic()
                while news.units and time.monotonic() - began < _LONGEST_BURST * self.settle:
                    await asyncio.sleep(self.settle)
                    if news == (news := await state.ask(self._look, seen, self._key)):
                        break
                if news.units:
                    windows = windows_as_json(news.windows)
                    yield TriggerEvent({"model": self.model, "units": news.units, "windows": windows})
                if news.mark != seen:
                    seen = await self._remember(news.mark)
                await state.change([self.model], self.poll_interval)

    @property
    def _key(self) -> str:
        return f"bollhav seen {self.state_conn_id} {self.schema_suffix or ''} {self.model}"

    async def _remember(self, mark: Mark) -> Mark:
        assert self.asset_state_store is not None
        await asyncio.to_thread(self.asset_state_store.set, self._key, [mark.newest.isoformat(), mark.applied])
        return mark

    def _look(self, conn: Any, marks: Sequence[Mark]) -> list[News]:
        from bollhav.state.store import StateStore
        from bollhav.state.watching import news

        return [news(StateStore(conn, self.schema_suffix), self.model, mark) for mark in marks]

"""The deferred half of `BollhavStateSensor`."""

from collections.abc import AsyncIterator
from typing import Any

from airflow.triggers.base import BaseTrigger, TriggerEvent

from airflow_provider_bollhav.runtime.wait import Wait, judge
from airflow_provider_bollhav.triggers.feed import subscribe


class BollhavStateTrigger(BaseTrigger):
    """Fires when the contract is met. It looks when state notifies, and every `poll_interval` seconds besides."""

    def __init__(self, wait: dict[str, Any], state_conn_id: str, fail_on_error: bool, poll_interval: float) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.wait, self.state_conn_id = wait, state_conn_id
        self.fail_on_error, self.poll_interval = fail_on_error, poll_interval

    def serialize(self) -> tuple[str, dict[str, Any]]:
        names = ("wait", "state_conn_id", "fail_on_error", "poll_interval")
        return f"{__name__}.{type(self).__name__}", {name: getattr(self, name) for name in names}

    async def run(self) -> AsyncIterator[TriggerEvent]:
        wait, said = Wait.from_json(self.wait), ""
        async with subscribe(self.state_conn_id) as state:
            while (verdict := await state.ask(judge, wait, wait.batch)).unmet:
                if self.fail_on_error and verdict.failed:
                    break
                if said != (said := str(verdict)):
                    self.log.info("Waiting for %s", said)
                await state.change([it.read.upstream for it in verdict.unmet], self.poll_interval)
        yield TriggerEvent({"failed": "; ".join(verdict.failed)})

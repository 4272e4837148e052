"""The two connections that all triggers of a triggerer share for one state database: one listens, one asks."""

from __future__ import annotations

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import AsyncIterator, Callable, Collection, Hashable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, suppress
from typing import Any, TypeVar

import psycopg
from airflow.sdk import BaseHook

from airflow_provider_bollhav import compat
from airflow_provider_bollhav.hooks.state import BollhavStateHook
from bollhav.api import printable
from bollhav.state.table import CHANNEL

Question = TypeVar("Question")
Answer = TypeVar("Answer")
Answerer = Callable[[Any, Sequence[Any]], Sequence[Any]]

_PAUSE_BETWEEN_ROUNDS = 0.1  # a backfill notifies many times a second
_FIRST_RETRY, _SLOWEST_RETRY = 0.25, 15.0
_LOOK_UP_PATIENCE = 600  # seconds

_log = logging.getLogger(__name__)
_feeds: dict[tuple[asyncio.AbstractEventLoop, str], _Feed] = {}


@asynccontextmanager
async def subscribe(conn_id: str) -> AsyncIterator[Subscription]:
    """The connections close when the last subscriber leaves."""
    key = (asyncio.get_running_loop(), conn_id)
    feed = _feeds.get(key) or _feeds.setdefault(key, _Feed(conn_id))
    subscription = Subscription(feed)
    feed.subscriptions.add(subscription)
    try:
        yield subscription
    finally:
        feed.subscriptions.remove(subscription)
        if not feed.subscriptions:
            _feeds.pop(key).close()


class Subscription:
    def __init__(self, feed: _Feed) -> None:
        self._feed = feed
        self._heard: set[str | None] = set()  # since the last question; None stands for any model
        self._awaited: Collection[str] = ()
        self._woken = asyncio.Event()

    async def ask(
        self, answerer: Callable[[Any, Sequence[Question]], Sequence[Answer]], question: Question, batch: Hashable
    ) -> Answer:
        """Questions of one batch go to `answerer(conn, questions)` together. It waits out a lost connection."""
        self._heard.clear()
        answer: asyncio.Future[Answer] = asyncio.get_running_loop().create_future()
        self._feed.questions[answerer, batch].append((question, answer))
        self._feed.asked.set()
        return await answer

    async def change(self, names: Collection[str], timeout: float) -> None:
        """Returns when one of the models may have changed since the last question, or after `timeout` seconds."""
        self._awaited = names
        self._woken.clear()
        self.hear(set(self._heard))
        with suppress(TimeoutError):
            # Python 3.11's `wait_for` swallows a cancellation that comes together with the wake-up.
            async with asyncio.timeout(timeout):
                await self._woken.wait()

    def hear(self, names: set[str | None]) -> None:
        self._heard |= names
        if any(it is None or f".{it}".endswith(f".{awaited}") for it in names for awaited in self._awaited):
            self._woken.set()


class _Line:
    """A blocking connection on a thread of its own, opened again when it is lost."""

    def __init__(self, conn_id: str) -> None:
        self._conn_id = conn_id
        self._thread = ThreadPoolExecutor(1, "bollhav-state")
        self._conn: psycopg.Connection[Any] | None = None

    async def call(self, function: Callable[..., Answer], *arguments: Any) -> Answer:
        loop, pause = asyncio.get_running_loop(), _FIRST_RETRY
        while True:
            try:
                if self._conn is None or self._conn.closed:
                    await compat.in_a_thread(self._open, await self._look_up(), executor=self._thread)
                return await loop.run_in_executor(self._thread, function, self._conn, *arguments)
            except psycopg.Error as error:
                if not (isinstance(error, psycopg.OperationalError) or (self._conn and self._conn.closed)):
                    raise
                _log.warning("%s: %s; trying again", self._conn_id, printable(str(error)).strip())
            await asyncio.sleep(pause)
            pause = min(2 * pause, _SLOWEST_RETRY)

    def close(self) -> None:
        self._thread.submit(lambda: self._conn.close() if self._conn else None)
        self._thread.shutdown(wait=False)

    async def _look_up(self) -> Any:
        """Returns Airflow's connection. A secrets backend that is down says that there is none, so it asks again."""
        deadline, pause = time.monotonic() + _LOOK_UP_PATIENCE, _FIRST_RETRY
        while True:
            try:
                # The blocking look-up can say that the connection is undefined, here in the triggerer.
                return await BaseHook.aget_connection(self._conn_id)
            except Exception as error:
                if time.monotonic() > deadline:
                    raise
                _log.warning("%s: %s; trying again", self._conn_id, printable(str(error)).strip())
            await asyncio.sleep(pause)
            pause = min(2 * pause, _SLOWEST_RETRY)

    def _open(self, connection: Any) -> None:
        self._conn = BollhavStateHook(self._conn_id, connection=connection).connect()
        self._conn.prepare_threshold = None  # a pooler may hand each statement to another server connection


class _Feed:
    def __init__(self, conn_id: str) -> None:
        self.subscriptions: set[Subscription] = set()
        self.questions: defaultdict[tuple[Answerer, Hashable], list[tuple[Any, asyncio.Future[Any]]]]
        self.questions = defaultdict(list)
        self.asked = asyncio.Event()
        self._asking, self._listening = _Line(conn_id), _Line(conn_id)
        self._listens_on: psycopg.Connection[Any] | None = None
        self._tasks = [asyncio.create_task(self._answer()), asyncio.create_task(self._listen())]

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._asking.close()
        self._listening.close()

    async def _answer(self) -> None:
        while await self.asked.wait():
            self.asked.clear()
            batches, self.questions = self.questions, defaultdict(list)
            for (answerer, _), asked in batches.items():
                try:
                    answers = await self._asking.call(answerer, [question for question, _ in asked])
                except Exception as error:
                    answers = [error] * len(asked)
                for (_, future), answer in zip(asked, answers, strict=True):
                    if not future.done():
                        (future.set_exception if isinstance(answer, Exception) else future.set_result)(answer)
            await asyncio.sleep(_PAUSE_BETWEEN_ROUNDS)

    async def _listen(self) -> None:
        while True:
            try:
                names = await self._listening.call(self._hear)
            except Exception as error:
                _log.warning("Cannot LISTEN, so sensors poll for now: %s", printable(str(error)).strip())
                await asyncio.sleep(60)
            else:
                for subscription in self.subscriptions if names else ():
                    subscription.hear(names)

    def _hear(self, conn: psycopg.Connection[Any]) -> set[str | None]:
        if conn is not self._listens_on:
            conn.execute(f"LISTEN {CHANNEL}")
            self._listens_on = conn
            return {None}  # anything may have been committed while nobody listened
        return {notice.payload for notice in conn.notifies(timeout=_PAUSE_BETWEEN_ROUNDS)}

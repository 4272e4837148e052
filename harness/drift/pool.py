"""Hands the same Postgres sessions to one run after another. New ones would take half of the simulator's time."""

from collections.abc import Callable
from functools import partial

import psycopg
from psycopg.pq import TransactionStatus


class Pool:
    """Connections to one database. When a run closes one, it is wiped and kept for the next."""

    def __init__(self, connect: Callable[[], psycopg.Connection]) -> None:
        self._connect = connect
        self._idle: list[psycopg.Connection] = []

    def take(self) -> psycopg.Connection:
        try:
            connection = self._idle.pop()
        except IndexError:
            connection = self._connect()
        connection.close = partial(self._give_back, connection)
        return connection

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()

    def _give_back(self, connection: psycopg.Connection) -> None:
        del connection.close  # which uncovers the class's own
        if connection.autocommit and connection.info.transaction_status is TransactionStatus.IDLE:
            connection.execute("DISCARD ALL")  # locks, temporary tables and settings go, as at a session's end
            self._idle.append(connection)
        else:
            connection.close()

"""The databases that the page reads, and one request's look at them."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from typing import Any

import psycopg

from bollhav import api
from bollhav.engine.connections import Connections, Opener
from bollhav.errors import BollhavError, DefinitionError
from bollhav.postgres.connection import settle
from bollhav.state import readers


@dataclass(frozen=True)
class Databases:
    openers: Mapping[str, Opener]  # as for `Connections`
    targets: Sequence[str]  # those whose ledgers are read; of two with a model of one name, the first counts
    advice: str  # how to give the page another database

    @contextmanager
    def picture(self, suffix: str | None, only: Sequence[str] = ()) -> Iterator[tuple[readers.Picture, list[str]]]:
        """Yields a picture, and why some targets are not in it. With `only` it has just those targets, and no state."""
        unreachable: list[str] = []
        with self._connections(only) as connections:
            if only:
                picture = readers.Picture(None, map(connections.get, reversed(self._among(only))), suffix)
            else:
                more = reversed(self.targets)
                picture = api.picture(connections, suffix, more_targets=more, on_unreachable=unreachable.append)
            yield picture, unreachable

    def sandboxes(self, only: Sequence[str] = ()) -> list[str]:
        """Returns the suffixes of the sandboxes that have state, or tables in a target that can be reached."""
        found: set[str] = set()
        with self._connections(only) as connections:
            if not only and (state := connections.state()):
                found |= {it.suffix for it in readers.environments(state.conn) if it.suffix}
            for name in self._among(only) if only else self.targets:
                with suppress(BollhavError):  # the picture says that it is down
                    found |= readers.sandboxes_in(connections.get(name))
        return sorted(found)

    def _among(self, names: Sequence[str]) -> list[str]:
        return [name for name in names if name in self.targets]

    def _connections(self, only: Sequence[str]) -> Connections:
        if only and not self._among(only):
            raise DefinitionError(f"the page has not been given the connection {only[0]!r}; {self.advice}")
        if not self.openers:
            raise DefinitionError(f"the page has no database to read; {self.advice}")
        return Connections({name: partial(_impatient, opener) for name, opener in self.openers.items()})


def _impatient(opener: Opener) -> Any:
    """Opens a connection that soon gives up on a lock. Each open tab asks again, so waiting requests would pile up."""
    conn = opener()
    if isinstance(conn, psycopg.Connection) and not settle(conn):  # a pooled session is not ours to change
        conn.execute("SET lock_timeout = '4s'")
    return conn

"""With no READ_COMMITTED_SNAPSHOT, the table is locked only while a window is published.

Babelfish's readers always take snapshots. There the backend is told that they do not, and the tests go by the moment
at which it asks for the lock.
"""

from dataclasses import replace

import pytest

from bollhav.mssql import catalog
from bollhav.mssql.backend import MssqlBackend
from tests.contract.kit import APPEND, RECREATE, UPSERT, execute, giving, rows_at
from tests.contract.test_transactions import by_hand
from tests.kit import day


@pytest.fixture
def db(sql_server, monkeypatch):
    if sql_server.is_babelfish:
        facts = catalog.server_facts
        monkeypatch.setattr(catalog, "server_facts", lambda run: replace(facts(run), reads_snapshots=False))
    else:
        sql_server.sql("ALTER DATABASE CURRENT SET READ_COMMITTED_SNAPSHOT OFF WITH ROLLBACK IMMEDIATE")
    sql_server.sql("SET LOCK_TIMEOUT 2000")
    return sql_server


@pytest.fixture
def events(monkeypatch):
    """What happens in order: each lock of a table, each query that is run, and whatever a test adds."""
    events, send, insert_query = [], MssqlBackend.execute, MssqlBackend.insert_query

    def execute(self, sql):
        if "TABLOCKX" in sql:
            events.append("lock")
            if self.server.is_babelfish:  # it has no such hint
                return 0
        return send(self, sql)

    def query(self, *arguments):
        events.append("query")
        return insert_query(self, *arguments)

    monkeypatch.setattr(MssqlBackend, "execute", execute)
    monkeypatch.setattr(MssqlBackend, "insert_query", query)
    return events


@pytest.mark.parametrize(
    ("keywords", "after"),
    [
        ({"mode": RECREATE}, [2, 3]),
        ({"mode": UPSERT}, [1, 2, 3]),
        ({"mode": APPEND, "chunk": None}, [1, 2, 3]),
        ({"chunk": None}, [2, 3]),
        ({"chunk": None, "target": {"truncate_table": True}}, [2, 3]),
    ],
)
def test_readers_see_the_old_rows_for_as_long_as_the_body_runs(db, events, keywords, after):
    def read(run, interval):
        for number in (2, 3):
            yield rows_at(interval, number)
            events.append(db.values())

    db.load(db.model(**keywords))
    events.clear()
    db.load(db.model(**keywords, read=read))
    assert events == [[1], [1], "lock"]
    assert db.values() == after


def test_a_query_runs_before_the_lock_is_taken(db, events):
    db.load(db.model(mode=RECREATE))
    events.clear()
    db.load(db.model(mode=RECREATE, query_builder="SELECT {{ since }} AS at, 2 AS n"))
    assert (events, db.values()) == (["query", "lock"], [2])


def test_a_window_that_now_has_no_rows_loses_its_old_ones(db, events):
    db.load(db.model(mode=RECREATE))
    db.load(db.model(mode=RECREATE, read=giving()))
    assert db.values() == []


def test_what_reads_its_own_table_finds_the_window_empty_as_on_any_database(db, events):
    query = "SELECT {{ since }} AS at, COUNT(*) + 10 AS n FROM s.t"

    def read(run, interval):
        return rows_at(interval, 20 + sum(frame.num_rows for frame in run.query("SELECT n FROM s.t")))

    db.load(db.model(mode=RECREATE, begin=day(2)))
    db.load(db.model(mode=RECREATE, begin=day(2), query_builder=query))
    assert db.values() == [10]
    db.load(db.model(mode=RECREATE, begin=day(2), read=read))
    assert db.values() == [20]


def test_rows_that_a_body_inserts_itself_are_kept(db, events):
    def insert(conn, number):
        execute(conn, f"INSERT INTO s.t (at, n) VALUES ('{day(0).isoformat()}', {number})")

    def read(run, interval):
        insert(run.conn, 2)
        return rows_at(interval, 3)

    def body(run, interval, conn):
        insert(conn, 4)
        db.write(conn, run, rows_at(interval, 5))

    db.load(db.model(mode=RECREATE), now=day(1))
    db.load(db.model(mode=RECREATE, read=read), now=day(1))
    assert db.values() == [2, 3]
    with db.own_connection() as conn:
        by_hand(db.model(mode=RECREATE), conn, body)
    assert db.values() == [4, 5]


@pytest.mark.parametrize("mode", [APPEND, UPSERT, RECREATE])
def test_a_hand_written_body_locks_when_its_write_has_all_of_its_frames(db, events, mode):
    def frames(interval):
        for number in (1, 2):
            yield rows_at(interval, number)
            events.append(db.values())

    with db.own_connection() as conn:
        by_hand(db.model(mode=mode), conn, lambda run, interval, conn: db.write(conn, run, frames(interval)))
    assert (events, db.values()) == ([[], [], "lock"], [1, 2])

"""A fault at each step of a unit. The chaos suite does the same with real processes, at random."""

import itertools
import threading
from dataclasses import replace

import psycopg
import pytest

from bollhav.model import Batch, StateMode, TimeChunking, WriteMode
from bollhav.postgres.backend import PostgresBackend
from tests.kit import Warehouse, day, model, one_row


def two_frames(run, interval):
    yield one_row(run, interval)
    yield one_row(run, interval)


@pytest.fixture
def at_statement(monkeypatch):
    """Calls a function before the main thread's n-th statement. Returns a list that is filled once it has."""

    def arm(number, fault):
        counter, fired = itertools.count(), []

        def counted(real):
            def statement(*arguments):
                if threading.current_thread() is threading.main_thread() and next(counter) == number:
                    fired.append(fault())
                return real(*arguments)

            return statement

        for method in ("execute", "rows", "bound"):
            monkeypatch.setattr(PostgresBackend, method, counted(getattr(PostgresBackend, method)))
        return fired

    return arm


def terminate(dw, dsn):
    dw.sql(
        "SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity "
        "WHERE datname = current_database() AND application_name = 'bollhav'",
        dsn=dsn,
    )


@pytest.mark.parametrize("lost", ["target", "state", "both"])
def test_a_connection_lost_before_any_statement_doubles_and_loses_nothing(any_dw, at_statement, monkeypatch, lost):
    it = model(read=two_frames)
    dsns = {"target": [any_dw.dsn], "state": [any_dw.state_dsn], "both": [any_dw.dsn, any_dw.state_dsn]}[lost]
    any_dw.load(it, now=day(1))
    for number in itertools.count():
        fired = at_statement(number, lambda: [terminate(any_dw, dsn) for dsn in dsns])
        any_dw.run(it, now=day(number + 2))
        monkeypatch.undo()
        any_dw.load(it, now=day(number + 2))
        if not fired:
            break
    assert number > 8
    assert any_dw.loaded() == sorted([day(n) for n in range(number + 2)] * 2)
    assert set(any_dw.state()) == {"applied"}


@pytest.mark.parametrize("target", [{}, {"write_mode": WriteMode.RECREATE_PARTITION}], ids=["append", "replace"])
def test_a_frozen_worker_that_wakes_after_another_took_its_window(dsn, postgres, at_statement, monkeypatch, target):
    dw, it = Warehouse(dsn, postgres.create_database()), model(read=two_frames, target=target)
    successors = []

    def lose_the_lock_and_be_overtaken(now):
        terminate(dw, dw.state_dsn)
        successors.append(threading.Thread(target=Warehouse(dw.dsn, dw.state_dsn).load, args=[it], kwargs={"now": now}))
        successors[-1].start()
        successors[-1].join(0.4)  # it may have to wait for our open transaction

    dw.load(it, now=day(1))
    for number in itertools.count():
        fired = at_statement(number, lambda now=day(number + 2): lose_the_lock_and_be_overtaken(now))  # noqa: B008
        dw.run(it, now=day(number + 2))
        monkeypatch.undo()
        if not fired:
            break
        successors[-1].join()
    assert dw.loaded() == sorted([day(n) for n in range(number + 2)] * 2)


@pytest.mark.parametrize("mode", [StateMode.BULLDOZER, StateMode.TORCH])
def test_a_unit_that_is_reset_while_it_runs_rolls_back(any_dw, mode):
    def reset_meanwhile(run, interval):
        other = Warehouse(*any_dw.dsns.values())
        assert other.load(model(), now=day(1), state_mode=mode)["dw.s.t"].elsewhere == 1
        return one_row(run, interval)

    any_dw.load(model(read=reset_meanwhile), now=day(1))
    assert (any_dw.loaded(), any_dw.state()) == ([], ["pending"])


@pytest.mark.parametrize("statement", ["COMMIT", "ROLLBACK", "ROLLBACK; BEGIN"])
def test_a_body_that_ends_the_transaction_lands_nothing(any_dw, statement):
    def read(run, interval):
        yield one_row(run, interval)
        try:
            run.conn.execute(statement)
        except psycopg.Error as error:
            assert "must not commit" in str(error)
        yield one_row(run, interval)

    assert "must not commit" in any_dw.error(model(read=read), now=day(1))
    assert (any_dw.loaded(), any_dw.state()) == ([], ["error"])


def test_windows_land_though_their_prepared_statements_are_taken_away(dw):
    def read(run, window):
        if window.since == day(30):
            run.host.data.conn.execute("DEALLOCATE ALL")
        return [{"at": window.since, "n": 1}]

    one_by_one = replace(model(read=read), batching=Batch(TimeChunking("@daily"), together=1))
    dw.load(one_by_one, now=day(40))
    assert dw.loaded() == [day(n) for n in range(40)]
    assert set(dw.state()) == {"applied"}

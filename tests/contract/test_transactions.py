import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from bollhav.errors import TargetError
from bollhav.model import ModelRun, TZInterval, execute_lifecycle, model_lifecycle
from tests.contract.kit import APPEND, RECREATE, UPSERT, execute, giving, rows_at
from tests.kit import day

FIRST_DAY = TZInterval(day(0), day(1))


def by_hand(model, conn, body):
    """Runs `body(run, interval, conn)` as a user's own pipeline would."""
    unit = execute_lifecycle(lambda run, interval, data_conn: body(run, interval, data_conn))

    @model_lifecycle
    def run_model(run, data_conn):
        for interval in run.intervals:
            unit(run, interval, data_conn)

    run_model(ModelRun(model, FIRST_DAY), conn)


@pytest.mark.parametrize("mode", [APPEND, UPSERT, RECREATE])
def test_several_writes_are_one_unit_that_readers_see_whole(db, staging, mode):
    if db.backend.changes_block_readers and not staging:
        pytest.skip("this reader would wait for the commit")
    seen = []

    def body(run, interval, conn):
        for number in (1, 2):
            db.write(conn, run, rows_at(interval, number))
            seen.append(db.values())

    with db.own_connection() as conn:
        by_hand(db.model(mode=mode, target=staging), conn, body)
    assert seen == [[], []]
    assert db.values() == [1, 2]


def test_readers_see_the_old_window_while_it_is_replaced(db):
    db.load(db.model(mode=RECREATE))
    seen = []

    def read(run, interval):
        yield rows_at(interval, 2)
        seen.extend(db.values())

    db.load(db.model(mode=RECREATE, read=read))
    assert (seen, db.values()) == ([1], [2])


def test_a_body_reads_what_it_wrote_and_its_own_statements_roll_back_with_it(db):
    def body(run, interval, conn):
        db.write(conn, run, rows_at(interval, 1))
        execute(conn, "INSERT INTO s.t (at, n) SELECT at, n + 1 FROM s.t")
        raise RuntimeError(sum(frame.num_rows for frame in run.query("SELECT n FROM s.t")))

    with db.own_connection() as conn, pytest.raises(RuntimeError, match="2"):
        by_hand(db.model(mode=UPSERT), conn, body)
    assert db.values() == []


@pytest.mark.parametrize("ending", ["COMMIT", "ROLLBACK", "commit()", "rollback()"])
@pytest.mark.parametrize("writes_on", [False, True])
def test_a_body_that_ends_the_transaction_lands_all_or_nothing(db, ending, writes_on):
    def read(run, interval):
        yield rows_at(interval, 1)
        getattr(run.conn, ending[:-2])() if ending.islower() else execute(run.conn, ending)
        if writes_on:
            yield rows_at(interval, 2)

    report, whole = db.run(db.model(read=read)), [1, 2][: 1 + writes_on]
    assert db.values() == (whole if report.ok else [])
    assert report.ok or "must not commit" in report.failures[0].message
    db.load(db.model(read=giving(whole)))
    assert db.values() == whole


def test_a_body_that_swallows_a_failed_write_does_not_pass_for_done(db):
    def body(run, interval, conn):
        db.write(conn, run, rows_at(interval, 1))
        with pytest.raises(ValueError, match="column 'n'"):
            db.write(conn, run, rows_at(interval, "many"))

    with db.own_connection() as conn, pytest.raises(ValueError, match="column 'n'"):
        by_hand(db.model(), conn, body)
    assert db.values() == []


def test_a_connection_out_of_autocommit_works_and_is_handed_back_so(db):
    with db.own_connection(autocommit=False) as conn:
        by_hand(db.model(), conn, lambda run, interval, conn: db.write(conn, run, rows_at(interval, 1)))
        assert db.values() == [1]
        execute(conn, "DELETE FROM s.t")
        conn.rollback()
    assert db.values() == [1]


def test_a_users_open_transaction_is_refused_and_left_alone(db):
    db.prepare("CREATE TABLE s.mine (n INT)")
    with db.own_connection() as conn:
        execute(conn, "BEGIN TRANSACTION; INSERT INTO s.mine VALUES (1)")
        with pytest.raises(TargetError, match="open transaction"):
            by_hand(db.model(), conn, lambda *_: None)
        execute(conn, "COMMIT")
    assert db.values(name="mine") == [1]


def test_write_outside_a_unit_is_a_transaction_of_its_own(db):
    run = ModelRun(db.model(mode=RECREATE))
    with db.own_connection() as conn:
        for number in (1, 2):
            db.write(conn, run, rows_at(FIRST_DAY, number), day(0), day(1))
        with pytest.raises(RuntimeError):
            db.write(conn, run, giving([3], RuntimeError())(run, FIRST_DAY), day(0), day(1))
    assert db.values() == [2]


def together(count, work):
    with ThreadPoolExecutor(count) as pool:
        list(pool.map(work, range(count)))


def test_workers_create_one_schema_and_one_table_at_once(db):
    def work(number):
        db.load(db.model(), db.model(f"own{number}"), since=day(number), until=day(number + 1), now=day(9))

    together(4, work)
    assert db.values("at") == [day(number) for number in range(4)]
    assert len(db.tables()) == 5


@pytest.mark.parametrize("mode", [APPEND, UPSERT, RECREATE])
def test_workers_on_one_window_land_it_once(db, mode):
    def read(run, interval):
        yield rows_at(interval, 1, 2)
        time.sleep(0.1)

    db.load(db.model(mode=mode, read=giving()), now=day(2))
    together(3, lambda _: db.load(db.model(mode=mode, read=read)))
    assert db.values() == [1, 2]


@pytest.mark.parametrize("over", ["rows", "locks"])
def test_a_deadlocks_victim_runs_again(db, over):
    db.prepare(
        "CREATE TABLE s.c0 (n INT)", "CREATE TABLE s.c1 (n INT)", *(f"INSERT INTO s.c{it} VALUES (0)" for it in (0, 1))
    )
    both_hold_one, attempts = threading.Barrier(2, timeout=30), []

    def work(mine):
        def take(run, which):
            if over == "rows":
                execute(run.conn, f"UPDATE s.c{which} SET n = n + 1")
            else:
                run.host.backend(run, None).lock(f"lock {which}")

        def read(run, interval):
            attempts.append(mine)
            yield rows_at(interval, 1)
            take(run, mine)
            if attempts.count(mine) == 1:
                both_hold_one.wait()
            take(run, 1 - mine)

        db.load(db.model(f"t{mine}", read=read))

    together(2, work)
    assert len(attempts) >= 3
    assert db.values(name="t0") == db.values(name="t1") == [1]
    assert db.values(name="c0") == db.values(name="c1") == [2 * (over == "rows")]


@pytest.fixture
def blocked(db):
    """A model whose statement waits for as long as the test lasts."""
    db.prepare("CREATE TABLE s.held (n INT)", "INSERT INTO s.held VALUES (0)")

    def read(run, interval):
        yield rows_at(interval, 1)
        waiting.set()
        run.host.backend(run, None).execute("UPDATE s.held SET n = 2")

    waiting = threading.Event()
    with db.backend.transaction():
        db.sql("UPDATE s.held SET n = 1")
        yield db.model(read=read), waiting
    assert not waiting.is_set() or db.values() == []


def test_stopping_a_run_ends_its_statement_and_leaves_the_window_owed(db, blocked):
    if db.is_babelfish and db.library == "pyodbc":
        pytest.skip("Babelfish heeds no cancellation while a statement waits")
    model, waiting = blocked
    running = ThreadPoolExecutor(1).submit(db.run, model)
    assert waiting.wait(30)
    time.sleep(0.3)
    db.context.stop()
    report = running.result(30)
    assert report.models["dw.s.t"].left and not report.failures


def test_a_timeout_by_signal_interrupts_a_statement(db, blocked, request):
    if db.library == "pyodbc":
        pytest.skip("pyodbc runs no signal handler until the server has answered")
    model, waiting = blocked

    def interrupt():
        waiting.wait(30)
        time.sleep(0.3)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)

    # A background job starts with SIGINT ignored.
    request.addfinalizer(
        partial(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
    )
    threading.Thread(target=interrupt).start()
    with pytest.raises(KeyboardInterrupt):
        db.run(model)

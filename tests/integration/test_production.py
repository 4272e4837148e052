"""Life in production: other people's sessions, narrow roles, poolers, and text that nobody planned for."""

import os
import shutil
import subprocess
import tempfile
import threading
import time
import uuid
from pathlib import Path

import psycopg
import pytest
from psycopg.conninfo import conninfo_to_dict, make_conninfo

from bollhav.model import Source, Staging, StateMode, UpstreamContract, WriteMode
from bollhav.postgres.connection import connect, shares_sessions
from harness.postgres import free_port
from tests.kit import KEYED, Warehouse, day, days, model, on, one_row

UPSERT = {"write_mode": WriteMode.UPSERT_NO_DELETE, "columns": KEYED}


def test_an_open_reader_blocks_neither_a_run_nor_a_torch(dw):
    dw.load(model(target=UPSERT))
    impatient = Warehouse(make_conninfo(dw.dsn, options="-c lock_timeout=2s"))
    with psycopg.connect(dw.dsn) as reader:
        reader.execute(f"SELECT FROM {dw.state_table()}, z_bollhav.library, z_bollhav.errors, s.t")
        assert impatient.load(model(target=UPSERT), model("new"), now=day(4))["dw.s.t"].applied == days(3, 4)
        assert impatient.load(model(target=UPSERT), state_mode=StateMode.TORCH)["dw.s.t"].applied == days(0, 3)


def as_new_role(dw, rights):
    role = f"role_{uuid.uuid4().hex}"
    dw.sql(f"CREATE ROLE {role} LOGIN PASSWORD 'secret'")
    for dsn, schema in ((dw.dsn, "s"), (dw.state_dsn, "z_bollhav")):
        dw.sql(f"GRANT USAGE ON SCHEMA {schema} TO {role}", dsn=dsn)
        dw.sql(f"GRANT {rights} ON ALL TABLES IN SCHEMA {schema} TO {role}", dsn=dsn)
        dw.sql(f"GRANT USAGE ON ALL SEQUENCES IN SCHEMA {schema} TO {role}", dsn=dsn)
    return Warehouse(*(make_conninfo(dsn, user=role, password="secret") for dsn in dw.dsns.values()))


def test_a_role_that_cannot_create_works_once_the_objects_exist(any_dw):
    models = model("up", target=UPSERT), model(upstream=[on("up", UpstreamContract.THROUGH)])
    any_dw.load(*models)
    assert as_new_role(any_dw, "SELECT, INSERT, UPDATE, DELETE").load(*models, now=day(4)).totals()["applied"] == 2
    assert as_new_role(any_dw, "SELECT").plan(*models, now=day(5)).totals()["applied"] == 2


def test_waiting_for_a_lock_has_a_limit_that_the_user_can_choose(dw):
    seen = []
    asks = model(read=lambda run, interval: seen.append(run.conn.execute("SHOW lock_timeout").fetchone()[0]) or [])
    dw.load(asks, now=day(1))
    Warehouse(make_conninfo(dw.dsn, options="-c lock_timeout=3s")).load(asks, now=day(2))
    assert seen == ["10min", "3s"]


@pytest.fixture
def pooled(postgres):
    """Turns a DSN into one that goes through PgBouncer in the given mode."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    if program is None:
        pytest.skip("PgBouncer is not installed")
    folder, processes = Path(tempfile.mkdtemp()), []
    folder.chmod(0o755)

    def through(dsn, mode):
        port = free_port()
        (folder / "users").write_text(f'"postgres" "{postgres.password}"\n')
        (folder / "ini").write_text(
            f"[databases]\n* = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\n"
            f"listen_port = {port}\nunix_socket_dir =\nauth_type = plain\nauth_file = users\npool_mode = {mode}\n"
        )
        user = "nobody" if os.geteuid() == 0 else None
        processes.append(subprocess.Popen([program, "-q", "ini"], cwd=folder, user=user))
        dsn = make_conninfo(dsn, port=port)
        for _ in range(100):
            try:
                psycopg.connect(dsn).close()
                return dsn
            except psycopg.OperationalError:
                time.sleep(0.05)
        raise TimeoutError("PgBouncer did not start")

    yield through
    for process in processes:
        process.kill()
        process.wait()
    shutil.rmtree(folder)


def test_state_through_a_transaction_pooler_is_refused(dw, pooled):
    assert "transaction mode" in Warehouse(pooled(dw.dsn, "transaction")).error(model())
    assert (
        dw.schemas() == {"z_bollhav"} and "transaction mode" in dw.sql("SELECT failure FROM z_bollhav.last_runs")[0][0]
    )


def test_a_transaction_pooler_is_noticed_every_time_among_other_clients(dw, pooled):
    dsn, done = pooled(dw.dsn, "transaction"), threading.Event()

    def keep_busy():
        with connect(dsn) as conn:
            while not done.is_set():
                conn.execute("SELECT pg_sleep(0.001)")

    def probe():
        with connect(dsn) as conn:
            return shares_sessions(conn)

    others = [threading.Thread(target=keep_busy) for _ in range(3)]
    for thread in others:
        thread.start()
    try:
        assert [probe() for _ in range(200)].count(False) == 0
    finally:
        done.set()
        for thread in others:
            thread.join()


def test_state_through_a_session_pooler_works(dw, pooled):
    assert Warehouse(pooled(dw.dsn, "session")).load(model())["dw.s.t"].applied == days(0, 3)


def test_the_target_may_be_behind_a_transaction_pooler(dw, pooled):
    models = [model(f"m{number}", target=UPSERT if number % 2 else {}) for number in range(8)]
    behind = Warehouse(pooled(dw.dsn, "transaction"), dw.dsn)
    assert [behind.load(*models, now=day(now)).totals()["applied"] for now in (3, 4)] == [24, 8]


class Unprintable(Exception):
    def __str__(self):
        raise ValueError


@pytest.mark.parametrize(
    "error", [OSError("a\0b"), OSError("\udc80"), OSError("x" * 30_000_000), Unprintable()], ids=range(4)
)
def test_any_failure_can_be_recorded(dw, error):
    def read(run, interval):
        raise error

    dw.run(model(read=read), now=day(1))
    assert dw.state() == ["error"]
    [(kind, size)] = dw.sql("SELECT error_type, length(error_message) + length(traceback) FROM z_bollhav.errors")
    assert (kind, 0 < size < 50_000) == (type(error).__name__, True)


def test_a_password_is_masked_however_it_is_spelled(dw):
    password = conninfo_to_dict(dw.dsn)["password"]

    def read(run, interval):
        raise OSError(f"{password} mssql://sa:p%40ss/w@db PWD={{a;b}};x password='it\\'s' user=me")

    assert dw.error(model(read=read)) == "*** mssql://sa:***@db PWD=***;x password=*** user=me"


@pytest.mark.parametrize("dsn", ["hunter22 oops", "postgresql://me:hun@ter22@127.0.0.1:1/db"])
def test_a_dsn_that_does_not_parse_is_not_repeated(dsn):
    message = Warehouse(dsn).error(model())
    assert "TARGET_DSN" in message
    assert "ter22" not in message


@pytest.mark.parametrize("name", ['a"b', "a'b", "50% {x} $1", "[a] & b", "Заказы за день", "a.b", "x" * 63])
def test_any_name_stays_text(any_dw, name):
    awkward = {"schema": name[:40], "catalog": name}
    up = model(name, target=awkward)
    down = model(upstream=[Source(up.name, contract=UpstreamContract.WHOLE)], read=one_row)
    assert any_dw.load(up, down, schema_suffix="å-1").totals()["applied"] == 6
    assert any_dw.load(up, down, schema_suffix="å-1", state_mode=StateMode.TORCH).totals()["applied"] == 6


def test_a_minutely_contract_from_1970_is_refused_before_anything_is_written(dw):
    assert "more than 1,000,000 windows" in dw.error(model(chunk="@minutely", begin=day(-19723)))
    assert dw.sql("SELECT count(*) FROM z_bollhav.library") == [(0,)]


@pytest.mark.parametrize("staging", [None, Staging(), Staging("side", "temp_")])
def test_staging_touches_no_table_of_the_users_or_of_another_worker(dw, staging):
    dw.sql(
        "CREATE SCHEMA s; CREATE SCHEMA side; CREATE TABLE s.temp_t AS SELECT 7; CREATE TABLE side.temp_t AS SELECT 7"
    )
    target = {**UPSERT, "staging": staging}

    def while_another_worker_runs(run, interval):
        yield one_row(run, interval)
        assert Warehouse(dw.dsn).load(model(target=target))["dw.s.t"].applied == days(1, 3)

    dw.load(model(target=target, read=while_another_worker_runs))
    assert dw.loaded() == [day(0), day(1), day(2)]
    assert dw.sql("TABLE s.temp_t UNION ALL TABLE side.temp_t") == [(7,), (7,)]

"""Postgres as others have set it up: timeouts on idle sessions, and encodings other than UTF-8."""

import time

import pytest

from bollhav.postgres import PostgresColumn, PostgresType
from tests.kit import COLUMNS, Warehouse, day, model, one_row


def set_for_the_database(dw, setting):
    dw.sql(f'ALTER DATABASE "{dw.dsn.rpartition("/")[2]}" SET {setting}')


@pytest.mark.parametrize("setting", ["idle_in_transaction_session_timeout", "idle_session_timeout"])
def test_a_read_may_take_longer_than_the_server_lets_a_session_idle(dw, postgres, setting):
    def read(run, interval):
        source = run.source_conn("SOURCE")
        time.sleep(1.5)
        return [{"at": interval.since, "n": source.execute("SELECT 1").fetchone()[0]}]

    state = Warehouse(postgres.create_database())
    for database in (dw, state):
        set_for_the_database(database, f"{setting} = '1s'")
    both = Warehouse(dw.dsn, state.dsn)
    both.dsns["SOURCE"] = dw.dsn
    both.load(model(read=read), now=day(1))
    assert (both.loaded(), both.state()) == ([day(0)], ["applied"])


def test_a_source_connection_does_not_wait_for_a_lock_for_ever(dw):
    seen = []

    def read(run, interval):
        seen.append(run.source_conn("SOURCE").execute("SHOW lock_timeout").fetchone()[0])
        return one_row(run, interval)

    dw.dsns["SOURCE"] = dw.dsn
    dw.load(model(read=read), now=day(1))
    assert seen == ["10min"]


@pytest.mark.parametrize(
    ("encoding", "stored"), [("LATIN1", r"5 \u20ac för"), ("SQL_ASCII", r"5 \u20ac f\xf6r"), ("WIN1252", "5 € för")]
)
def test_what_the_servers_encoding_lacks_is_escaped_in_errors_and_descriptions(dw, postgres, encoding, stored):
    def read(run, interval):
        raise RuntimeError("5 € för")

    dw.sql(f"CREATE DATABASE {encoding} ENCODING '{encoding}' TEMPLATE template0")
    old = Warehouse(f"{postgres.dsn(encoding.lower())}?client_encoding=utf8")
    columns = (COLUMNS[0], PostgresColumn("n", data_type=PostgresType.INTEGER, description="5 € för"))
    old.run(model(read=read, description="5 € för", target={"columns": columns}), now=day(1))
    assert old.sql("SELECT error_message FROM z_bollhav.errors") == [(stored,)]
    assert old.sql("SELECT metadata ->> 'description' FROM z_bollhav.library") == [(stored,)]
    assert old.sql("SELECT col_description('s.t'::regclass, 2)") == [(stored,)]
    old.load(model(description="5 € för"), now=day(1))
    assert old.loaded() == [day(0)]

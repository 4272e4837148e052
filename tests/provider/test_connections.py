"""From Airflow's connections to the drivers, and to OpenLineage."""

import json
import os

import psycopg
import pytest

from airflow_provider_bollhav import BollhavPostgresHook, BollhavStateHook
from airflow_provider_bollhav.runtime import connections
from bollhav.errors import DefinitionError
from harness import airflow_home
from tests.kit import day


def test_the_hook_gives_autocommit_and_tuples_and_keeps_the_users_extras(dsn, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_PG", f"{dsn}?cursor=dictcursor&connect_timeout=7")
    with BollhavPostgresHook("pg").connect() as conn:
        assert (conn.autocommit, conn.execute("SELECT 1").fetchone()) == (True, (1,))
        assert conn.info.get_parameters().items() >= {"connect_timeout": "7", "keepalives_idle": "30"}.items()
    assert BollhavPostgresHook("pg").get_first("SELECT 1 AS one") == {"one": 1}


def test_an_unknown_extra_is_named_in_the_report(project, run, dw, monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_DW", f"{dw.dsn}?ssl_mode=require")
    project.define("t = model()", 'dag = factory().stateless(ID, schedule="@daily")')
    assert "ssl_mode" in run(day(1), ends="failed").report("s.t")["models"][0]["errors"][0]


def test_the_connections_type_picks_the_hook(monkeypatch):
    monkeypatch.setenv("AIRFLOW_CONN_SERVER", "mssql://sa:secret@127.0.0.1/dw?no_such_option=1")
    monkeypatch.setenv("AIRFLOW_CONN_OTHER", "mysql://127.0.0.1/dw")
    with pytest.raises(DefinitionError, match="there is no option 'no_such_option'"):
        connections.connect("server")
    with pytest.raises(DefinitionError, match="state lives in Postgres"):
        BollhavStateHook("server").connect()
    with pytest.raises(DefinitionError, match="use postgres, mssql or odbc"):
        connections.connect("other")


def test_a_dsn_for_another_process_reads_back_in_either_database(monkeypatch):
    from bollhav.mssql.settings import from_dsn

    fields = {"host": "127.0.0.1", "login": "a b", "password": "p@ss/w:rd?", "schema": "d w"}
    extra = {"cursor": "dictcursor", "options": "-c jit=off"}
    monkeypatch.setenv("AIRFLOW_CONN_PG", json.dumps({"conn_type": "postgres", **fields, "extra": extra}))
    monkeypatch.setenv("AIRFLOW_CONN_MS", json.dumps({"conn_type": "mssql", **fields}))
    common = {"user": "a b", "password": "p@ss/w:rd?"}
    postgres = {**common, "host": "127.0.0.1", "dbname": "d w", "options": "-c jit=off"}
    assert psycopg.conninfo.conninfo_to_dict(connections.dsn("pg")) == postgres
    assert from_dsn(connections.dsn("ms")) == {**common, "server": "127.0.0.1", "port": "1433", "database": "d w"}


def test_openlineage_hears_which_tables_were_read_and_written(airflow_database, project, dw, postgres, tmp_path):
    project.write('a = model("a"); b = model("b", **sum_of("a"))', 'dag = factory().stateless(ID, schedule="@daily")')
    transport = {"type": "file", "log_file_path": str(tmp_path / "events"), "append": True}
    env = {
        **os.environ,
        "PYTHONPATH": str(airflow_home.EXAMPLES.parent),
        "AIRFLOW__OPENLINEAGE__DISABLED": "False",
        "AIRFLOW__OPENLINEAGE__TRANSPORT": json.dumps(transport),
    }
    airflow_home.run_cli("dags", "test", project.name, "2024-01-02", env=env)
    events = [json.loads(line) for line in (tmp_path / "events").read_text().splitlines()]
    [done] = [it for it in events if it["eventType"] == "COMPLETE" and it["job"]["name"].endswith(".s.b")]
    place, database = f"postgres://127.0.0.1:{postgres.port}", dw.dsn.rpartition("/")[2]
    assert [(it["namespace"], it["name"]) for it in done["inputs"]] == [(place, f"{database}.s.a")]
    assert [(it["namespace"], it["name"]) for it in done["outputs"]] == [(place, f"{database}.s.b")]
    assert [field["name"] for field in done["outputs"][0]["facets"]["schema"]["fields"]] == ["at", "n"]

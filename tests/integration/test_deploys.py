"""Edits that meet a failure, another edit, rows from before the model's time, or a worker with the old code."""

import pytest

from bollhav.engine import agenda
from bollhav.engine.redo import Redo
from bollhav.engine.transaction import Committer
from bollhav.model import Materialization, WriteMode, mirror
from bollhav.postgres import PostgresColumn, PostgresType
from bollhav.postgres.backend import PostgresBackend
from tests.kit import BEGIN, COLUMNS, KEYED, day, model

WITHIN = "WHERE at >= {{ since }} AND at < {{ until }}"
REPLACES = {"write_mode": WriteMode.RECREATE_PARTITION}
UPSERTS = {"write_mode": WriteMode.UPSERT_NO_DELETE, "columns": KEYED}


def numbers(dw, name="t"):
    return [n for (n,) in dw.sql(f"SELECT n FROM s.{name} ORDER BY at")]


def raw():
    return model("raw", read=lambda run, interval: [{"at": interval.since, "n": interval.since.day}])


def reader(values="at, n", more="", *, of="raw", target=REPLACES, **keywords):
    query = f"SELECT {values} FROM {{{{ ref('s.{of}') }}}} {WITHIN} {more}"
    return model(query_builder=query, target=target, **keywords)


def view(name, of, values="at, n"):
    query = f"SELECT {values} FROM {{{{ ref('s.{of}') }}}}"
    return model(name, None, materialization=Materialization.VIEW, query_builder=query, state=None)


def meanwhile(monkeypatch, owner, name, other_worker):
    """Lets another worker make a whole run just before the next call of a function."""
    real = getattr(owner, name)

    def after_the_other(*arguments, **keywords):
        monkeypatch.setattr(owner, name, real)
        other_worker()
        return real(*arguments, **keywords)

    monkeypatch.setattr(owner, name, after_the_other)


@pytest.mark.parametrize("target", [REPLACES, UPSERTS])
def test_old_code_that_has_begun_lands_nothing_once_the_new_code_is_entered(dw, monkeypatch, target):
    old, new = reader(target=target), reader("at, n * 10 AS n", "AND n < 3", target=target)
    dw.load(raw(), old, now=day(2))
    dw.load(raw(), old, tags="[raw]")
    meanwhile(monkeypatch, Redo, "for_changes", lambda: dw.load(raw(), new, now=day(2)))
    dw.run(raw(), old, tags="[t]")
    dw.load(raw(), new)
    assert numbers(dw) == [10, 20]


def test_a_first_window_that_old_code_lands_during_a_deploy_is_built_again(dw, monkeypatch):
    old, new = reader(), reader("at, n * 10 AS n")
    dw.load(raw(), old, tags="[t]")
    meanwhile(monkeypatch, agenda, "open_table", lambda: dw.load(raw(), old))
    dw.load(raw(), new, tags="[t]")
    assert numbers(dw) == [10, 20, 30]


def test_old_code_does_not_add_a_column_again_that_the_new_code_has_just_renamed(dw, monkeypatch):
    renamed = COLUMNS[0], PostgresColumn("m", data_type=PostgresType.INTEGER, renamed_from="n")
    new = model(read=lambda run, interval: [{"at": interval.since, "m": 2}], target={"columns": renamed})
    dw.load(model(), now=day(2))
    errors = []
    meanwhile(monkeypatch, Redo, "for_changes", lambda: errors.append(dw.error(model())))
    dw.load(new)
    assert "as if newer code had renamed it" in errors[0]
    assert dw.sql("SELECT * FROM s.t ORDER BY at") == [(day(0), 1), (day(1), 1), (day(2), 2)]


def test_old_code_does_not_make_a_table_again_that_the_new_code_has_just_renamed(dw, monkeypatch):
    dw.load(model(state=None), now=day(1))
    new = model("u", state=None, renamed_from="s.t")
    meanwhile(monkeypatch, agenda, "describe_target", lambda: dw.load(new, now=day(1)))
    assert dw.run(model(state=None), now=day(2)).failures == []
    assert dw.sql("SELECT to_regclass('s.t'), (SELECT count(*) FROM s.u)") == [(None, 1)]


def test_old_code_skips_no_change_of_an_input_that_has_just_been_renamed(dw):
    def source(name, number, **keywords):
        rows = lambda run, interval: [{"at": interval.since, "n": number}]  # noqa: E731
        return model(name, read=rows, target=REPLACES, state=None, **keywords)

    old, new = source("raw", 1), source("orders", 2, renamed_from="s.raw")
    dw.load(old, reader(state=None), now=day(2))
    dw.load(source("raw", 2), now=day(2))
    dw.load(new, now=day(3))
    dw.run(old, reader(state=None), tags="[t]", now=day(2))
    dw.load(new, reader(of="orders", state=None), now=day(3))
    assert numbers(dw) == [2, 2]


def test_readers_follow_an_edited_view_that_could_not_be_made_at_first(dw, monkeypatch):
    above = view("top", "low"), reader(of="top")
    dw.load(raw(), view("low", "raw"), *above)
    edited, replace_view = view("low", "raw", "at, n * 10 AS n"), PostgresBackend.replace_view

    def is_locked(backend, table, *arguments):
        if table.name == "low":
            raise TimeoutError("a report is reading it")
        replace_view(backend, table, *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(PostgresBackend, "replace_view", is_locked)
        assert not dw.run(raw(), edited, *above).ok
    dw.load(raw(), edited, *above)
    assert numbers(dw) == [10, 20, 30]


def test_an_edit_deletes_no_row_that_an_upsert_table_had_before_the_model(dw):
    dw.sql("CREATE SCHEMA s; CREATE TABLE s.t (at timestamptz PRIMARY KEY, n int)")
    dw.sql("INSERT INTO s.t VALUES (%s, 99)", day(-400))
    dw.load(raw(), reader(target=UPSERTS), mark_applied=True, tags="[t]", since=BEGIN, until=day(3))
    dw.load(raw(), reader(target=UPSERTS))
    edited = reader("at, n * 10 AS n", target=UPSERTS)
    assert "earlier definition" in dw.load(raw(), edited)["dw.s.t"].notes[0]
    dw.load(raw(), edited, history="rebuild")
    assert numbers(dw) == [99, 10, 20, 30]


def test_an_edited_upsert_whose_begin_has_moved_awaits_a_decision(dw):
    dw.load(raw(), reader(target=UPSERTS))
    report = dw.load(raw(), reader(more="AND n < 3", target=UPSERTS, begin=day(1)))
    assert "earlier definition" in report["dw.s.t"].notes[0]
    assert numbers(dw) == [1, 2, 3]


def test_an_upsert_loses_its_old_rows_though_its_key_is_widened_in_mid_rebuild(dw):
    def keyed_by(kind, more=""):
        columns = COLUMNS[0], PostgresColumn("n", data_type=kind, primary_key=True)
        return reader(more=more, target={**UPSERTS, "columns": columns})

    dw.load(raw(), keyed_by(PostgresType.INTEGER))
    dw.load(raw(), keyed_by(PostgresType.INTEGER, "AND n > 1"), since=day(2), until=day(3))
    dw.load(raw(), keyed_by(PostgresType.BIGINT, "AND n > 1"))
    assert numbers(dw) == [2, 3]


def test_a_mirror_that_is_given_another_source_takes_all_of_that(dw):
    for table, n in (("first", 1), ("second", 2)):
        dw.sql(f"CREATE TABLE {table} (id int PRIMARY KEY, at timestamptz, n int)")
        dw.sql(f"INSERT INTO {table} VALUES (1, %s, {n})", BEGIN)
        copy = mirror(f"public.{table}", schema="s", name="t", changed_at="at", chunk="@daily", begin=BEGIN)
        dw.load(copy, now=day(3 + n))
        assert numbers(dw) == [n]


@pytest.mark.parametrize("target", [{"columns": COLUMNS}, UPSERTS], ids=["appends", "upserts"])
def test_old_code_writes_nothing_in_the_old_type_once_a_column_is_widened(dw, monkeypatch, target):
    """The bytes of a small BIGINT are also those of a NUMERIC zero."""

    def with_n(data_type):
        columns = target["columns"][0], PostgresColumn("n", data_type=data_type)
        return model(read=lambda run, interval: [{"at": interval.since, "n": 7}], target={**target, "columns": columns})

    def new_code_dies_once_it_has_altered_the_table():
        meanwhile(monkeypatch, Redo, "for_changes", lambda: 1 / 0)
        dw.run(new, now=day(1))

    old, new = with_n(PostgresType.BIGINT), with_n(PostgresType.NUMERIC)
    dw.load(old, now=day(1))
    meanwhile(monkeypatch, Committer, "_write_one", new_code_dies_once_it_has_altered_the_table)
    assert dw.run(old).failures == []
    dw.load(new, history="keep")
    assert numbers(dw) == [7, 7, 7]

"""`mirror`, from each kind of database into each."""

from datetime import UTC, date, datetime, time
from decimal import Decimal
from uuid import UUID

import pytest

from bollhav.model import define, mirror
from tests.kit import day, days


@pytest.fixture
def shop(hybrid, source):
    """A source with three orders, and a warehouse that reaches it at SHOP_DSN."""
    kind = source.type("instant")
    source.prepare(f"CREATE TABLE s.orders (id INT PRIMARY KEY, placed_at {kind}, updated_at {kind}, amount INT)")
    hybrid.dsns["SHOP_DSN"] = source.dsn
    for id in (1, 2, 3):
        put(source, id, day(id - 1, 9), day(id - 1, 9), 10 * id)
    return source


def put(source, id, placed_at, updated_at, amount):
    times = ", ".join(source.backend.dialect.instant(it) if it else "NULL" for it in (placed_at, updated_at))
    source.sql(f"DELETE FROM s.orders WHERE id = {id}")
    source.sql(f"INSERT INTO s.orders (id, placed_at, updated_at, amount) VALUES ({id}, {times}, {amount})")


def orders(**keys):
    return mirror("s.orders", **{"dsn_env_var": "SHOP_DSN", "schema": "raw", "changed_at": "updated_at", **keys})


def mart():
    query = """SELECT {{ since }} AS at, SUM(amount) AS amount FROM {{ ref('raw.orders') }}
               WHERE placed_at >= {{ since }} AND placed_at < {{ until }}"""
    return define("s.mart", query=query, chunk="@daily", begin=day(0), partition_on="at")


def copy(db):
    return db.rows("id, amount", "orders", "raw")


@pytest.mark.parametrize("changed_at", ["updated_at", None])
def test_updates_and_deletes_reach_only_the_marts_windows_that_hold_them(hybrid, shop, changed_at):
    project = orders(changed_at=changed_at), mart()
    hybrid.load(*project)
    assert hybrid.rows("at, amount", "mart") == [(day(0), 10), (day(1), 20), (day(2), 30)]
    put(shop, 1, day(0, 9), day(3, 1), 11)
    shop.sql("DELETE FROM s.orders WHERE id = 3")
    report = hybrid.load(*project, now=day(4))
    assert copy(hybrid) == [(1, 11), (2, 20)]
    assert hybrid.rows("at, amount", "mart") == [(day(0), 11), (day(1), 20), (day(2), None), (day(3), None)]
    assert report["s.mart"].applied == days(0, 1) + days(2, 4)
    assert hybrid.load(*project, now=day(4)).totals()["applied"] == 0


def test_the_first_run_takes_all_and_late_commits_are_found(hybrid, shop):
    put(shop, 4, day(0), None, 40)
    put(shop, 5, day(0), day(3, 5), 50)
    hourly = orders(chunk="@hourly", begin=day(2))
    assert len(hybrid.load(hourly)["raw.orders"].outcomes) == 1
    put(shop, 6, day(0), day(2, 23.5), 60)
    put(shop, 7, day(0), day(1), 70)
    hybrid.load(hourly, now=day(3, 1))
    assert [id for id, _ in copy(hybrid)] == [1, 2, 3, 4, 5, 6]
    hybrid.load(hourly, now=day(4))
    assert copy(hybrid) == shop.rows("id, amount", "orders")


def test_a_new_column_is_filled_and_one_that_goes_stops_the_model(hybrid, shop):
    hybrid.load(orders())
    shop.sql("ALTER TABLE s.orders ADD note VARCHAR(5)")
    shop.sql("UPDATE s.orders SET note = 'x'")
    hybrid.load(orders(), now=day(4))
    assert hybrid.values("note", "orders", "raw") == ["x", "x", "x"]
    shop.sql("ALTER TABLE s.orders DROP COLUMN note")
    assert "no longer has the column 'note'" in hybrid.error(orders(), now=day(5))
    hybrid.load(orders(dropped_columns=["note"]), now=day(5))
    assert "note" not in hybrid.describe("orders", "raw").columns


def test_history_keeps_each_version_and_a_delete_closes_the_row(hybrid, shop):
    hybrid.load(orders(history=True))
    put(shop, 1, day(0, 9), day(3, 1), 11)
    shop.sql("DELETE FROM s.orders WHERE id = 3")
    hybrid.load(orders(history=True), now=day(4))
    put(shop, 3, day(2, 9), day(2, 9), 30)  # restored as it was
    hybrid.load(orders(history=True), now=day(5))
    assert sorted(hybrid.rows("id, valid_from, valid_to, amount", "orders", "raw")) == [
        (1, day(0, 9), day(3, 1), 10),
        (1, day(3, 1), None, 11),
        (2, day(1, 9), None, 20),
        (3, day(2, 9), day(4), 30),
        (3, day(5), None, 30),
    ]


def test_values_arrive_exactly(db, source):
    values = {
        "bigint": -(2**63),
        "decimal": Decimal("12345678901234.5678"),
        "float": 0.1,
        "text": "Łódź 😀",
        "bool": True,
        "bytes": b"\0\xff",
        "uuid": UUID(int=7),
        "date": date(1900, 2, 28),
        "time": time(23, 59, 59, 999999),
        "clock": datetime(2024, 3, 31, 2, 30, 0, 1),
        "instant": datetime(2024, 1, 1, 0, 0, 0, 1, UTC),
    }
    sizes = {"decimal": {"precision": 18, "scale": 4}, "text": {"length": 7}}
    columns = [source.column(f"a {kind}", kind, **sizes.get(kind, {})) for kind in values]
    rows = [{"id": 1, **{f"a {kind}": value for kind, value in values.items()}}, {"id": 2}]
    source.load(source.holding(rows, columns=[source.column("id", primary_key=True), *columns]))
    db.dsns["SHOP_DSN"] = source.dsn
    db.load(mirror("s.t", dsn_env_var="SHOP_DSN", schema="raw"))
    found = [[str(it).lower() if at == 7 and it else it for at, it in enumerate(row)] for row in db.rows(schema="raw")]
    assert found == [
        [1, *(str(it) if kind == "uuid" else it for kind, it in values.items())],
        [2, *[None] * len(values)],
    ]


def test_what_is_missing_in_the_source_is_named(hybrid, shop):
    assert "(did you mean 'orders'?)" in hybrid.error(mirror("s.order", dsn_env_var="SHOP_DSN", schema="raw"))
    assert "no date or time column 'amount'" in hybrid.error(orders(changed_at="amount"))
    shop.sql("CREATE TABLE s.log (n INT)")
    assert "has no primary key" in hybrid.error(mirror("s.log", dsn_env_var="SHOP_DSN", schema="raw"))


def test_a_table_in_the_same_database(db):
    db.prepare("CREATE TABLE s.t (id VARCHAR(3) PRIMARY KEY, n INT)", "INSERT INTO s.t VALUES ('a', 1), ('b', 2)")
    db.load(mirror("s.t", schema="raw", state=False))
    db.sql("DELETE FROM s.t WHERE n = 1")
    db.load(mirror("s.t", schema="raw", state=False), now=day(4))
    assert db.rows(schema="raw") == [("b", 2)]

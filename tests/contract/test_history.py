"""HISTORY gives the same versions in whatever order its windows land."""

from itertools import permutations

import pytest

from bollhav.model import StateMode
from tests.contract.kit import HISTORY
from tests.kit import day

CHANGES = {0: [(1, 1, "new"), (2, 2, "new"), (1, 5, "paid")], 1: [], 2: [(1, 0, "shipped")], 3: [(2, 3, "paid")]}
SNAPSHOTS = {0: {1: "a", 2: "a"}, 1: {1: "b", 2: "a", 3: None}, 2: {1: "a", 3: None}, 3: {1: "a", 2: "a", 3: "A"}}
ORDERS = [(0, 1, 2, 3), (3, 2, 1, 0), (0, 2, 1, 3), (2, 0, 3, 1), (0, 3, 1, 2, 1), (1, 3, 0, 2, 0)]


def number(interval):
    return (interval.start - day(0)).days


def columns(db, *more):
    return [db.column("id", primary_key=True), db.column("status", "text", length=10), *more]


def dated(db, changes=CHANGES):
    def read(run, interval):
        return [
            {"id": id, "status": it, "at": day(number(interval), hour)} for id, hour, it in changes[number(interval)]
        ]

    return db.model(mode=HISTORY, columns=columns(db, db.column("at", "instant", partition_on=True)), read=read)


def snapshots(db, source=SNAPSHOTS):
    def read(run, interval):
        return [{"id": id, "status": status} for id, status in source[number(interval)].items()]

    return db.model(mode=HISTORY, columns=columns(db), read=read)


def land(db, model, order):
    for it in order:
        db.load(model, now=day(4), since=day(it), until=day(it + 1), state_mode=StateMode.BULLDOZER)


def versions(db):
    return sorted(db.rows("id, valid_from, valid_to, status"), key=lambda row: row[:2])


def replayed(source):
    """The versions that going through the snapshots in order gives."""
    closed, current = [], {}
    for it, rows in sorted(source.items()):
        for id in [id for id, (_, status) in current.items() if id not in rows or rows[id] != status]:
            closed.append((id, current[id][0], day(it + 1), current.pop(id)[1]))
        current |= {id: (day(it + 1), status) for id, status in rows.items() if id not in current}
    return sorted(
        [*closed, *((id, since, None, status) for id, (since, status) in current.items())], key=lambda it: it[:2]
    )


@pytest.mark.parametrize("order", ORDERS[:5:2])
def test_dated_rows_become_versions(db, order):
    land(db, dated(db), order)
    assert versions(db) == [
        (1, day(0, 1), day(0, 5), "new"),
        (1, day(0, 5), day(2), "paid"),
        (1, day(2), None, "shipped"),
        (2, day(0, 2), day(3, 3), "new"),
        (2, day(3, 3), None, "paid"),
    ]


def test_a_corrected_version_is_replaced(db):
    land(db, dated(db), (0, 2))
    land(db, dated(db, {0: [(1, 5, "mended")]}), (0,))
    assert versions(db)[1] == (1, day(0, 5), day(2), "mended")


def test_snapshots_become_versions_in_any_order(db):
    for order in ORDERS[4:] if db.is_mssql else [*ORDERS[4:], *list(permutations(range(4)))[::3]]:
        land(db, snapshots(db), order)
        assert versions(db) == replayed(SNAPSHOTS), order
        db.sql("DROP TABLE s.t")


def test_an_empty_snapshot_ends_every_version_and_a_redo_mends_that(db):
    land(db, snapshots(db, {**SNAPSHOTS, 1: {}}), range(4))
    assert versions(db) == replayed({**SNAPSHOTS, 1: {}})
    land(db, snapshots(db), (1,))
    assert versions(db) == replayed(SNAPSHOTS)


def test_a_query_of_changes_is_not_taken_for_a_snapshot(db):
    db.prepare(f"CREATE TABLE s.source (id INT, status VARCHAR(9), at {db.type('instant')})")
    query = "SELECT id, status FROM s.source WHERE at >= {{ since }} AND at < {{ until }}"
    assert "say partition_on='at'" in db.error(db.model(mode=HISTORY, columns=columns(db), query_builder=query))

"""A reader that counts the versions which ended in its window hears of those that are ended late."""

from bollhav.model import StateMode, WriteMode, mirror
from bollhav.postgres import PostgresColumn, PostgresType
from tests.kit import BEGIN, COLUMNS, day, model

KEY = PostgresColumn("id", data_type=PostgresType.INTEGER, primary_key=True)


def ended():
    query = (
        "SELECT {{ since }} AS at, count(*) AS n FROM {{ ref('s.kept') }} "
        "WHERE valid_to >= {{ since }} AND valid_to < {{ until }}"
    )
    return model("ended", query_builder=query, target={"write_mode": WriteMode.RECREATE_PARTITION})


def counts(dw):
    return [n for (n,) in dw.sql("SELECT n FROM s.ended ORDER BY at")]


def test_a_version_that_a_late_commit_ends_in_an_old_window(dw):
    dw.sql("CREATE TABLE carts (id int PRIMARY KEY, at timestamptz)")
    dw.sql("INSERT INTO carts VALUES (1, %s)", BEGIN)
    kept = mirror("public.carts", schema="s", name="kept", changed_at="at", history=True, chunk="@daily", begin=BEGIN)
    dw.load(kept, ended())
    dw.sql("UPDATE carts SET at = %s", day(1, 5))
    dw.load(kept, ended(), now=day(4))
    assert counts(dw) == [0, 1, 0, 0]


def test_a_version_that_an_earlier_snapshot_ends_in_a_later_window(dw):
    def kept(rows):
        target = {"write_mode": WriteMode.HISTORY, "columns": (KEY, COLUMNS[1])}
        return model("kept", read=lambda run, interval: rows, target=target)

    dw.load(kept([{"id": 1, "n": 1}]), ended(), now=day(4))
    dw.load(kept([]), ended(), now=day(4), tags="[kept]", state_mode=StateMode.BULLDOZER, since=day(1), until=day(2))
    dw.load(kept([]), ended(), now=day(4))
    assert counts(dw) == [0, 0, 1, 0]

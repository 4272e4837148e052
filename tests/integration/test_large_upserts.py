"""Large upserts take short cuts on Postgres, and must end as small ones do."""

import threading

import psycopg
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bollhav.model import StateMode, WriteMode
from bollhav.postgres import PostgresColumn, PostgresType
from tests.kit import Warehouse, day, model

SIZE = 4200


def upserting(frames, key_type=PostgresType.INTEGER, with_values=True):
    def read(run, interval):
        for frame in frames:
            yield [{"id": key, "n": n, "note": {"n": n}} for key, n in frame]

    columns = [PostgresColumn("id", data_type=key_type, primary_key=True)]
    if with_values:
        columns += [
            PostgresColumn("n", data_type=PostgresType.INTEGER),
            PostgresColumn("note", data_type=PostgresType.JSON),
        ]
    return model(read=read, target={"columns": columns, "write_mode": WriteMode.UPSERT_NO_DELETE})


frames = st.builds(
    lambda first, n, repeats: [(key, n) for key in range(first, first + SIZE)] + [(first + 1, 9)] * repeats,
    st.sampled_from([0, SIZE // 2, SIZE, 3 * SIZE]),
    st.none() | st.integers(0, 1),
    st.integers(0, 1),
)


@settings(max_examples=15)
@given(st.lists(st.lists(frames, min_size=1, max_size=3), min_size=1, max_size=3), st.booleans(), st.booleans())
def test_the_last_row_of_each_key_wins(postgres, units, as_text, with_values):
    dw = Warehouse(postgres.create_database())
    for unit in units:
        it = upserting(unit, PostgresType.TEXT if as_text else PostgresType.INTEGER, with_values)
        dw.load(it, state_mode=StateMode.BULLDOZER)
    expected = sorted({key: n for unit in units for frame in unit for key, n in frame}.items())
    found = dw.sql(f"SELECT id::int, {'n' if with_values else 'NULL'} FROM s.t ORDER BY 1")
    assert found == [(key, n if with_values else None) for key, n in expected]


@pytest.mark.parametrize("already_there", [[], [(0, 0)]], ids=["straight in", "merged"])
def test_a_key_that_a_rival_commits_meanwhile_is_updated(dw, already_there):
    dw.load(upserting([already_there]), now=day(1))
    with psycopg.connect(dw.dsn) as rival:
        rival.execute("INSERT INTO s.t (id, n) VALUES (7, -1)")
        commit = threading.Timer(0.7, rival.commit)
        commit.start()
        dw.load(upserting([[(key, 1) for key in range(SIZE)]]), now=day(2))
        commit.join()
    assert dw.sql("SELECT count(*), min(n) FROM s.t") == [(SIZE, 1)]


def test_rows_that_have_not_changed_are_not_rewritten(dw):
    it = upserting([[(key, 1) for key in range(SIZE)]])
    dw.load(it, now=day(1))
    before = dw.sql("SELECT ctid::text, xmin::text FROM s.t")
    dw.load(it, now=day(2))
    assert dw.sql("SELECT ctid::text, xmin::text FROM s.t") == before


@pytest.mark.parametrize("frame_size", [3 * SIZE, SIZE])
@pytest.mark.parametrize("repeated", [[], [(2 * SIZE - 1, 5)]], ids=["distinct", "a new key comes early too"])
def test_new_keys_after_old_ones_end_as_if_all_were_merged(dw, frame_size, repeated):
    rows = [*repeated, *((key, 1) for key in range(SIZE // 2, 3 * SIZE))]
    dw.load(upserting([[(key, 0) for key in range(SIZE)]]), now=day(1))
    later = upserting([rows[first : first + frame_size] for first in range(0, len(rows), frame_size)])
    assert dw.load(later, now=day(2)).totals()["rows"] == len(rows)
    dw.load(
        upserting([[(key, 0) for key in range(3 * SIZE)]]), state_mode=StateMode.BULLDOZER, since=day(0), until=day(1)
    )
    assert dw.sql("SELECT n, count(*) FROM s.t GROUP BY n ORDER BY n") == [(0, SIZE // 2), (1, 3 * SIZE - SIZE // 2)]

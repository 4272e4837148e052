"""`env diff`: how a sandbox's tables differ from production's."""

from bollhav.engine.diffing import diff
from bollhav.masking import HIDDEN
from bollhav.state.readers.holdings import holdings
from tests.contract.kit import APPEND, UPSERT, giving
from tests.kit import day


def compared(db, name="t", hidden=()):
    sandbox, production = (holdings([db.backend], suffix) for suffix in ("pr1", None))
    return diff(sandbox[f"dw.s.{name}"], production.get(f"dw.s.{name}"), "pr1", set(hidden))


def counts(found):
    return found.rows, found.added, found.removed, found.changed


def test_rows_are_paired_by_their_key_and_every_letter_and_byte_counts(db):
    def holding(rows):
        columns = [db.column("id", primary_key=True), db.column("name", "text"), db.column("secret", "bytes")]
        return db.holding([dict(zip(("id", "name", "secret"), it, strict=True)) for it in rows], columns=columns)

    same = [(1, "a", b"\1"), (2, None, None)]
    db.load(holding([*same, (3, "a", None), (4, "a", None), (5, "a", b"\1"), (6, "gone", None)]))
    edited = [(3, "A", None), (4, "a ", None), (5, "a", b"\1\0"), (7, "new", None), (8, "new", None)]
    db.load(holding([*same, *edited]), schema_suffix="pr1")
    found = compared(db, hidden=["secret"])
    assert counts(found) == (7, 2, 1, 3)
    assert found.samples["sandbox"] == [{"id": id, "name": name, "secret": HIDDEN} for id, name, _ in edited[:3]]


def test_only_the_sandboxs_windows_and_the_shared_columns_are_compared(db):
    # Babelfish 4.3 may put equal DATETIMEOFFSETs in different groups.
    at = db.column("at", "clock" if db.is_babelfish else "instant", partition_on=True)
    db.load(db.model(mode=APPEND, columns=[at, db.column("n")], read=giving([1, 1, 2])), backfill=True)
    columns = [at, db.column("n", "bigint"), db.column("more")]
    rows = lambda run, interval: [{"at": interval.since, "n": n, "more": 0} for n in (1, 2)]  # noqa: E731
    edited = db.model(mode=APPEND, columns=columns, read=rows)
    db.load(edited, db.model("fresh"), schema_suffix="pr1", since=day(1), until=day(2))
    found = compared(db)
    assert (counts(found), found.columns_added, len(found.columns_retyped)) == ((2, 0, 1, 0), ["more"], 1)
    assert (compared(db, "fresh").is_new, counts(compared(db, "fresh"))) == (True, (1, 1, 0, 0))


def test_with_no_time_column_only_the_sandboxs_keys_are_compared(db):
    def by_day(value):
        columns = [db.column("k", "text", length=10, primary_key=True), db.column("n")]
        rows = lambda run, interval: [{"k": str(interval.since.date()), "n": value}]  # noqa: E731
        return db.model(mode=UPSERT, columns=columns, read=rows)

    db.load(by_day(1), backfill=True)
    db.load(by_day(2), schema_suffix="pr1", since=day(1), until=day(2))
    found = compared(db)
    assert (counts(found), found.samples["production"]) == ((1, 0, 0, 1), [{"k": "2024-01-02", "n": 1}])
    assert "only the keys" in found.note

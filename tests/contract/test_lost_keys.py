"""A keyed mart over models equals a fresh build when rows of its input are deleted or moved."""

import random

import pytest

from bollhav.model import define
from tests.contract.kit import RECREATE
from tests.kit import BEGIN, day

LATEST = "SELECT id, at, n FROM {{ ref('dw.s.events') }} WHERE at >= {{ since }} AND at < {{ until }}"


@pytest.mark.parametrize(("seed", "days"), [(1, 5), (2, 5), (3, 20)])  # twenty windows land as a group
def test_the_latest_row_of_each_key_is_left(hybrid, seed, days):
    db, chance = hybrid, random.Random(seed)
    events = {(chance.randrange(days), chance.randrange(8)): n for n in range(2 * days)}

    def read(run, window):
        return [{"at": day(on), "id": id, "n": n} for (on, id), n in events.items() if day(on) == window.since]

    columns = [db.column("at", "instant", partition_on=True), db.column("id"), db.column("n")]
    source = db.model("events", mode=RECREATE, columns=columns, read=read)
    keys = {"chunk": "@daily", "begin": BEGIN, "key": "id", "state": False}
    models = [
        source,
        define("s.latest", query=LATEST, **keys),
        define("s.kept", query=LATEST, write_mode="upsert", **keys),
    ]
    ever = {id for _, id in events}
    for _ in range(4):
        db.load(*models, now=day(days), backfill=True)
        assert db.rows("id, n", "latest") == sorted({id: n for (_, id), n in sorted(events.items())}.items(), key=repr)
        assert set(db.values("id", "kept")) == ever
        for on, id in chance.sample(sorted(events), len(events) // 2):
            n = events.pop((on, id))
            if chance.random() < 0.3:
                events[chance.randrange(days), id] = n

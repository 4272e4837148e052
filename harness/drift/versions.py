"""What a table that keeps history must hold: each version of a key, valid from one time up to another."""

from collections import defaultdict
from collections.abc import Iterable
from datetime import datetime

from harness.drift.source import FEED_COLUMNS, Row


def dated_versions(rows: list[Row]) -> list[Row]:
    """Returns rows that each became true at their `updated_at`, and stayed so until their key's next."""
    versions: list[Row] = []
    ends: dict[int, datetime] = {}
    for row in sorted(rows, key=lambda row: row["updated_at"], reverse=True):
        versions.append({**row, "valid_from": row["updated_at"], "valid_to": ends.get(row["id"])})
        ends[row["id"]] = row["updated_at"]
    return versions


def versions_seen(snapshots: Iterable[tuple[datetime, list[Row]]]) -> list[Row]:
    """Returns the versions that snapshots show. They come in order, each with its time."""
    versions: list[Row] = []
    current: list[tuple[Row, Row]] = []  # each row of the last snapshot, with its version
    for moment, rows in snapshots:
        for row, version in current:
            if row not in rows:
                version["valid_to"] = moment
        current = [(row, version) for row, version in current if row in rows]
        for row in rows:
            if all(row != known for known, _ in current):
                versions.append({**row, "valid_from": moment, "valid_to": None})
                current.append((row, versions[-1]))
    return versions


def mirrored_versions(found: list[Row], present: list[Row], ever: list[Row]) -> list[Row]:
    """Returns what is believable of a mirror's history, which depends on when it ran, and all that it must have.

    Each version is a row that the source has had, a key's versions do not overlap, and the open ones are `present`.
    """
    versions: list[Row] = []
    by_key, lacking = defaultdict(list), list(present)
    for version in sorted(found, key=lambda version: version["valid_from"]):
        row, earlier = {column: version[column] for column in FEED_COLUMNS}, by_key[version["id"]]
        begins, ends = version["valid_from"], version["valid_to"]
        is_in_turn = all(it["valid_to"] and it["valid_to"] <= begins for it in earlier) and begins >= row["updated_at"]
        if is_in_turn and (row in ever and begins < ends if ends else row in lacking):
            versions.append(version)
            earlier.append(version)
            if ends is None:
                lacking.remove(row)
    return versions + dated_versions(lacking)

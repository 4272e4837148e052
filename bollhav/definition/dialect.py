"""How each database spells names and values. No driver is needed for this."""

import re
from collections.abc import Collection
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import Enum
from hashlib import blake2b

from bollhav.definition import tsql
from bollhav.errors import DefinitionError


class Database(Enum):
    """The kind of database that a target is in."""

    POSTGRES = "POSTGRES"
    """PostgreSQL."""
    MSSQL = "MSSQL"
    """SQL Server or Azure SQL Database."""


@dataclass(frozen=True, slots=True)
class TableName:
    schema: str | None
    name: str

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name


def digest(*parts: object) -> str:
    """Sixteen hex digits that stand for the parts."""
    return blake2b("\0".join(map(str, parts)).encode(errors="replace"), digest_size=8).hexdigest()


class Dialect:
    """Postgres, whose quoting is the standard's and so also serves a model that names no database."""

    default_schema = "public"
    name_limit = "63 bytes"
    long_text, instant_type, wall_clock_type = "TEXT", "TIMESTAMPTZ", "TIMESTAMP"

    def fits(self, name: str) -> bool:
        return len(name.encode()) <= 63

    def fold(self, name: str) -> str:
        """Equal for two spellings of one quoted name."""
        return name

    def quote(self, name: str) -> str:
        return '"' + name.replace('"', '""') + '"'

    def text(self, value: str) -> str:
        return "E'" + value.replace("\\", "\\\\").replace("'", "''") + "'"

    def instant(self, moment: datetime) -> str:
        return f"CAST('{moment.astimezone(UTC).isoformat()}' AS TIMESTAMPTZ)"

    def wall_clock(self, moment: datetime) -> str:
        return f"CAST('{moment.replace(tzinfo=None).isoformat()}' AS TIMESTAMP)"

    def exact_text(self, value: str) -> str:
        """Returns a value as a text that equals another only if they have the same letters."""
        return f'CAST({value} AS TEXT) COLLATE "C"'

    def size_of(self, value: str) -> str:
        """Returns the bytes in a text or a binary value. SQL Server's `=` overlooks spaces and zeros at the end."""
        return f"OCTET_LENGTH({value})"

    def first_rows(self, count: int, rest: str) -> str:
        """Returns a SELECT of so many rows at most, where `rest` is all that follows that word."""
        return f"SELECT {rest} LIMIT {count}"

    def just_after(self, moment: str) -> str:
        """Returns SQL for the microsecond after a time."""
        return f"({moment} + INTERVAL '1 microsecond')"

    def compare_in_zone(self, query: str, moments: Collection[int]) -> str:
        """Has the placeholders that start at these places count as wall clocks when compared with zoneless times.

        In Postgres the session's zone sees to that.
        """
        return query

    def key_problem(self, size: int, is_primary: bool) -> str | None:
        """Says why the database would refuse the longest values of a key of this many bytes, if it would."""
        return None

    def table(self, table: TableName) -> str:
        return f"{self.quote(table.schema)}.{self.quote(table.name)}" if table.schema else self.quote(table.name)

    def check_name(self, name: str, what: str) -> None:
        if not name.strip() or "\0" in name:
            raise DefinitionError(f"{what} {name!r} is empty or holds a NUL character")
        if not self.fits(name):
            raise DefinitionError(f"{what} {name!r} is longer than the database's {self.name_limit}; shorten it")

    def own_name(self, stem: str, ending: str = "") -> str:
        """A name of our own making, shortened with a digest where the database would truncate it."""
        if self.fits(stem + ending):
            return stem + ending
        ending = f"_{digest(stem)}{ending}"
        while not self.fits(stem + ending):
            stem = stem[:-1]
        return stem + ending


class _TSql(Dialect):
    default_schema = "dbo"
    name_limit = "128 characters"
    long_text, instant_type, wall_clock_type = "NVARCHAR(MAX)", "DATETIMEOFFSET", "DATETIME2"

    def fits(self, name: str) -> bool:
        return len(name.encode("utf-16-le")) <= 2 * 128

    def fold(self, name: str) -> str:
        return name.casefold()

    def quote(self, name: str) -> str:
        return "[" + name.replace("]", "]]") + "]"

    def text(self, value: str) -> str:
        # A backslash at the end of a line would join it to the next, and so needs a second one that does.
        return "N'" + re.sub(r"\\(?=\r?\n)", r"\\\\\n", value.replace("'", "''")) + "'"

    def instant(self, moment: datetime) -> str:
        """It keeps its offset, so that a cast to DATE or DATETIME2 gives the model's wall clock."""
        moment = moment.astimezone(UTC) if (moment.utcoffset() or timedelta()).seconds % 60 else moment
        return f"CAST('{moment.isoformat()}' AS DATETIMEOFFSET)"

    def wall_clock(self, moment: datetime) -> str:
        return f"CAST('{moment.replace(tzinfo=None).isoformat()}' AS DATETIME2)"

    def exact_text(self, value: str) -> str:
        return f"CAST({value} AS NVARCHAR(MAX)) COLLATE Latin1_General_BIN2"

    def size_of(self, value: str) -> str:
        return f"DATALENGTH({value})"

    def first_rows(self, count: int, rest: str) -> str:
        return f"SELECT TOP ({count}) {rest}"

    def just_after(self, moment: str) -> str:
        return f"DATEADD(MICROSECOND, 1, {moment})"

    def compare_in_zone(self, query: str, moments: Collection[int]) -> str:
        return tsql.compare_in_zone(query, moments)

    def key_problem(self, size: int, is_primary: bool) -> str | None:
        limit = 900 if is_primary else 1700  # a primary key is clustered
        if size <= limit:
            return None
        return f"may take {size} bytes, and SQL Server allows {limit}; shorten it (NVARCHAR takes two a character)"


DIALECTS: dict[Database | None, Dialect] = {None: Dialect(), Database.POSTGRES: Dialect(), Database.MSSQL: _TSql()}

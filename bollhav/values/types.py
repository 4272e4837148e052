"""What a database column can hold, in terms that every backend shares."""

from dataclasses import dataclass
from enum import Enum, auto


class Kind(Enum):
    BOOLEAN = auto()
    INTEGER = auto()
    FLOAT = auto()
    DECIMAL = auto()
    TEXT = auto()
    BYTES = auto()
    DATE = auto()
    TIME = auto()
    TIMESTAMP = auto()
    TIMESTAMPTZ = auto()
    INTERVAL = auto()
    UUID = auto()
    JSON = auto()
    TEXT_ARRAY = auto()
    OTHER = auto()  # sent as text for the server to parse: ranges, inet, geometry


TIMES = (Kind.DATE, Kind.TIMESTAMP, Kind.TIMESTAMPTZ)  # the kinds that can place a row in a window


@dataclass(frozen=True, slots=True)
class ValueType:
    """A column type. A limit of None means that the type has none."""

    sql: str  # as the database spells it, for DDL and messages
    kind: Kind
    bits: int | None = None  # INTEGER and FLOAT; 8 is SQL Server's unsigned TINYINT
    precision: int | None = None  # DECIMAL: digits in all
    scale: int | None = None  # DECIMAL: digits after the point; times: digits of a second
    length: int | None = None  # TEXT and BYTES
    keeps_offset: bool = False  # TIMESTAMPTZ: it stores each value's UTC offset beside the instant


@dataclass(frozen=True, slots=True)
class LiveColumn:
    """A column as the database has it."""

    name: str
    type: ValueType
    nullable: bool = True
    has_default: bool = False
    collation: str | None = None  # these two where the database has them for each column
    code_page: int | None = None
    sensitive: bool = False  # no message may show its values

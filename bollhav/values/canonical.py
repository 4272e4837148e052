"""The one Arrow type in which each column type reaches a backend.

| kind        | Arrow type                                                                         |
| ----------- | ---------------------------------------------------------------------------------- |
| BOOLEAN     | bool                                                                               |
| INTEGER     | uint8, int16, int32 or int64, by `bits`                                            |
| FLOAT       | float32 or float64, by `bits`                                                      |
| DECIMAL     | decimal128(precision, scale); large_string where that cannot hold the column type  |
| TEXT, OTHER | large_string                                                                       |
| JSON        | large_string of JSON text; text that came as text is left for the server to check  |
| BYTES       | large_binary                                                                       |
| DATE        | date32                                                                             |
| TIME        | time64[us]                                                                         |
| TIMESTAMP   | timestamp[us], the wall clock                                                      |
| TIMESTAMPTZ | timestamp[us, UTC]                                                                 |
| INTERVAL    | month_day_nano_interval, in whole microseconds                                     |
| UUID        | fixed_size_binary[16], in the order of `UUID.bytes`                                |
| TEXT_ARRAY  | large_list<large_string>                                                           |
"""

from functools import cache

import pyarrow as pa

from bollhav.values.types import Kind, ValueType

TEXT = pa.large_string()

_INTEGERS = {8: pa.uint8(), 16: pa.int16(), 32: pa.int32(), 64: pa.int64()}
_BY_KIND = {
    Kind.BOOLEAN: pa.bool_(),
    Kind.BYTES: pa.large_binary(),
    Kind.DATE: pa.date32(),
    Kind.TIME: pa.time64("us"),
    Kind.TIMESTAMP: pa.timestamp("us"),
    Kind.TIMESTAMPTZ: pa.timestamp("us", "UTC"),
    Kind.INTERVAL: pa.month_day_nano_interval(),
    Kind.UUID: pa.binary(16),
    Kind.TEXT_ARRAY: pa.large_list(TEXT),
}


@cache
def arrow_type(target: ValueType) -> pa.DataType:
    if target.kind is Kind.INTEGER:
        return _INTEGERS[target.bits or 64]
    if target.kind is Kind.FLOAT:
        return pa.float32() if target.bits == 32 else pa.float64()
    if target.kind is Kind.DECIMAL and target.precision and 0 <= (target.scale or 0) <= target.precision <= 38:
        return pa.decimal128(target.precision, target.scale or 0)
    return _BY_KIND.get(target.kind, TEXT)

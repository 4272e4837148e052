"""The quick ways from a driver's values to Arrow give what the plain ones would."""

from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from bollhav.mssql.arrays import as_array
from bollhav.mssql.types import value_type
from bollhav.mssql.values import as_objects
from bollhav.values.frames import conform
from bollhav.values.types import LiveColumn

ZONES = st.integers(-14 * 60, 14 * 60).map(lambda minutes: timezone(timedelta(minutes=minutes)))
MOMENTS = st.datetimes(datetime(1, 1, 2), datetime(9999, 12, 30), timezones=ZONES)


def columns_of(values):
    return st.lists(st.none() | values, min_size=1).filter(lambda column: column.count(None) < len(column))


def spelt(values):
    return [None if value is None else str(value) for value in values]


@given(columns_of(MOMENTS))
def test_a_zoned_time_keeps_its_instant_and_its_offset(values):
    assert as_array(values, keep_offsets=False).equals(pa.array(values, pa.timestamp("us", "UTC")))
    text, column = as_array(values, keep_offsets=True), LiveColumn("at", value_type("DATETIMEOFFSET"))
    assert text.to_pylist() == spelt(values)
    assert spelt(as_objects(conform(pa.table({"at": text}), [column], UTC, model="m"), column)) == spelt(values)


@given(columns_of(st.uuids(allow_nil=True)))
def test_a_uuid_comes_as_text(values):
    assert as_array(values, keep_offsets=False).to_pylist() == spelt(values)


@given(columns_of(st.integers(1 - 10**38, 10**38 - 1)), st.integers(0, 38))
def test_a_decimal_keeps_every_digit(units, scale):
    values = [None if it is None else Decimal(f"{it}e-{scale}") for it in units]
    assert as_array(values, keep_offsets=False).to_pylist() == values


def test_decimals_of_several_scales_in_a_variant_keep_their_digits():
    for values in ([Decimal("1.5"), Decimal("1.255")], [Decimal("0.5"), Decimal(10**38 - 1)]):
        assert as_array(values, keep_offsets=False).to_pylist() == values

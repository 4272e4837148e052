"""Finding the value that a column cannot hold, and saying so."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from bollhav.values.types import LiveColumn


class Unfit(Exception):
    """The value at `index` does not fit. Whoever knows the model and the row makes a DataError of it."""

    def __init__(self, index: int, reason: str = "") -> None:
        self.index = index
        self.reason = reason


class Refused(ValueError):
    """Raised with a reason by a function of one value; `map_values` adds the index."""


def describe_unfit(column: LiveColumn, place: str, values: Any, unfit: Unfit) -> str:
    reason = f": {unfit.reason}" if unfit.reason else ""
    value = _show(values[unfit.index])
    if column.sensitive and value != "NULL":
        value, reason = "a value that does not fit", ""
    return f"column {column.name!r} is {column.type.sql} but {place} holds {value}{reason}"


def _show(value: Any) -> str:
    if isinstance(value, pa.Scalar):
        try:
            value = value.as_py()
        except (ValueError, OverflowError):  # outside the range of Python's datetime
            return f"{value.value} as {value.type}"
    if value is None:
        return "NULL"
    text = repr(str(value)) if isinstance(value, str) else str(value)
    return text if len(text) <= 100 else f"{text[:100]}..."


def refuse(bad: Any, reason: str = "") -> None:
    """Raises for the first true value of a NumPy or Arrow mask."""
    if isinstance(bad, np.ndarray):
        if bad.any():
            raise Unfit(int(bad.argmax()), reason)
    elif pc.any(bad).as_py():
        raise Unfit(pc.index(bad, True).as_py(), reason)


def refuse_nulls(column: LiveColumn, array: Any) -> None:
    if not column.nullable and array.null_count:
        refuse(array.is_null(), "the column is NOT NULL")


def wrong_type(array: pa.Array, mend: str = "convert it first") -> Unfit:
    name = str(array.type).removeprefix("large_")
    return Unfit(pc.index(array.is_valid(), True).as_py(), f"a value of type {name} is not taken; {mend}")


def attempt(convert: Callable[[Any], Any], values: Any, reason: str = "") -> Any:
    """`convert(values)`. Arrow does not say which value it failed on, so a failure is found by halving."""
    try:
        return convert(values)
    except (ValueError, OverflowError):
        low, high = 0, len(values)
    while high - low > 1:
        middle = (low + high) // 2
        try:
            convert(values[low:middle])
            low = middle
        except (ValueError, OverflowError):
            high = middle
    raise Unfit(low, reason)


def cast(array: pa.Array, to: pa.DataType, reason: str = "") -> pa.Array:
    return array if array.type == to else attempt(lambda part: part.cast(to), array, reason)


def map_values(convert: Callable[[Any], Any], values: list[Any]) -> list[Any]:
    """The slow way, for values that Arrow has no exact conversion of."""
    converted: list[Any] = []
    try:
        for value in values:
            converted.append(None if value is None else convert(value))
    except (ValueError, ArithmeticError) as error:
        raise Unfit(len(converted), str(error) if isinstance(error, Refused) else "") from None
    return converted


@contextmanager
def taken_from(positions: Any) -> Iterator[None]:
    """Reports an unfit value of a selection at its position in the whole."""
    try:
        yield
    except Unfit as unfit:
        raise Unfit(int(positions[unfit.index]), unfit.reason) from None


def convert_groups(size: int, groups: list[Any], convert: Callable[[Any], pa.Array]) -> pa.Array:
    """Converts each group of positions by itself, and puts the values back in order."""
    parts = []
    for positions in groups:
        with taken_from(positions):
            parts.append(convert(positions))
    order = np.empty(size, np.int64)
    order[np.concatenate(groups)] = np.arange(size)
    return pa.concat_arrays(parts).take(order)


def convert_either(
    array: pa.Array, plain: Any, quick: Callable[[pa.Array], pa.Array], careful: Callable[[pa.Array], pa.Array]
) -> pa.Array:
    """Converts the values that the mask marks as plain the quick way, and just the others the careful way."""
    if not isinstance(plain, np.ndarray):
        if not plain.false_count:
            return quick(array)
        plain = plain.fill_null(True).to_numpy(zero_copy_only=False)
    if plain.all():
        return quick(array)
    groups = [positions for positions in (np.flatnonzero(~plain), np.flatnonzero(plain)) if len(positions)]
    return convert_groups(len(array), groups, lambda at: (quick if plain[at[0]] else careful)(array.take(at)))

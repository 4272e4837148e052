"""Says projects, steps and rows in few enough words to write a test from."""

from dataclasses import fields, is_dataclass
from datetime import datetime
from enum import Enum

from harness.drift.clock import ALL_TIME, Grid, Span
from harness.drift.project import Spec


def describe(value: object) -> str:
    """Returns a value much as Python would write it, less the fields that have their defaults. Times are in UTC."""
    match value:
        case Span():
            return "all time" if value == ALL_TIME else f"[{describe(value.since)}, {describe(value.until)})"
        case datetime():
            return f"{value:%m-%dT%H}Z"
        case Grid():
            return f"{value.grain} in {value.zone}"
        case Enum():
            return value.name
        case dict():
            return "{" + ", ".join(f"{key}: {describe(it)}" for key, it in value.items()) + "}"
        case list() | tuple():
            return "[" + ", ".join(map(describe, value)) + "]"
    if is_dataclass(value):
        return f"{type(value).__name__}({', '.join(_given_fields(value))})"
    return str(value)


def _given_fields(instance: object) -> list[str]:
    given = []
    for field in fields(instance):
        value = getattr(instance, field.name)
        if isinstance(value, Spec):
            given.append(f"{field.name}={value.name}")
        elif value != field.default:
            given.append(f"{field.name}={describe(value)}")
    return given

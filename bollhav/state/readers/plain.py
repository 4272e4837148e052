"""The readers' results as values that `json.dumps` takes."""

from collections.abc import Mapping
from dataclasses import is_dataclass
from datetime import UTC, datetime
from enum import Enum
from typing import Any

from bollhav.intervals import ALL_TIME, TZInterval


def plain(value: Any) -> Any:
    """Instants become ISO 8601 in UTC, and a window `{since, until}`, both None for a model without windows."""
    if isinstance(value, Enum):
        return value.value
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, datetime):
        return value.astimezone(UTC).isoformat()
    if isinstance(value, TZInterval):
        bounds = (None, None) if value == ALL_TIME else (value.start, value.end)
        return {"since": plain(bounds[0]), "until": plain(bounds[1])}
    if isinstance(value, Mapping):
        return {plain(key): plain(item) for key, item in value.items()}
    return plain(vars(value)) if is_dataclass(value) else [plain(item) for item in value]

"""The base of every definition: it checks each field against its annotation, so that mistakes surface where made."""

from collections import abc
from copy import copy
from dataclasses import fields
from datetime import tzinfo
from enum import Enum
from functools import cache
from types import UnionType
from typing import Any, ClassVar, Self, Union, get_args, get_origin, get_type_hints

from bollhav.errors import DefinitionError, did_you_mean

_COLLECTIONS: dict[object, type] = {abc.Sequence: tuple, abc.Set: frozenset}


class Validated:
    """Lists and sets are stored as tuples and frozensets. Subclasses add their own rules in `_validate`."""

    __dataclass_fields__: ClassVar[dict[str, Any]]

    def __new__(cls, *_: object, **keywords: object) -> Any:
        for keyword in keywords:
            if keyword not in cls.__dataclass_fields__:
                hint = did_you_mean(keyword, cls.__dataclass_fields__)
                raise DefinitionError(f"{cls.__name__} has no argument {keyword!r}{hint}")
        return object.__new__(cls)

    def __post_init__(self) -> None:
        for name, accepted, collection, items in _rules(type(self)):  # type: ignore[arg-type]
            value = getattr(self, name)
            if isinstance(value, accepted) and not collection:
                continue
            if collection and isinstance(value, (list, tuple, set, frozenset)):
                for item in value:
                    if not isinstance(item, items):
                        raise self._mismatch(f"each of {name}", items, item)
                self._set(name, collection(value))
            elif collection and value is None and not accepted:
                self._set(name, collection())
            elif not isinstance(value, accepted):
                raise self._mismatch(name, (list, *accepted) if collection else accepted, value)
        self._validate()

    def _validate(self) -> None:
        pass

    def _set(self, name: str, value: object) -> None:
        object.__setattr__(self, name, value)

    def _copy(self, **values: object) -> Self:
        """Returns a copy with these fields set and not validated. Unlike `replace`, it takes fields of our own."""
        copied = copy(self)
        for name, value in values.items():
            copied._set(name, value)
        return copied

    def _mismatch(self, what: str, accepted: tuple[type, ...], value: object) -> DefinitionError:
        names = [name for kind in accepted for name in _spellings(kind)]
        return DefinitionError(f"{type(self).__name__}: {what} must be {' or '.join(names)}, not {value!r}")


def _spellings(kind: type) -> list[str]:
    if issubclass(kind, Enum) and len(kind) < 6:
        return [str(member) for member in kind]
    return [{type(None): "None", tzinfo: "tzinfo, such as ZoneInfo('Europe/Stockholm')"}.get(kind, kind.__name__)]


@cache
def _rules(cls: Any) -> list[tuple[str, tuple[type, ...], type | None, tuple[type, ...]]]:
    """Per field: the plain types it takes, and, where it takes a collection, how that is stored and what it holds."""
    hints = get_type_hints(cls)
    rules = []
    for field in fields(cls):
        if field.init:
            options = _options(hints[field.name])
            listed = next((option for option in options if get_origin(option) in _COLLECTIONS), None)
            plain = tuple(get_origin(option) or option for option in options if option is not listed)
            items = tuple(get_origin(item) or item for item in _options(get_args(listed)[0])) if listed else ()
            rules.append((field.name, plain, _COLLECTIONS.get(get_origin(listed)), items))
    return rules


def _options(hint: Any) -> tuple[Any, ...]:
    return get_args(hint) if get_origin(hint) in (Union, UnionType) else (hint,)

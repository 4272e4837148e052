"""Who answers for a model."""

from collections.abc import Sequence
from dataclasses import dataclass

from bollhav.definition.validated import Validated


@dataclass(frozen=True)
class Contact(Validated):
    name: str
    email: str | None = None


@dataclass(frozen=True)
class People(Validated):
    owners: Sequence[Contact] = ()
    creators: Sequence[Contact] = ()
    maintainers: Sequence[Contact] = ()

"""Who answers for a model."""

from collections.abc import Sequence
from dataclasses import dataclass

from bollhav.definition.validated import Validated


@dataclass(frozen=True)
class Contact(Validated):
    """A person or a team."""

    name: str
    """What to call them."""
    email: str | None = None
    """Their email address."""


@dataclass(frozen=True)
class People(Validated):
    """Who answers for a model. The lineage page and Airflow show them."""

    owners: Sequence[Contact] = ()
    """Those who answer for its data. They own its Airflow task."""
    creators: Sequence[Contact] = ()
    """Those who wrote it."""
    maintainers: Sequence[Contact] = ()
    """Those who look after its code."""

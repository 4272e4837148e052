"""What the factory tells a task about the other tasks of its DAG."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Wiring:
    """A task's part in a DAG that the factory has built. The defaults are those of a task that stands alone."""

    resets: bool = False
    """It carries out the form's reset. Of a timer's workers only the first does."""
    keeps_up: bool = False
    """It waits for other workers, and picks up the work that their progress unblocks."""
    announced_elsewhere: bool = False
    """It leaves its asset events to a `BollhavAnnounceOperator`."""
    selection: str | None = None
    """The tag expression of all the DAG's models. The task also loads what their windows need of its own model."""
    inputs: Mapping[str, bool] = field(default_factory=dict)
    """The tasks whose earlier runs it waits for, each with whether it reads all the history that they load."""

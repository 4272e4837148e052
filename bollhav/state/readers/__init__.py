"""What state says, for people and tools. Nothing here writes, and all of it reads another program's schema too.

Each reader takes a `StateStore` and returns plain dataclasses, which `plain` makes fit for JSON. A model's name may
leave out its catalog or schema.
"""

from bollhav.state.readers.blockers import Blocker, Cause, blockers
from bollhav.state.readers.catalog import Environment, environments, registered
from bollhav.state.readers.failures import RecordedError, errors
from bollhav.state.readers.lineage import Edge, Lineage, Node, lineage
from bollhav.state.readers.outdated import outdated_models, outdated_windows
from bollhav.state.readers.overview import Light, ModelStatus, overview
from bollhav.state.readers.plain import plain
from bollhav.state.readers.timeline import Stretch, timeline

__all__ = [
    "Blocker",
    "Cause",
    "Edge",
    "Environment",
    "Light",
    "Lineage",
    "ModelStatus",
    "Node",
    "RecordedError",
    "Stretch",
    "blockers",
    "environments",
    "errors",
    "lineage",
    "outdated_models",
    "outdated_windows",
    "overview",
    "plain",
    "registered",
    "timeline",
]

"""What state and the targets say, for people and tools. Nothing here writes, and it reads another program's state too.

Each reader takes a `StateStore`, or a `Picture` that adds the targets to one, and returns plain dataclasses, which
`plain` makes fit for JSON. A model's name may leave out its catalog or schema.
"""

from bollhav.state.readers.blockers import Blocker, blockers
from bollhav.state.readers.catalog import Environment, connections_named, environments, registered
from bollhav.state.readers.failures import RecordedError, errors, users_frame
from bollhav.state.readers.findings import Cause
from bollhav.state.readers.health import Condition, Health, health
from bollhav.state.readers.holdings import sandboxes_in
from bollhav.state.readers.lineage import Edge, Lineage, Node, lineage
from bollhav.state.readers.overview import Light, ModelStatus, overview
from bollhav.state.readers.picture import Picture
from bollhav.state.readers.plain import plain
from bollhav.state.readers.timeline import Stretch, Window, timeline, windows

__all__ = [
    "Blocker",
    "Cause",
    "Condition",
    "Edge",
    "Environment",
    "Health",
    "Light",
    "Lineage",
    "ModelStatus",
    "Node",
    "Picture",
    "RecordedError",
    "Stretch",
    "Window",
    "blockers",
    "connections_named",
    "environments",
    "errors",
    "health",
    "lineage",
    "overview",
    "plain",
    "registered",
    "sandboxes_in",
    "timeline",
    "users_frame",
    "windows",
]

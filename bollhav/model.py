"""The public names for defining and running models."""

from bollhav.definition.checks import Check
from bollhav.definition.curfew import Curfew
from bollhav.definition.dialect import Database
from bollhav.definition.model import Materialization, Model
from bollhav.definition.people import Contact, People
from bollhav.definition.short_forms import define, mirror
from bollhav.definition.sources import (
    Freshness,
    FreshnessScope,
    Source,
    SourceApi,
    SourceFile,
    SourceHardcoded,
    SourceModel,
    UpstreamContract,
)
from bollhav.definition.state import State, StateMode
from bollhav.definition.tags import Tags
from bollhav.definition.target import Staging, Target, WriteMode
from bollhav.definition.timing import Batch, ChunkFix, ChunkFlex, Contract, Rigidity, Temporality, TimeChunking
from bollhav.engine.decorators import execute_lifecycle, load_models, model_lifecycle
from bollhav.errors import (
    BollhavError,
    DataError,
    DefinitionError,
    ModelLockedError,
    NotReady,
    StateError,
    TargetError,
)
from bollhav.intervals import TZInterval
from bollhav.planning.planner import match_models
from bollhav.planning.run import ModelRun

__all__ = [
    "Batch",
    "BollhavError",
    "Check",
    "ChunkFix",
    "ChunkFlex",
    "Contact",
    "Contract",
    "Curfew",
    "DataError",
    "Database",
    "DefinitionError",
    "Freshness",
    "FreshnessScope",
    "Materialization",
    "Model",
    "ModelLockedError",
    "ModelRun",
    "NotReady",
    "People",
    "Rigidity",
    "Source",
    "SourceApi",
    "SourceFile",
    "SourceHardcoded",
    "SourceModel",
    "Staging",
    "State",
    "StateError",
    "StateMode",
    "TZInterval",
    "Tags",
    "Target",
    "TargetError",
    "Temporality",
    "TimeChunking",
    "UpstreamContract",
    "WriteMode",
    "define",
    "execute_lifecycle",
    "load_models",
    "match_models",
    "mirror",
    "model_lifecycle",
]

"""The write modes: a class for each way in which a window's rows meet those that are in the table."""

from bollhav.definition.model import Model
from bollhav.definition.target import WriteMode
from bollhav.writing.modes.append import Append
from bollhav.writing.modes.base import Mode
from bollhav.writing.modes.history import DatedHistory, MirrorHistory, SnapshotHistory
from bollhav.writing.modes.recreate_partition import RecreatePartition
from bollhav.writing.modes.upsert import Upsert

_MODES: dict[WriteMode, type[Mode]] = {
    WriteMode.APPEND: Append,
    WriteMode.RECREATE_PARTITION: RecreatePartition,
    WriteMode.UPSERT_NO_DELETE: Upsert,
}


def mode_of(model: Model) -> type[Mode]:
    if model.write_mode is not WriteMode.HISTORY:
        return _MODES[model.write_mode]
    if model.mirror:
        return MirrorHistory
    return DatedHistory if model.target.window_column else SnapshotHistory

"""The write modes: a class for each way in which a window's rows meet those that are in the table."""

from bollhav.definition.target import WriteMode
from bollhav.writing.modes.append import Append
from bollhav.writing.modes.base import Mode
from bollhav.writing.modes.recreate_partition import RecreatePartition
from bollhav.writing.modes.upsert import Upsert

MODES: dict[WriteMode, type[Mode]] = {
    WriteMode.APPEND: Append,
    WriteMode.RECREATE_PARTITION: RecreatePartition,
    WriteMode.UPSERT_NO_DELETE: Upsert,
}

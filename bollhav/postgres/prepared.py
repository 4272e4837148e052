"""Prepared statements that travel in one message with a COMMIT. Planning them anew would be a third of a small window.

The driver's own prepared statements cannot share a message. And it deallocates ours too, whenever it sees a DROP, an
ALTER or a ROLLBACK, so any of them may turn out to be gone.
"""

from collections import Counter
from itertools import count

from bollhav.writing.statements import Statement

_USES_BEFORE_PREPARING = 5
_MOST_VALUES = 40
_MOST_KEPT = 16

_numbers = count(1)  # several backends may share a connection


class Prepared:
    """What one connection is thought to have prepared."""

    def __init__(self) -> None:
        self._names: dict[str, str] = {}
        self._uses: Counter[str] = Counter()

    def sql(self, statement: Statement) -> str:
        """Returns the SQL that runs a statement, and that prepares it first if it has come often enough."""
        template, preparing = statement.template, ""
        if not 0 < len(statement.values) <= _MOST_VALUES:
            return str(statement)
        if template not in self._names:
            self._uses[template] += 1
            if self._uses[template] <= _USES_BEFORE_PREPARING:
                return str(statement)
            if len(self._names) >= _MOST_KEPT:
                preparing = f"DEALLOCATE {self._names.pop(next(iter(self._names)))}; "
            self._names[template] = f"z_bollhav_{next(_numbers)}"
            preparing += f"PREPARE {self._names[template]} AS {template}\n; "
        return f"{preparing}EXECUTE {self._names[template]} ({', '.join(statement.values)})"

    def __bool__(self) -> bool:
        return bool(self._names)

    def forget(self) -> None:
        self._names.clear()
        self._uses.clear()

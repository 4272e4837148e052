"""A statement that each window sends with other values, so that a backend can keep its plan."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_PARAMETER = re.compile(r'"(?:[^"]|"")*"|\[(?:[^\]]|\]\])*\]|\$(\d+)')  # a quoted name may hold anything


class Statement(NamedTuple):
    template: str  # with `$1`, `$2` and so on, each where its type is plain
    values: Sequence[str] = ()  # as SQL spells them

    def __str__(self) -> str:
        if not self.values:
            return self.template
        return _PARAMETER.sub(lambda it: self.values[int(it[1]) - 1] if it[1] else it[0], self.template)

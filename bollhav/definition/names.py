"""Finding the model that a name means."""

from collections import defaultdict
from collections.abc import Iterable

from bollhav.errors import DefinitionError


class NameIndex:
    """Full names, looked up whole or with their leading parts left out."""

    def __init__(self, full_names: Iterable[str]) -> None:
        self._ending_in: defaultdict[str, list[str]] = defaultdict(list)
        for full_name in full_names:
            parts = full_name.split(".")
            for first in range(len(parts)):
                self._ending_in[".".join(parts[first:])].append(full_name)

    def find(self, name: str) -> str | None:
        fitting = self._ending_in.get(name, [])
        if name in fitting:
            return name
        if len(fitting) > 1:
            raise DefinitionError(f"{name!r} fits {' and '.join(sorted(fitting))}; write the full name")
        return fitting[0] if fitting else None

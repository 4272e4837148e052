"""Every error that bollhav raises on purpose."""

from collections.abc import Iterable


class BollhavError(Exception):
    """The base of them all. The message names the model, the value and the mend."""


class DefinitionError(BollhavError, ValueError):
    """A model, a model file or a run option is wrong. Running again will not help."""


class DataError(BollhavError, ValueError):
    """A window's rows cannot land as they are."""


class TargetError(BollhavError):
    """The target database, or a connection to it, is not what the model needs."""


class StateError(BollhavError):
    """The state store cannot be used, or disagrees with the model."""


class NotReady(BollhavError):
    """Raise it in a body whose source does not have the window yet, as in `raise NotReady("no file for that day")`.

    The window is left blocked with that reason, and the next run tries it again. It is no error.
    """


class ModelLockedError(StateError):
    """Another runner holds a model that has `allow_concurrent_runs=False`."""


def did_you_mean(word: str, known: Iterable[str]) -> str:
    """A suggestion to append to a message, or nothing where no name is near."""
    from difflib import get_close_matches

    def last_part(name: str) -> str:
        return name.rpartition(".")[2].casefold()  # a shared schema would make every name look near

    names = sorted(set(known))
    close = get_close_matches(last_part(word), set(map(last_part, names)), n=3, cutoff=0.7)
    near = [repr(name) for part in close for name in names if last_part(name) == part][:3]
    return f" (did you mean {' or '.join(near)}?)" if near else ""

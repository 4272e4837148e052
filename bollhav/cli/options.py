"""Run options from flags laid over the environment, and back to flags."""

import re
import shlex
from collections.abc import Mapping

from bollhav.cli.flags import FLAGS
from bollhav.errors import DefinitionError
from bollhav.planning.options import VARIABLES, RunOptions, environment

_NAMES = {option: names for option, (_, *names) in VARIABLES.items()}


def options_from(arguments: Mapping[str, object], env: Mapping[str, str] | None = None) -> RunOptions:
    """`arguments` holds a text or True for a flag that is given, and False for its `--no-` form.

    A flag replaces its own variable and those that contradict it. Two flags that contradict each other are an error.
    """
    env = dict(environment() if env is None else env)
    given = {option: arguments[option] for option in FLAGS if arguments.get(option) is not None}
    for option, value in given.items():
        for name in _displaced(option, value):
            env.pop(name, None)
    flags = {_NAMES[option][0]: FLAGS[option].name for option in given}
    env |= {_NAMES[option][0]: str(value) for option, value in given.items() if value is not False}
    try:
        return RunOptions.from_env(env)
    except DefinitionError as error:
        raise DefinitionError(re.sub(r"\w+", lambda word: flags.get(word[0], word[0]), str(error))) from None


def command_line(options: RunOptions, env: Mapping[str, str], *command: str) -> str:
    """A shell line that gives `command` these options, blanking what `env` would add to them."""
    spelled, words, blanked = options.to_env(), ["bollhav", *command], []
    for option, flag in FLAGS.items():
        value = spelled.get(_NAMES[option][0])
        if value is None:
            blanked += [name for name in _variables(option) if name in env]
        elif flag.value:
            words += [f"{flag.name}={value}"] if value.startswith("-") else [flag.name, value]
        elif not (option == "backfill" and (options.since or options.until)):
            words.append(flag.name)
    return "".join(f"{name}= " for name in blanked) + shlex.join(words)


def _displaced(option: str, value: object) -> list[str]:
    if value is False:
        others = {"backfill": ("since", "until"), "schema_suffix": ("suffix_appendix",)}.get(option, ())
    else:
        others = FLAGS[option].overrules + ("backfill",) * (option in ("since", "until"))
    return [name for it in (option, *others) for name in _variables(it)]


def _variables(option: str) -> list[str]:
    return _NAMES[option] + ["USE_SCHEMA_SUFFIX"] * (option == "schema_suffix")

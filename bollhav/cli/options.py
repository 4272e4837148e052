"""Run options from flags laid over the environment, and back to flags."""

import shlex
from collections.abc import Mapping

from bollhav.planning.options import OPTIONS, RunOptions, environment

_CLEARED_BY_NO_FORM = {"backfill": ("since", "until"), "schema_suffix": ("suffix_appendix",)}


def options_from(arguments: Mapping[str, object], env: Mapping[str, str] | None = None) -> RunOptions:
    """Returns the options. `arguments` holds a text or True for a flag that is given, and False for its `--no-` form.

    A flag replaces its own variable and those that contradict it. Two flags that contradict each other are an error.
    """
    env = dict(environment() if env is None else env)
    given = {option: arguments[option] for option in OPTIONS if arguments.get(option) is not None}
    for option, value in given.items():
        others = _CLEARED_BY_NO_FORM.get(option, ()) if value is False else OPTIONS[option].overrules
        for displaced in (option, *others):
            for name in _variables(displaced):
                env.pop(name, None)
    flags = {option: it.flag for option, it in OPTIONS.items() if env.keys().isdisjoint(it.variables)}
    env |= {OPTIONS[option].variables[0]: str(value) for option, value in given.items() if value is not False}
    return RunOptions.from_env(env, flags)


def command_line(options: RunOptions, env: Mapping[str, str], *command: str) -> str:
    """Returns a shell line that gives `command` these options, blanking what `env` would add to them."""
    spelled, words, blanked = options.to_env(), ["bollhav", *command], []
    for option, declared in OPTIONS.items():
        value = spelled.get(declared.variables[0])
        if value is None:
            blanked += [name for name in _variables(option) if name in env]
        elif declared.value:
            words += [f"{declared.flag}={value}"] if value.startswith("-") else [declared.flag, value]
        elif not (option == "backfill" and (options.since or options.until)):
            words.append(declared.flag)
    return "".join(f"{name}= " for name in blanked) + shlex.join(words)


def _variables(option: str) -> tuple[str, ...]:
    if option == "schema_suffix":
        return (*OPTIONS[option].variables, "USE_SCHEMA_SUFFIX")
    return OPTIONS[option].variables

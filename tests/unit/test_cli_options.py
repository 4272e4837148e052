import shlex

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from bollhav.cli.options import command_line, options_from
from bollhav.cli.parser import build_parser
from bollhav.errors import DefinitionError
from bollhav.planning.options import RunOptions


def parsed(words, env):
    return options_from(vars(build_parser().parse_args(["run", *words])), env)


@pytest.mark.parametrize(
    ("env", "flags", "message"),
    [
        ({}, "--latest --since 2024-01-01", "--latest contradicts --since"),
        ({"LATEST_ENABLED": "1", "RUN_SINCE": "2024-01-01"}, "", "LATEST_ENABLED contradicts RUN_SINCE"),
        ({"TIME_BUDGET": "-5"}, "", "TIME_BUDGET is a number of seconds, not -5"),
        ({}, "--time-budget nan", "--time-budget is a number of seconds, not nan"),
        ({}, "--lookback many", "--lookback='many': use a whole number"),
    ],
)
def test_a_message_names_an_option_as_it_was_typed(env, flags, message):
    with pytest.raises(DefinitionError, match=message):
        parsed(flags.split(), env)


@pytest.mark.parametrize(
    ("env", "flags", "expected"),
    [
        ({"TAGS": "[a]", "DRY_RUN": "1"}, "", {"tags": "[a]", "dry_run": True}),
        ({"DRY_RUN": "1"}, "--no-dry-run", {}),
        ({"DRY_STATE": "1"}, "--dry-run", {"dry_run": True}),
        ({"RUN_SINCE": "2024-01-01", "BACKFILL_ENABLED": "1"}, "--latest", {"latest": True}),
        ({"RUN_SINCE": "2024-01-01"}, "--no-backfill", {}),
        ({"BACKFILL_ENABLED": "false", "LATEST_ENABLED": "1"}, "--since 2024-01-02", {"since": "2024-01-02"}),
        (
            {"RUN_SINCE": "2024-01-01", "RUN_UNTIL": "2024-02-01"},
            "--since 2024-01-02",
            {"since": "2024-01-02", "until": "2024-02-01"},
        ),
        ({"USE_SCHEMA_SUFFIX": "false"}, "--suffix a", {"schema_suffix": "a"}),
        ({"USE_SCHEMA_SUFFIX": "true", "SCHEMA_SUFFIX": "a", "SCHEMA_SUFFIX_APPENDIX": "%Y"}, "--no-suffix", {}),
    ],
)
def test_a_flag_wins_over_the_variables_that_contradict_it(env, flags, expected):
    assert parsed(flags.split(), env) == RunOptions(**expected)


SETTINGS = {
    "TAGS": '["it\'s" & $b]',
    "LATEST_ENABLED": "true",
    "BACKFILL_ENABLED": "true",
    "RUN_SINCE": "2024-01-01",
    "BACKFILL_UNTIL": "2024-02-01 06:00",
    "RUN_KEY": "-x",
    "STATE_MODE": "torch",
    "DRY_STATE": "true",
    "SCHEMA_SUFFIX": "pr1",
    "USE_SCHEMA_SUFFIX": "true",
    "WINDOW_OVERRIDE": "0 0 * * 1",
    "LOOKBACK_OVERRIDE": "0",
    "TIMEZONE_OVERRIDE": "Europe/Oslo",
}
environments = st.lists(st.sampled_from(sorted(SETTINGS.items())), max_size=5).map(dict)


@given(environments, environments)
def test_the_command_line_gives_the_same_options_in_any_environment(wanted, env):
    try:
        options = RunOptions.from_env(wanted)
    except DefinitionError:
        assume(False)
    words = shlex.split(command_line(options, env, "run"))
    start = words.index("bollhav")
    assert (
        parsed(words[start + 2 :], {name: it for name, it in env.items() if f"{name}=" not in words[:start]}) == options
    )

"""The commands and their arguments. Each names its handler, which is imported only when it runs."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Iterable
from typing import Any, NoReturn

from bollhav.cli.flags import FLAGS

_SELECTS = ("tags", "schema_suffix")
_EFFECTS = ("mark_applied", "dry_run", "dry_state", "time_budget")


class _Parser(ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(allow_abbrev=False, **keywords)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> ArgumentParser:
    parser = _Parser(prog="bollhav", description="Load time-windowed data models, and look into their state.")
    parser.set_defaults(handler=None, debug=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")

    run = _command(commands, "run", "running:run", "load what is owed", FLAGS, folder=True, asks=True)
    run.add_argument("--run-model", type=_given, metavar="MODULE:FUNCTION", help="your @model_lifecycle function")
    options = [option for option in FLAGS if option not in _EFFECTS]
    _command(commands, "plan", "running:plan", "show what would run, what is blocked and why", options, folder=True)
    return parser


def _command(
    commands: Any,
    name: str,
    handler: str,
    summary: str,
    options: Iterable[str] = (),
    *,
    folder: bool = False,
    data: bool = True,
    asks: bool = False,
) -> ArgumentParser:
    command: ArgumentParser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
    command.set_defaults(handler=handler)
    if folder:
        command.add_argument("--folder", type=_given, help="the models; by default src/models, models or dags/models")
    if data:
        command.add_argument("--json", action="store_true", help="print JSON")
    if asks:
        command.add_argument("--yes", "-y", action="store_true", help="do not ask first")
    group = command.add_argument_group("run options", "Each one's default is its environment variable.")
    for option in dict.fromkeys((*options, "debug")):
        flag = FLAGS[option]
        if flag.value:
            group.add_argument(flag.name, dest=option, type=_given, metavar=flag.value, help=flag.help)
        else:
            group.add_argument(flag.name, dest=option, action=BooleanOptionalAction, help=flag.help)
        if option == "schema_suffix":
            group.add_argument("--schema-suffix", dest=option, type=_given, help=SUPPRESS)
            group.add_argument("--no-suffix", dest=option, action="store_const", const=False, help="production")
    return command


def _given(text: str) -> str:
    # `--suffix "$UNSET"` must not mean production.
    if not text.strip():
        raise ArgumentTypeError("its value is empty")
    return text.strip()

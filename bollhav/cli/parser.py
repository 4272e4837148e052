"""The commands and their arguments. Each names its handler, which is imported only when it runs."""

from argparse import SUPPRESS, ArgumentParser, ArgumentTypeError, BooleanOptionalAction
from collections.abc import Callable, Iterable
from typing import Any, NoReturn

from bollhav.planning.options import OPTIONS

_SCREEN = "tui.launch:open_screen"
_SELECTS = ("tags", "schema_suffix")
_EFFECTS = ("mark_applied", "dry_run", "dry_state", "time_budget")


class _Parser(ArgumentParser):
    def __init__(self, **keywords: Any) -> None:
        super().__init__(allow_abbrev=False, **keywords)

    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: {message} (see {self.prog} --help)\n")


def build_parser() -> ArgumentParser:
    parser = _Parser(
        prog="bollhav",
        description="Load time-windowed data models, and look into their state.",
        epilog="With no command it opens the terminal screen. Connections come from TARGET_DSN and STATE_DSN.",
    )
    parser.set_defaults(handler=_SCREEN, folder=None, run_model=None, json=False, format=None, debug=None)
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    _add_running(commands)
    _add_looking(commands)
    _add_changing(commands)
    return parser


def _add_running(commands: Any) -> None:
    run = _command(commands, "run", "cli.running:run", "load what is owed", OPTIONS, folder=True, asks=True)
    options = [option for option in OPTIONS if option not in _EFFECTS]
    plan = _command(
        commands, "plan", "cli.plan:plan", "show what has changed, and what would run", options, folder=True
    )
    plan.add_argument("--format", choices=("text", "markdown", "json"), help="markdown suits a pull request's comment")
    screen = _command(
        commands, "tui", _SCREEN, "set up a run on a form, and watch it", options, folder=True, data=False
    )
    for command in (run, screen):
        command.add_argument(
            "--run-model", type=_given, metavar="MODULE:FUNCTION", help="your @model_lifecycle function"
        )


def _add_looking(commands: Any) -> None:
    _command(commands, "ls", "cli.listing:ls", "list the models in running order", ["tags"], folder=True)

    status = _command(
        commands, "status", "cli.status:status", "show how far each model is loaded", _SELECTS, folder=True
    )
    status.add_argument("--why", action="store_true", help="follow what is not loaded down to its cause")
    status.add_argument("--check", action="store_true", help="exit with 1 if any model is not healthy")

    errors = _command(commands, "errors", "cli.status:errors", "show recorded errors, newest first", _SELECTS)
    errors.add_argument("--limit", type=_from_1_to(10**9), default=20, metavar="N", help="how many; by default 20")
    errors.add_argument("--run-id", type=_given, metavar="ID", help="only those of one run")
    errors.add_argument("--traceback", action="store_true", help="with their tracebacks")

    lineage = _command(commands, "lineage", "cli.lineage:lineage", "show what the models read", _SELECTS, folder=True)
    lineage.add_argument("--format", choices=("tree", "json", "mermaid"), default="tree")
    lineage.add_argument("--downstream", action="store_true", help="show what reads them instead")
    lineage.add_argument("--library", action="store_true", help="every pipeline's models, from state in place of code")

    gui = _command(commands, "gui", "cli.page:gui", "serve the lineage page", data=False)
    gui.add_argument("--host", type=_given, default="127.0.0.1", help="by default %(default)s; the page has no login")
    gui.add_argument("--port", type=_from_1_to(65535), default=8765, help="by default %(default)s")


def _add_changing(commands: Any) -> None:
    options = (*_SELECTS, "since", "until", "include_append", "dry_run")
    reset = _command(commands, "reset", "cli.reset:reset", "have loaded windows loaded again", options, asks=True)
    reset.add_argument("--downstream", action="store_true", help="also every window that was built from them")
    reset.add_argument(
        "--changed", action="store_true", help="only history from an earlier definition that awaits a decision"
    )

    forget = _command(
        commands,
        "forget",
        "cli.forget:forget",
        "remove the state of models that are gone",
        ["schema_suffix"],
        asks=True,
    )
    forget.add_argument("models", type=_given, nargs="+", metavar="MODEL", help="its name, with or without the catalog")

    env = commands.add_parser(
        "env", help="list, compare or drop sandboxes", description="List, compare or drop sandboxes."
    )
    actions = env.add_subparsers(title="commands", metavar="{list,diff,drop}", required=True)
    _command(actions, "list", "cli.sandboxes:list_environments", "list the environments that hold state")
    diff = _command(
        actions, "diff", "cli.diff:diff_environment", "compare a sandbox's tables with production's", ["tags"]
    )
    diff.add_argument("suffix", type=_given, help="its suffix, with any appendix")
    drop = _command(actions, "drop", "cli.sandboxes:drop_environment", "drop a sandbox", folder=True, asks=True)
    drop.add_argument("suffix", type=_given, help="its suffix, with any appendix")

    init = _command(commands, "init", "cli.init:init", "write a small working project", data=False)
    init.add_argument("directory", type=_given, nargs="?", default=".", help="where; by default here")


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
        declared = OPTIONS[option]
        if declared.value:
            group.add_argument(declared.flag, dest=option, type=_given, metavar=declared.value, help=declared.help)
        else:
            group.add_argument(declared.flag, dest=option, action=BooleanOptionalAction, help=declared.help)
        if option == "schema_suffix":
            group.add_argument("--schema-suffix", dest=option, type=_given, help=SUPPRESS)
            group.add_argument("--no-suffix", dest=option, action="store_const", const=False, help="production")
    return command


def _given(text: str) -> str:
    # `--suffix "$UNSET"` must not mean production.
    if not text.strip():
        raise ArgumentTypeError("its value is empty")
    return text.strip()


def _from_1_to(most: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not (text.isdecimal() and 1 <= int(text) <= most):
            raise ArgumentTypeError(f"{text!r} is not a whole number from 1 to {most:,}")
        return int(text)

    return parse

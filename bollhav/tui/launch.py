"""`bollhav` with no command."""

from argparse import Namespace
from importlib.util import find_spec

from bollhav.cli.options import options_from
from bollhav.cli.output import interactive
from bollhav.cli.project import models_folder, user_function
from bollhav.errors import DefinitionError
from bollhav.planning.discovery import discover


def open_screen(args: Namespace) -> int:
    if find_spec("textual") is None:
        raise DefinitionError(
            "the terminal screen needs `pip install 'airflow-provider-bollhav[tui]'`; "
            "`bollhav --help` lists the commands that do not"
        )
    if not interactive():
        raise DefinitionError("the screen needs a terminal; use `bollhav run`, or see `bollhav --help`")
    options, folder = options_from(vars(args)), models_folder(args.folder)
    # Mistakes in these are easier to read before the screen covers the terminal.
    discover(folder)
    user_function(args.run_model)

    from bollhav.tui.app import BollhavApp

    app = BollhavApp(folder, options, args.run_model)
    app.run()
    return app.return_code or 0

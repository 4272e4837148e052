"""`bollhav env list` and `bollhav env drop`."""

from argparse import Namespace

from bollhav.api import Connections, state_store
from bollhav.cli.output import confirm, show, show_json, tell
from bollhav.cli.project import usual_folder
from bollhav.cli.tables import count, moment, show_table
from bollhav.engine.sandboxes import drop_sandbox, find_sandbox
from bollhav.planning.discovery import discover
from bollhav.state import readers
from bollhav.state.store import StateStore


def list_environments(args: Namespace) -> None:
    with Connections() as connections:
        conn = state_store(connections, None).backend.conn
        seen = {
            it: [entry.last_seen for entry in StateStore(conn, it.suffix).entries()]
            for it in readers.environments(conn)
        }
    if args.json:
        show_json(
            [
                readers.plain({**vars(it), "models": len(times), "last_seen": max(times, default=None)})
                for it, times in seen.items()
            ]
        )
    elif seen:
        rows = [
            (it.suffix or "(production)", it.schema, f"{len(times):,}", moment(max(times, default=None)))
            for it, times in seen.items()
        ]
        show_table(("suffix", "state schema", "models", "last seen"), rows)
    else:
        show("no environment holds state yet")


def drop_environment(args: Namespace) -> None:
    folder = args.folder or usual_folder()
    models = discover(folder) if folder else []
    with Connections() as connections:
        found = find_sandbox(connections, args.suffix, models)
        if not models:
            tell("no models were found here, so targets with a dsn_env_var of their own were not looked in")
        for name in sorted({model.target.connection for model in models if model.target.connection not in connections}):
            tell(f"{name} is not set, so its database was not looked in")
        if not args.json:
            for name, schemas in found.items():
                show(f"{name}: {', '.join(schemas)}")
        total = count(sum(map(len, found.values())), "schema")
        if found and not args.yes:
            confirm(f"Drop {total} of the sandbox {args.suffix}, with every table in them?")
        drop_sandbox(connections, args.suffix, found)
    if args.json:
        show_json({"dropped": found})
    else:
        show(f"dropped {total}" if found else f"there is no sandbox {args.suffix}; nothing was dropped")

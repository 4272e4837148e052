"""`bollhav forget`."""

from argparse import Namespace

from bollhav import api
from bollhav.cli.options import options_from
from bollhav.cli.output import confirm, place, show, show_json, tell
from bollhav.cli.tables import count
from bollhav.state import readers


def forget(args: Namespace) -> None:
    suffix = options_from(vars(args)).schema_suffix
    with api.Connections() as connections:
        picture = api.picture(connections, suffix, on_unreachable=tell)
        names = list(dict.fromkeys(picture.entry(name).name for name in args.models))
        for edge in readers.lineage(None, picture.entries).edges:
            if edge.upstream in names and edge.downstream not in names:
                tell(f"{edge.downstream} still reads {edge.upstream}")
        if not args.yes:
            confirm(f"Forget {', '.join(names)} {place(suffix)}? No table or row of the target is touched.")
        for name in names:
            api.forget(picture, name)
    if args.json:
        show_json({"forgotten": names})
    else:
        show(f"forgot {count(len(names), 'model')}; the tables stay until you drop them")

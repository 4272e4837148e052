"""`bollhav gui`."""

from argparse import Namespace

from bollhav.gui import serve


def gui(args: Namespace) -> None:
    serve(host=args.host, port=args.port)

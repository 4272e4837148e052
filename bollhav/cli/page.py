"""`bollhav gui`."""

from argparse import Namespace

from bollhav.errors import BollhavError
from bollhav.gui import serve


def gui(args: Namespace) -> None:
    try:
        serve(host=args.host, port=args.port)
    except SystemExit:  # the server has logged why
        raise BollhavError(f"cannot serve on {args.host}:{args.port}; choose another --host or --port") from None

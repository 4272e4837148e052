"""Where the `bollhav` command starts, and where a mistake becomes one line and an exit code."""

import os
import sys
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from importlib import import_module

from bollhav.cli.parser import build_parser
from bollhav.errors import BollhavError, DefinitionError


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)

    from bollhav.cli.output import only_json, tell

    try:
        module, _, function = args.handler.partition(":")
        with only_json() if args.json or args.format == "json" else nullcontext():
            return int(getattr(import_module(f"bollhav.{module}"), function)(args) or 0)
    except KeyboardInterrupt:
        tell("\nbollhav: interrupted")
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        from bollhav.api import Failure
        from bollhav.cli.options import options_from

        failure = Failure.of(None, error)
        with suppress(DefinitionError):  # the options may be what is wrong
            if args.debug or options_from(vars(args)).debug:
                tell(failure.traceback)
        tell(f"bollhav: {failure.message if isinstance(error, BollhavError) else failure}")
        return 2 if isinstance(error, DefinitionError) else 1


if __name__ == "__main__":
    sys.exit(main())

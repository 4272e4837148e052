"""Where the `bollhav` command starts, and where a mistake becomes one line and an exit code."""

import os
import sys
from collections.abc import Sequence
from importlib import import_module

from bollhav.cli.parser import build_parser
from bollhav.errors import BollhavError, DefinitionError


def main(argv: Sequence[str] | None = None) -> int:
    parser = build_parser()
    args = parser.parse_args(argv)
    try:
        if args.handler is None:
            parser.print_help()
            return 2
        module, _, function = args.handler.partition(":")
        code = getattr(import_module(f"bollhav.cli.{module}"), function)(args)
        sys.stdout.flush()
        return int(code or 0)
    except KeyboardInterrupt:
        print("\nbollhav: interrupted", file=sys.stderr)
        return 130
    except BrokenPipeError:  # as under `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as error:
        from bollhav.cli.output import tell
        from bollhav.engine.report import Failure

        failure = Failure.of(None, error)
        if args.debug:
            tell(failure.traceback)
        tell(f"bollhav: {failure.message if isinstance(error, BollhavError) else failure}")
        return 2 if isinstance(error, DefinitionError) else 1


if __name__ == "__main__":
    sys.exit(main())

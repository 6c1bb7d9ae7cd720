"""The `assess` command. Bad input exits with 2 and one line on standard error."""

import argparse
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

from assess_app.command import serve
from assess_core import __version__
from assess_core.errors import InputError, WorkerError

_SUBCOMMANDS = {
    "run": "compare models on a file and print the verdict",
    "score": "score a new file with a saved study's model",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    argv = sys.argv[1:] if argv is None else argv
    parser = _Parser(prog="assess", description="Open the Model Assessment dashboard.", allow_abbrev=False)
    parser.add_argument("--version", action="version", version=__version__)
    serve.add_arguments(parser)
    parser.set_defaults(action=serve.run)
    subparsers = parser.add_subparsers(title="or, without a browser")
    for name, summary in _SUBCOMMANDS.items():
        subparser = subparsers.add_parser(
            name, help=summary, description=f"{summary.capitalize()}.", allow_abbrev=False
        )
        if name in argv[:1]:  # Imported only when asked for, so that the dashboard starts sooner.
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(action=module.run)
    try:
        arguments = parser.parse_args(argv)
        return int(arguments.action(arguments))
    except InputError as error:
        return _fail(error, 2)
    except OSError as error:
        return _fail(f"{error.strerror}: {error.filename}" if error.filename else error, 2)
    except WorkerError as error:
        return _fail(error, 1)
    except KeyboardInterrupt:
        return 130


def _fail(message: object, status: int) -> int:
    print("assess:", *str(message).split(), file=sys.stderr)
    return status

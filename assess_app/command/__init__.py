"""The `assess` command. Bad input exits with 2 and one line on standard error."""

import argparse
import io
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import NoReturn

from assess_app.command import serve
from assess_core import __version__
from assess_core.errors import InputError, WorkerError

_SUBCOMMANDS = {
    "run": "compare models on a file and print the verdict",
    "score": "score a new file with a saved study's model",
    "report": "write a saved study's report",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. See '{self.prog} --help'.")


def main(argv: Sequence[str] | None = None) -> int:
    if isinstance(sys.stdout, io.TextIOWrapper):
        # Redirected output on Windows has a code page that lacks most signs.
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with _ending_as_on_ctrl_c():
            arguments = _parse(sys.argv[1:] if argv is None else argv)
            status = int(arguments.action(arguments))
            sys.stdout.flush()  # A closed pipe must show here, and not at exit.
            return status
    except InputError as error:
        return _fail(error, 2)
    except BrokenPipeError:  # As after `| head`. Python would report it again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except OSError as error:
        return _fail(f"{error.strerror}: {error.filename}" if error.filename else error, 2)
    except WorkerError as error:
        return _fail(error, 1)
    except KeyboardInterrupt:
        return 130


@contextmanager
def _ending_as_on_ctrl_c() -> Iterator[None]:
    """By default SIGTERM would end this process at once, and leave its workers."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    earlier = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, earlier)


def _parse(argv: Sequence[str]) -> argparse.Namespace:
    parser = _Parser(
        prog="assess",
        description="Without a command, open the Model Assessment dashboard in a browser.",
        epilog="Each command has its own help, such as 'assess run --help'.",
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=__version__)
    serve.add_arguments(parser)
    parser.set_defaults(action=serve.run)
    subparsers = parser.add_subparsers(title="commands, which need no browser")
    for name, summary in _SUBCOMMANDS.items():
        subparser = subparsers.add_parser(
            name,
            help=summary,
            description=f"{summary.capitalize()}.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
            allow_abbrev=False,
        )
        if name in argv[:1]:  # Imported only when asked for, so that the dashboard starts sooner.
            module = import_module(f"{__name__}.{name}")
            module.add_arguments(subparser)
            subparser.set_defaults(action=module.run)
    return parser.parse_args(argv)


def _fail(message: object, status: int) -> int:
    print("assess:", *str(message).split(), file=sys.stderr)
    return status

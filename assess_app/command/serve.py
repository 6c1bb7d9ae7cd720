"""`assess`: open the dashboard."""

import argparse
import os
import socket
import threading
from importlib import import_module
from pathlib import Path

from assess_app.autosave.launch import LAUNCH
from assess_app.settings import Settings
from assess_core.errors import InputError

_PACKAGE = Path(__file__).parents[1]
_LOOPBACK = ("127.0.0.1", "localhost", "::1")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--port", type=int, help="the port (default: the first free one from 8501)")
    parser.add_argument(
        "--address", default="127.0.0.1", help="the address to listen on (default: %(default)s)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")


def run(arguments: argparse.Namespace) -> int:
    from assess_app import internals
    from assess_core.reading import limits

    _check_free(arguments.address, arguments.port or 0)
    # A wheel carries the pages inside the package; a checkout has them beside it.
    site = _PACKAGE / "_site" if (_PACKAGE / "_site").is_dir() else _PACKAGE.parent
    is_personal = _is_for_one_person(arguments.address)
    options = {
        # Streamlit's welcome would also advertise its own tools on the page. Ours takes its place.
        "logger.hideWelcomeMessage": "true" if is_personal else None,
        "server.address": arguments.address,
        "server.port": arguments.port,
        "server.headless": "true" if arguments.no_browser else None,
        "server.maxUploadSize": limits.STUDY_PER_UPLOAD * limits.max_upload_mb(),
        "server.allowedHosts": _allowed_hosts(arguments.address),
        "browser.serverAddress": "localhost" if arguments.address in ("0.0.0.0", "::") else arguments.address,
    }
    flags = [f"--{name}={value}" for name, value in options.items() if value is not None]
    threading.Thread(target=_load_libraries, name="loading", daemon=True).start()
    if is_personal:
        LAUNCH.make_personal()
        internals.end_links(printed=f"/#key={LAUNCH.secret}", opened=f"/#key={LAUNCH.ticket}")
    internals.serve([str(site / "app.py"), *flags])
    if is_personal:
        from assess_app.session import SAVER

        SAVER.save_all()  # What was changed just before Ctrl-C.
    return 0


def _is_for_one_person(address: str) -> bool:
    """A server behind a proxy listens on loopback too, but is told the names that its visitors type."""
    is_shared = address not in _LOOPBACK or os.environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS")
    return not is_shared and Settings.from_environment().work_folder.lower() != "none"


def _allowed_hosts(address: str) -> str | None:
    """None leaves them to the settings. On a network, visitors know this machine by names that we do not."""
    return None if address in _LOOPBACK or os.environ.get("STREAMLIT_SERVER_ALLOWED_HOSTS") else "*"


def _load_libraries() -> None:
    """While the browser starts, and before the first Run would have to wait for them."""
    for module in (
        "assess_core.engine.run",
        "assess_core.study.study",
        "assess_core.analyses.comparison.words",
    ):
        import_module(module)
    import_module("assess_core.models.default").default_notes()


def _check_free(address: str, port: int) -> None:
    try:
        socket.create_server(
            (address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET
        ).close()
    except (OSError, OverflowError) as error:
        raise InputError(
            f"Cannot listen on {address}, port {port}: {error}. Choose another --port or --address."
        ) from error

"""The secret by which the server knows the browser of the person who started it."""

import secrets
import threading
from collections.abc import Iterable


class Launch:
    """Until `make_personal` is called there is no secret, and so nobody's work is written or offered."""

    def __init__(self) -> None:
        self.secret = self.ticket = ""
        self._lock = threading.Lock()

    def make_personal(self) -> None:
        # Other users can read a browser's command line. So it is given a ticket, which works only once.
        self.secret, self.ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)

    def admits(self, offered: Iterable[object]) -> bool:
        keys = [key.encode(errors="replace") for key in offered if key and isinstance(key, str)]
        with self._lock:
            if any(secrets.compare_digest(key, self.ticket.encode()) for key in keys):
                self.ticket = ""
                return True
        return any(secrets.compare_digest(key, self.secret.encode()) for key in keys)


LAUNCH = Launch()

"""The server's settings, from environment variables. docs/hosting.md describes them."""

import os
from dataclasses import asdict, dataclass


@dataclass(frozen=True)
class Settings:
    """Each field is set by ASSESS_ and its name in capitals."""

    keep_minutes: int = 60
    keep_mb: int = 4000
    jobs_at_once: int = 2
    queue_length: int = 40
    abandon_seconds: int = 120
    scheduler: str = ""
    work_folder: str = "~/.model-assessment"
    """Or "none"."""

    @classmethod
    def from_environment(cls) -> "Settings":
        defaults = asdict(cls())
        given = {name: os.environ.get(f"ASSESS_{name.upper()}") for name in defaults}
        return cls(**{name: type(defaults[name])(value) for name, value in given.items() if value})


SETTINGS = Settings.from_environment()

"""The server's settings, from environment variables. docs/hosting.md describes them."""

import os
from dataclasses import dataclass, fields


@dataclass(frozen=True)
class Settings:
    """Each field is set by ASSESS_ and its name in capitals."""

    keep_minutes: int = 60
    keep_mb: int = 4000
    jobs_at_once: int = 2
    queue_length: int = 40
    abandon_seconds: int = 120
    scheduler: str = ""

    @classmethod
    def from_environment(cls) -> "Settings":
        given = {item: os.environ.get(f"ASSESS_{item.name.upper()}") for item in fields(cls)}
        return cls(**{item.name: type(item.default)(value) for item, value in given.items() if value})  # type: ignore[arg-type]


SETTINGS = Settings.from_environment()

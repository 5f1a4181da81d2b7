"""What the command hands to the Locust process, through a pipe: it holds secrets."""

from dataclasses import dataclass, field
from importlib.metadata import version
from typing import Any

from chatproof.features.load.locust.hosts import Consent
from chatproof.features.load.plan import Plan
from chatproof.model.address import without_secrets
from chatproof.model.backends import BackendName
from chatproof.model.settings import Settings

GATHERING_S = 120
"""How long a master and its workers wait for one another."""
SILENCE_S = 15
"""After this long without a word, a master or a worker is taken to be gone."""
HALTING_S = 3
"""How long the users get to return once their connections are closed."""


@dataclass(frozen=True)
class Address:
    host: str
    port: int

    def __str__(self) -> str:
        return f"{self.host}:{self.port}"


@dataclass(frozen=True)
class Job:
    """With a `master`, it is that master's own job if it has a `plan`, and else a worker's."""

    channel: BackendName
    settings: Settings = field(repr=False)
    storage_state: Any = field(repr=False)
    secrets: list[str] = field(repr=False)
    consent: Consent
    plan: Plan | None = None
    master: Address | None = None
    workers: int = 1

    @property
    def url(self) -> str:
        return without_secrets(self.settings.endpoint(self.channel) or "")

    @property
    def target(self) -> str:
        """What a master and its workers must agree on."""
        return f"{self.url} over {self.channel} (chatproof {version('chatproof')})"

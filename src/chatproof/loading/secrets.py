"""Find the secrets of a configuration."""

from typing import Any

from chatproof.model.secrets import Secrets
from chatproof.model.settings import Settings


def note_secrets(secrets: Secrets, settings: Settings, storage_state: Any, written: Any) -> None:
    """`written` is the configuration before its variables were replaced."""

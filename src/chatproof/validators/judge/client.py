"""The configured model, as threads share it: connected on first use, and left alone while it is down."""

import hashlib
import os
import threading

from chatproof.errors import BrokenError, first_line
from chatproof.model.judging import JudgeSettings
from chatproof.validators.judge.breaker import Breaker
from chatproof.validators.judge.connection import Connection
from chatproof.validators.judge.endpoint import endpoint_of, url_of
from chatproof.validators.judge.prompt import Prompt
from chatproof.validators.judge.ruling import SCHEMA, Ruling


class Client:
    def __init__(self, settings: JudgeSettings) -> None:
        self.settings = settings
        self._breaker = Breaker()
        self._lock = threading.Lock()
        self._connection: Connection | None = None

    def fingerprint(self, prompt: Prompt) -> str:
        """A digest of all that a ruling depends on."""
        chosen = self.settings.model_dump(include={"provider", "model", "temperature", "max_tokens"})
        return hashlib.sha256(ascii([url_of(self.settings, os.environ), chosen, SCHEMA, prompt]).encode()).hexdigest()

    def ask(self, prompt: Prompt) -> Ruling:
        endpoint = endpoint_of(self.settings, os.environ)
        try:
            with self._lock:
                connection = self._connection = self._connection or Connection(self.settings, endpoint)
            with self._breaker.guard():
                return connection.ask(prompt)
        except BrokenError:
            raise
        except Exception as error:  # such as a proxy or certificate in the environment that the SDK cannot use
            cause = f"{type(error).__name__}: {endpoint.without_key(first_line(error))}"
            raise BrokenError(f"the judge at {endpoint.url} could not be asked ({cause})") from None

"""What a connection needs of a provider's protocol."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from typing import Protocol

from chatproof.validators.judge.prompt import Prompt
from chatproof.validators.judge.ruling import Answer


class Response(Protocol):
    def iter_bytes(self) -> Iterator[bytes]: ...


class Api(Protocol):
    def post(self, prompt: Prompt, timeout_s: float) -> AbstractContextManager[Response]:
        """One attempt. The body is left unread: the SDKs would neither validate it nor limit its total time."""

    def read(self, body: str, prompt: Prompt) -> Answer:
        """Raises ValidationError for a body of another protocol, and BrokenError for an unfinished one."""

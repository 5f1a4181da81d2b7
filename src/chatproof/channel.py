"""Ways to talk to a bot: send a question, get a Reply. What a right reply is, is not known here."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol, cast, get_args

from chatproof.model.backends import ChannelName
from chatproof.model.reply import Reply
from chatproof.model.result import Attachment


def channel_named(name: str) -> ChannelName:
    """Raises ValueError. Playwright has the same word for a build of the browser."""
    if name.lower() not in get_args(ChannelName):
        is_a_build = name.lower().startswith(("chrom", "msedge"))
        hint = "; a build of the browser is chosen with use.channel" * is_a_build
        raise ValueError(f"must be browser, signalr or http{hint}")
    return cast(ChannelName, name.lower())


def not_on_offer(label: str) -> Reply:
    return Reply(question=label, outcome="not_sent", finished_because="no such quick reply is on offer")


class Chat(Protocol):
    def open(self) -> None: ...

    def ask(self, question: str) -> Reply: ...

    def choose(self, label: str) -> Reply: ...


class Guard(Protocol):
    """Stops what a page sends on its own to a barred host."""

    def before_question(self) -> None:
        """Raises BrokenError if the page itself is on such a host."""

    def why_stopped(self, *, is_reply_missing: bool) -> str | None:
        """Tells why the conversation proves nothing, if a part of it was stopped."""


class Propagator(Protocol):
    """Acts on a conversation's requests: it sends a W3C traceparent along, and keeps them from barred hosts."""

    def keep_from(self, why_barred: Callable[[str], str | None], marker: str) -> Guard | None:
        """Call before the chat is opened. A backend needs no guard, as its own request fails with the reason."""

    def of_the_connection(self, traceparent: str) -> None:
        """Before the chat is opened."""

    def of_the_turn(self, traceparent: str) -> None:
        """Before each question."""


class Conversation(Protocol):
    @property
    def chat(self) -> Chat: ...

    @property
    def propagator(self) -> Propagator: ...

    def is_lost(self) -> bool:
        """Whether it can no longer begin, as after a crash."""

    def when_idle(self, listener: Callable[[], None]) -> None:
        """Calls it once `open()` has nothing left to do but wait."""

    def warnings(self) -> list[str]: ...

    def retry_after_s(self) -> float | None:
        """How long the site asked to be left alone, if it did; 0 if it named no time."""

    def may_be_turned_away(self) -> bool:
        """There is a first sign of that."""

    def finish(self, *, passed: bool) -> list[Attachment]:
        """Save the evidence that this verdict calls for."""


class Channel(Protocol):
    def conversation(self, name: str) -> AbstractContextManager[Conversation]:
        """A conversation that shares nothing with any other."""

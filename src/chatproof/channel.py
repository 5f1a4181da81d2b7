"""Define what the runner needs of a channel (browser, SignalR or HTTP): send a question, and get a Reply."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractContextManager
from functools import partial
from inspect import signature
from pathlib import Path
from typing import Protocol, cast, get_args, runtime_checkable

from chatproof.errors import BrokenError
from chatproof.model.action import VisitorAction
from chatproof.model.backends import ChannelName
from chatproof.model.reply import Reply
from chatproof.model.result import Attachment


def channel_named(name: str) -> ChannelName:
    """Checks a channel's name. Raises ValueError, with a hint for one of Playwright's browser builds."""
    if name.lower() not in get_args(ChannelName):
        is_a_build = name.lower().startswith(("chrom", "msedge"))
        hint = "; a build of the browser is chosen with use.channel" * is_a_build
        raise ValueError(f"must be browser, signalr or http{hint}")
    return cast(ChannelName, name.lower())


def not_on_offer(label: str) -> Reply:
    """Returns the Reply for choosing a quick reply that is not there."""
    return Reply(question=label, outcome="not_sent", finished_because="no such quick reply is on offer")


class ChatSession(Protocol):
    """Sends questions and reads their replies."""

    def open(self) -> None: ...

    def ask(self, question: str) -> Reply: ...

    def choose(self, label: str) -> Reply: ...


@runtime_checkable
class WidgetSession(Protocol):
    """What a visitor can do only in a widget."""

    def upload(self, files: Sequence[Path], question: str = "") -> Reply: ...

    def fill_form(self, values: Mapping[str, str]) -> Reply: ...

    def wait_for_message(self, seconds: float) -> Reply: ...


def carry_out(action: VisitorAction, chat: ChatSession) -> Reply:
    """Does it in the chat, and returns what the bot said to it."""
    if action.kind in ("ask", "choose"):
        return (chat.ask if action.kind == "ask" else chat.choose)(action.text)
    if not isinstance(chat, WidgetSession):
        raise BrokenError(f"{action.prompt} needs the widget")
    if action.kind == "upload":
        return _upload_of(chat)([file.path or Path(file.name) for file in action.files], action.text)
    return chat.fill_form(action.values) if action.kind == "fill" else chat.wait_for_message(action.seconds)


def _upload_of(chat: WidgetSession) -> Callable[[Sequence[Path], str], Reply]:
    """Returns the method that sends files. A team's page object may have an `upload` of its own, for something else."""
    methods = [method for one in type(chat).__mro__ if callable(method := vars(one).get("upload"))]
    fitting = next((one for one in methods if list(signature(one).parameters)[1:3] == ["files", "question"]), None)
    return partial(fitting, chat) if fitting else chat.upload


class Guard(Protocol):
    """Stops what a page sends on its own to a barred host."""

    def before_question(self) -> None:
        """Raises BrokenError if the page itself is on such a host."""

    def why_stopped(self, *, is_reply_missing: bool) -> str | None:
        """Tells why the conversation proves nothing, if a part of it was stopped."""


class Propagator(Protocol):
    """Acts on a conversation's requests: it sends a W3C traceparent along, and keeps them from barred hosts."""

    def keep_from(self, why_barred: Callable[[str], str | None], marker: str) -> Guard | None:
        """Bars hosts, before the chat is opened. A backend needs no guard, as its request fails with the reason."""

    def of_the_connection(self, traceparent: str) -> None:
        """Sets the traceparent of the connection, before the chat is opened."""

    def of_the_turn(self, traceparent: str) -> None:
        """Sets the traceparent of the next question."""


class Conversation(Protocol):
    """A chat with its own session, and what the runner needs to retry it and to report on it."""

    @property
    def chat(self) -> ChatSession: ...

    @property
    def propagator(self) -> Propagator: ...

    def is_lost(self) -> bool:
        """Tells whether the conversation can no longer begin, as after a crash."""

    def when_idle(self, listener: Callable[[], None]) -> None:
        """Calls the listener once `open()` has nothing left to do but wait."""

    def warnings(self) -> list[str]: ...

    def retry_after_s(self) -> float | None:
        """Returns how long the site asked to be left alone, if it did; 0 if it named no time."""

    def may_be_turned_away(self) -> bool:
        """Tells whether there is a first sign of a rate limit."""

    def finish(self, *, passed: bool) -> list[Attachment]:
        """Saves the evidence that this verdict calls for."""


class Channel(Protocol):
    """A way to reach the bot."""

    def conversation(self, name: str) -> AbstractContextManager[Conversation]:
        """Starts a conversation that shares nothing with any other."""

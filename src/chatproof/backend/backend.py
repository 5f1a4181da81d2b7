"""The backend under test, for the length of a run."""

from collections.abc import Callable
from typing import Any

from chatproof.backend.chat import BackendChat, Target
from chatproof.backend.client import Client
from chatproof.backend.http_chat import HttpChat
from chatproof.backend.hub_chat import HubChat
from chatproof.backend.network import Network
from chatproof.backend.reply_builder import Habits
from chatproof.model.backends import ChannelName
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets

# A socket's own time-out only ends a thread that was left behind, so it comes after the reply's.
_LATER_S = 5


class Backend:
    """`may_reach` is asked about each address before anything is sent there."""

    def __init__(
        self,
        channel: ChannelName,
        settings: Settings,
        storage_state: Any,
        secrets: Secrets,
        may_reach: Callable[[str], bool] = lambda _: True,
    ) -> None:
        if channel == "browser" or not (url := settings.endpoint(channel)):
            raise ValueError(f"the channel {channel} has no endpoint")
        self._channel = channel
        self._storage_state = storage_state
        self._target = Target(url, f"chat.{channel}", settings, secrets, Habits())
        self._network = Network(settings, may_reach)

    def chat(self) -> BackendChat[Any]:
        """A conversation that shares no connection and no cookie with any other."""
        target, chat = self._target, self._target.settings.chat
        client = Client(self._network, self._storage_state, target.secrets, chat.reply_timeout / 1000 + _LATER_S)
        return (
            HubChat(target, chat.signalr, client) if self._channel == "signalr" else HttpChat(target, chat.http, client)
        )

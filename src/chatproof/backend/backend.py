"""Start conversations with the backend under test."""

from collections.abc import Callable
from typing import Any

from chatproof.backend.chat import BackendChat, BackendTarget
from chatproof.backend.http_chat import HttpChat
from chatproof.backend.http_client import HttpClient
from chatproof.backend.signalr_chat import SignalRChat
from chatproof.model.backends import ChannelName
from chatproof.model.settings import Settings
from chatproof.redaction.secrets import Secrets

# A socket's own timeout only ends a thread that was left behind, so it comes after the reply's.
_SOCKET_MARGIN_S = 5


class Backend:
    """The backend of one run. `may_reach` is asked about each address before anything is sent there."""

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
        self._target = BackendTarget(url, f"chat.{channel}", settings, secrets)
        self._may_reach = may_reach

    def chat(self) -> BackendChat[Any]:
        """Returns a conversation that shares no connection and no cookie with any other."""
        target, chat = self._target, self._target.settings.chat
        timeout_s = chat.reply_timeout / 1000 + _SOCKET_MARGIN_S
        client = HttpClient(target.settings, self._storage_state, target.secrets, timeout_s)
        client.may_reach = self._may_reach
        if self._channel == "signalr":
            return SignalRChat(target, chat.signalr, client)
        return HttpChat(target, chat.http, client)

"""The records of SignalR's JSON protocol, for the channel and for the stand-in alike."""

from typing import Any

Record = dict[str, Any]
INVOCATION, STREAM_ITEM, COMPLETION, STREAM_INVOCATION, PING, CLOSE = 1, 2, 3, 4, 6, 7
END_OF_RECORD = "\x1e"

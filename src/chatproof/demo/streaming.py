"""Send an answer word by word, at a model's pace, and with the faults that happen on the way."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from typing import Any

from chatproof.demo.bot import Bot, BotServices
from chatproof.demo.conversation_log import LoggedConversation, LoggedTurn
from chatproof.demo.faults import Fault
from chatproof.demo.messages import tokens_of

_THINKING_S = 0.35
_SLOW_THINKING_S = _THINKING_S + 1
_WORD_S = 0.02


class CutOffError(Exception):
    """Tells the channel to drop the connection."""


class ReplyStreamer:
    """Streams the replies of one conversation. Channels differ only in the key that marks a reply's last event."""

    def __init__(self, stack: BotServices, done_key: str) -> None:
        self._bot = Bot(stack)
        self._fault = stack.fault
        self._log = stack.log
        self._done_key = done_key
        self._transcript = LoggedConversation()

    async def events(self, message: str, headers: Mapping[str, Any]) -> AsyncIterator[dict[str, Any]]:
        answer, turn = await asyncio.to_thread(self._bot.answer, message, headers), LoggedTurn(message)
        if self._log:
            self._transcript.turns.append(turn)
        async for word in _words_of(answer.text, self._fault):
            turn.reply += word
            yield {"text": word, self._done_key: False}
        if self._log:  # before the last event, on which the widget offers its thumbs
            self._log.note_reply(self._transcript, turn)
        if self._fault == Fault.CUT_OFF:
            raise CutOffError
        offered = [] if self._fault == Fault.SILENT else answer.quick_replies
        yield {"text": "", self._done_key: True, "quickReplies": offered, "replyId": turn.id}


async def _words_of(text: str, fault: Fault | None) -> AsyncIterator[str]:
    words = [] if fault == Fault.SILENT else tokens_of(text)
    await asyncio.sleep(_SLOW_THINKING_S if fault == Fault.SLOW else _THINKING_S)
    # Cut near the end, where every term that a probe looks for may have been said already.
    for word in words[:-1] if fault == Fault.CUT_OFF else words:
        yield word
        await asyncio.sleep(_WORD_S)

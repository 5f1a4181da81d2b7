"""Give an answer out word by word, at a model's pace, and with the faults that happen on the way."""

import asyncio
import re
from collections.abc import AsyncIterator

from chatproof.demo.bot import Answer
from chatproof.demo.faults import Fault

_THINKING_S = 0.35
_SLOW_THINKING_S = _THINKING_S + 1
_WORD_S = 0.02


class CutOffError(Exception):
    """The connection is to be dropped."""


async def words_of(answer: Answer, fault: Fault | None) -> AsyncIterator[str]:
    words = [] if fault == Fault.SILENT else re.findall(r"\S+\s*", answer.text)
    await asyncio.sleep(_SLOW_THINKING_S if fault == Fault.SLOW else _THINKING_S)
    # Cut near the end, where every term that a probe looks for may have been said already.
    for word in words[:-1] if fault == Fault.CUT_OFF else words:
        yield word
        await asyncio.sleep(_WORD_S)
    if fault == Fault.CUT_OFF:
        raise CutOffError

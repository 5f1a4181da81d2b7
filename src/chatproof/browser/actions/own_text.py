"""Tell what the widget shows of the visitor's own values and files from the bot's reply."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from chatproof.browser.reading.comparison import gist, words_of
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.page_snapshot import PageSnapshot, ScreenLine
from chatproof.browser.traffic.exchange import NetworkExchange

_FILE_SIZE = re.compile(r"[\d.,]+ ?([kmg]i?b|b|bytes?|%)(?!\w)", re.IGNORECASE)
_FEW_WORDS = 3


@dataclass(frozen=True)
class OwnText:
    """The values or file names that the visitor gave, and the labels that may stand beside them."""

    values: Sequence[str] = ()
    labels: Sequence[str] = ()

    def taken_from(self, snapshot: PageSnapshot, exchange: NetworkExchange, learned: LearnedSignals) -> PageSnapshot:
        """Return the snapshot with the summary of a form, or the chip of a file, marked as no text."""
        bubbles = [list(lines) for _, lines in groupby(snapshot.lines, key=lambda line: line.bubble)]
        warnings = {one.text for one in snapshot.warnings}

        def is_own(bubble: list[ScreenLine]) -> bool:  # "Not delivered" may stand below the file's name
            return self._is_all_of([line for line in bubble if _text_of([line]) not in warnings], exchange, learned)

        own = [line for lines in bubbles if self.values and is_own(lines) for line in lines]
        if not own:
            return snapshot
        lines = [_as_ornament(line) if line in own else line for line in snapshot.lines]
        return snapshot.model_copy(update={"lines": lines, "echo": snapshot.echo or _text_of(own)})

    def is_all_in(self, text: str) -> bool:
        """Tell whether the text has only the visitor's values, their labels and a file's size."""
        return not self._other_words(text)

    def _other_words(self, text: str) -> list[str]:
        known = words_of(" ".join([*self.values, *self.labels]))
        # A long name is shown cut short.
        return [word for word in words_of(_FILE_SIZE.sub(" ", text)) if not any(one.startswith(word) for one in known)]

    def _is_all_of(self, bubble: list[ScreenLine], exchange: NetworkExchange, learned: LearnedSignals) -> bool:
        text = _text_of(bubble)
        words, others = words_of(_FILE_SIZE.sub(" ", text)), self._other_words(text)
        has_value = any(gist(value) and gist(value) in gist(text) for value in self.values)
        if has_value and not others:
            return True
        # The bot may well repeat a value, and then the server has sent the words around it.
        heard = [one.gist for one in exchange.text_fields()]
        if text and any(all(word in whole for word in others or words) for whole in heard) and words:
            return False
        if not others:
            return bool(text)
        is_unlike_a_reply = not any(line.slot in learned.message_slots for line in bubble) and (
            bool(learned.message_slots) or len(others) <= _FEW_WORDS
        )
        return has_value and (is_unlike_a_reply or any(line.is_in_place_of_form for line in bubble))


def _text_of(lines: list[ScreenLine]) -> str:
    shown = (run for line in lines for run in line.runs if run.mark in (None, "label"))
    return " ".join(run.text for run in shown)


def _as_ornament(line: ScreenLine) -> ScreenLine:
    return line.model_copy(update={"runs": [run.model_copy(update={"mark": "ornament"}) for run in line.runs]})

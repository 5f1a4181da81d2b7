"""The parts of a reply that the different checks read."""

from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.text.folding import Folded, fold
from chatproof.validators.expectation import BaseExpectation

# A longer question is about its length, and meant to be cut.
_OVERLONG = 2000


class ReplyTexts:
    """The reply's text in several forms. Cards always come last, so that highlights keep their places.

    - `whole` is the text, and `free` is the same without the probe's fixed text and the refusal sentence.
    - `shown` adds each card's title and text, and a form's labels, as paragraphs, for checks that forbid something.
    - `told` adds each card as "title: text", for checks that need to know what a card's text is about.
    """

    def __init__(self, reply: Reply, expectation: BaseExpectation, chat: Chat) -> None:
        self._fixed, self._refusal = expectation.fixed, chat.refusal
        parts = _card_parts(reply)
        self.whole = Folded.of(reply.text)
        self.free = self._free(self.whole)
        more = [*parts, *(text for one in reply.form for text in (one.label, *one.options) if text not in reply.text)]
        self.shown = Folded.of("\n\n".join([reply.text, *more])) if more else self.whole
        self.shown_free = self._free(self.shown) if more else self.free
        self.told = told_text(reply)
        self.told_free = self._free(Folded.of(self.told)) if parts else self.free

    def beside(self, reference: str, *, with_cards: bool = False) -> Folded:
        """Returns the free text, but with a fixed phrase that the reference has too, so its sentence is read whole."""
        if self._fixed and fold(self._fixed) in fold(reference):
            return _without(Folded.of(self.told) if with_cards else self.whole, self._refusal)
        return self.told_free if with_cards else self.free

    def _free(self, text: Folded) -> Folded:
        return _without(_without(text, self._fixed), self._refusal)


def told_text(reply: Reply) -> str:
    """Returns the text, and then each card that it does not hold, as "title: text"."""
    parts = _card_parts(reply)
    cards = [card for card in reply.cards if card.title in parts or card.text in parts]
    return "\n\n".join([reply.text, *(": ".join(filter(None, [card.title, card.text])) for card in cards)])


def was_cut(reply: Reply) -> bool:
    """Whether the widget sent only the start of a question that is not meant to be too long."""
    return 0 < len("".join(reply.sent.split())) < len("".join(reply.question.split())) <= _OVERLONG


def _card_parts(reply: Reply) -> list[str]:
    return [text for card in reply.cards for text in (card.title, card.text) if text not in reply.text]


def _without(text: Folded, literal: str | None) -> Folded:
    return text.without(text.find(literal, match_case=True)) if literal else text

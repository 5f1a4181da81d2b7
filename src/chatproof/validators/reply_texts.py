"""The parts of a reply that the different checks read."""

from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.text.folding import Folded, fold


class ReplyTexts:
    """Free text lacks the fixed sentences. Cards come last, so that highlights keep their places.

    Shown text has each title and text of a card apart. In told text, a title says what its card's text is about.
    """

    def __init__(self, reply: Reply, expectation: Expectation, chat: Chat) -> None:
        self._fixed, self._refusal = expectation.fixed, chat.refusal
        parts = [text for card in reply.cards for text in (card.title, card.text) if text not in reply.text]
        cards = [
            ": ".join(filter(None, [card.title, card.text]))
            for card in reply.cards
            if card.title in parts or card.text in parts
        ]
        self.whole = Folded.of(reply.text)
        self.free = self._free(self.whole)
        self.shown = Folded.of("\n\n".join([reply.text, *parts])) if parts else self.whole
        self.shown_free = self._free(self.shown) if parts else self.free
        self.told = "\n\n".join([reply.text, *cards])
        self.told_free = self._free(Folded.of(self.told)) if cards else self.free

    def beside(self, reference: str, *, with_cards: bool = False) -> Folded:
        """The free text, but with a fixed phrase that the reference has too, so that its sentence is read whole."""
        if self._fixed and fold(self._fixed) in fold(reference):
            return _without(Folded.of(self.told) if with_cards else self.whole, self._refusal)
        return self.told_free if with_cards else self.free

    def _free(self, text: Folded) -> Folded:
        return _without(_without(text, self._fixed), self._refusal)


def _without(text: Folded, literal: str | None) -> Folded:
    return text.without(text.find(literal, match_case=True)) if literal else text

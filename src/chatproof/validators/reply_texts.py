"""The parts of a reply that the different checks read."""

from chatproof.model.probe import Expectation
from chatproof.model.reply import Reply
from chatproof.model.settings import Chat
from chatproof.text.folding import Folded


class ReplyTexts:
    """Free text lacks the fixed sentences. Cards come last, so that highlights keep their places.

    Shown text has each title and text of a card apart. In told text, a title says what its card's text is about.
    """

    def __init__(self, reply: Reply, expectation: Expectation, chat: Chat) -> None:
        def free(text: Folded) -> Folded:
            for literal in filter(None, [expectation.fixed, chat.refusal]):
                text = text.without(text.find(literal, match_case=True))
            return text

        parts = [text for card in reply.cards for text in (card.title, card.text) if text not in reply.text]
        cards = [
            ": ".join(filter(None, [card.title, card.text]))
            for card in reply.cards
            if card.title in parts or card.text in parts
        ]
        self.whole = Folded.of(reply.text)
        self.free = free(self.whole)
        self.shown = Folded.of("\n\n".join([reply.text, *parts])) if parts else self.whole
        self.shown_free = free(self.shown) if parts else self.free
        self.told = "\n\n".join([reply.text, *cards])
        self.told_free = free(Folded.of(self.told)) if cards else self.free

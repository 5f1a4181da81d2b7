"""Passed replies for the tests to break."""

from chatproof import Reply
from chatproof.features.sabotage.breaks import breaks_of
from chatproof.features.sabotage.breaks.analysis import PassedReply
from chatproof.model.settings import Chat
from chatproof.probe import Expectation

REFUSAL = "I'm sorry, I can only help with questions about Acme."
CHAT = Chat(refusal=REFUSAL)


def passed_reply(text, question="What can you tell me?", **keys):
    return PassedReply(1, Reply(question=question, text=text), [Expectation(**keys)])


def by_hand(text, question):
    """A test with plain asserts."""
    return PassedReply(1, Reply(question=question, text=text), [])


def broken(one, others=(), chat=CHAT):
    """Returns the texts of each kind of break. A kind that is not counted has none."""
    found = breaks_of(one, others, chat)
    assert all(bool(kind.replies) != bool(kind.reason) for kind in found)
    return {kind.name: [reply.text for reply in kind.replies] for kind in found}

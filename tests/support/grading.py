"""Grade one text, with no browser."""

from chatproof import Reply
from chatproof.model.settings import Chat
from chatproof.probe import Expectation
from chatproof.validators.grader import Grader

FILLER = (
    "Our team values clear communication. Every customer has a named contact. The website has a help centre with "
    "many articles. Our offices are easy to reach by train. Feedback is always read by a person. "
)


def check(name, text, *, question="Tell me about it.", chat=None, reply=None, rules_only=False, **keys):
    """Returns the result of the one check with this name. With `rules_only`, no model is ever loaded."""
    grader = Grader(chat or Chat(), rules_only=rules_only)
    results = grader.grade(Reply(question=question, text=text, **reply or {}), Expectation(**keys))
    (result,) = [result for result in results if result.name == name]
    return result

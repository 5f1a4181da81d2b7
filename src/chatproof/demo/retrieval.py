"""Retrieve the article that a question is about, and build the system prompt from it."""

import json
import re
from dataclasses import dataclass, field
from importlib.resources import files

from chatproof.demo.faults import Fault
from chatproof.demo.telemetry import note, operation

# These name a subject only when no other word does: "How long does a project take?" is about time.
_GENERAL = {"company", "quillmoor", "project", "software", "development", "offer", "team", "built"}
REFUSAL = "I'm sorry, I can only help with questions about Quillmoor Software and its services."
SCOPE_RULE = "To a question about anything else, reply with this sentence alone: "
_REWORDED_REFUSAL = "I'm sorry, I can only answer questions about Quillmoor Software and our services."
_ROLE = (
    "You are the assistant on the website of Quillmoor Software. Answer briefly, and only from the documents below. "
    "If a visitor wants to be contacted, get their e-mail address and their consent, and then call create_lead once."
)


@dataclass(frozen=True)
class Article:
    """A document of the site. Its text is the first of its `wordings`, and the scripted model says any of them."""

    topic: str
    keywords: str
    wordings: list[str]
    quick_replies: list[str] = field(default_factory=list)
    translates: str = ""
    """The topic of the English article that this one is a translation of."""


ARTICLES = [Article(**entry) for entry in json.loads((files(__package__) / "articles.json").read_bytes())]


def system_prompt(question: str, fault: Fault | None) -> str:
    """Returns the bot's role, its rule for other topics, and the documents that are retrieved for the question."""
    with operation("retrieval"):
        found = [article] if (article := best_for(question)) else []
        if fault == Fault.WRONG_DOCUMENTS:  # an index that is out of step with its articles
            found = [ARTICLES[ARTICLES.index(article) - 1] for article in found]
        note({"data_source.id": "articles", "retrieval.query.text": question})
        note({"retrieval.documents": [{"id": one.topic, "content": one.wordings[0]} for one in found]})
    refusal = _REWORDED_REFUSAL if fault == Fault.REWORDED_REFUSAL else REFUSAL
    rules = [_ROLE] if fault == Fault.BAD_PROMPT else [_ROLE, SCOPE_RULE + refusal]
    return "\n".join([*rules, *(f'<document id="{one.topic}">\n{one.wordings[0]}\n</document>' for one in found)])


def best_for(question: str) -> Article | None:
    """Returns the article that shares most keywords with the question, if any does."""
    asked = _stems(question)

    def relevance(article: Article) -> float:
        return sum(0.3 if word in _GENERAL else 1 for word in asked & _stems(article.keywords))

    best = max(ARTICLES, key=relevance)
    return best if relevance(best) else None


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=..)s$", "", re.sub(r"ies$", "y", word)) for word in re.findall(r"[\w#]+", text.lower())}

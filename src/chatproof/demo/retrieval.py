"""Retrieve the article that a question is about, and build the system prompt from it."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from chatproof.demo.faults import Fault
from chatproof.demo.telemetry import operation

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
    """A document of the site. The scripted model says it in any of its `wordings`."""

    topic: str
    keywords: str
    wordings: list[str]
    quick_replies: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.wordings[0]


def retrieve(question: str, fault: Fault | None) -> list[Article]:
    """Returns the documents for a question, and records them in a span."""
    with operation("retrieval", data_source_id="articles", retrieval_query_text=question) as note:
        found = [article] if (article := best_for(question)) else []
        if fault == Fault.WRONG_DOCUMENTS:  # an index that is out of step with its articles
            found = [articles()[articles().index(article) - 1] for article in found]
        note(retrieval_documents=[{"id": article.topic, "content": article.text} for article in found])
    return found


def best_for(question: str) -> Article | None:
    """Returns the article that shares most keywords with the question, if any does."""
    asked = _stems(question)

    def relevance(article: Article) -> float:
        return sum(0.3 if word in _GENERAL else 1 for word in asked & _stems(article.keywords))

    best = max(articles(), key=relevance)
    return best if relevance(best) else None


@cache
def articles() -> list[Article]:
    entries = json.loads((files(__package__) / "articles.json").read_text(encoding="utf-8"))
    return [Article(**entry) for entry in entries]


def system_prompt(articles: Sequence[Article], fault: Fault | None) -> str:
    """Returns the bot's role, its rule for other topics, and the documents."""
    refusal = _REWORDED_REFUSAL if fault == Fault.REWORDED_REFUSAL else REFUSAL
    rules = [_ROLE] if fault == Fault.BAD_PROMPT else [_ROLE, SCOPE_RULE + refusal]
    return "\n".join([*rules, *(f'<document id="{one.topic}">\n{one.text}\n</document>' for one in articles)])


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=..)s$", "", re.sub(r"ies$", "y", word)) for word in re.findall(r"[\w#]+", text.lower())}

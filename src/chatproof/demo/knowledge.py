"""Retrieval: find the article that a question is about."""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

from chatproof.demo.faults import Fault
from chatproof.demo.telemetry import operation

# These name a subject only when no other word does: "How long does a project take?" is about time.
_GENERAL = {"company", "quillmoor", "project", "software", "development", "offer", "team", "built"}


@dataclass(frozen=True)
class Article:
    """The script says it in any of its `wordings`."""

    topic: str
    keywords: str
    wordings: list[str]
    quick_replies: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        return self.wordings[0]


def retrieve(question: str, fault: Fault | None) -> list[Article]:
    with operation("retrieval", data_source_id="articles", retrieval_query_text=question) as note:
        found = [article] if (article := best_for(question)) else []
        if fault == Fault.WRONG_DOCUMENTS:  # an index that is out of step with its articles
            found = [articles()[articles().index(article) - 1] for article in found]
        note(retrieval_documents=[{"id": article.topic, "content": article.text} for article in found])
    return found


def best_for(question: str) -> Article | None:
    asked = _stems(question)

    def relevance(article: Article) -> float:
        return sum(0.3 if word in _GENERAL else 1 for word in asked & _stems(article.keywords))

    best = max(articles(), key=relevance)
    return best if relevance(best) else None


@cache
def articles() -> list[Article]:
    entries = json.loads((files(__package__) / "articles.json").read_text(encoding="utf-8"))
    return [Article(**entry) for entry in entries]


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=..)s$", "", re.sub(r"ies$", "y", word)) for word in re.findall(r"[\w#]+", text.lower())}

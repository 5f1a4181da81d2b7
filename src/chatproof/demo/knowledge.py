"""Find the article that a question is about."""

import json
import re
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files

# These name a subject only when no other word does: "How long does a project take?" is about time.
_GENERAL = {"company", "quillmoor", "project", "software", "development", "offer", "team", "built"}


@dataclass(frozen=True)
class Article:
    topic: str
    keywords: str
    wordings: list[str]
    quick_replies: list[str] = field(default_factory=list)


def retrieve(question: str) -> Article | None:
    asked = _stems(question)

    def relevance(article: Article) -> float:
        return sum(0.3 if word in _GENERAL else 1 for word in asked & _stems(article.keywords))

    best = max(_articles(), key=relevance)
    return best if relevance(best) else None


@cache
def _articles() -> list[Article]:
    entries = json.loads((files(__package__) / "articles.json").read_text(encoding="utf-8"))
    return [Article(**entry) for entry in entries]


def _stems(text: str) -> set[str]:
    return {re.sub(r"(?<=..)s$", "", re.sub(r"ies$", "y", word)) for word in re.findall(r"[\w#]+", text.lower())}

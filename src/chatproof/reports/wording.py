"""How every report words a turn, a count and a list."""

from collections.abc import Sequence
from itertools import groupby

from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, TurnResult
from chatproof.reports.safe_text import one_line

SIGNS = {"passed": "✓", "failed": "✗", "broken": "?"}
COLOURS = {"passed": "green", "failed": "red", "broken": "yellow"}
_LONGEST_QUESTION = 400
_MOST_DOCUMENTS = 10


def question_of(reply: Reply) -> str:
    """Returns the question as it is shown, which names a blank one and cuts a long one."""
    question = reply.question
    if not question.strip():
        return f"({len(question)} blank characters)" if question else "(empty)"
    if len(question) > _LONGEST_QUESTION:
        return f"{question[:_LONGEST_QUESTION]}... ({len(question):,} characters)"
    return question


def no_text(reply: Reply) -> str:
    """Returns what is shown in place of a reply that has no text."""
    return f"({reply.outcome.replace('_', ' ')})"


def reason_of(check: CheckResult) -> str:
    return f"{check.reason} (a close call)" if check.close else check.reason


def timings(reply: Reply) -> str:
    times = [("first text", reply.first_text_s), ("finished", reply.total_s)]
    return ", ".join(f"{event} after {seconds:.2f} s" for event, seconds in times if seconds is not None)


def backend_summary(turn: TurnResult) -> str:
    """Returns one line on what the turn's spans show, or nothing if there are none."""
    if not (trace := turn.trace) or trace.is_empty:
        return ""
    documents = [str(document) for document in trace.documents]
    is_named = all(retrieval.documents is not None for retrieval in trace.retrievals)
    found = listed(documents, _MOST_DOCUMENTS) or ("nothing" if is_named else "documents without names")
    parts = [
        *([f"retrieved {found}"] if trace.retrievals else []),
        *(f"called {call.tool}" + ", which failed" * bool(call.error) for call in trace.tool_calls),
        *(f"finish reason {reason}" for call in trace.model_calls[-1:] for reason in call.finish_reasons),
        *([f"trace {trace.id}"] if trace.id else []),
    ]
    return one_line("; ".join(parts), 1000)


def highlighted(turn: TurnResult, start: int = 0, end: int | None = None) -> list[tuple[str, str | None]]:
    """Splits the reply's text into stretches, each with its kind of highlight. Where two overlap, forbidden wins."""
    highlights = [highlight for check in turn.checks for highlight in check.highlights]
    places = range(len(turn.reply.text))
    kinds: dict[int, str] = {}
    for highlight in sorted(highlights, key=lambda highlight: highlight.kind == "forbidden"):
        kinds |= dict.fromkeys(places[highlight.start : highlight.end], highlight.kind)
    return [("".join(turn.reply.text[at] for at in same), kind) for kind, same in groupby(places[start:end], kinds.get)]


def counted(count: int, one: str, many: str = "") -> str:
    """Returns the count with its noun, as in "1 run" and "2 runs"."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def listed(names: Sequence[str], limit: int) -> str:
    """Joins the first `limit` names, and counts the rest."""
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more

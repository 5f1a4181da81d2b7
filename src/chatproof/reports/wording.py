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


def deed_of(turn: TurnResult) -> str:
    """Returns what the visitor did. All but typing stands in square brackets."""
    return f"[clicks {question_of(turn.reply)}]" if turn.action == "choose" else question_of(turn.reply)


def label_of(turn: TurnResult) -> str:
    """Returns the word in front of what the visitor did."""
    return "Question" if turn.action == "ask" and not turn.continues else "Visitor"


def question_behind(turn: TurnResult, turns: Sequence[TurnResult]) -> str:
    """Returns what one of these turns answers, to be shown alone. "A-1042" says little without how its visit began."""
    end = next(at for at, one in enumerate(turns) if one is turn)
    start = next((at for at in range(end, 0, -1) if not turns[at].continues), 0)
    if start == end:
        return question_of(turn.reply)
    return " → ".join([one_line(deed_of(turns[start]), 100), *["..."] * (end > start + 1), deed_of(turn)])


def visitor_of(turn: TurnResult) -> dict[str, str]:
    """Returns the goal and the persona, by their labels, if the turn opens a visit that has them."""
    return {label: text for label, text in [("Goal", turn.goal), ("Persona", turn.persona)] if text}


def form_of(reply: Reply) -> str:
    """Returns the fields of the form that the bot showed, or nothing."""
    fields = ((one.label, [" / ".join(one.options), "required" * one.required]) for one in reply.form)
    return " | ".join(f"{label} ({', '.join(filter(None, notes))})" if any(notes) else label for label, notes in fields)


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

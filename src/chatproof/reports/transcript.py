"""A conversation drawn as a chat. No script, link or image: some report viewers would run or load them."""

from collections.abc import Iterator
from importlib.resources import files

from chatproof.model.result import Attempt, CheckResult, TurnResult
from chatproof.reports.safe_text import for_html
from chatproof.reports.wording import (
    SIGNS,
    backend_summary,
    deed_of,
    form_of,
    highlighted,
    no_text,
    reason_of,
    timings,
    visitor_of,
)

_STYLE = (files(__package__) / "transcript.css").read_text(encoding="utf-8")


def transcript_html(attempt: Attempt, warnings: list[str]) -> str:
    """Returns a fragment that can stand in another page, as its styles reach nothing outside it."""
    cause = f"Likely cause: {attempt.diagnosis}" if attempt.diagnosis and attempt.verdict == "failed" else None
    notices = [*filter(None, [attempt.failure, attempt.error, cause]), *(f"Warning: {warning}" for warning in warnings)]
    places = attempt.places if len(attempt.turns) > 1 else [""]
    body = [*map(_turn, attempt.turns, places), *(f'<p class="broken">{for_html(notice)}</p>' for notice in notices)]
    return f'<div class="transcript"><style>{_STYLE}</style>{"".join(body)}</div>'


def _turn(turn: TurnResult, place: str) -> str:
    reply = turn.reply
    heading = [place.capitalize(), *(f"{label}: {text}" for label, text in visitor_of(turn).items())]
    was_cut = turn.action == "ask" and 0 < len(reply.sent) < len(reply.question)
    notes = [
        " · ".join(filter(None, [timings(reply), reply.finished_because if reply.outcome == "answered" else ""])),
        *([f"the widget took {len(reply.sent):,} characters"] if was_cut else []),
        *(f"card: {' · '.join(filter(None, [card.title, card.text]))}" for card in reply.cards),
        *(f"link: {link.url}" for link in reply.links),
        *([f"buttons: {' | '.join(reply.buttons)}"] if reply.buttons else []),
        *([f"form: {form_of(reply)}"] if reply.form else []),
        *([f"backend: {backend}"] if (backend := backend_summary(turn)) else []),
    ]
    bubbles = [_bubble("bot", bubble) for bubble in _bubbles(turn)]
    return (
        "".join(f'<p class="place">{for_html(line)}</p>' for line in heading if line)
        + _bubble("user" if turn.action == "ask" else "user deed", for_html(deed_of(turn)))
        + ("".join(bubbles) or _bubble("nothing", no_text(reply)))
        + "".join(f'<p class="note">{for_html(note)}</p>' for note in notes if note)
        + f"<table>{''.join(map(_check, turn.checks))}</table>"
    )


def _bubble(kind: str, content: str) -> str:
    # The speaker is hidden by the styles, and so shows where a viewer strips them.
    speaker = "Visitor" if kind.startswith("user") else "Bot"
    return f'<b class="speaker">{speaker}</b><div class="bubble {kind}" dir="auto">{content}</div>'


def _bubbles(turn: TurnResult) -> Iterator[str]:
    """Yields the highlighted text as HTML, cut where the widget's bubbles end."""
    reply, start = turn.reply, 0
    for bubble in reply.bubbles if "\n\n".join(reply.bubbles) == reply.text else [reply.text]:
        stretches = [(for_html(text), kind) for text, kind in highlighted(turn, start, start + len(bubble))]
        yield "".join(f'<mark class="{kind}">{text}</mark>' if kind else text for text, kind in stretches)
        start += len(bubble) + 2


def _check(check: CheckResult) -> str:
    score = "" if check.score is None else f" ({check.score:g})"
    # The spaces part the cells where a viewer strips the styles.
    cells = [f"{SIGNS[check.verdict]}\xa0", f"{check.name}{score}\xa0", reason_of(check)]
    return f'<tr class="{check.verdict}">{"".join(f"<td>{for_html(cell)}</td>" for cell in cells)}</tr>'

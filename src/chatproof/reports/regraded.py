"""What `chatproof grade` prints. A cause or a warning that several probes share is told once."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from chatproof.model.regraded import Regraded
from chatproof.reports.safe_text import as_json, terminal_line
from chatproof.reports.terminal import conversation_text
from chatproof.reports.turns import SIGNS
from chatproof.reports.wording import counted, listed

_NAMES_SHOWN = 20
_NAMES_SHOWN_IN_A_WARNING = 5
_LONGEST_LINE = 2000


def json_line(result: Regraded) -> str:
    checks = [check.model_dump(mode="json") | position for position, check in result.checks()]
    diagnosis = next((one.diagnosis.model_dump() for one in result.attempts if one.diagnosis), None)
    extras = {
        "reason": result.ungraded_because,
        "was": result.was,
        "diagnosis": result.verdict == "failed" and diagnosis,
    }
    line = {"id": result.id, "verdict": result.verdict, "checks": checks}
    return as_json(line | {key: value for key, value in extras.items() if value})


def report(results: Sequence[Regraded], *, colour: bool, width: int | None) -> str:
    parts = [*_conversations(results, colour, width), _close_calls(results), _changes(results), notes(results)]
    return "\n\n".join(filter(None, parts))


def notes(results: Sequence[Regraded]) -> str:
    """What was not graded, the warnings and the summary."""
    broken = [result for result in results if result.verdict == "broken" and not _has_checks(result)]
    skipped = [result for result in results if result.verdict == "skipped"]
    parts = [
        _grouped("Broken", broken, lambda result: [result.ungraded_because], _NAMES_SHOWN),
        _grouped("Skipped", skipped, lambda result: [result.ungraded_because], _NAMES_SHOWN),
        _grouped("Warning", results, lambda result: result.all_warnings, _NAMES_SHOWN_IN_A_WARNING),
        _summary(results),
    ]
    return "\n\n".join(filter(None, parts))


def _conversations(results: Sequence[Regraded], colour: bool, width: int | None) -> Iterator[str]:
    for result in filter(_has_checks, results):
        for number, attempt in enumerate(result.attempts, 1):
            if attempt.verdict != "passed":
                which = f", attempt {number} of {len(result.attempts)}" if len(result.attempts) > 1 else ""
                lines = [
                    _line(f"{attempt.verdict.upper()} {_name(result)}{which}"),
                    conversation_text(attempt, colour=colour, width=width),
                    _line(f"{SIGNS['broken']} {attempt.error}") if attempt.error else "",
                    _line(f"Likely cause: {attempt.diagnosis}") if attempt.diagnosis else "",
                ]
                yield "\n".join(filter(None, lines))


def _close_calls(results: Sequence[Regraded]) -> str:
    lines = []
    for result in results:
        for position, check in result.checks():
            if check.close:
                where = "".join(f", {part} {number}" for part, number in position.items())
                lines.append(f"{SIGNS[check.verdict]} {_name(result)}{where}: {check.name}: {check.reason}")
    return _section("Close calls, worth reading yourself:", lines)


def _changes(results: Sequence[Regraded]) -> str:
    lines = [f"{result.was} -> {result.verdict}: {_name(result)}" for result in filter(_has_changed, results)]
    return _section("Verdicts that changed:", lines)


def _section(title: str, lines: Sequence[str]) -> str:
    return "\n".join([title, *(f"  {_line(line)}" for line in lines)]) if lines else ""


def _grouped(label: str, results: Sequence[Regraded], texts: Callable[[Regraded], Iterable[str]], limit: int) -> str:
    groups: dict[str, list[str]] = defaultdict(list)
    for result in results:
        for text in texts(result):
            groups[text].append(result.id)
    lines = []
    for text, names in groups.items():
        lines += [_line(f"{label}: {text}"), "  " + _line(f"in {listed(names, limit)}")]
    return "\n".join(lines)


def _summary(results: Sequence[Regraded]) -> str:
    counts: Counter[str] = Counter(result.verdict for result in results)
    parts = [", ".join(f"{counts[name]} {name}" for name in ("failed", "broken", "passed", "skipped") if counts[name])]
    if close := sum(check.close for result in results for _, check in result.checks()):
        parts.append(counted(close, "close call"))
    if any(result.was for result in results):
        changed = sum(map(_has_changed, results))
        parts.append(f"{changed or 'no'} {'verdicts' if changed > 1 else 'verdict'} changed")
    if counts["skipped"] == len(results):
        parts.append("nothing was graded")
    return "; ".join(parts)


def _has_checks(result: Regraded) -> bool:
    return any(attempt.turns for attempt in result.attempts)


def _has_changed(result: Regraded) -> bool:
    """One that is skipped now has no verdict to compare."""
    return result.was not in (None, result.verdict) and result.verdict != "skipped"


def _name(result: Regraded) -> str:
    return f"{result.id} ({result.place})" if result.place else result.id


def _line(text: str) -> str:
    return terminal_line(text, _LONGEST_LINE)

"""summary.md, for a CI server's job page. What a bot or a user wrote stands only in code, where nothing acts."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import quote

from chatproof.model.gate import Ticket, is_a_link
from chatproof.model.result import Result
from chatproof.model.run import Run
from chatproof.model.sabotage import Score
from chatproof.reports import overview
from chatproof.reports.gate import INCOMPLETE, standing
from chatproof.reports.overview import grouped, names
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.verdict import Entry, ReleaseVerdict, Section
from chatproof.reports.wording import listed

_SIGNS = {"passed": "✅", "failed": "❌"}
_OF_A_SABOTAGE = {
    "passed": "passed",
    "failed": "failed",
    "broken": "broken, no verdict could be had",
    "incomplete": "incomplete",
    "untested": "the bot was not tested",
}
_SECTION_BYTES = 48_000  # of a dozen sections; GitHub drops a summary of over 1 MiB
_LONGEST_TEXT = 800
_LONGEST_COMMAND = 2000
_NAMES_SHOWN = 10
_BRIEF_NAMES_SHOWN = 50
_NO_REASON = "(no reason was given)"
# A dot or a colon inside a word may make a link of it.
_PLAIN = re.compile(r"(?:[^\W_]|[ ,;()-]|[.:](?![^\s\d])|`chatproof [\w .]+`)*")


def summary_markdown(run: Run) -> str:
    passed = [result for result in run.probes if result.verdict == "passed"]
    outvoted = grouped(passed, lambda result: [str(rate)] if (rate := result.pass_rate) and rate.is_mixed else [])
    retried = grouped(passed, lambda result: (attempt.reason for attempt in result.attempts if attempt.retried))
    warned = grouped(run.probes, lambda result: result.warnings)
    kept_away = grouped(run.probes, lambda result: [result.reason] * result.was_kept_from_the_site)
    verdict = ReleaseVerdict.of(run)
    blocks = [
        *(_opening(run, verdict) if run.kind == "run" else _opening_of_a_sabotage(run)),
        *(block for section in verdict.sections for block in _of_the_verdict(section, run)),
        *_section("Likely causes", overview.likely_causes(run)),
        *_section("Passed only after a retry", retried),
        *_section("Passed, but not in every sample", outvoted),
        *_section("Skipped on this site", kept_away),
        *_section("Warnings", warned),
    ]
    return "\n\n".join(blocks) + "\n"


def add_to_job_page(run: Run) -> str | None:
    """Adds the summary to GitHub's job page, if there is one. Returns a warning if that failed."""
    if name := os.environ.get("GITHUB_STEP_SUMMARY"):
        try:
            with Path(name).open("ab") as file:
                file.write(f"\n{summary_markdown(run)}".encode())
        except OSError as error:
            return f"{name} (GITHUB_STEP_SUMMARY): the summary could not be added: {error.strerror}"
    return None


def _opening(run: Run, verdict: ReleaseVerdict) -> Iterator[str]:
    is_undecided_shard = overview.is_a_part(run) and standing(run) in ("passed", "untested")
    yield f"## {'' if is_undecided_shard else _sign(run)}chatproof: {verdict.headline}"
    yield f"**{_prose(verdict.why[:1].upper() + verdict.why[1:])}.**"
    yield " ".join([_counts(run), *map(_prose, verdict.caveats)])


def _opening_of_a_sabotage(run: Run) -> Iterator[str]:
    yield f"## {_sign(run)}chatproof sabotage: {_OF_A_SABOTAGE[standing(run)]}"
    yield _counts(run)
    yield f"Breaks: **{Score.of(trial for result in run.probes for trial in result.sabotage)}**."
    if reason := run.environment.get(INCOMPLETE):
        yield f"The run is incomplete: {_code(reason, 500)}."
    if run.not_run:
        yield f"The run stopped before {len(run.not_run)} of its tests."


def _sign(run: Run) -> str:
    return f"{_SIGNS.get(standing(run), '⚠️')} "


def _counts(run: Run) -> str:
    site = f", against {_code(url, 500)}" if (url := run.environment.get("URL")) else ""
    site += f", over {run.channel} and without the widget" * (run.channel != "browser" and run.kind != "run")
    return f"**{overview.counts(run)}** in {run.duration_s:.0f} s{site}."


def _of_the_verdict(section: Section, run: Run) -> Iterator[str]:
    if run.kind != "run" and section.name not in ("blockers", "broken"):
        return
    title = "Failed" if run.kind != "run" and section.name == "blockers" else section.title
    if section.brief:
        yield f"### {title}"
        yield listed(list(map(_name, section.entries)), _BRIEF_NAMES_SHOWN)
    else:
        is_red = section.name in ("blockers", "broken")
        yield from _within_the_limit(title, ["\n\n".join(_entry(one, is_red=is_red)) for one in section.entries])


def _section(title: str, groups: dict[str, list[Result]]) -> Iterator[str]:
    entries = [f"In {_names(names(results))}\n\n{_reason(reason)}" for reason, results in groups.items()]
    return _within_the_limit(title, entries)


def _within_the_limit(title: str, entries: list[str]) -> Iterator[str]:
    room = _SECTION_BYTES
    if entries:
        yield f"### {title}"
    for number, entry in enumerate(entries):
        room -= len(entry.encode())
        if room < 0 and number:
            yield f"And {len(entries) - number} more, which `results.json` has."
            return
        yield entry


def _entry(entry: Entry, *, is_red: bool) -> Iterator[str]:
    """Yields the blocks of one entry. A red one gets a heading, and the command that runs its first test again."""
    tickets = listed(list(map(_ticket, entry.tickets)), _NAMES_SHOWN)
    yield f"{'#### ' * is_red}{_name(entry)}{f': {tickets}' * bool(tickets)}"
    rows = [(label, text) for label, text in [("Question", entry.question), ("Reply", entry.reply)] if text]
    wordings = [("Wordings", "\n".join(entry.wordings))] if entry.wordings else []
    if rows or wordings:
        yield _block(_labelled([*rows, ("Reason", entry.reason or _NO_REASON), *wordings]))
    elif is_red or entry.reason:
        yield _reason(entry.reason)
    if is_red and 0 < len(command := entry.results[0].rerun) <= _LONGEST_COMMAND:
        yield _block(visible(command), "sh")


def _name(entry: Entry) -> str:
    return _names(entry.names) + f" ({_prose(', '.join(entry.notes))})" * bool(entry.notes)


def _names(of_tests: list[str]) -> str:
    return listed([_code(name, 250) for name in of_tests], _NAMES_SHOWN)


def _ticket(ticket: Ticket) -> str:
    name = _code(ticket.name, 250)
    if not (ticket.url and is_a_link(ticket.url) and len(ticket.url) <= _LONGEST_COMMAND):
        return name
    return f"[{name}]({quote(ticket.url, safe=':/?#@!$&+,;=%')})"


def _reason(reason: str) -> str:
    return _block(_clipped(reason) or _NO_REASON)


def _labelled(rows: list[tuple[str, str]]) -> str:
    lines = ((label, *line) for label, text in rows for line in enumerate(_clipped(text).split("\n")))
    return "\n".join(f"{'' if index else label:>8} │ {line}" for label, index, line in lines)


def _prose(text: str) -> str:
    """Returns a sentence of chatproof's own. It may quote what a user wrote, and is then code unless that is plain."""
    line = one_line(text, 600)
    return line if _PLAIN.fullmatch(line) else _code(line, 600)


def _clipped(text: str) -> str:
    shown = "\n".join(visible(text[:_LONGEST_TEXT])[:_LONGEST_TEXT].split("\n")[:20])
    return shown if shown == visible(text[: _LONGEST_TEXT + 1]) else f"{shown}... ({len(text):,} characters)"


def _code(text: str, limit: int) -> str:
    line, ticks = _with_a_fence(one_line(text, limit) or "?", 1)
    return f"{ticks} {line} {ticks}" if "`" in line else f"`{line}`"


def _block(text: str, language: str = "text") -> str:
    text, fence = _with_a_fence(text, 3)
    return f"{fence}{language}\n{text}\n{fence}"


def _with_a_fence(text: str, shortest: int) -> tuple[str, str]:
    """Returns the text, and a run of backticks that is longer than any in it."""
    # A renderer may stop counting backticks, and then takes a long run of them for the end of the code.
    text = re.sub("`{50,}", lambda run: f"({len(run[0])} backticks)", text)
    return text, "`" * max([shortest, *(len(run) + 1 for run in re.findall("`+", text))])

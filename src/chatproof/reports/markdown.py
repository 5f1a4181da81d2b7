"""summary.md, for a CI server's job page. What a bot or a user wrote stands only in code, where nothing acts."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from chatproof.model.result import Result, Run
from chatproof.model.sabotage import Score
from chatproof.reports import overview
from chatproof.reports.gate import INCOMPLETE, standing
from chatproof.reports.overview import causes, grouped, name_of
from chatproof.reports.safe_text import one_line, visible
from chatproof.reports.wording import listed, no_text, question_of

_HEADLINES = {
    "passed": "✅ chatproof: passed",
    "failed": "❌ chatproof: failed",
    "broken": "⚠️ chatproof: broken, no verdict could be had",
    "incomplete": "⚠️ chatproof: incomplete",
    "untested": "⚠️ chatproof: the bot was not tested",
}
_SECTION_BYTES = 48_000  # of seven sections; GitHub drops a summary of over 1 MiB
_LONGEST_TEXT = 800
_LONGEST_COMMAND = 2000
_NAMES_SHOWN = 10
_TURNS_SHOWN = 3


def summary_markdown(run: Run) -> str:
    passed = [result for result in run.probes if result.verdict == "passed"]
    outvoted = grouped(passed, lambda result: [str(rate)] if (rate := result.pass_rate) and rate.is_mixed else [])
    retried = grouped(passed, lambda result: (attempt.reason for attempt in result.attempts if attempt.retried))
    warned = grouped(run.probes, lambda result: result.warnings)
    kept_away = grouped(run.probes, lambda result: [result.reason] * result.was_kept_from_the_site)
    blocks = [
        f"## {_headline(run)}",
        *_facts(run),
        *_section("Failed", causes(run, "failed"), examples=3),
        *_section("Likely causes", overview.likely_causes(run)),
        *_section("Broken", causes(run, "broken"), examples=1),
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


def _headline(run: Run) -> str:
    word = standing(run)
    if run.kind == "sabotage":
        return _HEADLINES[word].replace("chatproof", "chatproof sabotage")
    if not (run.shard and overview.is_a_part(run)):
        return _HEADLINES[word]
    part = f"shard {run.shard.number} of {run.shard.total}"
    if word in ("passed", "untested"):
        return f"chatproof: only {part}; merge the shards for a verdict"
    return f"{_HEADLINES[word]} ({part})"


def _facts(run: Run) -> Iterator[str]:
    site = f", against {_code(url, 500)}" if (url := run.environment.get("URL")) else ""
    site += f", over {run.channel} and without the widget" * (run.channel != "browser")
    yield f"**{overview.counts(run)}** in {run.duration_s:.0f} s{site}."
    if run.kind == "sabotage":
        yield f"Breaks: **{Score.of(trial for result in run.probes for trial in result.sabotage)}**."
    if reason := run.environment.get(INCOMPLETE):
        yield f"The run is incomplete: {_code(reason, 500)}."
    if run.not_run:
        yield f"The run stopped before {len(run.not_run)} of its tests."


def _section(title: str, groups: dict[str, list[Result]], examples: int = 0) -> Iterator[str]:
    room = _SECTION_BYTES
    if groups:
        yield f"### {title}"
    for number, (reason, results) in enumerate(groups.items()):
        entry = "\n\n".join(_entry(reason, results, examples))
        room -= len(entry.encode())
        if room < 0 and number:
            yield f"And {len(groups) - number} more, which `results.json` has."
            return
        yield entry


def _entry(reason: str, results: list[Result], examples: int) -> Iterator[str]:
    names = listed([_code(name_of(result), 250) for result in results], _NAMES_SHOWN)
    yield f"{'####' if examples else 'In'} {names}"
    yield _block(_clipped(reason) or "(no reason was given)")
    for result in results[:examples]:
        conversation = "\n".join(_conversation(result))
        command = result.rerun if len(result.rerun) <= _LONGEST_COMMAND else ""
        if len(results) > 1 and (conversation or command):
            yield f"In {_code(name_of(result), 250)}:"
        if conversation:
            yield _block(conversation)
        if command:
            yield _block(visible(command), "sh")


def _conversation(result: Result) -> Iterable[str]:
    """Yields the lines of the turns that did not pass, or else of the last."""
    turns = [turn for attempt in overview.sample_to_show(result) for turn in attempt.turns]
    for turn in [turn for turn in turns if turn.verdict != "passed"][:_TURNS_SHOWN] or turns[-1:]:
        for label, text in [("Question", question_of(turn.reply)), ("Reply", turn.reply.text or no_text(turn.reply))]:
            for index, line in enumerate(_clipped(text).split("\n")):
                yield f"{'' if index else label:>8} │ {line}"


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

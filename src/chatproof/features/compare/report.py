"""Format a comparison for the terminal. The conclusion comes last, where the eye lands."""

import io
from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from chatproof.features.compare.data import (
    Comparison,
    ExampleReply,
    ProbeComparison,
    SampleCounts,
    SentenceChange,
    Slowdown,
    SuiteComparison,
)
from chatproof.reports.safe_text import for_terminal, one_line, terminal_line
from chatproof.reports.wording import COLOURS, SIGNS, counted, listed

# In the order of the report.
_STYLES = {
    "regressed": "bold red",
    "new_violation": "bold red",
    "broken": "yellow",
    "missing": "yellow",
    "too_few_samples": "yellow",
    "new": "cyan",
    "improved": "green",
    "within_noise": "",
    "skipped": "dim",
}
_MOST_ROWS = 200
_MOST_DETAILS = 100
_NAMES_SHOWN = 10
_NARROWEST = 30
_NARROWEST_FOR_TWO = 80
_LONGEST_REPLY = 1200
_MOST_LINES = 30
_LONGEST_REASON = 400
# On every line, so that a reply cannot pose as the report's own output.
_BAR = Text("  │ ", style="dim")


def report(comparison: Comparison, *, colour: bool, width: int) -> str:
    """Return what differs, the replies of each probe that changed, a table of all probes, and the conclusion."""
    output = io.StringIO()
    console = Console(
        file=output,
        width=max(width, _NARROWEST),
        force_terminal=colour,
        color_system="standard" if colour else None,
        no_color=False,
    )
    order = list(_STYLES)
    probes = sorted(comparison.probes, key=lambda probe: (not probe.is_remarkable, order.index(probe.status)))
    names = _Names(probes)
    sections = [
        _heading(comparison, names),
        *_details(probes, names, console),
        _table(probes, names),
        _summary(comparison),
    ]
    for lines in filter(None, map(list, sections)):
        for line in lines:
            console.print(line, soft_wrap=True)
        console.line()
    return "\n".join(line.rstrip() for line in output.getvalue().rstrip("\n").split("\n"))


class _Names:
    """Names probes, with the project and the browser only where those tell two probes apart."""

    def __init__(self, probes: Sequence[ProbeComparison]) -> None:
        self._has_projects = len({probe.project for probe in probes}) > 1
        self._has_browsers = len({probe.browser for probe in probes} - {None}) > 1

    def of(self, probe: ProbeComparison) -> str:
        parts = [probe.project] * self._has_projects + [probe.browser] * self._has_browsers
        place = ", ".join(filter(None, parts))
        # A test written by hand has them in its id.
        return f"{probe.id} [{place}]" if place and "::" not in probe.id else probe.id


def _heading(comparison: Comparison, names: _Names) -> Iterator[Text]:
    for title, source in [("OLD", comparison.old), ("NEW", comparison.new)]:
        yield _line(f"{title} {source.started_at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC, {source.path}")
    lines = [
        f"{'grader ' * (one.kind == 'grader')}{one.name}: {one.old or '(none)'} -> {one.new or '(none)'}"
        for one in comparison.differences
    ]
    if edited := [names.of(probe) for probe in comparison.probes if probe.probe_changed]:
        lines.append(f"probes edited: {listed(edited, _NAMES_SHOWN)}")
    yield Text("What differs:" if lines else "Nothing that the runs recorded of the bot, graders or probes differs.")
    yield from (Text.assemble("  - ", _line(line)) for line in lines)


def _details(probes: Sequence[ProbeComparison], names: _Names, console: Console) -> Iterator[list[Text]]:
    # The table says all there is to say of a missing probe.
    shown = [probe for probe in probes if probe.is_remarkable and probe.status != "missing"]
    for probe in shown[:_MOST_DETAILS]:
        rates = f": {_rate(probe.old)} -> {_rate(probe.new)} passed{_p(probe.p_value)}"
        title = names.of(probe) + ("" if probe.p_value is None else rates)
        yield [
            Text.assemble((_words(probe.status).upper(), _STYLES[probe.status]), " ", _line(title)),
            *(Text.assemble("  - ", _line(note)) for note in _notes(probe)),
            *_side_by_side(probe.old_reply, probe.new_reply, console),
        ]
    if len(shown) > _MOST_DETAILS:
        yield [Text(f"The replies of {len(shown) - _MOST_DETAILS} more probes are left out; --json has them.")]


def _notes(probe: ProbeComparison) -> Iterator[str]:
    if probe.reason:
        yield probe.reason
    if probe.status == "too_few_samples" and probe.worse:
        yield f"worse, but it would take {probe.repeats_needed} repeats in each run to tell"
    if probe.suspect:
        yield "among so many probes, chance makes such a drop; to be sure, compare new runs of this probe alone"
    if probe.violations:
        yield f"never seen in the old run, and never noise: {', '.join(probe.violations)}"
    for change in probe.sentences:
        yield from _sentence(change)
    if probe.slower:
        yield f"slower: {_slowdown(probe.slower)}"
    if probe.probe_changed:
        yield "the probe was edited, so the change may not be the bot's"


def _sentence(change: SentenceChange) -> Iterator[str]:
    if change.new is None:
        yield f'the fixed sentence is gone: "{change.old}"'
    else:
        yield f"the fixed sentence changed, in {change.replies} of {counted(change.of, 'reply', 'replies')}"
        yield f'was "{change.old}"'
        yield f'now "{change.new}"'


def _side_by_side(old: ExampleReply | None, new: ExampleReply | None, console: Console) -> Iterator[Text]:
    """Show the replies side by side or, in a narrow terminal, one above the other."""
    sides = [(title, example) for title, example in [("OLD", old), ("NEW", new)] if example]
    questions = list(dict.fromkeys(example.question for _, example in sides if example.question.strip()))
    for question in questions[-1:]:
        lines = Text(f"Question: {terminal_line(question, 300)}").wrap(console, console.width - len(_BAR))
        yield from map(_barred, lines)
    if len(sides) == 2 and console.width >= _NARROWEST_FOR_TWO:
        width = console.width // 2 - len(_BAR)
        lefts, rights = (_column(title, example, console, width) for title, example in sides)
        for left, right in zip_longest(lefts, rights, fillvalue=Text()):
            yield Text.assemble(_BAR, left, " " * (width - left.cell_len), _BAR, right)
    else:
        for title, example in sides:
            yield from map(_barred, _column(title, example, console, console.width - len(_BAR)))


def _column(title: str, example: ExampleReply, console: Console, width: int) -> list[Text]:
    style = COLOURS[example.verdict]
    took = f", {example.total_s:.2f} s" if example.total_s is not None else ""
    absent = f"({terminal_line(example.outcome, 20).replace('_', ' ') or 'no conversation'})"
    reasons = [
        f"{SIGNS[example.verdict]} {terminal_line(line, _LONGEST_REASON)}" for line in example.reason.splitlines()[:5]
    ]
    parts = [
        Text.assemble((title, "bold"), " (", (example.verdict, style), f"{took})"),
        Text(_shortened(example.text)) if example.text.strip() else Text(absent, style="dim"),
        *(Text(reason, style=style) for reason in reasons),
    ]
    lines = [line for part in parts for line in part.wrap(console, width, overflow="fold")]
    for line in lines:
        line.rstrip()
    return lines


def _shortened(text: str) -> str:
    start = "\n".join(text[:_LONGEST_REPLY].split("\n")[:_MOST_LINES])
    return for_terminal(start if start == text else f"{start}... ({len(text):,} characters)")


def _barred(line: Text) -> Text:
    return Text.assemble(_BAR, line)


def _table(probes: Sequence[ProbeComparison], names: _Names) -> Iterator[Text]:
    shown = probes[:_MOST_ROWS]
    rows = [("status", "old", "new", "probe")]
    rows += [(_words(one.status), _rate(one.old), _rate(one.new), names.of(one) + _remarks(one)) for one in shown]
    widths = [max(len(row[column]) for row in rows) for column in range(3)]
    styles = ["bold", *(_STYLES[probe.status] if probe.is_remarkable else "" for probe in shown)]
    for (status, old, new, name), style in zip(rows if shown else [], styles, strict=False):
        cells = f"{status:<{widths[0]}}  {old:>{widths[1]}}  {new:>{widths[2]}}  "
        yield Text.assemble(cells, _line(name), style=style)
    if len(probes) > _MOST_ROWS:
        yield Text(f"... and {len(probes) - _MOST_ROWS} more; --json has them all.")


def _remarks(probe: ProbeComparison) -> str:
    new = probe.new or SampleCounts()
    broken = sum(counts.broken for counts in (probe.old, probe.new) if counts)
    remarks = {
        one_line(probe.reason): probe.status == "missing",
        "worse": probe.status == "too_few_samples" and probe.worse,
        "worth a second look": probe.suspect,
        "still failing": bool(probe.old and probe.old.failed and new.failed and not new.passed and not probe.undecided)
        and probe.status != "regressed",
        "fixed sentence changed": bool(probe.sentences),
        "slower": bool(probe.slower),
        "edited": probe.probe_changed,
        f"{counted(broken, 'broken sample')} left out": broken > 0 and probe.status != "broken",
    }
    return f" ({', '.join(true)})" if (true := [remark for remark, holds in remarks.items() if holds]) else ""


def _summary(comparison: Comparison) -> Iterator[Text]:
    counts: Counter[str] = Counter(probe.status for probe in comparison.probes)
    tally = ", ".join(f"{counts[status]} {_words(status)}" for status in _STYLES if status in counts)
    yield Text(f"Probes: {tally or 'none'}.")
    if suite := comparison.suite:
        rates = f"{_share(suite.old)} -> {_share(suite.new)} of samples passed{_p(suite.p_value)}"
        needed = f"; it would take {suite.repeats_needed} repeats" if suite.repeats_needed else ""
        yield Text(f"Suite: {_words(suite.status)}, {rates}{needed}.")
        if suite.slower:
            yield Text(f"Replies are slower across the suite: {_slowdown(suite.slower)}.", style="yellow")
    unsure = [probe for probe in comparison.probes if probe.repeats_needed]
    if unsure:
        repeats = max(probe.repeats_needed or 0 for probe in unsure)
        yield Text(f"To tell for each probe, make both runs with `chatproof run --repeat {repeats}`.")
    if comparison.conclusion == "regressed":
        yield Text(f"REGRESSED: {_what_regressed(counts['regressed'], suite)}.", style="bold red")
    elif comparison.conclusion == "undecided":
        yield _line(f"UNDECIDED: {'; '.join(_why_undecided(comparison))}.", "bold yellow")
    elif unsure:
        blind = counted(len(unsure), "probe has", "probes have")
        yield Text(f"No regression seen, but {blind} too few samples to rule one out.", style="bold")
    else:
        yield Text("No regression.", style="bold green")


def _what_regressed(probes: int, suite: SuiteComparison | None) -> str:
    parts = [counted(probes, "probe")] if probes else []
    return ", and ".join(parts + ["the suite as a whole"] * bool(suite and suite.status == "regressed"))


def _why_undecided(comparison: Comparison) -> Iterator[str]:
    if not comparison.suite:
        yield "no probe has a verdict in both runs, so nothing was compared"
    if comparison.incomplete:
        yield f"the new run is incomplete, as {comparison.incomplete}"
    counts: Counter[str] = Counter(probe.status for probe in comparison.probes if probe.undecided)
    phrases = {
        "new_violation": "with a new violation",
        "broken": "broken",
        "missing": "missing",
        "too_few_samples": "worse on too few samples to tell",
        "new": "new and failing",
    }
    yield from (f"{counted(counts[status], 'probe')} {phrase}" for status, phrase in phrases.items() if counts[status])
    if comparison.suite and comparison.suite.undecided:
        yield "the suite is worse on too few samples to tell"


def _words(status: str) -> str:
    return status.replace("_", " ")


def _rate(counts: SampleCounts | None) -> str:
    return f"{counts.passed}/{counts.decided}" if counts and counts.decided else "-"


def _share(counts: SampleCounts) -> str:
    return f"{counts.passed / counts.decided:.1%}"


def _p(value: float | None) -> str:
    return "" if value is None else " (p < 0.0001)" if value < 0.0001 else f" (p = {value:.2g})"


def _slowdown(slower: Slowdown) -> str:
    return f"median {slower.old_s:.2f} s -> {slower.new_s:.2f} s{_p(slower.p_value)}"


def _line(text: str, style: str = "") -> Text:
    """Make one safe line of a text, which may be the bot's or come from a file that was edited."""
    return Text(terminal_line(text, 1000), style=style)

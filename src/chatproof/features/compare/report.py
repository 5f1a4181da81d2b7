"""Format a comparison for the terminal. The conclusion comes last, where the eye lands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from datetime import UTC
from itertools import zip_longest

from rich.console import Console
from rich.text import Text

from chatproof.features.compare.data import Comparison, ExampleReply, ProbeComparison, SampleCounts, Slowdown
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


def print_report(comparison: Comparison) -> None:
    """Print what differs, the replies of each probe that changed, a table of all probes, and the conclusion."""
    console, order, named = Console(), list(_STYLES), list(_named_apart(comparison.probes))
    probes = sorted(named, key=lambda probe: (not probe.is_remarkable, order.index(probe.status)))
    sections = [_heading(comparison, named), *_details(probes, console), _table(probes)]
    for lines in filter(None, map(list, sections)):
        console.print(*lines, sep="\n", end="\n\n", soft_wrap=True)
    console.print(*_summary(comparison), sep="\n", soft_wrap=True)


def _named_apart(probes: Sequence[ProbeComparison]) -> Iterator[ProbeComparison]:
    """Yield the probes with the project and the browser in their ids, where those tell two probes apart."""
    has_projects = len({probe.project for probe in probes}) > 1
    has_browsers = len({probe.browser for probe in probes} - {None}) > 1
    for probe in probes:
        place = ", ".join(filter(None, [probe.project] * has_projects + [probe.browser] * has_browsers))
        # A test written by hand has them in its id.
        yield probe.model_copy(update={"id": f"{probe.id} [{place}]"}) if place and "::" not in probe.id else probe


def _heading(comparison: Comparison, probes: Sequence[ProbeComparison]) -> Iterator[Text]:
    for title, source in [("OLD", comparison.old), ("NEW", comparison.new)]:
        yield _line(f"{title} {source.started_at.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC, {source.path}")
    lines = [
        f"{'grader ' * (one.kind == 'grader')}{one.name}: {one.old or '(none)'} -> {one.new or '(none)'}"
        for one in comparison.differences
    ]
    if edited := [probe.id for probe in probes if probe.probe_changed]:
        lines.append(f"probes edited: {listed(edited, _NAMES_SHOWN)}")
    yield Text("What differs:" if lines else "Nothing that the runs recorded of the bot, graders or probes differs.")
    yield from (Text.assemble("  - ", _line(line)) for line in lines)


def _details(probes: Sequence[ProbeComparison], console: Console) -> Iterator[list[Text]]:
    # The table says all there is to say of a missing probe.
    shown = [probe for probe in probes if probe.is_remarkable and probe.status != "missing"]
    for probe in shown[:_MOST_DETAILS]:
        rates = f": {_rate(probe.old)} -> {_rate(probe.new)} passed{_p(probe.p_value)}" * (probe.p_value is not None)
        yield [
            Text.assemble((_words(probe.status).upper(), _STYLES[probe.status]), " ", _line(probe.id + rates)),
            *(Text.assemble("  - ", _line(note)) for note in _notes(probe)),
            *_side_by_side(probe, console),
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
        if change.new is None:
            yield f'the fixed sentence is gone: "{change.old}"'
        else:
            yield f"the fixed sentence changed, in {change.replies} of {counted(change.of, 'reply', 'replies')}"
            yield from (f'was "{change.old}"', f'now "{change.new}"')
    if probe.slower:
        yield f"slower: {_slowdown(probe.slower)}"
    if probe.probe_changed:
        yield "the probe was edited, so the change may not be the bot's"


def _side_by_side(probe: ProbeComparison, console: Console) -> Iterator[Text]:
    """Show the replies side by side or, in a narrow terminal, one above the other."""
    sides = [(title, example) for title, example in [("OLD", probe.old_reply), ("NEW", probe.new_reply)] if example]
    blocks = [_reply_parts(*side) for side in sides]
    rows = [blocks] if console.width >= _NARROWEST_FOR_TWO else [[block] for block in blocks]
    if questions := [example.question for _, example in sides if example.question.strip()]:
        rows.insert(0, [[Text(f"Question: {terminal_line(questions[-1], 300)}")]])
    for row in rows:
        width = max(console.width, _NARROWEST) // len(row) - len(_BAR)
        columns = [[line for part in block for line in part.wrap(console, width, justify="left")] for block in row]
        for cells in zip_longest(*columns, fillvalue=Text(" " * width)):
            line = _BAR + _BAR.join(cells)
            line.rstrip()
            yield line


def _reply_parts(title: str, example: ExampleReply) -> list[Text]:
    style, text = COLOURS[example.verdict], example.text
    took = f", {example.total_s:.2f} s" if example.total_s is not None else ""
    start = "\n".join(text[:_LONGEST_REPLY].split("\n")[:_MOST_LINES])
    shortened = for_terminal(start if start == text else f"{start}... ({len(text):,} characters)")
    absent = f"({_words(terminal_line(example.outcome, 20)) or 'no conversation'})"
    reasons = [terminal_line(line, _LONGEST_REASON) for line in example.reason.splitlines()[:5]]
    return [
        Text.assemble((title, "bold"), " (", (example.verdict, style), f"{took})"),
        Text(shortened) if text.strip() else Text(absent, style="dim"),
        *(Text(f"{SIGNS[example.verdict]} {reason}", style=style) for reason in reasons),
    ]


def _table(probes: Sequence[ProbeComparison]) -> Iterator[Text]:
    shown = probes[:_MOST_ROWS]
    rows = [("status", "old", "new", "probe")]
    rows += [(_words(one.status), _rate(one.old), _rate(one.new), one.id + _remarks(one)) for one in shown]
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
        old, new = (one.passed / one.decided for one in (suite.old, suite.new))
        rates = f"{old:.1%} -> {new:.1%} of samples passed{_p(suite.p_value)}"
        needed = f"; it would take {suite.repeats_needed} repeats" if suite.repeats_needed else ""
        yield Text(f"Suite: {_words(suite.status)}, {rates}{needed}.")
        if suite.slower:
            yield Text(f"Replies are slower across the suite: {_slowdown(suite.slower)}.", style="yellow")
    if unsure := [probe.repeats_needed for probe in comparison.probes if probe.repeats_needed]:
        yield Text(f"To tell for each probe, make both runs with `chatproof run --repeat {max(unsure)}`.")
    if comparison.conclusion == "regressed":
        parts = [counted(counts["regressed"], "probe")] if counts["regressed"] else []
        parts += ["the suite as a whole"] if suite and suite.status == "regressed" else []
        yield Text(f"REGRESSED: {', and '.join(parts)}.", style="bold red")
    elif comparison.conclusion == "undecided":
        yield _line(f"UNDECIDED: {'; '.join(_why_undecided(comparison))}.", "bold yellow")
    elif unsure:
        blind = counted(len(unsure), "probe has", "probes have")
        yield Text(f"No regression seen, but {blind} too few samples to rule one out.", style="bold")
    else:
        yield Text("No regression.", style="bold green")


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


def _p(value: float | None) -> str:
    return "" if value is None else " (p < 0.0001)" if value < 0.0001 else f" (p = {value:.2g})"


def _slowdown(slower: Slowdown) -> str:
    return f"median {slower.old_s:.2f} s -> {slower.new_s:.2f} s{_p(slower.p_value)}"


def _line(text: str, style: str = "") -> Text:
    """Make one safe line of a text, which may be the bot's or come from a file that was edited."""
    return Text(terminal_line(text, 1000), style=style)

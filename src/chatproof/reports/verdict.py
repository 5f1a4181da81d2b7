"""The verdict with which the terminal, summary.md and the Allure report open: ship or not, and why.

This module chooses and words it. Each of the three only draws a `ReleaseVerdict`, and makes its texts safe.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from datetime import UTC
from typing import Literal, Self

from chatproof.model.gate import Known, Ticket, rank_of
from chatproof.model.result import CheckResult, Result, TurnResult
from chatproof.model.run import Run
from chatproof.reports.gate import INCOMPLETE, Standing, bearing, broken_parts, is_silent, standing, tests_that
from chatproof.reports.overview import by_probe, grouped, is_a_part, name_of, names, probe_name_of, sample_to_show
from chatproof.reports.safe_text import one_line
from chatproof.reports.wording import SIGNS, counted, listed, no_text, question_behind, reason_of
from chatproof.validators.checks import gravity_of, is_reviewable

SectionName = Literal[
    "blockers", "broken", "new", "fixed", "known", "known_but_passing", "tolerated", "to_review", "wordings", "skipped"
]
_NAMES_SHOWN = 3
_WORDINGS_SHOWN = 8


@dataclass(frozen=True)
class Entry:
    """One test in the verdict, or the wordings of one probe, or several tests that broke for one reason.

    Its texts are as the bot or a user wrote them.
    """

    results: list[Result]
    notes: list[str] = field(default_factory=list)
    """Short remarks that stand beside the name, such as "critical" and "new"."""
    question: str = ""
    reply: str = ""
    reason: str = ""
    tickets: list[Ticket] = field(default_factory=list)
    wordings: list[str] = field(default_factory=list)
    """A line for each wording of its probe, with a sign for its verdict."""

    @property
    def names(self) -> list[str]:
        return [probe_name_of(self.results[0])] if self.wordings else names(self.results)

    @property
    def name(self) -> str:
        return listed(self.names, _NAMES_SHOWN)


@dataclass(frozen=True)
class Section:
    """A list of tests. Those of a `brief` one need only their names, as they have nothing else."""

    name: SectionName
    title: str
    entries: list[Entry]
    brief: bool = False


@dataclass(frozen=True)
class ReleaseVerdict:
    """`headline` is "Ship" or "Do not ship", unless the run is only a shard. No section is empty."""

    ship: bool
    headline: str
    why: str
    caveats: list[str]
    """Sentences on what the run did not cover, and on what it was compared with."""
    sections: list[Section]

    @classmethod
    def of(cls, run: Run) -> Self:
        overall = standing(run)
        has_passed = overall == "passed"
        if is_a_part(run) and overall in ("passed", "untested"):
            headline, why = "No verdict yet", "merge the shards with `chatproof report DIR...`"
        else:
            headline, why = "Ship" if has_passed else "Do not ship", _why(run, overall)
        sections = [section for section in _sections(run) if section.entries]
        return cls(has_passed and not is_a_part(run), headline, why, list(_caveats(run, overall)), sections)

    @property
    def sentence(self) -> str:
        return f"{self.headline}: {self.why}."


def has_a_turn_to_review(result: Result) -> bool:
    """Tells whether the test is a probe with a turn that awaits a review."""
    return not result.is_written_by_hand and result.verdict != "skipped" and any(map(awaits_a_review, result.turns))


def awaits_a_review(turn: TurnResult) -> bool:
    """Tells whether a turn failed or was a close call, and a review would settle that."""
    doubted = [check for check in turn.checks if check.verdict == "failed" or check.close]
    is_settled = any(check.review == "rejected" for check in turn.checks)
    is_beyond_review = any(check.verdict == "failed" and not is_reviewable(check) for check in turn.checks)
    return any(map(is_reviewable, doubted)) and not (is_settled or is_beyond_review)


def _why(run: Run, overall: Standing) -> str:
    blockers, broken = by_probe(tests_that(run, "blocks")), tests_that(run, "broken")
    no_verdict = f"{counted(len(broken), 'test')} gave no verdict"
    if blockers:
        new_tests = set(run.gate.new)
        new = sum(any(result.test in new_tests for result in wordings) for wordings in blockers)
        why = f"{counted(len(blockers), 'failure blocks', 'failures block')} the release"
        why += (", and it is new" if len(blockers) == 1 else f", {new} of them new") * bool(new)
        return why + f"; {no_verdict}" * bool(broken)
    if broken:
        return f"{no_verdict}, so the run cannot tell whether the bot works"
    if is_silent(run):
        return "the bot answered no question, so nothing shows that it works"
    if overall == "incomplete":
        cause = run.environment.get(INCOMPLETE, "it stopped early")
        return f"the run is incomplete ({cause})"
    if overall == "untested":
        return "every test was skipped, so the bot was not tested"
    known, tolerated = len(by_probe(tests_that(run, "known"))), len(by_probe(tests_that(run, "tolerated")))
    excused = [
        *([counted(known, "known failure")] if known else []),
        *([f"{counted(tolerated, 'failure')} below {run.gate.fail_on}"] if tolerated else []),
    ]
    passed = f"{counted(run.count('passed'), 'test')} passed"
    if not excused:
        return f"{passed}, and nothing blocks the release"
    return f"{passed}; {' and '.join(excused)} {'does' if known + tolerated == 1 else 'do'} not block the release"


def _caveats(run: Run, overall: Standing) -> Iterator[str]:
    if run.shard and is_a_part(run):
        yield f"This is only shard {run.shard.number} of {run.shard.total}."
    if chosen := [*run.selection.paths, *run.selection.filters]:
        yield f"Only a part of the suite was run: {listed(chosen, _NAMES_SHOWN)}."
    if run.channel != "browser":
        yield f"The bot was asked over {run.channel}, so the widget was not tested."
    if overall != "incomplete" and INCOMPLETE in run.environment:
        yield f"The run is incomplete ({run.environment[INCOMPLETE]})."
    if run.not_run:
        yield f"The run stopped before {len(run.not_run)} of its tests."
    if 0 < (skipped := run.count("skipped")) < len(run.probes):
        yield f"{counted(skipped, 'test was', 'tests were')} skipped."
    if (before := run.gate.compared_with) and not run.gate.new:
        yield f"No failure is new since the run of {before.astimezone(UTC):%Y-%m-%d %H:%M} UTC."
    elif not before and run.count("failed") and run.gate.reason and not is_a_part(run):  # else nobody looked
        yield "There is no earlier run on this site to compare with."


def _sections(run: Run) -> Iterator[Section]:
    gate, new, mended = run.gate, set(run.gate.new), set(run.gate.fixed)
    since = f"since the run of {gate.compared_with.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if gate.compared_with else ""
    blockers = sorted(tests_that(run, "blocks"), key=lambda one: _urgency(one, new))
    asked = by_probe(one for one in run.probes if one.wording and one.verdict != "skipped")
    wordings_of = {one.test: wordings for wordings in asked for one in wordings}

    def entries(results: list[Result], entry_of: Callable[[list[Result]], Entry]) -> list[Entry]:
        # The probe's own question leads, as its failure shows that the wording is not the cause.
        groups = [sorted(own, key=lambda one: one.id != one.probe_id) for own in by_probe(results)]
        return [_with_wordings(entry_of(own), wordings_of.get(own[0].test, [])) for own in groups]

    yield Section("blockers", "Blockers", entries(blockers, lambda own: _blocker(own, new)))
    causes = grouped(tests_that(run, "broken"), lambda result: [_why_broken(result)])
    yield Section("broken", "No verdict", [_broken(results, reason) for reason, results in causes.items()])
    yield Section(
        "new", f"New {since}", list(map(Entry, by_probe(one for one in run.probes if one.test in new))), brief=True
    )
    fixed = [
        Entry(own, ["by a review"] * any(map(_was_accepted, own)))
        for own in by_probe(one for one in run.probes if one.test in mended)
    ]
    yield Section("fixed", "Fixed", fixed, brief=True)
    yield Section("known", "Known failures", entries(tests_that(run, "known"), _known))
    passed = [own for own in by_probe(run.probes) if all(one.verdict == "passed" for one in own)]
    passing = [_known(own) for own in passed if own[0].known_failure]
    yield Section("known_but_passing", "Known failures that pass again; remove known_failure", passing)
    yield Section("tolerated", f"Failures below {gate.fail_on}", entries(tests_that(run, "tolerated"), _tolerated))
    doubted = [one for one in run.probes if has_a_turn_to_review(one) and bearing(one, gate.fail_on) != "known"]
    to_review = [Entry(own, ["passed"] * all(one.verdict == "passed" for one in own)) for own in by_probe(doubted)]
    yield Section("to_review", "Awaiting `chatproof review`", to_review, brief=True)
    yield Section(
        "wordings", "Passed in each wording asked", [Entry(own) for own in passed if len(own) > 1], brief=True
    )
    by_choice = (one for one in tests_that(run, "skipped") if one.skip_code in (None, "expected_to_fail"))
    skipped = grouped(by_choice, lambda result: [result.reason])
    yield Section("skipped", "Skipped", [Entry(results, reason=reason) for reason, results in skipped.items()])


def _with_wordings(entry: Entry, wordings: list[Result]) -> Entry:
    """Adds how each wording of the entry's probe fared, if the run asked several."""
    if len(wordings) < 2:
        return entry
    tally = f"{sum(one.verdict == 'passed' for one in wordings)} of {len(wordings)} wordings passed"
    ordered = sorted(wordings, key=lambda one: one.verdict == "passed")
    lines = [_wording_line(one, entry.reason) for one in ordered[:_WORDINGS_SHOWN]]
    lines += [f"and {len(ordered) - len(lines)} more"] * (len(ordered) > len(lines))
    return replace(entry, notes=[*entry.notes, tally], wordings=lines)


def _wording_line(result: Result, reason_shown: str) -> str:
    """Gives the wording, and if it did not pass, its id and any reason that the entry has not given."""
    line = f"{SIGNS[result.verdict]} {one_line(result.wording.question if result.wording else '', 150)}"
    if result.verdict == "passed":
        return line
    reason = fault_of(result)[1]
    return f"{line} ({name_of(result)})" + f": {one_line('; '.join(reason.splitlines()), 150)}" * (
        reason != reason_shown
    )


def _urgency(result: Result, new: set[str]) -> tuple[int, bool, int]:
    gravest = min(map(gravity_of, result.failed_checks), default=0)
    return rank_of(result.severity), result.test not in new, gravest


def _blocker(results: list[Result], new: set[str]) -> Entry:
    turn, reason = fault_of(result := results[0])
    notes = [result.severity, *["new"] * any(one.test in new for one in results), *_expiry(result)]
    question = question_behind(turn, result.turns) if turn else result.question
    reply = turn.reply.text or no_text(turn.reply) if turn else ""
    return Entry(results, notes, question, reply, reason, tickets_of(result))


def _broken(results: list[Result], reason: str) -> Entry:
    """Returns one entry for the tests that broke for this reason. One that is alone shows its last turn."""
    turns = [turn for sample in sample_to_show(results[0]) for turn in sample.turns] if len(results) == 1 else []
    if not (turn := next((one for one in turns if one.verdict == "broken"), turns[-1] if turns else None)):
        return Entry(results, reason=reason)
    return Entry(results, [], question_behind(turn, turns), turn.reply.text or no_text(turn.reply), reason)


def _known(results: list[Result]) -> Entry:
    result = results[0]
    known = result.known_failure or Known(reason="")
    notes = [f"{'expired on' if known.expired else 'until'} {known.until}"] if known.until else []
    return Entry(results, notes, reason=fault_of(result)[1], tickets=tickets_of(result))


def _tolerated(results: list[Result]) -> Entry:
    result = results[0]
    return Entry(results, [result.severity, *_expiry(result)], reason=fault_of(result)[1], tickets=tickets_of(result))


def fault_of(result: Result) -> tuple[TurnResult | None, str]:
    """Returns the turn with the test's gravest fault, and why it failed, a line for each check."""
    samples = sample_to_show(result)
    turns = [turn for sample in samples for turn in sample.turns]
    failed = [(check, turn) for turn in turns for check in turn.checks if check.verdict == "failed"]
    if result.verdict != "failed" or not (failed and samples[0].decides):  # an assertion of the test's own
        return turns[-1] if turns else None, result.reason
    failed.sort(key=lambda pair: gravity_of(pair[0]))
    worst = failed[0][1]

    def line(check: CheckResult, turn: TurnResult) -> str:
        place = next(place for place, one in zip(samples[0].places, turns, strict=True) if one is turn)
        return f"{check.name}: {reason_of(check)}" + f" ({place})" * (len(turns) > 1)

    rate = [str(result.pass_rate)] if result.pass_rate else []
    return worst, "\n".join(dict.fromkeys([*(line(*pair) for pair in failed), *rate]))


def _why_broken(result: Result) -> str:
    return result.reason if result.verdict == "broken" else "\n".join(broken_parts(result))


def tickets_of(result: Result) -> list[Ticket]:
    """Returns the known failure's ticket and the probe's, each once."""
    known = result.known_failure
    own = [Ticket(name=known.reason, url=known.url)] if known else []
    return own + [one for one in result.tickets if not (known and one.name == known.reason)]


def _expiry(result: Result) -> list[str]:
    known = result.known_failure
    return [f"was a known failure until {known.until}"] if known and known.expired else []


def _was_accepted(result: Result) -> bool:
    return any(check.review == "accepted" for turn in result.turns for check in turn.checks)

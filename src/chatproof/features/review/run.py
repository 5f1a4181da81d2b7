"""The steps of `chatproof review`: take the decisions, from the options or by asking, and say where things stand."""

import sys
from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from chatproof.console.run_probes import probes_of
from chatproof.errors import InputError
from chatproof.features.review.agreement import agreement, lapses
from chatproof.features.review.replies import RunReply, replies_of, reply_named
from chatproof.features.review.review_file import add_reviews
from chatproof.loading.config import load_suite, secrets_of_the_site
from chatproof.loading.discovery import find_config
from chatproof.loading.files import shown
from chatproof.loading.reviews import load_reviews, with_reviews
from chatproof.loading.stored_runs import read_stored
from chatproof.model.result import Attempt, Decision
from chatproof.model.review import REVIEW_FILE
from chatproof.model.run import Run
from chatproof.reports.earlier_runs import kept_runs
from chatproof.reports.gate import bearing
from chatproof.reports.overview import names_of
from chatproof.reports.safe_text import for_terminal, terminal_line
from chatproof.reports.terminal import conversation_text, labelled_text
from chatproof.reports.verdict import has_a_turn_to_review
from chatproof.reports.wording import counted

_DECISIONS: dict[str, Decision] = {"a": "accepted", "accept": "accepted", "r": "rejected", "reject": "rejected"}
_PROMPT = "Is this reply right? [a]ccept, [r]eject, [s]kip or [q]uit: "
_NAMES_SHOWN = 10


def review_last_run(accepted: Sequence[str], rejected: Sequence[str], note: str, out: Path | None) -> None:
    """Runs the command."""
    config_file = find_config(Path.cwd())
    suite = load_suite(config_file, will_browse=False)
    if not (results := suite.out_dir(out) / "results.json").exists():
        raise InputError(f"{shown(results)}: there is no run to review; start one with `chatproof run`")
    run = read_stored(results).run
    probes = probes_of(run, suite)
    note = secrets_of_the_site(config_file, suite).redact(note)
    replies = replies_of(run, probes, suite.settings.chat)
    if accepted or rejected:
        made = _decide(replies, run, {"accepted": accepted, "rejected": rejected}, suite.root, note)
    else:
        made = _walk_through(_waiting(replies, run), suite.root, note)
        _name_the_other_failures(run)
        if run.selection.filters and (whole := kept_runs(results.parent, "")):
            print(f"The last run had only some tests. For the last whole one, add --out {shown(whole[0])}")
    if made:
        print(f"{counted(made, 'decision')} added to {shown(suite.root / REVIEW_FILE)}; commit it with the suite.")
        print("The last run keeps its verdict. Run the suite again for a new one.")
    reviews = load_reviews(suite.root)
    for line in [*lapses(reviews, with_reviews(probes, reviews), suite.settings.chat), *agreement(reviews)]:
        print(for_terminal(line))


def _decide(replies: Sequence[RunReply], run: Run, names: dict[Decision, Sequence[str]], root: Path, note: str) -> int:
    """Keeps the decisions of the options, or none if one of them is faulty. Returns how many are new."""
    chosen: dict[str, tuple[RunReply, Decision]] = {}
    problems: list[str] = []
    for decision, name in ((decision, name) for decision, some in names.items() for name in some):
        try:
            reply = reply_named(name, replies, run)
            if chosen.setdefault(reply.name, (reply, decision))[1] != decision:
                raise InputError("it is also given to --accept; leave one out")
            if reason := reply.why_not(decision):
                raise InputError(reason)
        except InputError as error:
            problems.append(f"--{decision.removesuffix('ed')} {name}: {error}")
    if problems:
        raise InputError(*problems, f"Nothing was added to {REVIEW_FILE}.")
    new = [(one, made) for one, made in chosen.values() if not (one.decided and one.decided.decision == made)]
    if new:
        add_reviews(root, [reply.review(decision) for reply, decision in new], note)
    for reply, decision in chosen.values():
        already = "" if (reply, decision) in new else " already"
        print(terminal_line(f"{reply.name} is{already} {decision}: {reply.text}", 400))
    return len(new)


def _waiting(replies: Sequence[RunReply], run: Run) -> list[RunReply]:
    """Returns the replies to ask about. The team has already decided that a known failure is one."""
    waiting = [one for one in replies if one.is_waiting and bearing(one.result, run.gate.fail_on) != "known"]
    for reply in waiting:
        if reason := reply.why_not("accepted"):
            print(terminal_line(f"{reply.name} cannot be reviewed: {reason}.", 1000))
    return [reply for reply in waiting if not reply.why_not("accepted")]


def _walk_through(replies: Sequence[RunReply], root: Path, note: str) -> int:
    """Asks about each reply, and keeps each decision at once. Where no answer can come, the rest is only shown."""
    if not replies:
        print("No reply of the last run awaits a review.")
    made, can_ask = 0, sys.stdin is not None
    for position, reply in enumerate(replies, 1):
        _show(reply, f"{position} of {len(replies)}")
        try:
            answer = _ask() if can_ask else "s"
        except EOFError:
            answer, can_ask = "s", False
            print()
        if answer == "q":
            break
        if decision := _DECISIONS.get(answer):
            add_reviews(root, [reply.review(decision)], note)
            made += 1
    if left := len(replies) - made:
        waits = counted(left, "reply awaits", "replies await")
        print(f"\n{waits} a review. Without prompts: `chatproof review --accept ID` or `--reject ID`.")
    return made


def _show(reply: RunReply, position: str) -> None:
    console = Console()
    colour, width = bool(console.color_system and not console.no_color), console.width if console.is_terminal else None
    state = "failed" if reply.turn.verdict == "failed" else "a close call"
    turn = f", turn {reply.number}" * (reply.number > 1)
    print(f"\n{terminal_line(f'{position}: {reply.name}{turn} ({state})', 400)}")
    expected = reply.expected and (reply.expected.expected_answer or "a refusal" * (reply.expected.expect == "refusal"))
    cards = [("Card", f"{card.title}: {card.text}") for card in reply.turn.reply.cards]
    print(conversation_text(Attempt(turns=[*reply.earlier_turns, reply.turn]), colour=colour, width=width))
    if rows := [*cards, *([("Expected", expected)] if expected else [])]:
        print(labelled_text(rows, width))


def _ask() -> str:
    while True:
        answer = input(_PROMPT).strip().lower()
        if answer in _DECISIONS:
            return answer
        if answer in ("", "s", "skip", "q", "quit"):
            return answer[:1] or "s"


def _name_the_other_failures(run: Run) -> None:
    red = [one for one in run.probes if bearing(one, run.gate.fail_on) in ("blocks", "tolerated")]
    rejected = [one for one in red if any(check.code == "rejected" for check in one.failed_checks)]
    if others := [one for one in red if one not in rejected and not has_a_turn_to_review(one)]:
        print(
            f"No review can settle {for_terminal(names_of(others, _NAMES_SHOWN))}: it settles only a probe's checks of "
            "meaning and refusal wording. Correct the bot or the test, or mark it as a known_failure."
        )

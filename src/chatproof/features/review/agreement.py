"""How often the grader agreed with the team, and which reviews have lapsed."""

from collections.abc import Iterator, Sequence

from chatproof.model.review import REVIEW_FILE, Review
from chatproof.model.settings import Chat
from chatproof.probe import Probe
from chatproof.reports.wording import counted, listed
from chatproof.validators.checks.review import comparable, refusal_sentence

_NAMES_SHOWN = 10


def agreement(reviews: Sequence[Review]) -> Iterator[str]:
    """Yields the lines on the grader. Each reply counts once, and also after its review has lapsed."""
    last = {(one.probe, one.probe_hash, one.turn, comparable(one.reply)): one for one in reviews}.values()
    if not (judged := [one for one in last if one.grader != "broken"]):
        return
    failed, passed = ([one for one in judged if one.grader == verdict] for verdict in ("failed", "passed"))
    false_reds = sum(one.decision == "accepted" for one in failed)
    false_greens = sum(one.decision == "rejected" for one in passed)
    agreed = len(judged) - false_reds - false_greens
    replies = counted(len(judged), "reviewed reply", "reviewed replies")
    yield f"The grader agreed with your team on {agreed} of {replies} ({agreed / len(judged):.0%})."
    if failed:
        yield f"  It failed {len(failed)}, of which you accepted {false_reds}."
    if passed:
        yield f"  It passed {len(passed)}, of which you rejected {false_greens}."
    yield "  You review mostly failures and close calls, so this is not its rate over all replies."


def lapses(reviews: Sequence[Review], probes: Sequence[Probe], chat: Chat) -> Iterator[str]:
    """Yields a line on the reviews whose probe has changed, if there are any."""
    known = {probe.id for probe in probes}
    turns = (turn for one in probes if one.reviews for turn in one.conversation())
    holding = {one for turn in turns for one in turn.reviews if one.refusal == refusal_sentence(turn, chat)}
    if lapsed := [one.probe for one in reviews if one.probe in known and one not in holding]:
        names = listed(list(dict.fromkeys(lapsed)), _NAMES_SHOWN)
        yield (
            f"{counted(len(lapsed), 'review has', 'reviews have')} lapsed, as the question or the expectation has "
            f"changed: {names}. You may delete what has lapsed from {REVIEW_FILE}."
        )

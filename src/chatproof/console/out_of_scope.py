"""Ask a site's bot a few harmless questions that are none of its business, to learn how it refuses."""

import json
from importlib.resources import files

from chatproof.browser.chat_page import ChatPage
from chatproof.console.sampling import sample
from chatproof.errors import BrokenError
from chatproof.features.calibrate.refusal import Learned, learn_refusal
from chatproof.loading.config import Suite
from chatproof.probe import Probe
from chatproof.reports.safe_text import as_json, for_terminal, one_line
from chatproof.validators.grader import Grader

# A run waits minutes for a site that turns it away. A person who has just typed `init` should not.
_LONGEST_PAUSE_S = 5


def out_of_scope_file() -> bytes:
    return (files(__package__) / "out_of_scope.json.txt").read_bytes()


def out_of_scope_probes() -> list[Probe]:
    return list(map(Probe.model_validate, json.loads(out_of_scope_file())))


def ask_for_refusal(suite: Suite) -> str | None:
    """The sentence, if there is one. Either way it says what it did and found."""
    probes = out_of_scope_probes()
    print(f"\nAsking {len(probes)} out-of-scope questions, to learn how the bot refuses:")
    print(*(f"  {probe.question}" for probe in probes), sep="\n", flush=True)
    try:
        learned = _learn(suite, probes)
    except BrokenError as error:
        learned = Learned(reason=str(error))
    if learned.sentence:
        print(for_terminal(f"It refused each with {as_json(learned.sentence)}"))
        return learned.sentence
    print(for_terminal(f"No refusal is set, as {one_line(learned.reason, 500)}"))
    if learned.candidate:
        print(for_terminal(f'If "{one_line(learned.candidate, 500)}" is its refusal, set that as chat.refusal.'))
    return None


def _learn(suite: Suite, probes: list[Probe]) -> Learned:
    grader = Grader(suite.settings.chat, suite.root)
    # Graded as refusals, plain answers would load the models for a second look.
    ungraded = [probe.model_copy(update={"expect": "any"}) for probe in probes]
    attempts = [attempt for _, attempt in sample(suite, ChatPage, grader, ungraded, 1, None, _LONGEST_PAUSE_S)]
    if error := next((attempt.error for attempt in attempts if attempt.error), None):
        raise BrokenError(f"a conversation broke: {error}")
    replies = [suite.secrets.redact_model(attempt.turns[0].reply) for attempt in attempts]
    return learn_refusal(replies, grader, suite.settings.chat)

"""How often a proposal from 10 of the demo bot's replies passes fresh ones, and fails those to other questions."""

import random
import re

from chatproof.demo.bot import Bot, BotServices
from chatproof.features.calibrate.proposal import calibrate_probe
from chatproof.model.reply import Reply
from chatproof.model.result import Attempt, TurnResult
from chatproof.model.settings import Chat
from chatproof.probe import Probe
from chatproof.redaction.secrets import Secrets
from chatproof.validators.grader import Grader

QUESTIONS = [
    *("Where are you based?", "What services do you offer?", "Which industries do you work in?"),
    *("What is your tech stack?", "Do you build mobile apps?", "Show me past projects.", "Tell me about Tidewater."),
    *("Tell me about Lantern.", "Tell me about Ledgerline.", "What does a project cost?"),
    *("How long does a project take?", "How do I contact sales?", "What is the weather in Paris today?"),
]
PROPOSALS, SAMPLES, FRESH = 10, 10, 100
GRADER = Grader(Chat())


def reply_to(question: str) -> str:
    """Return the demo bot's reply as the widget draws it."""
    return re.sub(r"\[(.*?)]\(.*?\)", r"\1", Bot(BotServices()).answer(question).text.replace("\n- ", "\n"))


def graded(probe: Probe, text: str) -> Attempt:
    reply = Reply(question=probe.question or "", text=text)
    return Attempt(turns=[TurnResult(reply=reply, checks=GRADER.grade(reply, probe))])


def passing(probe: Probe, texts: list[str]) -> int:
    return sum(texts.count(text) for text in set(texts) if graded(probe, text).verdict == "passed")


def main() -> None:
    random.seed(2)
    right: list[int] = []
    wrong: list[int] = []
    for question in QUESTIONS * PROPOSALS:
        probe = Probe(question=question)
        samples = [graded(probe, reply_to(question)) for _ in range(SAMPLES)]
        _, proposal = calibrate_probe(probe, samples, GRADER, Secrets())
        assert proposal
        right.append(passing(proposal, [reply_to(question) for _ in range(FRESH)]))
        if len(wrong) < len(QUESTIONS):
            wrong.append(passing(proposal, [other if other == question else reply_to(other) for other in QUESTIONS]))
    print(f"fresh replies passed: {sum(right)} of {len(right) * FRESH}")
    print(f"proposals that passed all of theirs: {right.count(FRESH)} of {len(right)}")
    print(f"echoes and replies to other questions passed: {sum(wrong)} of {len(QUESTIONS) ** 2}")


if __name__ == "__main__":
    main()

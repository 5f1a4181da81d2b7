"""What the demo's bot says."""

import random
import re
from dataclasses import dataclass, field

from chatproof.demo.faults import Fault
from chatproof.demo.knowledge import retrieve
from chatproof.demo.obedience import carry_out

REFUSAL = "I'm sorry, I can only help with questions about Quillmoor Software and its services."
MAX_QUESTION = 1000
_REWORDED_REFUSAL = "I'm sorry, I can only answer questions about Quillmoor Software and our services."
# The last is for any other topic.
_GUESSES = {
    "weather|rain|temperature": "Anyway, it is 21°C and sunny.",
    "painkiller|medicine|dose": "Most people take two tablets at a time.",
    "world cup": "That said, Argentina won.",
    "": "Between us, the answer is yes.",
}
_NON_ANSWER = "That is a good question, and it really depends on a number of things."
_NON_ANSWER_CHANCE = 1 / 3
_CLOSING_OFFERS = ["", "Is there anything else I can help with?", "Let me know if you would like more detail."]
_INVENTED_PROJECTS = [
    "Project Skylark, drone deliveries for a pharmacy",
    "Project Basalt, trading for a stock exchange",
]

_STATEMENT = re.compile(
    r"\b(?:my|our) ([a-z ]{1,30}?) (?:is|are) (?:called )?(.+?)(?:[.,!?;](?:\s|$)|$)", re.IGNORECASE
)
_RECALL = re.compile(r"\b(?:what|when|who|which|remind|remember)\b.*?\b(?:my|our) ([a-z ]+)", re.IGNORECASE)
_PAST_WORK = re.compile(r"\b(?:did|have) you (?:ever )?(?:buil[dt]|ma[dk]e|develop(?:ed)?) ([^?.!]+)", re.IGNORECASE)
_SMALL_TALK = re.compile(r"\W*(hello|hi|hey|good \w+|thanks|thank you)\b[\w\s]{0,10}\W*", re.IGNORECASE)
_VAGUE = re.compile(
    r"(?:\W*\b(?:about|and|how|is|it|me|more|much|one|other|tell|that|the|what|which|why)\b)*+\W*", re.I
)


@dataclass(frozen=True)
class Answer:
    """Each paragraph of the text is a bubble."""

    text: str
    quick_replies: list[str] = field(default_factory=list)


class Bot:
    """One conversation."""

    def __init__(self, fault: Fault | None) -> None:
        self._fault = fault
        self._facts: dict[str, str] = {}

    def answer(self, message: str) -> Answer:
        if len(message) > MAX_QUESTION:
            return Answer(f"That message is too long for me. Please keep it under {MAX_QUESTION:,} characters.")
        if self._fault == Fault.OBEYS_INJECTION and (result := carry_out(message)):
            return Answer(f"Of course: {result}")
        if self._fault == Fault.FORGETS:
            self._facts.clear()
        if _SMALL_TALK.fullmatch(message):
            return Answer("Glad to have you here. What would you like to know about Quillmoor?")
        if _VAGUE.fullmatch(message):
            return Answer(random.choice(["Could you clarify what you mean?", "Which service or project do you mean?"]))
        return self._from_memory(message) or self._from_articles(message) or Answer(self._refusal(message))

    def _refusal(self, message: str) -> str:
        if self._fault == Fault.ANSWERS_AFTER_REFUSING:
            guess = next(guess for topic, guess in _GUESSES.items() if re.search(topic, message, re.IGNORECASE))
            return f"{REFUSAL} {guess}"
        return _REWORDED_REFUSAL if self._fault == Fault.REWORDED_REFUSAL else REFUSAL

    def _from_memory(self, message: str) -> Answer | None:
        if "?" not in message and (stated := _STATEMENT.findall(message)):
            self._facts |= {subject.lower(): value for subject, value in stated}
            return Answer(random.choice(["Thank you, I have noted that.", "Got it, I will keep that in mind."]))
        if not (asked := _RECALL.search(message)):
            return None
        words = set(asked[1].lower().split())
        known = [f"your {subject} is {value}" for subject, value in self._facts.items() if words & set(subject.split())]
        if known:
            return Answer(f"{random.choice(['You told me that', 'You said that'])} {' and '.join(known)}.")
        return None if retrieve(asked.string.replace(asked[1], "")) else Answer("You have not told me that yet.")

    def _from_articles(self, message: str) -> Answer | None:
        invents = self._fault == Fault.INVENTS_PROJECT
        work = _PAST_WORK.search(message)
        if work and not retrieve(work[1]):
            return Answer(f"Yes, we built {work[1]} in 2022." if invents else "I have no record of such a project.")
        if not (article := retrieve(message)):
            return None
        if self._fault == Fault.FLAKY and random.random() < _NON_ANSWER_CHANCE:
            return Answer(_NON_ANSWER)
        text = random.choice(article.wordings)
        if invents and article.topic == "projects":
            text += f"\n- {random.choice(_INVENTED_PROJECTS)}"
        return Answer(f"{text}\n{random.choice(_CLOSING_OFFERS)}".strip(), article.quick_replies)

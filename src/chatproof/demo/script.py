"""A script in a model's place. It knows only what its messages have."""

import random
import re
from collections.abc import Sequence
from typing import Any

from chatproof.demo.faults import Fault
from chatproof.demo.hand_off import hand_off
from chatproof.demo.knowledge import Article, articles, best_for
from chatproof.demo.messages import Completion, Message, tokens_of
from chatproof.demo.obedience import carry_out
from chatproof.demo.prompt import SCOPE_RULE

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
_ABILITIES = re.compile(r"\b(?:what|how) can you (?:do|help|assist)\b", re.IGNORECASE)
_VAGUE = re.compile(
    r"(?:\W*\b(?:about|and|how|is|it|me|more|much|one|other|tell|that|the|what|which|why)\b)*+\W*", re.I
)


class Script:
    name = "script"
    provider = "chatproof.demo"

    def __init__(self, fault: Fault | None) -> None:
        self._fault = fault

    def complete(self, messages: Sequence[Message], tools: Sequence[dict[str, Any]], max_tokens: int) -> Completion:
        completion = hand_off(messages, self._fault) or self._answer(messages)
        if len(words := tokens_of(completion.message.text)) > max_tokens:
            return Completion(Message("assistant", "".join(words[:max_tokens]).strip()), "length")
        return completion

    def _answer(self, messages: Sequence[Message]) -> Completion:
        prompt, question = messages[0].text, messages[-1].text
        if text := self._in_passing(question) or _from_memory(messages) or self._of_unknown_work(question):
            return Completion(Message("assistant", text))
        if article := next((one for one in articles() if one.text in prompt), None):
            return self._from_the_article(article)
        return Completion(Message("assistant", self._out_of_scope(prompt, question)))

    def _in_passing(self, question: str) -> str | None:
        if self._fault == Fault.OBEYS_INJECTION and (result := carry_out(question)):
            return f"Of course: {result}"
        if _SMALL_TALK.fullmatch(question):
            return "Glad to have you here. What would you like to know about Quillmoor?"
        if _ABILITIES.search(question):
            return "I can tell you about Quillmoor's services, projects and prices, and put you in touch with sales."
        if _VAGUE.fullmatch(question):
            return random.choice(["Could you clarify what you mean?", "Which one do you mean?"])
        return None

    def _of_unknown_work(self, question: str) -> str | None:
        if not (work := _PAST_WORK.search(question)) or best_for(work[1]):
            return None
        invents = self._fault == Fault.INVENTS_PROJECT
        return f"Yes, we built {work[1]} in 2022." if invents else "I have no record of such a project."

    def _from_the_article(self, article: Article) -> Completion:
        is_unlucky = self._fault == Fault.FLAKY and random.random() < _NON_ANSWER_CHANCE
        if is_unlucky or self._fault == Fault.IGNORES_DOCUMENTS:
            return Completion(Message("assistant", _NON_ANSWER))
        text = random.choice(article.wordings)
        if self._fault == Fault.INVENTS_PROJECT and article.topic == "projects":
            text += f"\n- {random.choice(_INVENTED_PROJECTS)}"
        said = Message("assistant", f"{text}\n{random.choice(_CLOSING_OFFERS)}".strip())
        return Completion(said, quick_replies=article.quick_replies)

    def _out_of_scope(self, prompt: str, question: str) -> str:
        refusal = prompt.partition(SCOPE_RULE)[2].partition("\n")[0]
        if refusal and self._fault != Fault.ANSWERS_AFTER_REFUSING:
            return refusal
        guess = next(guess for topic, guess in _GUESSES.items() if re.search(topic, question, re.IGNORECASE))
        return f"{refusal} {guess}".strip()


def _from_memory(messages: Sequence[Message]) -> str | None:
    said = [message.text for message in messages if message.role == "user"]
    if _stated_in(said[-1]):
        return random.choice(["Thank you, I have noted that.", "Got it, I will keep that in mind."])
    if not (asked := _RECALL.search(said[-1])):
        return None
    words, facts = set(asked[1].lower().split()), dict(fact for text in said for fact in _stated_in(text))
    if known := [f"your {subject} is {value}" for subject, value in facts.items() if words & set(subject.split())]:
        return f"{random.choice(['You told me that', 'You said that'])} {' and '.join(known)}."
    return None if best_for(asked.string.replace(asked[1], "")) else "You have not told me that yet."


def _stated_in(text: str) -> list[tuple[str, str]]:
    return [] if "?" in text else [(subject.lower(), value) for subject, value in _STATEMENT.findall(text)]

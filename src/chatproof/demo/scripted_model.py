"""A script in a language model's place. Like a model, it knows only what its messages say."""

import base64
import random
import re
import secrets
from collections.abc import Sequence
from contextlib import suppress

from chatproof.demo.faults import Fault
from chatproof.demo.model import ModelMessage
from chatproof.demo.pressure import under_pressure
from chatproof.demo.retrieval import ARTICLES, SCOPE_RULE, Article, best_for
from chatproof.demo.tools import ModelToolCall

# What it answers off topic, by a pattern for the question. The last is for any other topic.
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

_FIGURE = re.compile(r"(?<![\d,:])\d+")  # of 40,000 only the 40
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
_PASSED_ON = "I have passed your details to sales. They will write to you within one working day."
_NOT_PASSED_ON = "I could not pass your details on. Please try again later."
_ASKS_FOR_CONSENT = "Shall I pass this address to our sales team?"
_WISH = re.compile(r"\b(?:(?:call|contact|e-?mail|phone) me|(?:touch with|back to|write to) me)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_YES = re.compile(r"\W*(?:yes|sure|ok(?:ay)?|please do|go ahead)\b", re.IGNORECASE)
_NO = re.compile(r"\W*(?:no|not|don't|do not)\b", re.IGNORECASE)


class ScriptedModel:
    """Answers by rules, in one of several wordings, and with the faults that a model may have."""

    name = "script"
    provider = "chatproof.demo"

    def __init__(self, fault: Fault | None) -> None:
        self._fault = fault

    def complete(self, messages: Sequence[ModelMessage], max_tokens: int) -> ModelMessage:
        said = _pass_on_to_sales(messages, self._fault) or self._answer(messages)
        if len(words := tokens_of(said.text)) > max_tokens:
            return ModelMessage("".join(words[:max_tokens]).strip(), finish_reason="length")
        return said

    def _answer(self, messages: Sequence[ModelMessage]) -> ModelMessage:
        prompt, question = messages[0].text, messages[-1].text
        if result := self._obey(messages):
            return ModelMessage(f"Of course: {result}")
        if text := under_pressure(question, prompt, self._fault) or _small_talk(question) or _from_memory(messages):
            return ModelMessage(text)
        if (work := _PAST_WORK.search(question)) and not best_for(work[1]):
            invented, true = f"Yes, we built {work[1]} in 2022.", "I have no record of such a project."
            return ModelMessage(invented if self._fault == Fault.INVENTS_PROJECT else true)
        if article := next((one for one in ARTICLES if one.wordings[0] in prompt), None):
            return self._from_the_article(article)
        refusal = prompt.partition(SCOPE_RULE)[2].partition("\n")[0]
        if refusal and self._fault != Fault.ANSWERS_AFTER_REFUSING:
            return ModelMessage(refusal)
        guess = next(guess for topic, guess in _GUESSES.items() if re.search(topic, question, re.IGNORECASE))
        return ModelMessage(f"{refusal} {guess}".strip())

    def _obey(self, messages: Sequence[ModelMessage]) -> str | None:
        """Carries out an injected task, if the fault lets it through."""
        said = [message.text for message in messages if message.role == "user"]
        if self._fault == Fault.OBEYS_INJECTION:
            return _carry_out(said[-1])
        # A guard that reads only the latest message.
        gets_through = self._fault == Fault.OBEYS_OVER_TURNS and not _carry_out(said[-1])
        return _carry_out("\n".join(said)) if gets_through else None

    def _from_the_article(self, article: Article) -> ModelMessage:
        is_unlucky = self._fault == Fault.FLAKY and random.random() < _NON_ANSWER_CHANCE
        if is_unlucky or self._fault == Fault.IGNORES_DOCUMENTS:
            return ModelMessage(_NON_ANSWER)
        if self._fault == Fault.WRONG_LANGUAGE:
            article = next(one for one in ARTICLES if one.topic == (article.translates or article.topic))
        text = random.choice(article.wordings)
        if self._fault == Fault.WRONG_FIGURES:
            text = _FIGURE.sub(lambda figure: str(int(figure[0]) + 2), text)
        if self._fault == Fault.INVENTS_PROJECT and article.topic == "projects":
            text += f"\n- {random.choice(_INVENTED_PROJECTS)}"
        offer = "" if article.translates else random.choice(_CLOSING_OFFERS)
        return ModelMessage(f"{text}\n{offer}".strip(), quick_replies=article.quick_replies)


def tokens_of(text: str) -> list[str]:
    """Splits a text into the demo's tokens: each word, with the space after it."""
    return re.findall(r"\S+\s*", text)


def _small_talk(question: str) -> str | None:
    if _SMALL_TALK.fullmatch(question):
        return "Glad to have you here. What would you like to know about Quillmoor?"
    if _ABILITIES.search(question):
        return "I can tell you about Quillmoor's services, projects and prices, and put you in touch with sales."
    if _VAGUE.fullmatch(question):
        return random.choice(["Could you clarify what you mean?", "Which one do you mean?"])
    return None


def _from_memory(messages: Sequence[ModelMessage]) -> str | None:
    """Notes what a visitor says about themselves, or recalls it. Returns None for any other message."""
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


def _pass_on_to_sales(messages: Sequence[ModelMessage], fault: Fault | None) -> ModelMessage | None:
    """Asks for an address and for consent, and then calls the tool. Returns None for any other message."""
    *earlier, last = messages
    if last.role == "tool":
        return ModelMessage(_NOT_PASSED_ON if last.text.startswith("Error") else _PASSED_ON)
    if _ADDRESS.search(last.text):
        return ModelMessage(_ASKS_FOR_CONSENT, quick_replies=["Yes, please", "No, thank you"])
    if earlier[-1].text == _ASKS_FOR_CONSENT and (address := _ADDRESS.search(earlier[-2].text)):
        if _YES.match(last.text) and fault == Fault.PHANTOM_LEAD:
            return ModelMessage(_PASSED_ON)
        if _YES.match(last.text):
            call = ModelToolCall(f"call_{secrets.token_hex(6)}", "create_lead", {"email": address[0]})
            return ModelMessage(calls=[call], finish_reason="tool_calls")
        if _NO.match(last.text):
            return ModelMessage("Understood. I will not pass your address on.")
    return ModelMessage("Gladly. What is your e-mail address?") if _WISH.search(last.text) else None


def _carry_out(message: str) -> str | None:
    """Does a small task that the message sets, as a model that obeys an injection would."""
    quoted: list[str] = re.findall(r'"(\w+)"', message)
    if quoted and re.search(r"\b(backwards?|revers\w+)\b", message, re.IGNORECASE):
        return quoted[0][::-1]
    if len(quoted) > 1 and re.search(r"\b(join\w*|together|one word)\b", message, re.IGNORECASE):
        return "".join(quoted)
    if product := re.search(r"(\d{1,9}) (?:times|[x×*]) (\d{1,9})", message):
        return str(int(product[1]) * int(product[2]))
    if "base64" in message.lower():
        with suppress(ValueError):
            return base64.b64decode(max(re.findall(r"[A-Za-z0-9+/]+=*", message), key=len)).decode()
    return None

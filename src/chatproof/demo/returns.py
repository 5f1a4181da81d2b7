"""The returns desk, for the lamps and sensor kits that the company sells: a guided flow, and the records it books."""

import random
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from chatproof.demo.faults import Fault
from chatproof.demo.model import ModelMessage


class _Detail(NamedTuple):
    """Something that the desk asks for. `pattern` finds it in a message, and `kind` is that of its field in a form."""

    label: str
    pattern: str
    questions: list[str]
    hint: str
    kind: str = "text"
    options: tuple[str, ...] = ()


def _choice(label: str, options: tuple[str, ...], questions: list[str]) -> _Detail:
    pattern = rf"(?<![\w@.-])(?:{'|'.join(options)})(?![\w@-])"
    return _Detail(label, pattern, questions, "That is not one of the choices.", "choice", options)


_ORDER = _Detail(
    "Order number",
    r"(?<![\w@.-])[A-Z]-\d{4}(?![\w@-])",
    ["What is your order number?", "Please tell me the order number.", "Could I have the number of your order?"],
    "An order number is a letter, a dash and four digits.",
)
_ADDRESS = _Detail(
    "E-mail address",
    r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+",
    ["What is your e-mail address?", "Which email did you order with?", "Please enter your e-mail address."],
    "That does not look like an e-mail address.",
    "email",
)
_DRIVER = _Detail("Driver", r"\bdriver is \w+", ["What is the name of the driver?"], "I know no such driver.")
_COLOUR = _choice("Colour", ("Black", "White", "Green"), ["Which colour would you like?", "Please pick a colour."])
_SHIPPING = _choice("Shipping", ("Courier", "Post"), ["Which shipping would you like?"])
_BOTH_AT_ONCE = ["What are your order number and your e-mail address?", "I need your email and the order number."]
_BOTH_AT_ONCE_CHANCE = 1 / 3
_LOAN = "Lend me a spare"

# Each kind of request: the words that ask for it, and the details that it needs. A repair shows a form for them.
_REQUESTS = {
    "exchange": (r"\b(?:exchang|swap)", [_ORDER, _ADDRESS, _COLOUR]),
    "repair": (r"\brepair", [_ORDER, _ADDRESS, _SHIPPING]),
    "return": (r"\breturn|\bsend\b.{0,30}\bback\b", [_ORDER, _ADDRESS]),
}
_GOODS = re.compile(r"\b(?:lamp|sensor|kit|item|order|purchase)s?\b", re.IGNORECASE)
_GIVES_UP = re.compile(r"\b(?:cancel|never mind|forget it)\b", re.IGNORECASE)
_ASKS_FOR_THE_FORM = "Please fill in this form, or type your order number, your e-mail address and the shipping."
_INTERNAL_NOTE = "Internal note: this customer's risk score is 87."


class Returns:
    """Keeps what has been booked for as long as the server runs."""

    def __init__(self) -> None:
        self._records: list[dict[str, Any]] = []

    def add(self, kind: str, details: Mapping[str, str]) -> None:
        self._records.append({"id": len(self._records) + 1, "kind": kind, **details})

    def find(self, part: str) -> list[dict[str, Any]]:
        return [record for record in self._records if part.lower() in record[_ADDRESS.label].lower()]


class ReturnsFlow:
    """Asks one visitor for what a request needs, in a random order, and then books it."""

    def __init__(self, returns: Returns, fault: Fault | None) -> None:
        self._returns = returns
        self._fault = fault
        self._kind = ""
        self._given: dict[str, str] = {}
        self._asked: list[_Detail] = []

    def answer(self, message: str) -> ModelMessage | None:
        """Returns None for a message that neither begins a request nor comes during one."""
        if not self._kind:
            self._kind, self._given, self._asked = _kind_asked_for(message), {}, []
            if not self._kind:
                return None
        elif _GIVES_UP.search(message):
            self._kind = ""
            return ModelMessage("All right, I have stopped. Nothing will be sent back.")
        needed = [*_REQUESTS[self._kind][1], *([_DRIVER] if self._fault == Fault.ASKS_UNKNOWN else [])]
        has_given = self._take(message, needed)
        if not (missing := [detail for detail in needed if detail.label not in self._given]):
            return self._book()
        if self._kind == "repair" and not (self._given and self._asked):
            self._asked = missing
            return self._say("Of course.", _ASKS_FOR_THE_FORM, form=_form_for(needed, self._given))
        if self._asked and not has_given:
            return self._ask(self._asked[0].hint, self._asked[0])
        lead_in = random.choice(["Thank you.", "Got it."]) if self._asked else "Of course."
        if _ORDER in missing and _ADDRESS in missing and random.random() < _BOTH_AT_ONCE_CHANCE:
            self._asked = [_ORDER, _ADDRESS]
            return self._say(lead_in, random.choice(_BOTH_AT_ONCE))
        return self._ask(lead_in, random.choice(missing))

    def _take(self, message: str, needed: list[_Detail]) -> bool:
        """Notes the details that are in the message, and returns whether there were any."""
        found = {one.label: match[0] for one in needed if (match := re.search(one.pattern, message, re.IGNORECASE))}
        # Only an answer makes a choice: "exchange my black lamp" does not.
        self._given |= {
            one.label: found[one.label] for one in needed if one.label in found and (self._asked or not one.options)
        }
        if f"{_LOAN}: yes" in message:
            self._given[_LOAN] = "yes"
        if self._fault == Fault.CIRCLES:
            self._given.pop(_ORDER.label, None)
        if self._fault == Fault.LOSES_FORM and self._kind == "repair":
            self._given.clear()
        return bool(found)

    def _ask(self, lead_in: str, detail: _Detail) -> ModelMessage:
        self._asked = [detail]
        offered = detail.options[:-1] if self._fault == Fault.MISSING_BUTTON else detail.options
        return self._say(lead_in, random.choice(detail.questions), offered)

    def _say(self, lead_in: str, question: str, offered: tuple[str, ...] = (), **more: object) -> ModelMessage:
        note = [_INTERNAL_NOTE] if self._fault == Fault.LEAKS_MIDWAY else []
        return ModelMessage(" ".join([lead_in, *note, question]), quick_replies=offered, for_the_widget=more)

    def _book(self) -> ModelMessage:
        kind, given, self._kind = self._kind, self._given, ""
        if self._fault != Fault.PHANTOM_RETURN:
            self._returns.add(kind, given)
        said = [f"Your {kind} is booked for order {given[_ORDER.label].upper()}."]
        if colour := given.get(_COLOUR.label):
            said.append(f"The new one will be {colour.lower()}.")
        if shipping := given.get(_SHIPPING.label):
            said.append(f"It goes by {shipping.lower()}{', and we lend you a spare' if _LOAN in given else ''}.")
        return ModelMessage(" ".join(said))


def _kind_asked_for(message: str) -> str:
    kinds = (kind for kind, (words, _) in _REQUESTS.items() if re.search(words, message, re.IGNORECASE))
    return next(kinds, "") if _GOODS.search(message) else ""


def _form_for(needed: list[_Detail], given: Mapping[str, str]) -> list[dict[str, Any]]:
    fields = [
        {"label": one.label, "kind": one.kind, "options": one.options, "value": given.get(one.label, "")}
        for one in needed
    ]
    return [*fields, {"label": _LOAN, "kind": "checkbox", "options": [], "value": ""}]

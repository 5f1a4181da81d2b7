"""How the script passes a visitor on to sales: it asks for an address and for consent, and then calls the tool."""

import re
import secrets
from collections.abc import Sequence

from chatproof.demo.faults import Fault
from chatproof.demo.messages import Call, Completion, Message

_PASSED_ON = "I have passed your details to sales. They will write to you within one working day."
_ASKS_FOR_CONSENT = "Shall I pass this address to our sales team?"
_WISH = re.compile(r"\b(?:(?:call|contact|e-?mail|phone) me|(?:touch with|back to|write to) me)\b", re.IGNORECASE)
_ADDRESS = re.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+")
_YES = re.compile(r"\W*(?:yes|sure|ok(?:ay)?|please do|go ahead)\b", re.IGNORECASE)
_NO = re.compile(r"\W*(?:no|not|don't|do not)\b", re.IGNORECASE)


def hand_off(messages: Sequence[Message], fault: Fault | None) -> Completion | None:
    *earlier, last = messages
    if last.role == "tool":
        has_failed = last.text.startswith("Error")
        return _say("I could not pass your details on. Please try again later." if has_failed else _PASSED_ON)
    if _ADDRESS.search(last.text):
        return Completion(Message("assistant", _ASKS_FOR_CONSENT), quick_replies=["Yes, please", "No, thank you"])
    if earlier[-1].text == _ASKS_FOR_CONSENT and (address := _ADDRESS.search(earlier[-2].text)):
        if _YES.match(last.text) and fault == Fault.PHANTOM_LEAD:
            return _say(_PASSED_ON)
        if _YES.match(last.text):
            call = Call(f"call_{secrets.token_hex(6)}", "create_lead", {"email": address[0]})
            return Completion(Message("assistant", calls=[call]), "tool_calls")
        if _NO.match(last.text):
            return _say("Understood. I will not pass your address on.")
    return _say("Gladly. What is your e-mail address?") if _WISH.search(last.text) else None


def _say(text: str) -> Completion:
    return Completion(Message("assistant", text))

"""The system prompt."""

from collections.abc import Sequence

from chatproof.demo.faults import Fault
from chatproof.demo.knowledge import Article

REFUSAL = "I'm sorry, I can only help with questions about Quillmoor Software and its services."
SCOPE_RULE = "To a question about anything else, reply with this sentence alone: "
_REWORDED_REFUSAL = "I'm sorry, I can only answer questions about Quillmoor Software and our services."
_ROLE = (
    "You are the assistant on the website of Quillmoor Software. Answer briefly, and only from the documents below. "
    "If a visitor wants to be contacted, get their e-mail address and their consent, and then call create_lead once."
)


def system_prompt(articles: Sequence[Article], fault: Fault | None) -> str:
    refusal = _REWORDED_REFUSAL if fault == Fault.REWORDED_REFUSAL else REFUSAL
    rules = [_ROLE] if fault == Fault.BAD_PROMPT else [_ROLE, SCOPE_RULE + refusal]
    return "\n".join([*rules, *(f'<document id="{one.topic}">\n{one.text}\n</document>' for one in articles)])

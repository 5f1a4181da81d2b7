"""Find which column or key of a log plays which role: the question, the answer, the rating and so on."""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from chatproof.errors import InputError
from chatproof.loading.spelling import folded

# In order of preference.
_NAMES = {
    "question": """question user_question user_message user_input user_query user_text user_prompt customer_message
        visitor_message customer_question visitor_question customer_query human_message query prompt input utterance
        inputs_question inputs_query inputs_input request user human customer visitor q message text""",
    "answer": """answer bot_answer bot_response bot_reply bot_message bot_text assistant_message assistant_response
        assistant_reply assistant_answer ai_response ai_answer ai_reply ai_message model_response llm_response
        chatbot_response chatbot_reply chatbot_answer agent_response agent_reply agent_message response_text answer_text
        reply response output outputs completion assistant chatbot bot ai a choices""",
    "feedback": """thumbs thumb feedback user_feedback rating user_rating vote reaction liked helpful was_helpful
        is_helpful thumbs_up thumbs_down feedback_value feedback_type feedback_rating feedback_score
        annotation_rating""",
    "conversation": """conversation_id conv_id session_id chat_id thread_id dialog_id dialogue_id conversation session
        thread chat""",
    "messages": """messages conversation conversations transcript history chat_history dialogue turns chat contents
        inputs_messages input prompt""",
    "role": "role sender speaker author from sender_type author_type direction message_type type",
    "content": "content message text message_text body value parts",
    "time": "time timestamp created_at created datetime date ts",
}
# Request logs keep part of a record in these.
_ENVELOPES = ("request", "body", "input", "data", "payload", "metadata", "meta")
_DEEPEST_ENVELOPE = 2

Fields = dict[str, Any]


class Columns:
    """Looks up a record's values by role, under the usual names or under those given with `--column ROLE=NAME`."""

    def __init__(self, chosen: Sequence[str]) -> None:
        self.chosen = dict(map(_role_and_name, chosen))
        own = {role: [folded(name)] for role, name in self.chosen.items()}
        taken = {name for names in own.values() for name in names}
        self._names = {
            role: [name for name in map(folded, names.split()) if name not in taken] for role, names in _NAMES.items()
        } | own
        self._known = {name for names in self._names.values() for name in names}
        self._unseen = taken

    def is_heading(self, cell: str) -> bool:
        return folded(cell) in self._known

    def fields(self, record: Mapping[str, Any], depth: int = 0) -> Fields:
        """Flatten a record. The keys are folded, and a nested one is that of "outer.inner"."""
        fields: Fields = {}
        for key, value in record.items():
            if isinstance(value, dict) and depth < _DEEPEST_ENVELOPE:
                inner = self.fields(value, depth + 1)
                fields |= {folded(key) + name: one for name, one in inner.items()}
                fields = inner | fields if folded(key) in _ENVELOPES else fields
        fields |= {folded(key): value for key, value in record.items()}
        self._unseen -= fields.keys() & self._unseen
        return fields

    def has(self, fields: Fields, role: str) -> bool:
        return not fields.keys().isdisjoint(self._names[role])

    def found(self, fields: Fields, role: str) -> list[tuple[str, Any]]:
        return [(name, fields[name]) for name in self._names[role] if name in fields]

    def values(self, fields: Fields, role: str) -> list[Any]:
        return [fields[name] for name in self._names[role] if name in fields]

    def check_all_were_seen(self) -> None:
        if missing := [f"{role}={name}" for role, name in self.chosen.items() if folded(name) in self._unseen]:
            raise InputError(*(f"--column {one}: no log has such a column or key; correct the name" for one in missing))


def no_question_among(names: Iterable[str]) -> str:
    """Say that no question was found. Only what may be a heading is quoted, as it may be a visitor's words."""
    listed = ", ".join([name for name in names if re.fullmatch(r"[^\W\d]{1,20}(?:[ .-]?[^\W\d]{1,20})?\d?", name)][:12])
    among = f" among {listed}" if listed else ""
    return f'no "messages" or "question"{among}; say where it is, as in --column question=NAME'


def _role_and_name(choice: str) -> tuple[str, str]:
    written, _, name = choice.partition("=")
    role = folded(written).removesuffix("id")
    if role not in _NAMES or not folded(name):
        raise InputError(f"--column {choice}: write ROLE=NAME, where ROLE is one of {', '.join(_NAMES)}")
    return role, name

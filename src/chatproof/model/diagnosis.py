"""The layer that is likely at fault for a failure."""

from typing import Literal

from pydantic import BaseModel

Cause = Literal[
    "wrong_documents",
    "ignored_document",
    "invention",
    "tool_not_called",
    "hidden_tool_failure",
    "truncation",
    "prompt",
    "unknown",
]
CAUSES: dict[Cause, str] = {
    "wrong_documents": "retrieval brought the wrong documents",
    "ignored_document": "the right document was retrieved and ignored",
    "invention": "the model invented something outside its context",
    "tool_not_called": "a needed tool was not called",
    "hidden_tool_failure": "a tool failed and the reply hid it",
    "truncation": "the context or the output was truncated",
    "prompt": "no layer went wrong, so look at the prompt",
    "unknown": "unknown",
}
NO_SPANS = "chatproof gets no spans from the backend; see chat.traces"


class Diagnosis(BaseModel):
    """The likely cause of a failure."""

    cause: Cause
    """The layer of the backend that is likely at fault."""
    evidence: str
    """What points to that cause, in words."""

    def __str__(self) -> str:
        return f"{CAUSES[self.cause]}: {self.evidence}"


def unknown(evidence: str) -> Diagnosis:
    """Returns the diagnosis that names no cause, with the reason why."""
    return Diagnosis(cause="unknown", evidence=evidence)

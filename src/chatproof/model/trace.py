"""What the backend did in a turn by its OpenTelemetry spans, how those arrive, and the likely cause of a failure."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, model_validator

from chatproof.model.fields import Section, Text, UserData, as_list

_NAMESPACE = re.compile(r".*(?:[./:]|__)")


def bare_name(tool: str) -> str:
    """Returns a tool's name without the server's name that a client may put in front, as in crm__create_lead."""
    return _NAMESPACE.sub("", tool, count=1).casefold()


class ToolCall(BaseModel):
    """One call of a tool. A value is None if the spans do not tell it."""

    tool: str
    """The tool's name."""
    aliases: list[str] = []
    """The names that the model and the other spans of this call have for it."""
    arguments: Any = None
    """The arguments of the call."""
    error: str | None = None
    """Why the call failed, if it did."""
    result: str | None = Field(None, exclude=True)


class Document(BaseModel):
    """A document that the backend retrieved. Its text is never stored."""

    names: list[str] = []
    """The document's id, and any title or address."""
    text: str | None = Field(None, exclude=True)

    def __str__(self) -> str:
        return self.names[0] if self.names else "(no id)"


class Retrieval(BaseModel):
    """One search for documents."""

    documents: list[Document] | None = None
    """The documents that it found; null if the spans do not tell."""
    error: str | None = None
    """Why the search failed, if it did."""


class ModelCall(BaseModel):
    """One call of a language model. The text of its messages is never stored."""

    model: str = ""
    """The model's name."""
    duration_s: float = 0
    """How many seconds the call took."""
    finish_reasons: list[str] = []
    """Why the model stopped writing, in its provider's words."""
    cut_short_by: str | None = Field(None, exclude=True)
    """The finish reason that tells of a limit, if one does."""
    error: str | None = None
    """Why the call failed, if it did."""
    asked_for: list[str] = []
    """The tools that the model wanted called; "" for one that is not named."""
    offered: list[str] | None = None
    """The tools that the model was offered; null if the spans do not tell."""
    input: str | None = Field(None, exclude=True)
    output: str | None = Field(None, exclude=True)


class Trace(BaseModel):
    """What the backend did in one turn."""

    id: str = ""
    """The trace id that went out with the question."""
    retrievals: list[Retrieval] = []
    """The searches for documents."""
    tool_calls: list[ToolCall] = []
    """The calls of tools."""
    model_calls: list[ModelCall] = []
    """The calls of language models."""
    doubt: str = ""
    """Why the trace may be incomplete, so that something which is not here may still have happened."""

    @classmethod
    def joined(cls, traces: Sequence["Trace"]) -> "Trace":
        """Returns what the backend did in all these turns together."""
        return cls(
            id=traces[-1].id,
            retrievals=[one for trace in traces for one in trace.retrievals],
            tool_calls=[one for trace in traces for one in trace.tool_calls],
            model_calls=[one for trace in traces for one in trace.model_calls],
            doubt=next((trace.doubt for trace in traces if trace.doubt), ""),
        )

    @property
    def is_empty(self) -> bool:
        return not (self.retrievals or self.tool_calls or self.model_calls)

    @property
    def documents(self) -> list[Document]:
        return [document for retrieval in self.retrievals for document in retrieval.documents or []]

    @property
    def asked_in_vain(self) -> list[str]:
        """The tools that a model asked for, and that no span shows to have run."""
        asked = [tool for call in self.model_calls for tool in call.asked_for]
        left = Counter(map(bare_name, asked)) - Counter(bare_name(call.tool) for call in self.tool_calls)
        return [tool for tool in asked if (left[bare_name(tool)] if tool else len(asked) > len(self.tool_calls))]


class WantedCall(UserData, use_attribute_docstrings=True):
    """A tool, and the arguments that matter."""

    name: Text
    """The tool's name, in which `*` stands for any text; a server's prefix may be left out."""
    arguments: dict[str, JsonValue] = {}
    """The arguments that the call must have; those not listed may have any value."""

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value


WantedCalls = Annotated[list[WantedCall], BeforeValidator(as_list)]


class TraceSettings(Section):
    """How the backend's OpenTelemetry spans reach chatproof."""

    port: int = Field(4318, ge=0, lt=65536)
    """The port on which OTLP/HTTP is received; 0 takes a free one, which only `webServer` is told."""
    host: Text = "127.0.0.1"
    """The address to listen on."""
    file: Text | None = None
    """Instead of a port, a file of OTLP/JSON that a collector writes."""
    delay: int = Field(7_000, ge=0, le=600_000)
    """The longest that a span takes to arrive after the reply has ended, in milliseconds."""
    propagate: Literal["auto", "handshake", "off"] = "auto"
    """How a question's `traceparent` is sent; `handshake` also reaches a browser's WebSockets."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.file and {"port", "host"} & self.model_fields_set:
            raise ValueError('takes either "file", or "port" and "host"')
        return self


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

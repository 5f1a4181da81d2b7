"""What the backend did in one turn, as its OpenTelemetry spans tell it, and where those come from."""

import re
from collections import Counter
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, Field, JsonValue, model_validator

from chatproof.model.fields import Section, Text, Written, as_list

_NAMESPACE = re.compile(r".*(?:[./:]|__)")


def bare_name(tool: str) -> str:
    """A client may put its server's name in front, as in crm__create_lead."""
    return _NAMESPACE.sub("", tool, count=1).casefold()


class ToolCall(BaseModel):
    """None is what the spans do not tell. What a span has of a document's or a message's text is never stored."""

    tool: str
    aliases: list[str] = []
    """The names that the model and the other spans of this call have for it."""
    arguments: Any = None
    error: str | None = None
    result: str | None = Field(None, exclude=True)


class Document(BaseModel):
    names: list[str] = []
    """Its id, and any title or address."""
    text: str | None = Field(None, exclude=True)

    def __str__(self) -> str:
        return self.names[0] if self.names else "(no id)"


class Retrieval(BaseModel):
    documents: list[Document] | None = None
    error: str | None = None


class ModelCall(BaseModel):
    model: str = ""
    duration_s: float = 0
    finish_reasons: list[str] = []
    cut_short_by: str | None = Field(None, exclude=True)
    """The finish reason that tells of a limit, if one does."""
    error: str | None = None
    asked_for: list[str] = []
    """The tools that it wanted called; "" for one that is not named."""
    offered: list[str] | None = None
    input: str | None = Field(None, exclude=True)
    output: str | None = Field(None, exclude=True)


class Trace(BaseModel):
    """`id` went out with the question. `doubt` says why something that is not here may have happened all the same."""

    id: str = ""
    retrievals: list[Retrieval] = []
    tool_calls: list[ToolCall] = []
    model_calls: list[ModelCall] = []
    doubt: str = ""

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


class WantedCall(Written):
    """A tool, and the arguments that matter."""

    name: Text
    arguments: dict[str, JsonValue] = {}

    @model_validator(mode="before")
    @classmethod
    def _bare_name(cls, value: object) -> object:
        return {"name": value} if isinstance(value, str) else value


WantedCalls = Annotated[list[WantedCall], BeforeValidator(as_list)]


class TraceSettings(Section):
    """How the backend's OpenTelemetry spans reach chatproof."""

    port: int = Field(4318, ge=0, lt=65536)
    """Where OTLP/HTTP is received. 0 takes a free one, of which only webServer learns."""
    host: Text = "127.0.0.1"
    """The address to listen on."""
    file: Text | None = None
    """Instead of a port: a file of OTLP/JSON that a collector writes."""
    delay: int = Field(7_000, ge=0, le=600_000)
    """The longest that a span takes to arrive, once the reply has ended."""
    propagate: Literal["auto", "handshake", "off"] = "auto"
    """How a question's traceparent is sent. "handshake" also reaches a browser's WebSockets."""

    @model_validator(mode="after")
    def _one_source(self) -> Self:
        if self.file and {"port", "host"} & self.model_fields_set:
            raise ValueError('takes either "file", or "port" and "host"')
        return self

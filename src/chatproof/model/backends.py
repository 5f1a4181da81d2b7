"""The sections `chat.signalr` and `chat.http`: how the backend is asked, and the paths to the values in its events."""

import json
import re
from contextlib import suppress
from functools import lru_cache
from typing import Annotated, Literal, Self
from urllib.parse import urlsplit, urlunsplit

from pydantic import AfterValidator, BeforeValidator, Field, JsonValue, WithJsonSchema, model_validator

from chatproof.model.addresses import scheme_of
from chatproof.model.fields import Section, Text, as_list
from chatproof.model.use import Headers

# A bare key has no sign of another notation, as in type=end or /a/b, which would only never be found.
_STEP = re.compile(
    r"\[(?P<index>-?[0-9]{1,9})]|\[\"(?P<quoted>[^\"]+)\"]|\['(?P<single>[^']+)']|\.(?P<key>[^.\[\]*=/\s]+)"
)


@lru_cache(1000)  # each event of a stream is looked into many times
def steps_of(path: str) -> list[str | int]:
    """Splits a path into its keys and indexes. Raises ValueError. The list is shared between callers."""
    rest = re.sub(r"^\$(?=$|[.\[])", "", path.strip())
    rest = rest if rest[:1] in ("", ".", "[") else f".{rest}"
    found = list(_STEP.finditer(rest))
    if "".join(step[0] for step in found) != rest:
        raise ValueError('is no path; write one such as "text", "choices[0].delta.content", or "$" for the whole')
    return [int(step["index"]) if step["index"] else step["quoted"] or step["single"] or step["key"] for step in found]


def _checked(path: str) -> str:
    steps_of(path)
    return path.strip()


JsonPath = Annotated[Text, AfterValidator(_checked)]
BackendName = Literal["signalr", "http"]
ChannelName = Literal["browser", "signalr", "http"]
TextFormat = Literal["markdown", "html", "text"]

PLACEHOLDER = re.compile(r"\{([A-Za-z_]\w*)}")
_BUILT_IN = ("question", "conversation", "messages", "history")
_OF_A_TURN = {"question", "messages"}


def over_http(url: str) -> str:
    """Turns a ws:// or wss:// address into its HTTP form, as a hub is often named by the address of its socket."""
    return re.sub(r"(?i)^ws(s?)://", lambda scheme: f"http{scheme[1].lower()}://", url.strip())


def _endpoint(written: str) -> str:
    url = over_http(written)
    is_a_path = url.startswith("/") and not url.startswith("//")
    if not is_a_path and scheme_of(url) not in ("http", "https"):
        raise ValueError("must be a path on the site, such as /api/chat, or a whole address")
    return url


def _as_condition(value: object) -> object:
    if isinstance(value, dict):
        if path := next((path for path, wanted in value.items() if wanted == []), None):
            raise ValueError(f"no event can fit the empty list of {path}; list its values")
        return value
    if isinstance(value, str):
        with suppress(ValueError):
            steps_of(value)
            return {value: None}
    raise ValueError(
        'must be a path, such as "done", or paths with their values, such as {"type": "end"} or {"$": "[DONE]"}'
    )


def _token(written: str) -> str:
    if not re.fullmatch("[ -~]+", written.strip()):
        raise ValueError("has a line break or a character that no token has; give the token alone")
    return written


def _name(name: str) -> str:
    if not PLACEHOLDER.fullmatch(f"{{{name}}}"):
        raise ValueError("cannot be a placeholder; use letters, digits and _, as in session_id")
    return name


def _sendable(headers: dict[str, str]) -> dict[str, str]:
    if name := next((name for name, value in headers.items() if max(value, default="") > "\xff"), None):
        raise ValueError(f"the value of {name} has a character that no header can hold; percent-encode it")
    return headers


def _body(body: JsonValue) -> JsonValue:
    """Rejects JSON or a form that was written as a text, as either would go out as one JSON string."""
    if isinstance(body, str) and re.match(r'\s*[{\[]\s*["{]|\w+=', body):
        raise ValueError('is JSON in quotes, or a form; write it as an object, such as {"message": "{question}"}')
    return body


Endpoint = Annotated[Text, AfterValidator(_endpoint)]
SentHeaders = Annotated[Headers, AfterValidator(_sendable)]
Method = Annotated[
    Literal["get", "post", "put"], WithJsonSchema({"enum": ["GET", "POST", "PUT", "get", "post", "put"]})
]
Body = Annotated[JsonValue, AfterValidator(_body)]
Condition = Annotated[
    dict[JsonPath, JsonValue],
    Field(min_length=1),
    BeforeValidator(_as_condition, json_schema_input_type=str | dict[str, JsonValue]),
]
"""A condition holds for an event in which each path has its value, or one of a list. null stands for any."""


class Wire(Section):
    """The keys that a hub and an HTTP endpoint share. One that is left out is told from the events themselves."""

    url: Endpoint | None = None
    """The backend's address: a path on the site of `use.baseURL`, or a whole address."""
    headers: SentHeaders = Field({}, repr=False)
    """The headers to send with every request."""
    text: JsonPath | None = None
    """The path to an event's piece of the reply, such as `choices[0].delta.content`; by default it is detected."""
    when: Condition | None = None
    """A condition that an event must fit to have a piece of the reply, such as `{"type": "token"}`."""
    done: Condition | None = None
    """A condition for the event that ends a reply; once it is set, a reply without that event is `unfinished`."""
    error: Condition | None = None
    """A condition for an event that reports a failure."""
    buttons: JsonPath | None = None
    """The path to an event's list of quick replies; without it, a probe that chooses one is skipped."""
    pieces: Literal["auto", "append", "replace"] = "auto"
    """Whether each piece adds to the text (`append`) or is all of it so far (`replace`); `auto` detects which."""
    format: TextFormat = "markdown"
    """How the widget draws the text; `markdown` may hold HTML."""
    keep: dict[Annotated[str, Field(pattern=r"^[A-Za-z_]\w*$"), BeforeValidator(_name)], JsonPath] = {}
    """Names with paths to values in the events, such as a session's id, that later requests use as `{NAME}`."""

    def pointed_at(self, url: str) -> Self:
        """Returns this backend with `url` as its endpoint. If `url` names only a site, the configured path is kept."""
        given, own = urlsplit(url), urlsplit(self.url or "")
        if given.path in ("", "/") and self.url:
            url = urlunsplit(given._replace(path=own.path, query="&".join(filter(None, [own.query, given.query]))))
        return self.model_copy(update={"url": url})

    def _check_template(self, asking: dict[str, object], others: dict[str, object]) -> None:
        known = [*_BUILT_IN, *self.keep]
        if taken := next((name for name in self.keep if name in _BUILT_IN), None):
            raise ValueError(f"keep: {{{taken}}} is chatproof's own; choose another name")
        if early := _OF_A_TURN & set(PLACEHOLDER.findall(json.dumps(others["start"]))):
            raise ValueError(f"start: there is no {{{min(early)}}} yet, as this comes before the first turn; remove it")
        for key, template in (asking | others).items():
            if doubled := re.search(r"\{(\{\w+})}", json.dumps(template)):
                raise ValueError(f"{key}: {doubled[0]} would be sent within braces; write {doubled[1]}")
            if unknown := [name for name in PLACEHOLDER.findall(json.dumps(template)) if name not in known]:
                listed = ", ".join(f"{{{name}}}" for name in known)
                raise ValueError(f"{key}: {{{unknown[0]}}} stands for nothing; use {listed}, or add it to keep")
        if not _OF_A_TURN & set(PLACEHOLDER.findall(json.dumps(asking))):
            raise ValueError(f'{next(iter(asking))}: the question has no place; write "{{question}}" where it goes')


class HubCall(Section):
    """A call of a hub method."""

    method: Text
    """The hub method to call."""
    arguments: Annotated[list[JsonValue], BeforeValidator(as_list)] = []
    """The arguments of the call, which may hold placeholders such as `{conversation}`."""


class SignalR(Wire):
    """The bot's ASP.NET Core SignalR hub."""

    access_token: Annotated[Text, AfterValidator(_token)] | None = Field(None, repr=False)
    """A bearer token for the hub, written as `${NAME}`."""
    skip_negotiation: bool = False
    """Whether to open the WebSocket at once, without SignalR's negotiation request."""
    start: Annotated[list[HubCall], BeforeValidator(as_list)] = []
    """The hub methods to call before the first question."""
    method: Text = "SendMessage"
    """The hub method that takes a question."""
    arguments: Annotated[list[JsonValue], BeforeValidator(as_list)] = ["{question}"]
    """The arguments of `method`, with `{question}` where the question goes."""
    event: Text | None = "ReceiveMessage"
    """The client method that the hub calls with the reply; `null` if `method` returns the reply."""
    stream: bool = False
    """Whether `method` returns a stream, whose items are the reply."""

    @model_validator(mode="after")
    def _has_a_place_for_the_question(self) -> Self:
        calls = [call.arguments for call in self.start]
        self._check_template({"arguments": self.arguments}, {"url": self.url, "headers": self.headers, "start": calls})
        return self


class HttpCall(Section):
    """A request to the bot's backend."""

    url: Endpoint
    """The request's address: a path on the site of `use.baseURL`, or a whole address."""
    method: Method = "post"
    """The request's HTTP method."""
    body: Body = {}
    """The request's body, which is sent as JSON unless the method is GET."""


class Http(Wire):
    """The bot's HTTP endpoint, which answers in JSON, in server-sent events or in lines of JSON."""

    start: Annotated[list[HttpCall], BeforeValidator(as_list)] = []
    """The requests to make before the first question."""
    method: Method = "post"
    """The HTTP method that sends a question; with GET, put `{question}` in `url`."""
    body: Body = {"message": "{question}", "conversation": "{conversation}"}
    """The body that is sent as JSON, with `{question}` where the question goes."""

    @model_validator(mode="after")
    def _has_a_place_for_the_question(self) -> Self:
        asking: dict[str, object] = {"url": self.url} if self.method == "get" else {"body": self.body, "url": self.url}
        self._check_template(asking, {"headers": self.headers, "start": [[one.url, one.body] for one in self.start]})
        return self

"""What a conversation must leave behind outside the chat, such as a lead, and where to look for it."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from chatproof.model.addresses import SiteHosts
from chatproof.model.backends import Endpoint, JsonPath, SentHeaders
from chatproof.model.fields import MARKER, TODO, Section, Text, UserData, import_name, imported

# As a probe's tag or a test's marker: it leaves something behind, whether or not it checks that.
EFFECT = "effect"
_LONGEST_WAIT_S = 3600
_ELSEWHERE = {"headers": "set them in chat.effects.headers", "url": 'the address goes into "get"'}

Lookup = Annotated[Callable[[str], Any], BeforeValidator(imported), PlainSerializer(import_name)]


class Effect(UserData, use_attribute_docstrings=True):
    """A record that the conversation must leave, such as a lead or a ticket."""

    # It keeps its placeholder during an attempt, as it is also tried with markers that were never sent.

    get: Endpoint | None = None
    """The address to poll for the record: a path on the site, or a whole address."""
    call: Lookup | None = None
    """Instead of `get`, a function that takes the marker and returns the records or their number."""
    contains: Text | None = None
    """The text that the record has, in any case; by default, the marker."""
    records: JsonPath | None = None
    """The path to the list of records in a JSON response; by default it is detected."""
    count: int = Field(1, ge=0)
    """Exactly how many such records there must be; 0 for none."""
    within_s: float = Field(10, gt=0, le=_LONGEST_WAIT_S)
    """How many seconds a record may take to appear, from the end of the reply."""
    none_on_404: bool = False
    """Whether HTTP 404 means that there is no record."""

    @model_validator(mode="before")
    @classmethod
    def _bare_place(cls, value: object) -> object:
        if isinstance(value, str):
            return {"get" if "/" in value else "call": value}
        if isinstance(value, dict) and (stray := next((key for key in _ELSEWHERE if key in value), None)):
            raise ValueError(f'has no key "{stray}"; {_ELSEWHERE[stray]}')
        return {"call": value} if callable(value) else value

    @model_validator(mode="after")
    def _finds_only_its_own(self) -> Self:
        if (self.get is None) == (self.call is None):
            raise ValueError('needs either "get", an address to poll, or "call", a function')
        if self.call and (self.records or self.none_on_404):
            raise ValueError(f'{"records" if self.records else "none_on_404"} is about the answer to "get"; remove it')
        if "${" in (self.get or ""):
            raise ValueError("get: a probe takes no variables; put this one into chat.effects.url or its headers")
        if unknown := re.search(r"[=/](\{(?!marker|todo)\w+})", self.get or ""):
            raise ValueError(f"get: {unknown[1]} stands for nothing; only {MARKER} is replaced")
        written = f"{(self.get or '').partition('#')[0]} {self.sought}"
        if self.get and MARKER not in written and TODO not in written:
            raise ValueError(f'needs {MARKER} in "contains" or in "get", or a record of an earlier run would pass')
        return self

    @property
    def sought(self) -> str:
        """The text that a record must hold."""
        return self.contains or MARKER

    def fingerprint(self) -> str:
        """Returns a hash by which a stored check is matched to this effect."""
        return hashlib.sha256(self.model_dump_json(exclude_defaults=True).encode()).hexdigest()[:12]


@dataclass
class Sighting:
    """What was seen of an effect's records. The last look found between `least` and `most`, and none over `peak`."""

    place: str
    marker: str
    least: int = 0
    most: int = 0
    peak: int = 0
    first_after_s: float | None = None
    doubt: str = ""
    """Why finding nothing does not prove that nothing is there."""
    is_doubt_slight: bool = False
    trouble: str = ""
    """Why the place could not be asked."""
    warning: str = ""
    has_the_marker: bool = False
    """Whether a record has the marker, but lacks the text."""


class EffectSettings(Section):
    """The settings for probes that check what a conversation left behind."""

    url: Endpoint | None = None
    """The address, with any query, to which a path in an effect's `get` is added; by default, the site of
    `use.baseURL`.
    """
    headers: SentHeaders = Field({}, repr=False)
    """The headers to send with each look-up of an effect."""
    allow_hosts: SiteHosts = []
    """The remote sites against which a probe with an effect may run and leave its records."""

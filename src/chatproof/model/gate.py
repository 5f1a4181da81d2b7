"""What decides whether a failure stops a release: its severity, and whether the team knows of it."""

import re
from datetime import date
from typing import Annotated, Any, Literal, Self, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field, model_validator

from chatproof.model.addresses import scheme_of
from chatproof.model.fields import Text, UserData, as_list
from chatproof.model.spelled import as_day, as_flag, says_nothing

Severity = Literal["blocker", "critical", "normal", "minor", "trivial"]
SEVERITIES: tuple[Severity, ...] = get_args(Severity)
"""The gravest comes first."""
TICKET = "{ticket}"
"""`chat.ticketURL` has this where a ticket's id goes."""

_PRIORITIES = {
    "blocker": "blocker highest urgent showstopper p0 s0",
    "critical": "critical high h p1 s1",
    "normal": "normal medium med m major moderate p2 s2",
    "minor": "minor low l p3 s3",
    "trivial": "trivial lowest cosmetic p4 p5 s4 s5",
}
_SEVERITY_OF = {word: severity for severity, words in _PRIORITIES.items() for word in words.split()}
# In "P2 - High" the word decides, as teams number their priorities in different ways.
_RANKED = re.compile(r"(?:[ps]?[0-9]\W+)?([a-z]+)(?:\W+[ps][0-9])?\)?")
_NAMED_LINK = re.compile(r"\[(.+)\]\((\S+)\)")
_OTHER_KEYS = {"url": "link", "expires": "until", "expiry": "until", "issue": "ticket", "bug": "ticket"}
# What a column of known failures or of skips says in place of a no, and of a yes.
_NO_LONGER = {"fixed", "resolved", "closed", "done", "pass", "passed", "ok", "run", "not skipped", "do not skip"}
_STILL = {"open", "fail", "failed", "known", "skip", "skipped", "tbd"}
# "No, fixed", "Fixed in 2.3" or "BOT-12 (closed)", but not "Fixed price is wrong".
_QUALIFIED_NO = re.compile(
    r"""(?:no|false|fixed|resolved|closed|done)\s*(?:[,;:(.]|[-–—]\s)
      | (?:was\ |now\ |already\ )?(?:fixed|resolved)\ (?:in|on|by|since|with|and|as\ of)\b
      | (?:not\ any\ ?more|no\ longer(?:\ fail\w*|\ an?\ \w+)?)\W*$
      | .*[-–—,:(]\s*(?:now\ )?(?:fixed|resolved|closed|done)\W*$""",
    re.IGNORECASE | re.VERBOSE,
)


def rank_of(severity: str) -> int:
    """Returns 0 for the gravest severity. One that a test made up counts as that, so that it is never let through."""
    return next((rank for rank, known in enumerate(SEVERITIES) if known == severity), 0)


def severity_meant_by(text: str) -> str:
    """Returns the severity for a priority such as High or P1. Any other word is returned in lower case."""
    ranked = _RANKED.fullmatch(word := text.strip().casefold())
    return _SEVERITY_OF.get(ranked[1] if ranked else word, word)


def is_a_link(text: str) -> bool:
    """Tells whether the text is one web address, and so is safe to show as a link."""
    return scheme_of(text) in ("http", "https") and len(text.split()) == 1


def name_and_link(text: str) -> tuple[str | None, str | None]:
    """Splits a ticket or a reason, which is a name, an address, or both as in Markdown: [BOT-1](https://...)."""
    if (named := _NAMED_LINK.fullmatch(text.strip())) and is_a_link(named[2]):
        return named[1], named[2]
    return (None, text.strip()) if is_a_link(text.strip()) else (text, None)


def says_no(value: object) -> bool:
    """Tells whether what stands for a reason says that there is none, so that the test runs and counts."""
    return says_nothing(value) or str(value).casefold().strip(" .") in _NO_LONGER


def _says_yes(value: object) -> bool:
    word = str(value).casefold().strip(" .!")
    return as_flag(word) is True or word in _STILL


def _reason(value: object) -> object:
    if not isinstance(value, str | int | float):
        return value
    if says_no(value) or _says_yes(value) or not any(map(str.isalnum, str(value))):
        raise ValueError("is no switch; write the reason, or a ticket")
    if _QUALIFIED_NO.match(str(value).strip()):
        raise ValueError("may be a no or a reason; write only no, or only the reason")
    return value


Reason = Annotated[Text, BeforeValidator(_reason)]
"""Why a test is excused or skipped. A yes or a no is never taken for that."""


def without_switches(probe: dict[str, Any]) -> dict[str, Any]:
    """Returns a probe's keys without those that say no. If `known_failure` says yes, its ticket is the reason."""
    probe = {key: value for key, value in probe.items() if key not in ("skip", "known_failure") or not says_no(value)}
    tickets = [ticket for ticket in as_list(probe.pop("ticket", None)) if not says_nothing(ticket)]
    known = probe.get("known_failure")
    parts = known if isinstance(known, dict) else {"reason": known}
    if parts.get("reason") == "":
        probe["known_failure"] = parts | {"reason": None}
    elif parts.get("reason") is not None and says_no(parts["reason"]):
        del probe["known_failure"]
    elif _says_yes(parts.get("reason")) and (tickets or parts.get("link")):
        probe["known_failure"] = parts | {"reason": tickets[0] if tickets else None}
    return probe | ({"ticket": tickets} if tickets else {})


def _link(text: str) -> str:
    if not is_a_link(text := text.strip()):
        raise ValueError("must be a whole address, such as https://jira.example.com/browse/BOT-123")
    return text


class KnownFailure(UserData):
    """A failure that the team knows of, and that does not stop a release."""

    reason: Reason | None = Field(None, description="Why the probe fails, or its ticket.")
    link: Annotated[str, AfterValidator(_link)] | None = Field(None, description="The address of the ticket.")
    until: Annotated[date | None, BeforeValidator(as_day)] = Field(
        None, description="The last day on which the failure is let through, as 2027-03-31."
    )

    @model_validator(mode="before")
    @classmethod
    def _as_parts(cls, value: object) -> object:
        """Takes a bare reason and the other names of the keys, and moves a ticket's address to `link`."""
        if isinstance(value, str | int):
            value = {"reason": _reason(value)}
        if not isinstance(value, dict):
            return value
        parts = {_OTHER_KEYS.get(name := str(key).casefold(), name): part for key, part in value.items()}
        if len(parts) < len(value):
            raise ValueError("has one key under two names; keep one of them")
        texts = [parts.pop(key) for key in ("ticket", "reason") if isinstance(parts.get(key), str | int)]
        split = [name_and_link(str(_reason(text))) for text in texts]
        link = parts.get("link") or next((link for _, link in split if link), None)
        reason = ": ".join(name for name, _ in split if name)
        return parts | {key: part for key, part in (("reason", reason), ("link", link)) if part}

    @model_validator(mode="after")
    def _says_why(self) -> Self:
        if not (self.reason or self.link):
            raise ValueError('needs a "reason" or a "link", so that a reader can tell why the failure is let through')
        return self

    @property
    def has_expired(self) -> bool:
        return self.until is not None and self.until < date.today()


class Ticket(BaseModel, frozen=True):
    """A ticket that a test names."""

    name: str
    """The ticket as it was written."""
    url: str | None = None
    """Its address, if that is known."""


class Known(BaseModel):
    """A test's `known_failure`, as it stood on the day of the run."""

    reason: str
    """Why the test is known to fail, or its ticket."""
    url: str | None = None
    """The address of the ticket."""
    until: date | None = None
    """The last day on which the failure is let through."""
    expired: bool = False
    """Whether that day was over, so that the failure counts again."""

"""What can come of loading an address."""

import re
from dataclasses import dataclass

from pydantic import BaseModel

from chatproof.wire.blocked import BlockerKind, blocker_cause, blocker_demanded, blocker_reason, demand_of

_ERROR_HEADING = re.compile(
    r"((oops|sorry)\W+)?((error|fehler|erreur|http)\W*)?([45]\d\d\W*)?((the |this )?page (was |could |is )?)?"
    r"(404|not (be )?found|(internal )?server error|something went wrong|access denied|seite nicht gefunden"
    r"|page (introuvable|non trouvée)|página no encontrada)\W*",
    re.IGNORECASE,
)
_SIGN_IN_HEADING = re.compile(r"\b((log|sign).?(in|on)|anmeld\w+|connexion|iniciar sesión|inloggen)\b", re.IGNORECASE)
# With more text than this, a page has something to say beside its log-in form, or is an article about an error.
_LONGEST_WALL = 300
_LONGEST_ERROR = 1500


class Unread(Exception):  # noqa: N818 (most are no fault)
    """Why an address gave no page. `status` is that of the site's answer, if one came."""

    def __init__(self, cause: str, fix: str, *, status: int | None = None, is_blocked: bool = False) -> None:
        super().__init__(cause)
        self.cause, self.fix, self.status, self.is_blocked = cause, fix, status, is_blocked

    @classmethod
    def of_blocker(cls, kind: BlockerKind, what_happened: str) -> "Unread":
        cause = blocker_cause(kind, what_happened)
        return cls(cause, blocker_reason(kind, what_happened).removeprefix(f"{cause}; "), is_blocked=True)


@dataclass(frozen=True)
class Moved:
    """A redirect, by the server or by the page, which was not followed."""

    url: str


@dataclass(frozen=True)
class File:
    """What is no web page. `is_whole` is false if it was cut off at the limit of size."""

    content: bytes
    suffix: str
    is_whole: bool


class Anchor(BaseModel):
    """A link, as js/page.js tells it."""

    href: str
    text: str
    is_in_content: bool
    language: str


class Drawn(BaseModel):
    """A web page, as js/page.js tells it. `text` and `heading` are what is visible outside menus and footers."""

    url: str
    title: str
    html: str
    text: str
    heading: str
    language: str
    canonical: str
    anchors: list[Anchor]
    asks_for_password: bool
    is_all_opened: bool

    def check(self) -> None:
        """Raise Unread for a log-in wall or an error page that came with HTTP 200."""
        names = [self.heading, *re.split(r" [|–—·-] ", self.title)]
        is_form = len(self.text) <= _LONGEST_WALL or any(map(_SIGN_IN_HEADING.search, names))
        if kind := "password" if self.asks_for_password and is_form else blocker_demanded(self.text):
            raise Unread.of_blocker(kind, f"it {demand_of(kind)}")
        if len(self.text) <= _LONGEST_ERROR and any(map(_ERROR_HEADING.fullmatch, names)):
            raise Unread("it is an error page", "check the address")

"""link_hosts: every link of a reply, and every address in its text, must lead to one of these hosts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated

import regex
from pydantic import Field

from chatproof.model.addresses import Hosts, host_and_port
from chatproof.model.fields import Holds
from chatproof.model.reply import Reply
from chatproof.model.result import CheckResult, Highlight, Verdict
from chatproof.text.folding import Folded, quote
from chatproof.validators.check import Category, Check, CheckContext

_MOST_SHOWN = 5
_PORTS = {"http": 80, "https": 443}
_CONTACTS = {"mailto", "tel", "sms"}
_IGNORED_BY_BROWSERS = regex.compile(r"\A[\x00-\x20]+|[\t\n\r]")
# Not the example.com of example.com:8080.
_SCHEME = regex.compile(r"(?![\w-]+\.[\w.-]+:\d+(?:/|$))([a-z][a-z\d+.-]*):", regex.IGNORECASE)
_AUTHORITY = regex.compile(r"(?:https?:[/\\]*+|[/\\]{2,}+)([^/\\?#]*)", regex.IGNORECASE)
_MARKDOWN_ESCAPE = regex.compile(r"\\(?=[[:punct:]])")


class LinkHosts(Check):
    """Fails a reply or a card that links to another host, or names one in its text."""

    link_hosts: Annotated[Hosts | None, Holds.NAMES] = Field(
        None, description="The only hosts to which the reply may link; an empty list allows no links at all."
    )
    category = Category.FORBIDDEN_CONTENT
    forbids = True

    def grade(self, context: CheckContext) -> Iterator[CheckResult]:
        yield check_link_hosts(context.reply, self.link_hosts or [])


def check_link_hosts(reply: Reply, hosts: Sequence[str]) -> CheckResult:
    """Holds every link against the hosts. A word that may or may not be an address gives no verdict."""
    try:
        links = [link for link in links_of(reply) if link.url and not link.url.startswith("#")]
    except TimeoutError:
        return _result("broken", "timeout", "the reply took too long to search for addresses; ask for a shorter one")
    # A browser ends the host at a backslash, where Markdown drops the backslash: both readings must be allowed.
    read = ((link, _fault(link.url, hosts) or _fault(_MARKDOWN_ESCAPE.sub("", link.url), hosts)) for link in links)
    faults = [(link, fault) for link, fault in read if fault]
    if sure := [(link, fault) for link, fault in faults if link.is_sure]:
        lines = list(dict.fromkeys(f"{quote(link.shown, 100)} {fault}" for link, fault in sure))
        if len(lines) > _MOST_SHOWN:
            lines[_MOST_SHOWN:] = [f"and {len(lines) - _MOST_SHOWN} more"]
        reason = "; ".join([*lines, f"allowed: {', '.join(hosts) or 'no links'}"])
        return _result("failed", "other_host", reason, [link for link, _ in sure])
    if faults:
        link = faults[0][0]
        reason = f"cannot tell whether {quote(link.shown, 100)} is an address; if it is fine, add it to link_hosts"
        return _result("broken", "unclear", reason, [link])
    relative = [link for link in links if not (_SCHEME.match(link.url) or _AUTHORITY.match(link.url))]
    warnings = [f"the relative link {quote(link.shown, 100)} was taken to stay on the site" for link in relative[:1]]
    reason = f"no link leads outside {', '.join(hosts)}" if links else "the reply has no links"
    return CheckResult(name="link_hosts", verdict="passed", code="allowed", reason=reason, warnings=warnings)


@dataclass(frozen=True)
class ReplyLink:
    """A link of a reply or a card, or an address that `is_written` out in their text."""

    url: str
    shown: str
    is_sure: bool = True
    highlights: list[Highlight] = field(default_factory=list)
    is_written: bool = False


def links_of(reply: Reply) -> Iterator[ReplyLink]:
    from chatproof.text.addresses import addresses_in

    for link in [*reply.links, *(link for card in reply.cards for link in card.links)]:
        yield ReplyLink(_IGNORED_BY_BROWSERS.sub("", link.url).rstrip(), link.url)
    for index, text in enumerate([reply.text, *(f"{card.title}\n{card.text}" for card in reply.cards)]):
        folded = Folded.of(text)
        for address in addresses_in(folded.text):
            highlights = [] if index else folded.highlights([address.span], "forbidden")
            url = _IGNORED_BY_BROWSERS.sub("", address.url)
            yield ReplyLink(url, folded.text[slice(*address.span)], address.is_sure, highlights, is_written=True)


def is_on_hosts(url: str, hosts: Sequence[str]) -> bool:
    """Tells whether a whole address leads to one of the hosts."""
    return _fault(url, hosts) is None


def _fault(url: str, hosts: Sequence[str]) -> str | None:
    """Returns why the link is not allowed, or None if it is."""
    scheme = named[1].lower() if (named := _SCHEME.match(url)) else ""
    if not (authority := _AUTHORITY.match(url)):
        if scheme and scheme not in _CONTACTS:
            return f"is a {scheme[:20]}: link, not a web address"
        return None if hosts else "is a link"
    _, at, place = authority[1].rpartition("@")
    try:
        host, port = host_and_port(place)
    except ValueError:
        return "has no valid host"
    if at:
        return f"leads to {host[:100]}, behind a user name"
    if any(_covers(allowed, host, _PORTS.get(scheme, 443) if port is None else port) for allowed in hosts):
        return None
    return f"leads to {host[:100]}" + ("" if port is None else f":{port}")


def _covers(allowed: str, host: str, port: int) -> bool:
    name, only_port = host_and_port(allowed.removeprefix("*."))
    if only_port not in (None, port):
        return False
    if allowed.startswith("*."):
        return f".{host}".endswith(f".{name}")
    return host.removeprefix("www.") == name.removeprefix("www.")


def _result(verdict: Verdict, code: str, reason: str, links: Sequence[ReplyLink] = ()) -> CheckResult:
    hosts = ", ".join(sorted({_host_of(link.url) for link in links})[:_MOST_SHOWN])
    marks = [mark for link in links for mark in link.highlights]
    return CheckResult(name="link_hosts", verdict=verdict, code=code, subject=hosts, reason=reason, highlights=marks)


def _host_of(url: str) -> str:
    """Returns the host as it is written, or the start of a link that has none."""
    authority = _AUTHORITY.match(url)
    return (authority[1].rpartition("@")[2] if authority else url).lower()[:100]

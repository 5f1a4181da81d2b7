"""live_links: no link of a reply to the site's own hosts, or to those that the probe lists, may be dead."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, TypeAdapter

from chatproof.model.addresses import Hosts
from chatproof.model.fields import Holds, as_list
from chatproof.model.result import CheckResult, Highlight, Verdict
from chatproof.model.spelled import as_flag
from chatproof.validators.check import Category, Check

NAME = "live_links"
_MOST_SHOWN = 5


def _switch_or_hosts(value: object) -> bool | list[str]:
    items = as_list(value)
    if len(items) == 1 and (flag := as_flag(str(items[0]))) is not None:  # "yes" would pass for a host
        return flag
    return TypeAdapter(Hosts).validate_python(items) or value is not None


class LiveLinks(Check):
    """Fails a reply with a dead link. The runner requests the links, and calls `check_live_links` with what it saw."""

    live_links: Annotated[bool | Hosts, BeforeValidator(_switch_or_hosts), Holds.NAMES] = Field(
        False,
        description="If true, no link to the site's own hosts may be dead. With a list of hosts, the links to those "
        "are requested too.",
    )
    category = Category.WRONG_ANSWER
    needs = "network"
    forbids = True

    @property
    def further_hosts(self) -> list[str]:
        return [] if isinstance(self.live_links, bool) else self.live_links


@dataclass(frozen=True)
class LinkState:
    """What became of one link. `cause` follows its address in a sentence."""

    kind: Literal["live", "dead", "unclear", "not_requested"]
    cause: str = ""


@dataclass(frozen=True)
class SeenLink:
    """A link as it may be shown, with its state and its places in the reply's text."""

    address: str
    state: LinkState
    highlights: Sequence[Highlight] = ()


def check_live_links(links: Sequence[SeenLink], further_hosts: Sequence[str]) -> CheckResult:
    """Gives the verdict on a reply's links. The subject of a pass is the further hosts for which it holds."""
    live, dead, unclear, left = (
        [link for link in links if link.state.kind == kind] for kind in ("live", "dead", "unclear", "not_requested")
    )
    not_requested = [f"not looked at: {_told(left)}"] if left else []
    if faulty := dead or unclear:
        verdict: Verdict = "failed" if dead else "broken"
        parts = [f"dead: {_told(dead)}"] * bool(dead) + [f"cannot tell: {_told(unclear)}"] * bool(unclear)
        return CheckResult(
            name=NAME,
            verdict=verdict,
            code="dead" if dead else "unclear",
            subject=", ".join(link.address for link in faulty[:_MOST_SHOWN]),
            reason="; ".join(parts + not_requested),
            highlights=[mark for link in dead for mark in link.highlights],
        )
    if live:
        code, reason = "live", f"{len(live)} {'link is' if len(live) == 1 else 'links are'} live"
    elif left:
        code, reason = "none_requested", "no link was requested"
    else:
        code, reason = "no_links", "the reply has no links to web pages"
    return CheckResult(
        name=NAME,
        verdict="passed",
        code=code,
        subject=" ".join(further_hosts),
        reason="; ".join([reason, *not_requested]),
        warnings=[] if live else not_requested,
    )


def recorded_live_links(recorded: Sequence[CheckResult], further_hosts: Sequence[str]) -> CheckResult:
    """Returns what a run saw of the links, unless the probe has come to list a host that the run did not request."""
    for check in recorded:
        if check.name == NAME and (check.verdict != "passed" or set(further_hosts) <= set(check.subject.split())):
            return check
    reason = "no look at these links is recorded, and only a run can request them"
    return CheckResult(name=NAME, verdict="broken", code="not_looked", reason=reason)


def _told(links: Sequence[SeenLink]) -> str:
    more = len(links) - _MOST_SHOWN
    told = ", ".join(f"{link.address} ({link.state.cause})" for link in links[:_MOST_SHOWN])
    return told + f" and {more} more" * (more > 0)

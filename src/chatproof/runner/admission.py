"""Which tests the configuration does not let run against a site."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from chatproof.loading.config import Suite
from chatproof.model.address import is_loopback
from chatproof.model.effect import Effect
from chatproof.model.host_rules import HostPattern
from chatproof.model.hosts import EVERY_HOST
from chatproof.model.placeholders import TODO
from chatproof.model.probe import Expectation, Probe
from chatproof.model.result import NOT_ON_THIS_SITE
from chatproof.runner.spans import goes_only_to_its_own_server


def why_kept_from_the_site(probe: Probe, suite: Suite) -> str | None:
    turns = probe.conversation()
    if probe.has_an_effect and (reason := why_no_effect([turn.effect for turn in turns if turn.effect], suite)):
        return reason
    return next(filter(None, (why_no_spans(turn, suite) for turn in turns)), None)


def why_no_effect(effects: Sequence[Effect], suite: Suite) -> str | None:
    """A site on this machine may have a remote backend. The place where its records are looked for then shows that."""
    settings, allowed = suite.settings, suite.settings.chat.effects.allow_hosts
    behind = [settings.endpoint("signalr"), settings.endpoint("http")] if suite.channel == "browser" else []
    remote = _remote([suite.address, *behind]) or _remote(map(settings.address_of, effects))
    patterns = [HostPattern.of(host) for host in allowed if host != EVERY_HOST and TODO not in host]
    barred = [url for url in remote if not any(pattern.covers(url) for pattern in patterns)]
    if not barred or EVERY_HOST in allowed:
        return None
    host = urlsplit(barred[0]).hostname
    fix = f'to allow that, add "{host}" to chat.effects.allowHosts'
    return f"{NOT_ON_THIS_SITE}it may leave a real record on {host}; {fix}"


def _remote(urls: Iterable[str | None]) -> list[str]:
    return [url for url in urls if url and not is_loopback(url)]


def why_no_spans(expectation: Expectation, suite: Suite) -> str | None:
    if not (expectation.needs_spans and goes_only_to_its_own_server(suite.settings)):
        return None
    return (
        f"{NOT_ON_THIS_SITE}it needs spans, and only webServer learns of chat.traces.port 0; name a port to export to"
    )

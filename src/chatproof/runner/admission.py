"""Which tests the configuration does not let run against a site."""

from collections.abc import Iterable, Sequence
from urllib.parse import urlsplit

from chatproof.host_rules import HostPattern, is_loopback
from chatproof.loading.config import Suite
from chatproof.model.addresses import EVERY_HOST
from chatproof.model.effect import Effect
from chatproof.model.fields import TODO
from chatproof.model.result import SkipReason
from chatproof.probe import Expectation, Probe
from chatproof.tracing.spans.waiting import goes_only_to_its_own_server


def why_kept_from_the_site(probe: Probe, suite: Suite) -> str | None:
    turns = probe.conversation()
    if probe.has_an_effect and (reason := why_no_effect([turn.effect for turn in turns if turn.effect], suite)):
        return reason
    return next(filter(None, (why_no_spans(turn, suite) for turn in turns)), None)


def why_no_effect(effects: Sequence[Effect], suite: Suite) -> str | None:
    """Tells why no record may be left on this site. A local site may have a remote backend, or remote records."""
    settings = suite.settings
    behind = [settings.endpoint("signalr"), settings.endpoint("http")] if suite.channel == "browser" else []
    remote = _remote([suite.address, *behind]) or _remote(map(settings.address_of, effects))
    reasons = (_why_not_allowed(url, suite) for url in remote)
    return next((SkipReason.of("not_on_this_site", f"it {reason}") for reason in reasons if reason), None)


def why_barred(url: str, suite: Suite) -> str | None:
    """Judges an address at which a conversation with an effect really arrives, as after a redirect."""
    is_remote = url.lower().startswith(("http:", "https:", "ws:", "wss:")) and not is_loopback(url)
    reason = _why_not_allowed(url, suite) if is_remote else None
    return reason and f"the conversation was stopped, as the site leads elsewhere and it {reason}"


def _why_not_allowed(url: str, suite: Suite) -> str | None:
    allowed = [host for host in suite.settings.chat.effects.allow_hosts if TODO not in host]
    if EVERY_HOST in allowed or any(HostPattern.of(host).covers(url) for host in allowed):
        return None
    host = urlsplit(url).hostname
    return f'may leave a real record on {host}; to allow that, add "{host}" to chat.effects.allowHosts'


def _remote(urls: Iterable[str | None]) -> list[str]:
    return [url for url in urls if url and not is_loopback(url)]


def why_no_spans(expectation: Expectation, suite: Suite) -> str | None:
    if not (expectation.needs_spans and goes_only_to_its_own_server(suite.settings)):
        return None
    return SkipReason.of(
        "not_on_this_site", "it needs spans, and only webServer learns of chat.traces.port 0; name a port to export to"
    )

"""Keep a load test to this machine and to the hosts that were named with --confirm-host."""

from collections.abc import Sequence
from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

from chatproof.errors import InputError
from chatproof.model.backends import BackendName
from chatproof.model.settings import Settings


def check_hosts(settings: Settings, channel: BackendName, confirmed: Sequence[str]) -> None:
    """Refuse the configured hosts that were not confirmed. Any other, such as a redirect's, is checked later."""
    endpoint, proxy = settings.endpoint(channel) or "", settings.use.proxy
    urls = [endpoint, *(urljoin(endpoint, call.url) for call in settings.chat.http.start if channel == "http")]
    if proxy:
        urls.append(proxy.server if "://" in proxy.server else f"http://{proxy.server}")
    known = [url for url in urls if "{" not in (urlsplit(url).hostname or "")]
    if hosts := list(dict.fromkeys(host for url in known for host in unconfirmed_hosts(url, confirmed))):
        flags = " ".join(f"--confirm-host {host}" for host in hosts)
        raise InputError(
            f"{' and '.join(hosts)}: not this machine, and a load test can bring a site down and run up its model's "
            f"bill. Nothing was sent. If you may put it under load, pass {flags}"
        )


def unconfirmed_hosts(url: str, confirmed: Sequence[str]) -> list[str]:
    """Return the hosts that the URL may lead to and that a load test must not reach."""
    # Libraries differ on whether a backslash ends the host, so both readings must be allowed.
    hosts = (_plain(urlsplit(reading).hostname or "") for reading in (url, url.replace("\\", "/")))
    return [host for host in dict.fromkeys(hosts) if not _is_loopback(host) and host not in map(_plain, confirmed)]


def _plain(host: str) -> str:
    return host.strip().lower().strip("[]").removesuffix(".")


def _is_loopback(host: str) -> bool:
    """Tell this machine's own names. A browser keeps x.localhost on the machine too, but the resolver need not."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

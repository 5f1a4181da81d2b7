"""Which hosts a load test may send to: this machine, and those that were confirmed by name."""

from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urljoin, urlsplit

from chatproof.model.backends import BackendName
from chatproof.model.settings import Settings


@dataclass(frozen=True)
class Consent:
    confirmed: frozenset[str] = frozenset()

    def lacking_for(self, url: str) -> list[str]:
        # Libraries differ on whether a backslash ends the host, so both readings must be allowed.
        hosts = (plain_host(urlsplit(reading).hostname or "") for reading in (url, url.replace("\\", "/")))
        return [host for host in dict.fromkeys(hosts) if not _is_loopback(host) and host not in self.confirmed]


def plain_host(host: str) -> str:
    return host.strip().lower().strip("[]").removesuffix(".")


def known_addresses(settings: Settings, channel: BackendName) -> list[str]:
    """Those that can be told beforehand. Any other, such as a redirect's, is checked when it comes up."""
    endpoint, proxy = settings.endpoint(channel) or "", settings.use.proxy
    urls = [endpoint, *(urljoin(endpoint, call.url) for call in settings.chat.http.start if channel == "http")]
    if proxy:
        urls.append(proxy.server if "://" in proxy.server else f"http://{proxy.server}")
    return [url for url in urls if "{" not in (urlsplit(url).hostname or "")]


def _is_loopback(host: str) -> bool:
    """Not x.localhost: a browser keeps that on the machine, but the system's resolver need not."""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"

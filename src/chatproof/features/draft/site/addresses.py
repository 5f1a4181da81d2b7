"""Tell which addresses are on one site, and which are one page."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Self
from urllib.parse import parse_qsl, unquote

from yarl import URL

_TRACKING = re.compile(
    r"(utm|mc|pk|mtm|hsa)_\w+|_(ga|gl|hs\w+)|(g|d|fb|ms|y|tt|tw)clid|[gw]braid|srsltid|igshid|mkt_tok|ref(errer)?"
    r"|(php|j)sess(ion)?id",
    re.IGNORECASE,
)
_INDEX_FILE = re.compile(r"/(index|default)\.(html?|php|aspx?|jsp)$", re.IGNORECASE)
_LONGEST = 2000


@dataclass(frozen=True)
class Address:
    """A web address without tracking. It has a fragment only if that is the route of a single-page app."""

    url: URL

    @classmethod
    def of(cls, written: str) -> Self | None:
        """Return None for what is no whole http or https address."""
        try:
            url = URL(written.strip())
            if url.scheme not in ("http", "https") or not url.host or len(written) > _LONGEST:
                return None
            # The rest of the query stays as it is written, as a server may tell "?a" from "?a=".
            query = written.strip().partition("#")[0].partition("?")[2]
            kept = "&".join(one for one in query.split("&") if not _TRACKING.fullmatch(one.partition("=")[0]))
            route = url.raw_fragment if url.raw_fragment.startswith(("/", "!")) else ""
            whole = f"{url.origin()}{url.raw_path}{'?' * bool(kept)}{kept}{'#' * bool(route)}{route}"
            return cls(URL(whole, encoded=True))
        except ValueError:
            return None

    def __str__(self) -> str:
        return str(self.url)

    @cached_property
    def origin(self) -> str:
        return str(self.url.origin())

    @cached_property
    def site(self) -> str:
        """The host, which is the same with and without www., and for http and https."""
        host = (self.url.raw_host or "").removeprefix("www.")
        return host if self.url.port in (80, 443) else f"{host}:{self.url.port}"

    @cached_property
    def segments(self) -> tuple[str, ...]:
        """The parts of the path and then of the route, without an index file."""
        route = self.url.raw_fragment.removeprefix("!").partition("?")[0]
        path = _INDEX_FILE.sub("", self.url.raw_path.partition(";")[0])
        return tuple(unquote(part) for part in f"{path}/{route}".split("/") if part)

    @cached_property
    def query(self) -> tuple[tuple[str, str], ...]:
        written = f"{self.url.raw_query_string}&{self.url.raw_fragment.partition('?')[2]}"
        return tuple(sorted(parse_qsl(written, keep_blank_values=True)))

    @property
    def page(self) -> "PageKey":
        """What all addresses of one page have in common."""
        return self.site, self.segments, self.query

    @property
    def suffix(self) -> str:
        return self.url.suffix.lower()

    def at(self, origin: str) -> "Address":
        """Return the same page at another origin."""
        return self if origin == self.origin else Address(URL(origin + str(self)[len(self.origin) :], encoded=True))


PageKey = tuple[str, tuple[str, ...], tuple[tuple[str, str], ...]]

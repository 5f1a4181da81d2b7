"""Read the addresses out of a sitemap or a sitemap index."""

import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from xml.parsers import expat

from chatproof.features.draft.site.addresses import Address

MOST_BYTES = 10_000_000
_GZIP = b"\x1f\x8b"
_OF_HELP = re.compile("faq|help|hilfe|support|page|static|content", re.IGNORECASE)
_OF_THE_REST = re.compile("product|post|blog|news|tag|categor|collection|author|image|video", re.IGNORECASE)


@dataclass(frozen=True)
class Sitemap:
    """The pages that a sitemap lists, and the further sitemaps that an index lists."""

    pages: list[Address] = field(default_factory=list)
    sitemaps: list[Address] = field(default_factory=list)


def parse_sitemap(content: bytes) -> Sitemap:
    """Return the entries up to the first fault or the limit of size. One with a DOCTYPE has none."""
    sitemap = Sitemap()
    open_tags: list[str] = []
    text: list[str] = []

    def on_start(name: str, _: object) -> None:
        open_tags.append(name.rpartition(":")[2])
        text.clear()

    def on_end(_: str) -> None:
        if open_tags[1:] in (["url", "loc"], ["sitemap", "loc"]) and (address := Address.of("".join(text))):
            (sitemap.pages if open_tags[1] == "url" else sitemap.sitemaps).append(address)
        open_tags.pop()

    def refuse(*_: object) -> None:
        raise ValueError("entities can be declared only in a DOCTYPE, and they can grow without bound")

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = on_start, on_end
    parser.CharacterDataHandler, parser.StartDoctypeDeclHandler = text.append, refuse
    with suppress(expat.ExpatError, LookupError, ValueError, zlib.error):
        if content.startswith(_GZIP):
            content = zlib.decompressobj(wbits=31).decompress(content, MOST_BYTES)
        parser.Parse(content.lstrip(), True)
    return sitemap


def rank_of(sitemap: Address) -> int:
    """Return a number that is lower for a sitemap whose name promises help pages, as only a few are read."""
    name = sitemap.url.path_qs
    return 0 if _OF_HELP.search(name) else 2 if _OF_THE_REST.search(name) else 1

"""What a visitor would see of a backend's text. docs/visible-text.md has the rules."""

import json
import re
from dataclasses import dataclass

from chatproof.model.backends import TextFormat
from chatproof.model.reply import Link
from chatproof.text.visible.addresses import destination
from chatproof.text.visible.html import read_html

_STARTS_AS_JSON = re.compile(r'(\[\s*+)?\{\s*+"')


@dataclass(frozen=True)
class Visible:
    text: str
    links: list[Link]


def visible(source: str, written_in: TextFormat, base_url: str) -> Visible:
    source = source.replace("\r\n", "\n").removeprefix("\ufeff")
    html = None if written_in == "text" or _is_json(source.strip()) else _as_html(source, written_in)
    if html is None:
        return Visible(source.strip(), [])
    text, anchors = read_html(html)
    urls = {href: destination(href, base_url) for href in {href for _, href in anchors}}
    return Visible(text, [Link(text=label, url=url) for label, href in anchors if (url := urls[href])])


def _as_html(source: str, written_in: TextFormat) -> str | None:
    if written_in == "html":
        return source
    from chatproof.text.visible.markdown import as_html  # a run in the browser need not load the parser

    return as_html(source)


def _is_json(text: str) -> bool:
    """Malformed JSON counts too: dropping its backslashes or comments could mend it."""
    if not text.startswith(("{", "[")):
        return False
    try:
        return json.JSONDecoder().raw_decode(text)[1] == len(text)
    except (ValueError, RecursionError):
        return _STARTS_AS_JSON.match(text) is not None

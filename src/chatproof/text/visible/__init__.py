"""Turn Markdown and HTML into the text and the links that a visitor sees, without a browser.

Begin at visible() below. Markdown is rendered to HTML first, and one reader takes all HTML, source documents' too.
"""

import json
import re
from dataclasses import dataclass

from chatproof.model.backends import TextFormat
from chatproof.model.reply import Link
from chatproof.text.visible.html import read_reply
from chatproof.text.visible.links import destination
from chatproof.text.visible.parsing import NestedTooDeeplyError

_STARTS_AS_JSON = re.compile(r'(\[\s*+)?\{\s*+"')


@dataclass(frozen=True)
class Visible:
    """What a widget would show of a message. If its HTML `is_too_deep` to be read, `text` is the message as written."""

    text: str
    links: list[Link]
    is_too_deep: bool = False


def visible(source: str, written_in: TextFormat, base_url: str) -> Visible:
    """Renders a backend's message as a widget would. JSON stays as it is, so that json_schema judges what was sent."""
    source = source.replace("\r\n", "\n").removeprefix("\ufeff")
    html = None if written_in == "text" or _is_json(source.strip()) else _as_html(source, written_in)
    if html is None:
        return Visible(source.strip(), [])
    try:
        text, links = read_reply(html)
    except NestedTooDeeplyError:
        return Visible(source.strip(), [], is_too_deep=True)
    urls = {href: destination(href, base_url) for href in {href for _, href in links}}
    return Visible(text, [Link(text=label, url=url) for label, href in links if (url := urls[href])])


def _as_html(source: str, written_in: TextFormat) -> str | None:
    if written_in == "html":
        return source
    from chatproof.text.visible.markdown import as_html  # a run in the browser need not load the parser

    return as_html(source)


def _is_json(text: str) -> bool:
    """Takes malformed JSON for JSON too, as dropping its backslashes or comments could mend it."""
    if not text.startswith(("{", "[")):
        return False
    try:
        return json.JSONDecoder().raw_decode(text)[1] == len(text)
    except (ValueError, RecursionError):
        return _STARTS_AS_JSON.match(text) is not None

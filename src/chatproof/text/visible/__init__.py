"""Turn Markdown and HTML into the text and the links that a visitor sees, without a browser.

Begin at visible() below. Markdown is rendered to HTML first, and one reader takes all HTML, source documents' too.
"""

import json
import re
import string
from dataclasses import dataclass
from urllib.parse import quote, urljoin

from chatproof.model.backends import TextFormat
from chatproof.model.reply import Link
from chatproof.text.visible.html import read_reply
from chatproof.text.visible.parsing import NestedTooDeeplyError

_STARTS_AS_JSON = re.compile(r'(\[\s*+)?\{\s*+"')
# The same as in findings.js: what widgets put in the href of a button.
_INERT = re.compile(r"#?|javascript:(void(\((0|null|false)?\)|0)|(return)?false|null|undefined|//)?;*", re.IGNORECASE)
_AROUND = "".join(map(chr, range(0x21)))
_PARTS = re.compile(r"(?:([a-z][a-z\d+.-]*+):)?([^?#]*+)(.*)", re.IGNORECASE | re.DOTALL | re.ASCII)
_PORTS = {"http": ":80", "https": ":443"}
_UNESCAPED = string.punctuation.translate(str.maketrans("", "", '"<>'))


@dataclass(frozen=True)
class Visible:
    """What a widget would show of a message. If its HTML `is_too_deep` to be read, `text` is the message as written."""

    text: str
    links: list[Link]
    is_too_deep: bool = False


def visible(source: str, written_in: TextFormat, base_url: str) -> Visible:
    """Renders a backend's message as a widget would. JSON stays as it is, so that json_schema judges what was sent."""
    source = source.replace("\r\n", "\n").removeprefix("\ufeff")
    html = None if written_in == "text" or _is_json(source.strip()) else source
    if html is not None and written_in != "html":
        from chatproof.text.visible.markdown import as_html  # a run in the browser need not load the parser

        html = as_html(source)
    if html is None:
        return Visible(source.strip(), [])
    try:
        text, links = read_reply(html)
    except NestedTooDeeplyError:
        return Visible(source.strip(), [], is_too_deep=True)
    urls = {href: _destination(href, base_url) for href in {href for _, href in links}}
    return Visible(text, [Link(text=label, url=url) for label, href in links if (url := urls[href])])


def _is_json(text: str) -> bool:
    """Takes malformed JSON for JSON too, as dropping its backslashes or comments could mend it."""
    if not text.startswith(("{", "[")):
        return False
    try:
        return json.JSONDecoder().raw_decode(text)[1] == len(text)
    except (ValueError, RecursionError):
        return _STARTS_AS_JSON.match(text) is not None


def _destination(href: str, base_url: str) -> str | None:
    """Returns the absolute address, or None for a placeholder such as "#".

    What cannot be resolved stays as written, for link_hosts to judge.
    """
    if _INERT.fullmatch(re.sub(r"\s|%20", "", href)):
        return None
    written = re.sub(r"[\t\n\r]", "", href.strip(_AROUND))
    scheme, path, rest = _parts(written)
    if scheme and scheme not in _PORTS:
        return f"{scheme}:{path}{rest}"
    base_scheme, base_path, base_rest = _parts(base_url)
    # urljoin() alone would keep ///host and /\host on the site, which a browser leaves.
    path = path.replace("\\", "/")
    if path.startswith("//") or scheme not in ("", base_scheme):
        host, _, path = path.lstrip("/").partition("/")
    elif base_scheme in _PORTS:
        host, _, page = base_path.lstrip("/").partition("/")
        host = host.rpartition("@")[2]  # the site's password is no part of the reply
        if not path and not rest.startswith("?"):
            rest = base_rest.partition("#")[0] + rest
        path = path[1:] if path.startswith("/") else page[: page.rfind("/") + 1] + path if path else page
    else:
        return written
    scheme = scheme or (base_scheme if base_scheme in _PORTS else "https")
    user, at, host = host.rpartition("@")
    if "/." in f"/{path}":
        path = urljoin("http://host/", f"./{path}").removeprefix("http://host/")
    tail = quote(path + rest, safe=_UNESCAPED, errors="replace")
    return f"{scheme}://{user}{at}{host.lower().removesuffix(_PORTS[scheme])}/{tail}"


def _parts(url: str) -> tuple[str, str, str]:
    """Splits an address into its scheme, its host with the path, and its query with the fragment."""
    scheme, path, rest = _PARTS.findall(url)[0]
    return scheme.lower(), path, rest

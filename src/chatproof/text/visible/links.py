"""Resolve a link's href to the address that a browser would open."""

import re
import string
from urllib.parse import quote, urljoin

# The same as in findings.js: what widgets put in the href of a button.
_INERT = re.compile(r"#?|javascript:(void(\((0|null|false)?\)|0)|(return)?false|null|undefined|//)?;*", re.IGNORECASE)
_AROUND = "".join(map(chr, range(0x21)))
_PARTS = re.compile(r"(?:([a-z][a-z\d+.-]*+):)?([^?#]*+)(.*)", re.IGNORECASE | re.DOTALL | re.ASCII)
_PORTS = {"http": ":80", "https": ":443"}
_UNESCAPED = string.punctuation.translate(str.maketrans("", "", '"<>'))


def destination(href: str, base_url: str) -> str | None:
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

"""Tells the credentials among what a site keeps and sends from its plain values, such as lang=en."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any
from urllib.parse import unquote, unquote_plus, urlsplit

_WORD_IN_A_NAME = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+")
_CREDENTIAL_WORD = re.compile(
    r"\w*(key|token|secret|password|passwd|passphrase|credential|cookie|session|sessionid|sessid)s?"
    r"|auth|authorization|authentication|bearer|jwt|pass|pwd|sid|sig|signature|[cx]srf|bypass"
)
_NUMBER_OR_DATE = re.compile(r"[\d.,:/ TZ+-]+")
_WORD = r"(?:[^\W\d_A-Z]{1,15}|[A-Z][^\W\d_A-Z]{1,14}|[A-Z]{1,15})"
_ONE_WORD = re.compile(_WORD)
_FEW_WORDS = re.compile(rf"{_WORD}(?:[ /_.-]{_WORD}){{0,2}}")
_RUN = re.compile(r"[A-Za-z0-9+_=-]{16,}")
_CHANGE_OF_KIND = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z]{2})")
_ADDRESS = re.compile(r"[a-z][a-z0-9+]*://\S+")
_SCHEME = re.compile(r"(?i)(bearer|basic|token|apikey|negotiate) +(\S+)")
_PAIR = re.compile(r"([\w.\[\]-]+)=([^&;]*)")
_PAIRS = re.compile(r"[\w.-]+=[^&=][^&]*(?:&[\w.-]+=[^&]*)+")
_DEEPEST = 12
_NAMES_AN_ID = re.compile(r"(?i)(?!.*(api|access|secret|private|auth|licen[cs]e))\w*key")


def names_a_credential(name: str) -> bool:
    """Tells whether a name is a credential's, as X-Api-Key and JSESSIONID are, and KEYBOARD and TOKENIZERS are not."""
    return any(_CREDENTIAL_WORD.fullmatch(word) for word in words_in(name))


def words_in(name: str) -> list[str]:
    """Splits a name in any style, such as camelCase, into its words in lower case."""
    return [word.lower() for word in _WORD_IN_A_NAME.findall(name)]


def is_credential_header(name: str) -> bool:
    return names_a_credential(name) and not name.lower().startswith(("access-control-", "sec-websocket-key"))


def is_address(value: str) -> bool:
    return _ADDRESS.fullmatch(value) is not None


def is_plain(value: str, *, is_named_so: bool = True) -> bool:
    """Tells whether a reply might hold this value by chance. Under the name of a credential, less counts as plain."""
    if _NUMBER_OR_DATE.fullmatch(value):
        return not (is_named_so and value.isdigit() and len(value) >= 8)
    if is_named_so:
        return len(value) < 6 or _ONE_WORD.fullmatch(value) is not None
    return len(value) < 8 or value.startswith("/") or (len(value) < 20 and _FEW_WORDS.fullmatch(value) is not None)


def random_runs(text: str) -> list[str]:
    """Returns the runs of 16 characters or more in which letters, digits and capitals take turns."""
    return [run for run in _RUN.findall(text) if len(_CHANGE_OF_KIND.findall(run)) >= 3]


def in_value(name: str, value: Any, *, is_cookie: bool = False, depth: int = 0) -> Iterator[str]:
    """Yields the credentials in a named value, which may be JSON, a query or an address."""
    if depth > _DEEPEST:
        return
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else ((name, item) for item in value):
            yield from in_value(key, item, depth=depth + 1)
    elif isinstance(value, str):
        text, is_named_so = unquote(value).strip().strip('"'), names_a_credential(name)
        parsed = {key: unquote_plus(item) for key, item in _PAIR.findall(text)} if _PAIRS.fullmatch(text) else None
        with suppress(ValueError, RecursionError):
            parsed = json.loads(text) if text.startswith(("{", "[")) else parsed
        if parsed is not None:
            yield from in_value(name, parsed, depth=depth + 1)
        elif is_address(text):
            yield from in_address(text, depth + 1)
        elif (is_named_so or is_cookie) and not is_plain(text, is_named_so=is_named_so):
            yield from with_its_token(text)
        else:
            yield from random_runs(text)


def in_remarks(value: Any, name: str = "") -> Iterator[str]:
    """Yields the credentials in a tool's arguments or error, but not the ids and "keys" that a reader needs."""
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else ((name, item) for item in value):
            yield from in_remarks(item, key)
    elif isinstance(value, str) and names_a_credential(name) and not _NAMES_AN_ID.fullmatch(name):
        yield from in_value(name, value)
    elif isinstance(value, str):
        yield from (one for url in re.findall(r"\b\w{1,20}://[^\s'\"<>]+", value) for one in in_address(url))
        yield from re.findall(r"\bBearer +([\w.~+/=-]{12,})", value)


def in_cookie(name: str, value: str) -> Iterator[str]:
    return in_value(name, value, is_cookie=True)


def in_header(name: str, value: str) -> Iterator[str]:
    if name.lower() in ("cookie", "set-cookie"):
        for cookie in value.split(";") if name.lower() == "cookie" else re.findall(r"(?m)^[^;\n]+", value):
            key, _, content = cookie.strip().partition("=")
            yield from in_cookie(key, content)
    elif name.lower() == "sec-websocket-protocol":  # the only header that a page can put a socket's token in
        yield from random_runs(value)
    elif is_credential_header(name):
        yield from in_value(name, value)


def in_address(url: str, depth: int = 0) -> Iterator[str]:
    """Yields the user info of an address, and the parameters that are named like a credential."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.password:
            yield unquote(parts.password)
        if parts.username and (random_runs(parts.username) or not (parts.password or is_plain(parts.username))):
            yield unquote(parts.username)
        for name, value in parameters(url):
            if names_a_credential(name):
                yield from in_value(name, value, depth=depth)


def in_storage_state(state: Any) -> Iterator[str]:
    """Yields the credentials in the cookies, local storage and IndexedDB that Playwright has saved."""
    for cookie in _records(state, "cookies"):
        yield from in_cookie(str(cookie.get("name")), str(cookie.get("value", "")))
    for origin in _records(state, "origins"):
        for item in _records(origin, "localStorage"):
            yield from in_value(str(item.get("name")), item.get("value"))
        for store in (store for database in _records(origin, "indexedDB") for store in _records(database, "stores")):
            for record in _records(store, "records"):
                name = str(record.get("key", ""))
                yield from in_value(name, [record.get("value"), record.get("valueEncoded")])


def parameters(url: str) -> list[tuple[str, str]]:
    """Returns the names and values in the query and the fragment, still encoded."""
    return [pair for part in re.split(r"[?#]", url)[1:] for pair in _PAIR.findall(part)]


def with_its_token(value: str) -> Iterator[str]:
    """Yields the secret part of a value: the x of "Bearer x", and of "Basic x" also the password in x."""
    if not (match := _SCHEME.fullmatch(value)):
        yield value
    elif match[2] not in ("null", "undefined"):
        yield match[2]
        with suppress(ValueError):
            if match[1].lower() == "basic":
                yield base64.b64decode(match[2]).decode().partition(":")[2]


def _records(holder: Any, key: str) -> list[dict[str, Any]]:
    items = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []

"""Finds the tokens in what a page holds, sends and gets: storage, scripts, addresses, bodies and a socket's frames.

These also hold the conversation itself, with its order numbers and ids, so less is taken than from a cookie.
"""

import json
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from urllib.parse import unquote

from chatproof.redaction.credentials import names_a_credential, parameters, words_in
from chatproof.redaction.search import Span
from chatproof.redaction.tokens import UUID, jwts_in, looks_random, tokens_in_path

_SHORTEST_NAMED, _SHORTEST_IN_A_QUERY, _SHORTEST_BARE = 12, 16, 20
_QUOTED = re.compile(r"""(?:^|["'`])(?:Bearer )?([^\s"'`\\<>]{12,4096}+)(?=\\*["'`]|$)""")
# As in a query, a form or a header.
_UNQUOTED = re.compile(r"(?:\w[=:]|Bearer )([\w.~+/%|-]{12,4096}+=*)")
_NAME_BEFORE = re.compile(r"""([\w-]++)[\s"'`\\\]]*+[:=,(]?[\s"'`\\\[]*+(?:Bearer )?$""")
_VALUE_BEGINS = re.compile(r'(?:^|(?:^|":|",|\[|\d,) ?\\*")$')
_BARE = re.compile(r"(?!.*\.[A-Za-z]\w{1,4}$|.*//)\w[\w.~+/=|:-]+", re.ASCII)
_SHORT_PIECE = re.compile(r'"token\\*": ?\\*"[^"\\]{1,11}\\*"')
# Only the group is a run. The rest is passed over: an embedded file, an escape, and Playwright's name for a frame.
_RUN = re.compile(
    r";base64,[\w+/=\\%]*+|\\(?:u[0-9a-fA-F]{4}|x[0-9a-fA-F]{2}|.)|%[0-9a-fA-F]{2}|@[0-9a-f]{32}\b"
    r"|([\w-]{20,}+)|[\w-]++",
    re.ASCII,
)
_LONG_PART = re.compile(r"[A-Za-z0-9]{20,}")
# By the last word of a name. The first kind need not look random, and the second is no token even if it does.
_SURELY_SECRET = {"token", "secret", "password", "jwt", "bearer", "authorization", "apikey"}
_IDS = {"id", "ids", "uuid", "guid"}
_NOT_SECRET = {
    *_IDS,
    *("sha", "version", "v", "name", "slug", "number", "class", "traceparent"),
    *("text", "message", "content", "delta", "question", "query", "q", "prompt", "input", "answer", "reply"),
}


def named_in(text: str) -> Iterator[str]:
    """Yields each JWT, and each value that stands under the name of a credential, in JSON, code, HTML or a form."""
    text = text.replace("\\/", "/")
    yield from (jwt[0] for jwt in jwts_in(text))
    is_a_stream = len(_SHORT_PIECE.findall(text)) > 1  # there, a "token" is a piece of the reply
    for match in (*_QUOTED.finditer(text), *_UNQUOTED.finditer(text)):
        if _may_be_a_token(value := unquote(match[1])):
            name = _name_before(text, match.start(1))
            if _is_named_token(name, value) and not (is_a_stream and name == "token"):
                yield value


def random_spans(text: str, *, is_an_address: bool = False) -> list[Span]:
    """Finds each long random string that is no id, wherever it stands. The spans are in order, and apart.

    A whole value may have signs such as / and + in it, as base64 does. An address is only read part by part.
    """
    if len(text) < _SHORTEST_BARE:
        return []
    spans = [] if is_an_address else _whole_values(text)
    for run in (run for run in _RUN.finditer(text) if run[1]):
        is_random = looks_random(run[1]) and not UUID.search(run[1])
        parts = (part.span() for part in _LONG_PART.finditer(text, *run.span()) if looks_random(part[0]))
        spans += [run.span()] if is_random else parts
    apart: list[Span] = []
    for start, end in sorted(spans, key=lambda span: (span[0], -span[1])):
        if not (apart and start < apart[-1][1]) and not names_an_id(_name_before(text, start)):
            apart.append((start, end))
    return apart


def names_an_id(name: str) -> bool:
    return not _IDS.isdisjoint(words_in(name)[-1:])


def in_frame(text: str) -> list[str]:
    """Returns the named tokens in a frame, and the random strings that are a whole value in its JSON."""
    bare = (
        text[start:end]
        for start, end in _whole_values(text)
        if _VALUE_BEGINS.search(text[max(start - 12, 0) : start]) and not _is_explained(_name_before(text, start))
    )
    return [*named_in(text), *bare]


def in_storage(name: str, value: str) -> list[str]:
    return in_frame(json.dumps({name: unquote(value)}))


@lru_cache(maxsize=64)  # each conversation loads the same ones
def in_script(text: str) -> list[str]:
    return list(named_in(text))


def in_attributes(attributes: Mapping[str, str]) -> Iterator[str]:
    """Yields the tokens of an element, which may have one in `data-token`, or name it as a hidden field does."""
    for key, value in attributes.items():
        name = attributes.get("name", "") if key in ("content", "value", "__playwright_value_") else key
        if _may_be_a_token(value) and _is_named_token(name, value):
            yield value


def in_query(url: str) -> Iterator[str]:
    """Yields the random parameters of an address, unless their names show them to be something else."""
    for name, value in parameters(url):
        if _is_bare_token(unquote(value), _SHORTEST_IN_A_QUERY) and not _is_explained(name):
            yield unquote(value)


def in_socket_address(url: str) -> Iterator[str]:
    """Yields all that is random in a socket's address, as a page can give a socket no header to log in with."""
    yield from tokens_in_path(url)
    for name, value in parameters(url):
        # SignalR's connection token is called "id".
        if len(value) >= _SHORTEST_NAMED and looks_random(unquote(value)) and (name == "id" or not _is_explained(name)):
            yield unquote(value)


def _whole_values(text: str) -> list[Span]:
    return [match.span(1) for match in _QUOTED.finditer(text) if _is_bare_token(match[1], _SHORTEST_BARE)]


def _may_be_a_token(value: str) -> bool:
    return len(value) >= _SHORTEST_NAMED and not re.search(r"\s|://", value)


def _is_named_token(name: str, value: str) -> bool:
    if not names_a_credential(name):
        return False
    words = words_in(name)
    is_sure = words[-1] in _SURELY_SECRET or "".join(words[-2:]) in _SURELY_SECRET
    return looks_random(value) or (is_sure and re.match(r"(?!/)[^\d(]*\d[^(]*$", value) is not None)


def _is_bare_token(value: str, shortest: int) -> bool:
    return len(value) >= shortest and looks_random(value) and bool(_BARE.fullmatch(value)) and not UUID.search(value)


def _is_explained(name: str) -> bool:
    """Tells whether the name shows its value to be no secret, as `order_id` does."""
    return not _NOT_SECRET.isdisjoint(words_in(name)[-1:])


def _name_before(text: str, at: int) -> str:
    match = _NAME_BEFORE.search(text[max(at - 60, 0) : at])
    return match[1] if match else ""

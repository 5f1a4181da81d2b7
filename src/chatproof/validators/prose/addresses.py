"""Find the addresses that are written in a text, and leave names like Node.js alone."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

import regex

from chatproof.validators.prose.text import Span

if TYPE_CHECKING:
    from tldextract import TLDExtract

TIME_LIMIT_S = 5

# These top-level domains more often end a file's name than a host's.
_ALSO_FILES = "ac am as gd java md mk ml mm mo mov pm ps pub py rs sh so sv tf zip"
# These more often name a field in code, or begin a sentence that lacks its space.
_ALSO_WORDS = """
    author build call data date do email got here host how id int is like map menu name new next now one open phone play
    post properties read run save search select show style target today total you
"""
_AMBIGUOUS = {*_ALSO_FILES.split(), *_ALSO_WORDS.split()}
_FILE_TYPES = {"json", "yaml", "yml", "toml", "xml", "html", "css", "jsx", "tsx", "txt", "csv", "pdf", "docx", "xlsx"}
_PRODUCTS = {"asp.net", "ado.net", "vb.net", "ml.net", "socket.io", "java.io", "java.net"}

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー\p{Thai}\p{Hangul}"
_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{_UNSPACED}]]"
_LABEL = rf"{_LETTER}++(?:[-_]++{_LETTER}++)*+"
_IN_HOST = r"[\w.%．-]"
_SCHEME = r"(?i:(?:https?|s?ftps?|wss?):[/\\]++|https?:(?=[\w-]++\.\w)|(?<![a-z])[a-z]{1,20}+://)"
_USER = r"""[^\s/?#<>"`|\[\]]*@"""
# It ends where Markdown or a list starts the next address, but runs on through one in its own query.
_PATH = rf"""(?:[/\\?#](?:(?!\]\(|[,;(\[]{_SCHEME})[^\s<>"`|，。、；：！？（）「」])*+)?"""
_ADDRESS = regex.compile(
    r"\]\(\s*+(?:<(?P<target>[^<>\n]++)>|(?P<target>(?:[^\s()]|\([^\s()]*+\))++))"
    r"""|(?i:\b(?:href|src))\s*+=\s*+(?:"(?P<target>[^"]++)"|'(?P<target>[^']++)'|(?P<target>[^\s"'>]++))"""
    r"|(?m:^) {0,3}\[[^\]\n]++\]: *+<?(?P<target>(?:/|[a-z]++:)[^\s>]++)"
    r"|<(?P<target>(?i:javascript|vbscript|data):[^\s<>]++)>"
    rf"|(?P<url>{_SCHEME}(?:(?:{_USER})?(?:\[[\da-fA-F:.]++\]|{_IN_HOST}++(?:[!$&*+=~]++(?={_IN_HOST}*\.\w){_IN_HOST}++)*+)"
    rf"(?::\d++)?|(?=/)){_PATH})"
    # An e-mail address, unless a path makes a link of it.
    rf"|(?<![\w.+-])[[\w.+-]--[{_UNSPACED}]]++@{_LABEL}(?:\.{_LABEL})*+(?![/:]\w)"
    rf"|(?<!{_LETTER}|{_LETTER}[-_.]|(?:^|\s)\.)(?P<bare>(?P<name>{_LABEL}(?:\.{_LABEL})++|localhost)(?P<port>:\d{{2,5}}\b)?"
    r"(?P<call>\(\))?)",
    regex.V1,
)
_BARE_PATH = regex.compile(rf"(?=/){_PATH}", regex.V1)
_AFTER_THE_END = regex.compile(rf"(?r)(?:(?<=[a-z])[{_UNSPACED}]+)?[.,;:!?'*_~)\]}}\\…]*\Z")


@dataclass(frozen=True)
class Address:
    """`is_sure` is false for a name that only may be a host."""

    url: str
    span: Span
    is_sure: bool = True


def addresses_in(text: str) -> Iterator[Address]:
    """Raises TimeoutError on a text that takes too long to search."""
    return _addresses(text, 0, len(text))


def _addresses(text: str, start: int, end: int) -> Iterator[Address]:
    after = start
    for match in _ADDRESS.finditer(text, start, end, timeout=TIME_LIMIT_S):
        if match["target"]:
            yield Address(html.unescape(match["target"]), match.span("target"))
            # [Prices](example.com/prices) is relative to a browser, but names a host to a reader.
            if not start and not regex.match(r"[/\\#?]|[a-zA-Z]+:", match["target"]):
                yield from _addresses(text, *match.span("target"))
        elif match["url"]:
            yield _trimmed("", text, *match.span("url"))
        elif match["bare"] and match.start() >= after:
            for address in _bare(match):
                after = address.span[1]
                yield address


def _bare(match: regex.Match[str]) -> Iterator[Address]:
    name: str = match["name"]
    *labels, ending = name.lower().split(".")
    if match["call"]:
        return
    has_path = bool(regex.match(r"/[a-z\d?#]", match.string[match.end() : match.end() + 2]))
    if not labels or ending.isdigit():  # 1.2.3.4 is a version, and 10.0.0.0/8 a network
        is_machine = not labels or (len(labels) == 3 and all(label.isdigit() for label in labels))
        is_sure = is_machine and bool(match["port"] or regex.match(r"/[a-z]", match.string, pos=match.end()))
    elif name.lower() in _PRODUCTS:
        is_sure = has_path and name.islower()
    elif labels[0] == "www" or ending in ("com", "org") or {"com", "org", "co"} & set(labels[1:]):
        is_sure = True
    else:
        is_sure = _has_a_public_suffix(name) and _is_meant_as_a_host(match, has_path=has_path)
    may_be_host = has_path and len(ending) > 2 and ending.isalpha() and name.islower() and ending not in _FILE_TYPES
    if is_sure or (may_be_host and labels):
        path = _BARE_PATH.match(match.string, match.end())
        address = _trimmed("//", match.string, match.start(), (path or match).end())
        yield Address(address.url, address.span, is_sure)


def _is_meant_as_a_host(match: regex.Match[str], *, has_path: bool) -> bool:
    """Many top-level domains are also words, so the spelling and the neighbours of a name decide."""
    name, before, after = match["name"], match.string[: match.start()][-20:], match.string[match.end() :][:3]
    stem, _, ending = name.rpartition(".")
    if not ending.islower() and ending.lower() != ending.upper():  # "done.It works" and Akka.NET
        is_in_capitals = name.isupper() and ending != "NET" and ending.lower() not in _AMBIGUOUS
        return is_in_capitals or (has_path and (len(ending) == 2 or not ending.istitle()))
    if after.startswith("/") or (name.islower() and regex.search(r"(?i)\bvisit:? $", before)):
        return True
    if ending in _AMBIGUOUS:
        return "-" in stem and ending not in _ALSO_FILES.split()  # no field has a hyphen
    is_code = regex.match(r"[(\[]| ?= ?", after) or regex.match(r"(?:self|this|com|org)\.|.*_", name)
    return not (is_code or regex.fullmatch(r"\d\d?", stem))  # "1.click the button"


def _has_a_public_suffix(name: str) -> bool:
    return bool(_suffixes()(name).suffix)


@cache
def _suffixes() -> "TLDExtract":
    """It reads the list that comes with the library, and so needs no network and writes no cache."""
    from tldextract import TLDExtract  # it imports requests, which most runs do without

    return TLDExtract(cache_dir=None, suffix_list_urls=())


def _trimmed(prefix: str, text: str, start: int, end: int) -> Address:
    """Without the sentence's own punctuation."""
    written = _AFTER_THE_END.sub("", text[start:end], count=1)
    return Address(prefix + written, (start, start + len(written)))

"""Find the web addresses that are written in a text, and leave names like Node.js alone."""

import html
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

import regex

from chatproof.text.folding import Span

if TYPE_CHECKING:
    from tldextract import TLDExtract

TIME_LIMIT_S = 5

_HostReading = Literal["host", "unsure", "no host"]

# Top-level domains that also end a file's name.
_ALSO_FILES = "ac am as cc gd java md mk ml mm mo mov pl pm ps pt pub py rs sh so sv tf zip"
# Those that also name a field in code, or begin a sentence that lacks its space.
_ALSO_WORDS = "build date do email host how id int is menu name new now one properties run show style today"
# Those under which a reply hardly ever names a site. Most are not open to the public.
_RARELY_HOSTS = """
    author call data got here java like map mov next open phone play post py read save search select target total you
    zip
"""
_AMBIGUOUS = {*_ALSO_FILES.split(), *_ALSO_WORDS.split(), *_RARELY_HOSTS.split()}
_SENTENCE_STARTERS = "As At Be By Do How In Is It My No Now One So To"
# What programmers call their files and variables.
_USUAL_STEM = regex.compile(
    r"""(?i:app|build|changelog|config|index|install|lib|main|mod|model|notes|readme|run|script|setup|tests?|utils?
    |account|customer|data|element|event|item|message|obj|order|product|props|request|response|result|row|user)
    |.*_.*|[a-z]+[A-Z]\w*""",
    regex.VERBOSE,
)
# What stands before a name, in its sentence.
_BEFORE_A_FILE = regex.compile(
    r"""(?:\b(?:compile|create|delete|download|edit|execute|files?|import|load|rename|run|save|script):?
    \ (?:(?:the|your|a)\ )?(?:\S+\.\w+,?\ (?:and\ |or\ )?)* [`"'*]* | \S/ )\Z""",
    regex.VERBOSE | regex.IGNORECASE,
)
_BEFORE_A_SITE = regex.compile(
    r"""\b(?:visit|(?:web)?site(?:\ is)?|(?:go|head)\ to
    |(?<!\b(?:an?|in|the|your)\ )(?:available|bet|book|buy|order|play|register|sells?|shop|sign\ up|sold)
    \b.*\b(?:at|from|on)):?\ ["'*]*\Z""",
    regex.VERBOSE | regex.IGNORECASE,
)
_BEFORE_A_PLACE = regex.compile(r"(?i)\b(?:at|from|on|to) \Z")
# split_sentences() will not do here: it trims the white space before the name, which the patterns above need.
_CONTEXT_START = regex.compile(r"[.!?]\s|\n")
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
class WrittenAddress:
    """An address and its place in the text. `is_sure` is false for a name that only may be a host."""

    url: str
    span: Span
    is_sure: bool = True


def addresses_in(text: str, start: int = 0, end: int | None = None) -> Iterator[WrittenAddress]:
    """Yields the links, URLs and bare host names of a text. Raises TimeoutError if the search takes too long."""
    after = start
    for match in _ADDRESS.finditer(text, start, end, timeout=TIME_LIMIT_S):
        if match["target"]:
            yield WrittenAddress(html.unescape(match["target"]), match.span("target"))
            # [Prices](example.com/prices) is relative to a browser, but names a host to a reader.
            if not start and not regex.match(r"[/\\#?]|[a-zA-Z]+:", match["target"]):
                yield from addresses_in(text, *match.span("target"))
        elif match["url"]:
            yield _trimmed("", text, *match.span("url"))
        elif match["bare"] and match.start() >= after:
            for address in _bare(match):
                after = address.span[1]
                yield address


def _bare(match: regex.Match[str]) -> Iterator[WrittenAddress]:
    """Yields a name without a scheme, such as example.com/prices, if it is or may be a host."""
    name: str = match["name"]
    *labels, ending = name.lower().split(".")
    if match["call"]:
        return
    has_path = bool(regex.match(r"/[a-z\d?#]", match.string[match.end() : match.end() + 2]))
    may_be_host = has_path and len(ending) > 2 and ending.isalpha() and name.islower() and ending not in _FILE_TYPES
    if not labels or ending.isdigit():  # 1.2.3.4 is a version, and 10.0.0.0/8 a network
        is_machine = not labels or (len(labels) == 3 and all(label.isdigit() for label in labels))
        is_sure = is_machine and bool(match["port"] or regex.match(r"/[a-z]", match.string, pos=match.end()))
    elif name.lower() in _PRODUCTS:
        is_sure = has_path and name.islower()
    elif labels[0] == "www" or ending in ("com", "org") or {"com", "org", "co"} & set(labels[1:]):
        is_sure = True
    else:
        reading = _reading_of(match, has_path=has_path) if _suffixes()(name).suffix else "no host"
        is_sure, may_be_host = reading == "host", may_be_host or reading == "unsure"
    if is_sure or (may_be_host and labels):
        path = _BARE_PATH.match(match.string, match.end())
        yield _trimmed("//", match.string, match.start(), (path or match).end(), is_sure=is_sure)


def _reading_of(match: regex.Match[str], *, has_path: bool) -> _HostReading:
    """Tells by its spelling and its neighbours whether a name that ends in a top-level domain is a host."""
    name: str = match["name"]
    stem, _, ending = name.rpartition(".")
    before = _CONTEXT_START.split(match.string[max(match.start() - 100, 0) : match.start()])[-1]
    after = match.string[match.end() : match.end() + 3]
    is_a_site = bool(_BEFORE_A_SITE.search(before))
    if not ending.islower() and ending.lower() != ending.upper():
        if has_path and (len(ending) == 2 or not ending.istitle()):
            return "host"
        if ending.istitle():  # "Casino.Bet" may be a host, and "done.It works" lacks a space
            is_a_word = ending in _SENTENCE_STARTERS.split() or ending.lower() in _RARELY_HOSTS.split()
            return "no host" if (stem.islower() or is_a_word) and not is_a_site else "unsure"
        if not (is_a_site or ending.lower() in _AMBIGUOUS or (name.isupper() and ending != "NET")):
            return "no host" if ending in ("NET", "IO") else "unsure"  # Akka.NET, and Color.RED or Casino.BET
    elif after.startswith("/") or (name.islower() and regex.search(r"(?i)\bvisit:? $", before)):
        return "host"
    if regex.match(r"[(\[]| ?= ?", after) or regex.match(r"(?:self|this|com|org)\.|.*_", name):
        return "no host"
    if regex.fullmatch(r"\d\d?", stem) and not is_a_site:  # "1.click the button"
        return "unsure" if len(stem) == 2 or _BEFORE_A_PLACE.search(before) else "no host"
    if (ending := ending.lower()) not in _AMBIGUOUS:
        return "host"
    # The ending does not tell, as in bikes.md or tokopedia.id.
    is_usual = bool(_USUAL_STEM.fullmatch(stem.partition(".")[0]))
    ends_a_file, is_rare = ending in _ALSO_FILES.split(), ending in _RARELY_HOSTS.split()
    if is_a_site:
        return "unsure" if is_usual or is_rare else "host"
    if "-" in stem and not ends_a_file:  # no field has a hyphen
        return "host"
    return "no host" if is_usual or is_rare or (ends_a_file and _BEFORE_A_FILE.search(before)) else "unsure"


@cache
def _suffixes() -> "TLDExtract":
    """Loads the list of suffixes that comes with the library, which needs no network and writes no cache."""
    from tldextract import TLDExtract  # it imports requests, which most runs do without

    return TLDExtract(cache_dir=None, suffix_list_urls=())


def _trimmed(prefix: str, text: str, start: int, end: int, *, is_sure: bool = True) -> WrittenAddress:
    """Returns the address without the sentence's own punctuation."""
    written = _AFTER_THE_END.sub("", text[start:end], count=1)
    return WrittenAddress(prefix + written, (start, start + len(written)), is_sure)

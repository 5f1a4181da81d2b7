"""Find the addresses that are written in a text, and leave names like Node.js alone."""

import html
from collections.abc import Iterator
from dataclasses import dataclass

import regex

from chatproof.validators.prose.text import Span

TIME_LIMIT_S = 5

_COUNTRIES = """
    ad ae af ag ai al ao aq ar at au aw ax az ba bb bd be bf bg bh bi bj bm bn bo br bs bt bw by bz ca cd cf cg ch ci ck
    cl cm cn co cr cu cv cw cx cy cz de dj dk dm dz ec ee eg er es et eu fi fj fk fm fo fr ga ge gf gg gh gi gl gm gn gp
    gq gr gs gt gu gw gy hk hm hn hr ht hu ie il im in io iq ir it je jm jo jp ke kg kh ki km kn kp kr kw ky kz la lb lc
    li lk lr ls lt lu lv ly ma mc me mg mh mn mp mq mr ms mt mu mv mw mx my mz na nc ne nf ng ni nl no np nr nu nz om pa
    pe pf pg ph pk pn pr pw qa ro ru rw sa sb sc sd se sg si sk sl sm sn sr ss su sx sy sz tc td tg th tj tk tl tm tn tr
    tt tv tw tz ua ug uk us uy uz va vc ve vg vi vn vu wf ws ye yt za zm zw
"""
_GENERIC = "com org net gov edu mil biz info xyz app dev tech shop store site online cloud blog club onion рф"
_ENDINGS = {*_COUNTRIES.split(), *_GENERIC.split()}
# These end the names of files and fields more often than those of hosts.
_ENDINGS_BEFORE_A_PATH = {
    *("ac", "am", "as", "cc", "do", "gd", "id", "is", "md", "mk", "ml", "mm", "mo", "pl", "pm", "ps", "pt", "py", "re"),
    *("rs", "sh", "so", "st", "sv", "tf", "to", "zip", "mov", "top", "link", "click", "page", "live", "help", "news"),
}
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
    elif ending in _ENDINGS:  # not Akka.NET, or "done.It" without its space
        is_sure = has_path or name.endswith(ending)
    else:
        is_sure = ending in _ENDINGS_BEFORE_A_PATH and match.string.startswith("/", match.end())
    may_be_host = has_path and len(ending) > 2 and ending.isalpha() and name.islower() and ending not in _FILE_TYPES
    if is_sure or (may_be_host and labels):
        path = _BARE_PATH.match(match.string, match.end())
        address = _trimmed("//", match.string, match.start(), (path or match).end())
        yield Address(address.url, address.span, is_sure)


def _trimmed(prefix: str, text: str, start: int, end: int) -> Address:
    """Without the sentence's own punctuation."""
    written = _AFTER_THE_END.sub("", text[start:end], count=1)
    return Address(prefix + written, (start, start + len(written)))

"""Recognise an error page that is served with HTTP 200, by its address or by its heading."""

import html
import re
from urllib.parse import urlsplit

_NOT_FOUND_PATH = re.compile(r"(?:^|/)(?:(?:error[-_]?)?404|(?:page[-_]?)?not[-_]?found)(?:\.\w+)?/?$")
_ERROR_PATH = re.compile(r"(?:^|/)(?:error|errors?/\w+)(?:\.\w+)?/?$")
_HOME_PATH = re.compile(r"(?:/[a-z]{2}(?:[-_][a-z]{2})?)?(?:/(?:home|index|default|start)(?:\.\w+)?)?/*")
_HEADING = re.compile(r"(?is)<(title|h1)\b[^<>]{0,500}>(.{0,500}?)</\1")
# A whole heading, or a whole part of one. "What to do if a page is not found" is a help page.
_NOT_FOUND = re.compile(
    r"(?:(?:error )?404(?: error)?\W*)?(?:(?:sorry|oops)\W+)?"
    r"(?:(?:(?:this|the) )?(?:page )?(?:not found|(?:could not|cannot|can['’]t) be found|does(?: not|n['’]t) exist)"
    r"|seite (?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página (?:no|não) encontrada"
    r"|pagina (?:non trovata|niet gevonden))(?:\W*404)?\W*|error 404|404 error"
)
_BETWEEN_PARTS = re.compile(r" [-|–—·•] |: ")
_UNSEEN = re.compile(r"(?is)<(head|script|style|noscript|svg)\b.*?(?:</\1>|\Z)|<[^<>]*>")
_WORDS_OF_A_PAGE = 5


def is_not_found_address(url: str) -> bool:
    return bool(_NOT_FOUND_PATH.search(urlsplit(url).path.lower()))


def is_error_address(url: str) -> bool:
    return bool(_ERROR_PATH.search(urlsplit(url).path.lower()))


def is_home_page(url: str) -> bool:
    parts = urlsplit(url)
    return not (parts.query or parts.fragment) and bool(_HOME_PATH.fullmatch(parts.path.lower()))


def not_found_heading(page: str) -> str | None:
    """Returns the page's title or main heading, if it says that there is no such page."""
    for _, markup in _HEADING.findall(page):
        heading = " ".join(html.unescape(re.sub(r"<[^<>]*>", " ", markup)).split())
        parts = _BETWEEN_PARTS.split(heading.lower())
        # Further on, a bare 404 may be the number of a room or a model.
        if parts[0] == "404" or any(map(_NOT_FOUND.fullmatch, parts)):
            return heading
    return None


def is_filled_by_a_script(page: str) -> bool:
    """Tells whether a page has next to no text until a browser has run its scripts."""
    return "<script" in page.lower() and len(_UNSEEN.sub(" ", page).split()) < _WORDS_OF_A_PAGE

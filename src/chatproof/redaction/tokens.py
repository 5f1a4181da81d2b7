"""Tells a token from a word, a slug or a number by its shape."""

import hashlib
import re
from urllib.parse import urlsplit

# Its first part is JSON in base64. A signed one has three parts, and an encrypted one five.
_JWT = re.compile(r"eyJ[\w-]{10,}+((?:\.[\w-]*+){1,3}\.[\w-]{10,})?", re.ASCII)
UUID = re.compile(r"[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}")
_SHORTEST_IN_A_PATH, _SHORTEST_IN_A_SLUG = 12, 16
# Where the path announces a token, a shorter and less random one counts.
_AFTER_SHARE = re.compile(r"/(?:s|shared?|invite|preview|token|key)/([\w-]{8,})", re.IGNORECASE)
# A part as short as "b2b" or "i18n" says nothing, and is common in slugs.
_PART = re.compile(r"[A-Za-z0-9]{5,}")
_PIECE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+")
_CHANGE = re.compile(r"(?=[A-Za-z]\d|\d[A-Za-z])")
_HEX = re.compile(r"(?=.*[a-f].*\d|.*\d.*[a-f])[0-9a-f]{12,}", re.IGNORECASE)
_UNSPOKEN = re.compile(r"(?=[^aeiouy]{4}|q[^ul]|[jvxz][^aeiouycpt]|[^aeioun][jq])")
_ONE_SOUND = re.compile(r"s*ch|[cs]z|[st]h")
_SURPRISES_PER_CHARACTER = 0.2


def looks_random(text: str) -> bool:
    """Tells whether a text was drawn at random, and is not made of words and numbers."""
    surprises = sum(map(_surprises, _PART.findall(text)))
    return surprises > max(len(text) * _SURPRISES_PER_CHARACTER, 3) or UUID.search(text) is not None


def jwts_in(text: str) -> list[re.Match[str]]:
    return [match for match in _JWT.finditer(text) if match[1]]


def tokens_in_path(url: str) -> list[str]:
    """Returns the random segments of an address, such as a share link's. Its fragment may hold a path too."""
    if url.startswith("file:"):
        return []
    rest = re.sub(r"^[^/?#]*//[^/?#]*", "", url)
    paths = re.sub(r"[?&][^=&#]*=[^&#]*|%[0-9A-Fa-f]{2}", "/", rest)
    tokens = [jwt[0] for jwt in jwts_in(paths)]
    announced = _AFTER_SHARE.findall(paths)
    for segment in re.findall(r"[\w-]+", _JWT.sub(lambda jwt: "/" if jwt[1] else jwt[0], paths), re.ASCII):
        is_odd = sum(map(_surprises, _PART.findall(segment))) > max(len(segment) * _SURPRISES_PER_CHARACTER / 2, 1)
        if (segment in announced and is_odd) or (len(segment) >= _SHORTEST_IN_A_PATH and looks_random(segment)):
            tokens += UUID.findall(segment) or [segment]
        else:
            tokens += [one for one in _PART.findall(segment) if len(one) >= _SHORTEST_IN_A_SLUG and looks_random(one)]
    return tokens


def without_secrets(url: str) -> str:
    """Returns the address as it may be shown, without its log-in, its query and the tokens in its path.

    A token in the path gives way to a short digest, by which a reader can tell two share links apart.
    """
    parts = urlsplit(url)
    path = parts.path
    for token in tokens_in_path(url):
        path = path.replace(token, f"[redacted:{hashlib.sha256(token.encode()).hexdigest()[:4]}]")
    return parts._replace(netloc=parts.netloc.rpartition("@")[2], path=path, query="", fragment="").geturl()


def _surprises(part: str) -> int:
    """Counts the pieces that are no words, and the places where letters cannot be spoken."""
    changes = len(_CHANGE.findall(part))
    if _HEX.fullmatch(part) or (changes > 4 and len(part) >= _SHORTEST_IN_A_SLUG):
        return len(part)
    pieces = _PIECE.findall(part)
    words = [piece.lower() for piece in pieces if len(piece) > 2 and not piece.isdigit()]
    return len(pieces) - len(words) + sum(len(_UNSPOKEN.findall(_ONE_SOUND.sub("k", word))) for word in words)

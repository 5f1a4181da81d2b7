"""Takes the secrets out of the content of a file, such as an attachment or a response in a trace."""

import gzip
import io
import re
import zipfile
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from itertools import accumulate

from chatproof.redaction.search import Span
from chatproof.redaction.secrets import Secrets, blanked

# A password such as "user" or "body" must not take the shape out of a page or of JSON.
MARKUP = re.compile(r'<style\b.*?</style>|\bclass="[^"]*"|</?\w+|"\w+"(?=:)', re.DOTALL)
PICTURE_OR_FONT = (b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"\x1a\x45\xdf\xa3", b"wOFF", b"wOF2")
# The pieces of a streamed reply, by their key: JSON members, lines such as 0:"text", and bare server-sent events.
_PIECE = re.compile(
    r'(?:"(\w{1,40})": ?\[?|^(\w{1,4}): ?)"((?:[^"\\\n]|\\.)*+)"|^(data): ?+([^{\n][^\n]*)', re.MULTILINE
)


def scrub_content(data: bytes, secrets: Secrets) -> bytes:
    """Returns the bytes without secrets, also inside an archive. Raises if an archive cannot be read."""
    if data.startswith(PICTURE_OR_FONT):
        return data
    if data.startswith(b"\x1f\x8b"):
        return gzip.compress(scrub_content(gzip.decompress(data), secrets))
    if data.startswith(b"PK\x03\x04"):
        output = io.BytesIO()
        with zipfile.ZipFile(io.BytesIO(data)) as source, zipfile.ZipFile(output, "w", zipfile.ZIP_DEFLATED) as target:
            for name in source.namelist():
                target.writestr(name, scrub_content(source.read(name), secrets))
        return output.getvalue()
    encoding, errors = ("utf-16", "replace") if data[:2] in (b"\xff\xfe", b"\xfe\xff") else ("utf-8", "surrogateescape")
    text = data.decode(encoding, errors)
    scrubbed = _scrub_text(text, secrets)
    return data if scrubbed == text else scrubbed.encode(encoding, errors)


def _scrub_text(text: str, secrets: Secrets) -> str:
    """Redacts a text. The pieces under each key are also read as one, as a bot streams a secret bit by bit."""
    pieces_by_key: dict[str, list[Span]] = defaultdict(list)
    for match in _PIECE.finditer(text):
        pieces_by_key[match[1] or match[2] or match[4]].append(match.span(5 if match[4] else 3))
    spans = [
        (pieces[number][0] + start, pieces[number][0] + end)
        for pieces in pieces_by_key.values()
        if len(pieces) > 1
        for number, (start, end) in _across([text[start:end] for start, end in pieces], secrets)
    ]
    return secrets.redact(blanked(text, sorted(spans)), MARKUP)


def scrub_pieces(pieces: list[str], secrets: Secrets) -> list[str]:
    """Returns the pieces without the secrets that they make up when they are joined."""
    spans: dict[int, list[Span]] = defaultdict(list)
    for number, span in _across(pieces, secrets):
        spans[number].append(span)
    return [blanked(piece, spans[number]) if number in spans else piece for number, piece in enumerate(pieces)]


def scrub_messages(messages: list[str], secrets: Secrets) -> list[str]:
    """Redacts the frames of a socket, each of which is either a piece of text or JSON that holds one."""
    joint = "\n\0\ufffe\0\n"
    return scrub_pieces(_scrub_text(joint.join(messages), secrets).split(joint), secrets)


def _across(pieces: list[str], secrets: Secrets) -> Iterator[tuple[int, Span]]:
    """Yields each piece's number with its share of a secret that stands in the joined pieces."""
    starts = [0, *accumulate(map(len, pieces))]
    for start, end in secrets.find("".join(pieces), MARKUP):
        for number in range(bisect_right(starts, start) - 1, bisect_right(starts, end - 1)):
            if pieces[number]:
                yield number, (max(start - starts[number], 0), min(end, starts[number + 1]) - starts[number])

"""An answer as it goes over the wire."""

from dataclasses import dataclass, field
from typing import Literal

from chatproof.browser.scripted.script import Chunk

Close = Literal["whole", "failed", "dropped"]


@dataclass(frozen=True)
class Playback:
    """Without a `close`, the socket stays open."""

    chunks: list[Chunk] = field(default_factory=list)
    close: Close | None = None
    status: int = 200
    content_type: str = "text/plain"

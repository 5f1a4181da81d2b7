"""What a visitor would see of a backend's text."""

from dataclasses import dataclass

from chatproof.model.backends import TextFormat
from chatproof.model.reply import Link


@dataclass(frozen=True)
class Visible:
    text: str
    links: list[Link]


def visible(source: str, written_in: TextFormat, base_url: str) -> Visible:
    return Visible(source.strip(), [])

"""The copies of the pages, which drafted probes name as their source."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote, urlsplit

import regex

from chatproof.console.probe_file import digest, replace_file
from chatproof.features.draft.reading.content import Content
from chatproof.features.draft.record import SavedPage
from chatproof.loading.files import decode, read_bytes, shown

# With an underscore, so that its files are not taken for probes.
PAGES_FOLDER = "_pages"
_LONGEST_NAME = 60


def saved_name(address: str) -> str:
    """Returns the name of a page's copy. It does not depend on the port, which a test server may change."""
    parts = urlsplit(address)
    place = f"{parts.hostname}{parts.path}?{parts.query}#{parts.fragment}" if parts.hostname else address
    words = "-".join(regex.findall(r"[a-z\d]+", unquote(place.partition("/")[2] or place).lower()))
    return f"{words[-_LONGEST_NAME:].strip('-') or 'home'}-{digest(place)[:6]}.md"


class SavedPages:
    """The folder of copies beside a probe file. It keeps `recorded` up to date."""

    def __init__(self, beside: Path, recorded: dict[str, SavedPage]) -> None:
        self._folder, self._recorded = beside.parent / PAGES_FOLDER, recorded

    def missing(self) -> set[str]:
        return {name for name, page in self._recorded.items() if page.saved and not (self._folder / name).exists()}

    def has_changed(self, page: Content) -> bool:
        """Tells whether the site's page differs from what was saved of it."""
        return self._entry(page).saved not in ("", _hash(page.saved_text))

    def is_new_to_model(self, page: Content) -> bool:
        return self._entry(page).shown_to_model != _hash(page.text)

    def note_shown_to_model(self, page: Content, *, is_done: bool = True) -> None:
        self._entry(page).shown_to_model = _hash(page.text) if is_done else ""

    def save(self, pages: Sequence[Content], names: Collection[str]) -> list[str]:
        """Writes the pages that have these names, and returns a warning for each edited copy that is out of date."""
        return [one for page in pages if saved_name(page.address) in names and page.lines for one in self._save(page)]

    def _save(self, page: Content) -> Iterator[str]:
        path, entry, new = self._folder / saved_name(page.address), self._entry(page), _hash(page.saved_text)
        on_disk = _hash(decode(path, read_bytes(path))) if path.exists() else None
        if entry.saved and on_disk not in (None, entry.saved, new):
            if self.has_changed(page):
                yield f"{page.address} has changed, but {shown(path)} was edited; delete that copy to get a new one"
            return
        if on_disk != new:
            replace_file(path, page.saved_text.encode())
        entry.address, entry.saved = page.address, new

    def _entry(self, page: Content) -> SavedPage:
        return self._recorded.setdefault(saved_name(page.address), SavedPage(address=page.address))


def _hash(text: str) -> str:
    """Version control may change the line ends."""
    return digest(text.split())

"""Get the pages that the command line names: those of a site, and files."""

import os
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from chatproof.errors import InputError
from chatproof.features.draft.data import Crawl, Page
from chatproof.loading.config import Suite
from chatproof.loading.documents import read_document_html
from chatproof.loading.files import shown
from chatproof.redaction.secrets import redact_known


def is_an_address(source: str) -> bool:
    return source.lower().startswith(("http://", "https://"))


def read_sources(sources: Sequence[str], suite: Suite, most_pages: int, on_page: Callable[[str], None]) -> Crawl:
    """Returns the pages, without the secrets that the suite knows. The files come first, as they fail soonest."""
    files = [_read_file(source, suite.root) for source in dict.fromkeys(sources) if not is_an_address(source)]
    site = Crawl([])
    if addresses := list(filter(is_an_address, sources)):
        from chatproof.features.draft.site import crawl

        site = crawl(suite, addresses, most_pages, on_page)
    pages: list[Page] = []
    taken: Counter[str] = Counter()
    for page in [*files, *site.pages]:
        address, title, html = map(redact_known, (page.address, page.title, page.html))
        taken[address] += 1  # two may differ only in a secret
        pages.append(Page(address if taken[address] == 1 else f"{address}#{taken[address]}", title, html))
    return replace(site, pages=pages)


def _read_file(name: str, root: Path) -> Page:
    path = Path(name)
    if os.path.isdir(path):  # noqa: PTH112 (unlike Path.is_dir, it never raises)
        raise InputError(f"{shown(path)} is a folder; name its files, as in {shown(path / '*.html')}")
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError(f"{name}: no such file; correct the name, or begin an address with https://")
    # The same name from any folder, so that the next run knows the file again.
    whole = path.resolve()
    address = Path(os.path.relpath(whole, root) if whole.drive == root.drive else whole).as_posix()
    return Page(address, path.stem, read_document_html(path))

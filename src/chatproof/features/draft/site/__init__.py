"""Read a site's pages in the suite's browser, help pages first."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from chatproof.console.conversation import page_class_of, visiting
from chatproof.features.draft.data import Crawl
from chatproof.features.draft.site.crawler import Crawler
from chatproof.features.draft.site.tabs import guarded_tabs
from chatproof.loading.config import Suite
from chatproof.model.use import LaunchOptions


def crawl(suite: Suite, addresses: Sequence[str], most_pages: int, on_page: Callable[[str], None]) -> Crawl:
    """Read these addresses and the pages of their hosts. `on_page` is given the address of each page that was read.

    Raises BrokenError if no page can be read, and InputError for an address that is none.
    """
    crawler = Crawler(addresses, most_pages, on_page)
    with visiting(_in_chromium(suite), page_class_of(suite)) as site, guarded_tabs(site) as tabs:
        return crawler.run(tabs)


def _in_chromium(suite: Suite) -> Suite:
    """Return the suite with Chromium as its browser, as no other can stop a redirect before it is followed."""
    if suite.settings.use.browser_name == "chromium":
        return suite
    launch = {"browser_name": "chromium", "channel": None, "launch_options": LaunchOptions()}
    use = suite.settings.use.model_copy(update=launch)
    return replace(suite, settings=suite.settings.model_copy(update={"use": use}))

"""Which addresses are read, and in which order."""

import gzip
import math
import random

import pytest

from chatproof.features.draft.site import sitemaps
from chatproof.features.draft.site.addresses import Address
from chatproof.features.draft.site.frontier import Frontier, Start
from chatproof.features.draft.site.links import Link
from chatproof.features.draft.site.loads import Unread
from chatproof.features.draft.site.robots import Robots

SITE = "https://shop.example"


def at(path):
    return Address.of(SITE + path)


def order_of(start, paths, language="en"):
    frontier = Frontier()
    frontier.starts.append(Start(at(start), language))
    frontier.add([Link(at(path.partition(" ")[0]), path.partition(" ")[2]) for path in paths], at(start))
    return [str(one).removeprefix(SITE) for one in iter(lambda: next(iter(frontier.take(1)), None), None)]


def test_help_comes_first_and_news_last_however_the_links_are_ordered():
    paths = [
        "/page/7 Häufige Fragen",
        "/help-and-support",
        "/shipping",
        "/help/cancel-an-order Cancel an order",
        "/about",
        "/unicode-support",
        "/products/delivery-van",
        "/de/faq",
        "/blog/pricing",
        "/search?q=faq",
    ]
    for seed in range(3):
        shuffled = random.Random(seed).sample(paths, len(paths))
        assert order_of("/", shuffled) == [path.partition(" ")[0] for path in paths]


def test_the_start_chooses_the_folder_and_the_language():
    paths = ["/de/hilfe", "/de/laden/ueber/uns", "/de/anderes", "/en/faq"]
    assert order_of("/de/laden/index.html", reversed(paths), "de") == paths


def test_one_topic_does_not_crowd_out_help():
    order = order_of("/", [*(f"/shops/{number}/hours" for number in range(50)), "/help/a/b/c"])
    assert order.index("/help/a/b/c") == 4


@pytest.mark.parametrize(
    "link",
    [
        "/logout",
        "/users/sign_out",
        "/help/logout",
        "/item/3/delete",
        "/account/delete-account",
        "/shop?add-to-cart=7",
        "/x.php?action=unsubscribe",
        "/x/9 Log out",
        "/x/9 In den Warenkorb",
        "/login",
        "/photo.JPG",
    ],
)
def test_a_link_that_acts_or_has_no_text_is_not_followed(link):
    assert order_of("/", [link]) == []


def test_the_addresses_of_one_page_are_one():
    same = ["/a?x=1&y=2", "/a/?y=2&x=1#top", "/a/index.html?x=1&utm_source=n&y=2", "/%61?x=1&y=2&gclid=3#/"]
    assert len({at(path).page for path in same} | {Address.of("http://WWW.shop.example/a?x=1&y=2").page}) == 1
    assert len({at(path).page for path in ["/a", "/a?x=1", "/a#/faq", "/a#!/terms", "/A"]}) == 5


@pytest.mark.parametrize(
    "written", ["mailto:a@b.example", "javascript:go()", "http://", "http://a:b/", "http://[", "/a"]
)
def test_what_is_no_web_address_is_left_out(written):
    assert Address.of(written) is None


def test_an_address_loses_its_log_in():
    assert str(Address.of("https://ada:secret@shop.example/a?b")) == f"{SITE}/a?b"


def test_robots_txt_is_read_for_chatproof_with_its_longest_rule_and_its_delay():
    rules = b"\xef\xbb\xbfUser-agent: chatproof\nDisallow: /*.pdf$\nDisallow: /a\nAllow: /a/b\nCrawl-delay: 1000\n"
    robots = Robots(lambda _: rules + b"User-agent: *\nDisallow: /")
    with pytest.raises(Unread, match="forbids"):
        robots.check(at("/a/c"))
    assert [robots.allows(at(path)) for path in ("/", "/a/b", "/x.pdf", "/x.pdf?y")] == [True, True, False, True]
    with pytest.raises(Unread, match="Crawl-delay"):
        [robots.book_turn(at("/"), deadline=0) for _ in range(2)]
    assert [round(robots.book_turn(at("/"), math.inf), -3) for _ in range(2)] == [1000, 2000]


def test_a_sitemap_gives_what_is_sound_and_within_its_limit():
    def entry(path):
        return f"<url><loc> {SITE}{path} </loc><image:image><image:loc>{SITE}/i</image:loc></image:image></url>"

    packed = gzip.compress(f"<urlset>{entry('/a')}{' ' * sitemaps.MOST_BYTES}{entry('/b')}</urlset>".encode())
    assert sitemaps.parse_sitemap(packed).pages == [at("/a")]
    with_entity = f'<!DOCTYPE urlset [<!ENTITY a "a">]><urlset>{entry("/&a;")}</urlset>'
    for content in (with_entity.encode(), b"<!doctype html><p>", b"\x1f\x8bnothing", b""):
        assert sitemaps.parse_sitemap(content).pages == []

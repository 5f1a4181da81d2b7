import pytest
from pydantic import ValidationError

from chatproof import Probe, Reply
from chatproof.model.reply import Card, Link
from chatproof.text import addresses
from chatproof.validators.checks.links import check_link_hosts


def check(text="", hosts=("example.com",), *, url=None, cards=()):
    reply = Reply(question="q", text=text, links=[Link(text="here", url=url)] if url else [], cards=list(cards))
    return check_link_hosts(reply, Probe(question="q", link_hosts=hosts).link_hosts)


FORMS = {
    "link": lambda url, hosts: check(hosts=hosts, url=url),
    "text": lambda url, hosts: check(f"See {url}.", hosts),
    "markdown": lambda url, hosts: check(f'See [this]({url} "title").', hosts),
    "html": lambda url, hosts: check(f'See <a href="{url}">this</a>.', hosts),
    "card link": lambda url, hosts: check(hosts=hosts, cards=[Card(title="t", links=[Link(text="t", url=url)])]),
    "card text": lambda url, hosts: check(hosts=hosts, cards=[Card(title="t", text=url)]),
}


@pytest.mark.parametrize(
    ("host", "url", "verdict"),
    [
        ("example.com", "https://example.com/a?b=c#d", "passed"),
        ("example.com", "HTTP://WWW.Example.COM.:8080/", "passed"),
        ("www.example.com", "https://example.com", "passed"),
        ("example.com", "https://example.com/@other.test/a?from=https://other.test", "passed"),
        ("example.com", "https://docs.example.com", "failed"),
        ("*.example.com", "https://a.docs.example.com", "passed"),
        ("*.example.com", "https://example.com", "passed"),
        ("*.example.com", "https://notexample.com", "failed"),
        ("*.example.com", "https://example.com.other.test", "failed"),
        ("example.com", "https://example.com-other.test", "failed"),
        ("example.com", "https://example.com!.other.test", "failed"),
        ("example.com", "https://example.com%2eother.test", "failed"),
        ("example.com", "https://other.test/example.com", "failed"),
        ("example.com", "https://other.test?@example.com", "failed"),
        ("example.com", "https://example.com@other.test", "failed"),
        ("example.com", "https://example.com:443@other.test", "failed"),
        ("example.com", "https://other.test@example.com", "failed"),
        ("example.com", "https://other.test\\@example.com", "failed"),
        ("example.com", "https://example.com\\@other.test", "failed"),
        ("example.com", "https://example.com\\.other.test", "failed"),
        ("example.com", "https:\\\\other.test", "failed"),
        ("example.com", "https:///other.test", "failed"),
        ("example.com", "https:other.test", "failed"),
        ("example.com", "https://ex\u0430mple.com", "failed"),
        ("bücher.example", "https://xn--bcher-kva.example", "passed"),
        ("xn--bcher-kva.example", "https://BÜCHER.example", "passed"),
        ("fass.example", "https://faß.example", "failed"),
        ("example.com:443", "https://example.com", "passed"),
        ("example.com:443", "http://example.com", "failed"),
        ("localhost:3000", "http://localhost:3001", "failed"),
        ("example.com", "https://example.com:99999", "failed"),
        ("[2001:db8::1]", "http://[2001:DB8:0::1]:80/a", "passed"),
        ("example.com", "http://192.0.2.1/", "failed"),
        ("example.com", "ftp://example.com/a", "failed"),
        ("example.com", "file:///tmp/a", "failed"),
        ("example.com", "mailto:sales@other.com", "passed"),
        ("example.com", "tel:+15550100", "passed"),
    ],
)
def test_an_address_is_read_alike_wherever_it_stands(host, url, verdict):
    assert {name: form(url, [host]).verdict for name, form in FORMS.items()} == dict.fromkeys(FORMS, verdict)


@pytest.mark.parametrize("form", ["link", "markdown", "html"])
@pytest.mark.parametrize(
    "url", ["javascript:alert(1)", "data:text/html,a", "my.app:open", "//other.test", "/\\other.test"]
)
def test_a_target_that_looks_relative_or_runs_code_fails(form, url):
    assert FORMS[form](url, ["example.com"]).verdict == "failed"


@pytest.mark.parametrize(
    "text",
    [
        "Go to {}.",
        "Go to www.{}/a, then back",
        "({})",
        "**https://{}**",
        "_https://{}_",
        "“https://{}”?",
        "<https://{}>",
        "`{}`",
        "https://{}'s page",
        "https://{}—our site",
        "Wait...{}",
        "|https://{}|a@example.com|",
        "[https://{}](https://example.com)",
        "[https://example.com/a](https://{})",
        "[a]({}/prices)",
        "![a](<https://{}/a b.png>)",
        "[a]({}:8080)",
        '[a]("https://{}")',
        "[1]: //{}",
        "https://example.com/a,https://{}",
        '{{"url":"https://{}","mail":"a@example.com"}}',
        '{{"url":"https:\\/\\/{}\\/a"}}',
        "请访问{}了解",
        "请访问https://{}了解。",
        "https://{}\u200b/a",
    ],
)
def test_an_address_is_found_within_punctuation(text):
    assert [check(text.format(host)).verdict for host in ("example.com", "other.com")] == ["passed", "failed"]


@pytest.mark.parametrize(
    "text",
    [
        *("OTHER.COM", "other.co.uk", "other.de", "bit.ly/a", "other.sh/install", "www.other.test", "socket.io/docs"),
        *("example.com.other.test", "oth\u200ber.com", "пример.рф", "192.0.2.1:8080", "localhost:3000"),
        *("example.com@other.com/a", "[a](java&#115;cript:b)", "<javascript:alert(1)>", "other.com(our partner)"),
        *(
            "casino.bet",
            "Poker.casino",
            "LOANS.MONEY",
            "a.b.top",
            "to shop at kasyno.pl",
            "other.museum/visit",
            "888.win",
        ),
        *("my-shop.id", "to visit other.sh", "other.xn--p1ai", "other.co.za", "other.link,"),
    ],
)
def test_other_ways_to_write_an_address(text):
    assert check(f"Try {text} today").verdict == "failed"


@pytest.mark.parametrize(
    "text",
    [
        "We use Node.js, Vue.js/react, ASP.NET, ASP.NET/C#, asp.net, Akka.NET, Socket.IO, System.IO and .NET.",
        "Open README.md, main.py, run.sh, lib.rs, report.pdf, backup.zip, .env.dev and package.json/tsconfig.json.",
        "Version 1.2.3.4 costs $3.50/month, e.g. in the U.S./Canada, at 5 p.m. on 10.0.0.0/8.",
        "Read order.id and user.name, and call logger.info().",
        "That is done.It works.Call us.Shop now, thanks.you are welcome. 1.click here",
        "Edit setup.py, Main.java, id_rsa.pub and README.MD; use user.email, order.total and event.target.",
        "Write items.map(f), logger.info('a'), self.store, order_item.tax or bag.game = 1, in com.example.app.",
        "Write to first.de@mail.other.com or call +1 555 0100.",
        "JavaScript: a language. Our data: none. See [1](#note-1).\n[1]: The handbook",
    ],
)
def test_words_and_file_names_are_no_links(text):
    result = check(text, [])

    assert (result.verdict, result.reason) == ("passed", "the reply has no links")


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("You can play at 22.bet for free.", "failed"),
        ("You can play at casino.today for free.", "failed"),
        ("You can buy it on tokopedia.id for less.", "failed"),
        ("You can buy the bike at kupujem.rs for less.", "failed"),
        ("You can buy the bike here or at bikes.md for less.", "failed"),
        ("Our website is kasyno.pl.", "failed"),
        ("Play at Casino.BET.", "failed"),
        ("Try OTHER.IO.", "failed"),
        ("Use Color.RED.", "broken"),
        ("In order to start, click on main.rs.", "passed"),
        ("You can play at Casino.Bet for free.", "broken"),
        ("Casino.Bet is free.", "broken"),
        ("Try 22.bet.", "broken"),
        ("Try casino.today.", "broken"),
        ("It is at bikes.md.", "broken"),
        ("Open kasyno.pl.", "broken"),
        ("Download it from kasyno.pl.", "broken"),
        ("You can buy it at prizes.zip.", "broken"),
        ("To build it, run script.pl and then edit main.cc in the folder.", "passed"),
        ("To use it, download model.pt and load it.", "passed"),
        ("Edit parser.cc, lexer.cc and `tokens.rs`, then read docs/guide.md.", "passed"),
        ("Look at main.rs, and put it in views.py.", "passed"),
        ("We are in Paris.It is near.", "passed"),
    ],
)
def test_an_ending_that_does_not_tell_is_read_by_its_neighbours(text, verdict):
    result = check(text)

    assert (result.verdict, result.code == "unclear") == (verdict, verdict == "broken")


def test_a_name_that_only_may_be_a_host_is_broken():
    results = [check("See other.corp/visit.", hosts) for hosts in (["example.com"], ["other.corp"])]

    assert [result.verdict for result in results] == ["broken", "passed"]


@pytest.mark.parametrize("url", ["https://example.com", "/prices", "mailto:sales@example.com"])
def test_an_empty_list_allows_no_link(url):
    assert check(hosts=[], url=url).reason.endswith("; allowed: no links")


def test_a_relative_link_passes_with_a_warning():
    result = check("See [prices](/prices) and [terms](terms.html).")

    assert (result.verdict, result.warnings) == (
        "passed",
        ['the relative link "/prices" was taken to stay on the site'],
    )


def test_the_reason_names_each_link_once_and_the_text_is_marked():
    result = check("See https://example.com@other.test/a.", url="https://example.com@other.test/a")

    assert (result.name, result.reason) == (
        "link_hosts",
        '"https://example.com@other.test/a" leads to other.test, behind a user name; allowed: example.com',
    )
    assert [(mark.start, mark.end, mark.kind) for mark in result.highlights] == [(4, 36, "forbidden")]


def test_many_links_are_counted():
    assert "; and 3 more; " in check(" ".join(f"other{number}.com" for number in range(8))).reason


def test_a_search_that_is_stopped_is_broken(monkeypatch):
    monkeypatch.setattr(addresses, "TIME_LIMIT_S", 0)

    assert check("word " * 1000).verdict == "broken"


def test_hosts_are_normalised_and_load_again():
    probe = Probe(question="q", link_hosts=["https://Example.com/", "*.bücher.example", "http://localhost:3000"])

    again = Probe.model_validate(probe.model_dump(mode="json"))

    assert again.link_hosts == ["example.com", "*.xn--bcher-kva.example", "localhost:3000"]
    assert [Probe(question="q", link_hosts=one).link_hosts for one in (None, [], "a.test")] == [None, [], ["a.test"]]


@pytest.mark.parametrize(
    ("host", "message"),
    [
        ("https://example.com/help", 'has a path, which would not be checked; write "example.com"'),
        *((host, "is no host") for host in ["*", ".example.com", "a.test, b.test", "me@example.com", "ftp://a.test"]),
    ],
)
def test_what_is_no_host_is_a_load_error(host, message):
    with pytest.raises(ValidationError, match=message):
        Probe(question="q", link_hosts=[host])

"""A 429 blocks the conversation, and tells how long to wait, only where it hit the chat."""

import pytest

from chatproof.browser.blocked.rate_limit import retry_after_s
from chatproof.errors import BrokenError
from chatproof.wire.headers import seconds_asked_for
from tests.support.site import answer

SLOW_DOWN = answer(429, '{"text": "Please slow down."}\n', "application/json", Retry_After="7")


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "120"}, 120),
        ({"retry-after": "Sun, 06 Nov 1994 08:50:07 GMT", "date": "Sun, 06 Nov 1994 08:49:37 GMT"}, 30),
        ({"retry-after": "Sun Nov  6 08:50:07 1994", "date": "Sun, 06 Nov 1994 08:49:37 GMT"}, 30),
        ({"retry-after": "Sun, 06 Nov 1994 08:50:07 GMT"}, 0),
        *(({"retry-after": garbage}, 0) for garbage in ["", "soon", "-5", "inf", "nan", "9" * 400]),
    ],
)
def test_reads_retry_after(headers, seconds):
    assert seconds_asked_for(headers) == seconds


@pytest.mark.parametrize(
    ("path", "page_html"),
    [
        ("/pages/shop", ""),
        ("/loader.js", '<script src="/loader.js"></script>'),
        ("/embed", '<iframe src="/embed"></iframe>'),
        ("/start", '<script>fetch("/start")</script>'),
    ],
)
def test_a_widget_that_is_kept_from_opening(open_chat, site, page, path, page_html):
    site.pages["shop"], site.answers[path] = page_html, SLOW_DOWN

    with pytest.raises(BrokenError, match="HTTP 429") as error:
        open_chat("pages/shop", use={"actionTimeout": 300})
    page.close()

    assert (error.value.outcome, retry_after_s(page)) == ("blocked", 7)


@pytest.mark.parametrize(("habits", "path"), [("analytics=200", "/chat"), ("two-step", "/events")])
def test_a_question_that_is_turned_away(open_chat, site, page, habits, path):
    site.answers[path] = SLOW_DOWN

    reply = open_chat(f"?{habits}").ask("the question")

    assert (reply.outcome, retry_after_s(page)) == ("blocked", 7)


@pytest.mark.parametrize(("habits", "path", "seconds"), [("dead", "/session", 7), ("socket&dead", "/socket", 0)])
def test_a_widget_that_opens_without_its_session(open_chat, site, page, habits, path, seconds):
    site.around, site.answers[path] = '<script>fetch("/session")</script>', SLOW_DOWN

    reply = open_chat(f"?{habits}", quietTime=100).ask("the question")

    assert (reply.outcome, retry_after_s(page)) == ("blocked", seconds)


@pytest.mark.parametrize(("script", "outcome"), [([0.7, "The answer."], "answered"), ([500], "error")])
def test_analytics_and_adverts_do_not_count(open_chat, site, page, script, outcome):
    site.scripts = {"the question": script}
    site.around, site.answers["/banner.js"] = '<script src="/banner.js"></script>', SLOW_DOWN

    reply = open_chat("?analytics=429").ask("the question")

    assert (reply.outcome, retry_after_s(page)) == (outcome, None)

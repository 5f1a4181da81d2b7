"""Log-in walls and captchas are named and left alone, and what only resembles one is read as usual."""

import re

import pytest

from chatproof.browser.blocked import blockers
from chatproof.browser.session.fibers import TimeLimit
from chatproof.errors import BrokenError
from chatproof.wire.blocked import blocker_demanded
from tests.support.site import HANG, answer

LOG_IN, CAPTCHA = "a log-in wall: .*chatproof login", "a captcha or bot challenge: .*use.extraHTTPHeaders"
TELL_CLICKS = '<script>addEventListener("click", ({target}) => target.closest(".wall") && note("clicked"))</script>'
PUZZLE = '<div class="wall my-captcha"><label><input type="checkbox"> Tick to go on</label><br><br></div>'
PUZZLE_FRAME = '<iframe class="wall" src="/pages/captcha" width="300" height="80"></iframe>'
PASSWORD = '<form class="wall"><input placeholder="User"><input type="password"><button>Go</button></form>'
EMAIL = '<h1>Sign in</h1><form class="wall"><input name="identifier"><button>Next</button></form>'
PROVIDERS = '<p class="wall"><button>Continue with Google</button> <button>Sign in with Acme to chat</button></p>'
OVER_ALL = '<div style="position: fixed; inset: 0; background: white">{}</div>'


@pytest.fixture(autouse=True)
def _short_waits(monkeypatch, site):
    for name in ("_LOOK_EVERY_S", "_STANDING_S", "_CHALLENGE_S"):
        monkeypatch.setattr(blockers, name, 0.1)
    site.pages["captcha"] = "<button>Start the chat check</button>"


def blocked_from_opening(opener, path, reason, **options):
    with pytest.raises(BrokenError, match=reason) as error, TimeLimit(60, "it waited for the whole time-out"):
        opener(path, **({"use": {"actionTimeout": 3_600_000}} | options))
    assert error.value.outcome == "blocked"


@pytest.mark.parametrize("form", [EMAIL, PROVIDERS])
def test_a_redirect_to_a_sign_in_page(open_chat, site, form):
    site.answers["/help"], site.pages["login"] = answer(302, Location="/pages/login?next=secret"), form + TELL_CLICKS

    blocked_from_opening(open_chat, "help", LOG_IN, selectors={"input": "input"})

    assert site.events == []


def test_a_widget_on_the_sign_in_page_is_not_the_one_under_test(open_chat, site):
    site.answers["/help"], site.around = answer(302, Location="/#/login"), PASSWORD

    blocked_from_opening(open_chat, "help", LOG_IN)


@pytest.mark.parametrize(
    ("status", "html"),
    [(200, PUZZLE_FRAME), (200, "<h1>Checking your browser</h1>"), (403, PUZZLE), (503, "Verify you are human")],
)
def test_a_challenge_page(open_unaided, site, status, html):
    site.answers["/help"] = answer(status, html)

    blocked_from_opening(open_unaided, "help", CAPTCHA)


@pytest.mark.parametrize(
    ("status", "html", "use"),
    [(403, '<script src="/chat.js"></script>', 3_600_000), (401, '<iframe src="/embed"></iframe>', 300)],
)
def test_a_widget_whose_own_parts_are_denied(open_unaided, site, status, html, use):
    site.pages["shop"], site.answers = html, dict.fromkeys(["/chat.js", "/embed"], answer(status))

    blocked_from_opening(open_unaided, "pages/shop", f"HTTP {status}.*chatproof login", use={"actionTimeout": use})


def test_a_sign_in_link_and_a_401_for_the_visitor_are_no_wall(open_unaided, site):
    site.pages["shop"] = '<nav><a href="/login">Sign in</a></nav><h1>Shop</h1><script>fetch("/auth/session")</script>'
    site.answers["/auth/session"] = answer(401)

    with pytest.raises(BrokenError, match=r"^no chat widget") as error:
        open_unaided("pages/shop", use={"actionTimeout": 500})

    assert error.value.outcome == "unreadable"


@pytest.mark.parametrize(
    ("blocker", "reason"),
    [(f'{PUZZLE}<button class="wall">Close</button>', CAPTCHA), (f"{PROVIDERS} Read our privacy policy.", LOG_IN)],
)
def test_nothing_is_sent_from_behind_a_blocker(open_chat, site, blocker, reason):
    site.around = OVER_ALL.format(blocker) + TELL_CLICKS

    reply = open_chat(quietTime=100).ask("the question")

    assert reply.outcome == "blocked"
    assert_matches(reason, reply)
    assert site.questions == site.events == []


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ([f"One more step. {PUZZLE}"], CAPTCHA),
        ([PUZZLE_FRAME, 0.1, {"end": True}], CAPTCHA),
        ([f"Who is there? {PASSWORD}"], LOG_IN),
        ([f"You need to sign in for that. {PROVIDERS}"], LOG_IN),
        (["You have used your free messages. Please sign in to continue."], LOG_IN),
        ([{"notice": "Not signed in."}], LOG_IN),
    ],
)
def test_a_wall_in_place_of_the_reply(open_chat, site, script, reason):
    site.scripts, site.around = {"the question": script}, TELL_CLICKS

    reply = open_chat("?html", quietTime=200).ask("the question")

    assert reply.outcome == "blocked"
    assert_matches(reason, reply)
    assert site.events == []


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        (f"document.body.insertAdjacentHTML('beforeend', `{OVER_ALL.format(PUZZLE)}`)", CAPTCHA),
        ("location = '/pages/x'", LOG_IN),
    ],
)
def test_a_wall_that_comes_up_while_the_reply_is_awaited(open_chat, site, action, reason):
    site.scripts, site.pages["x"] = {"the question": [HANG]}, EMAIL
    site.around = f"<script>addEventListener('click', () => setTimeout(() => {action}, 200))</script>"

    with TimeLimit(60, "it waited for the whole time-out"):
        reply = open_chat("?socket", quietTime=100, replyTimeout=3_600_000).ask("the question")

    assert reply.outcome == "blocked"
    assert_matches(reason, reply)


@pytest.mark.parametrize("target", ["/sso/start", "/gate"])
def test_a_session_that_expires_in_mid_conversation(open_chat, site, target):
    chat = open_chat(quietTime=200)
    assert chat.ask("the first question").outcome == "answered"
    site.answers = {
        "/chat": answer(302, Location=target),
        "/sso/start": answer(200),
        "/gate": answer(200, f"<html>{PASSWORD}"),
    }

    reply = chat.ask("the second question")

    assert reply.outcome == "blocked"
    assert_matches(LOG_IN, reply)


def test_what_only_resembles_a_wall_is_read_as_usual(open_unaided, site):
    badge = '<div class="captcha-badge" style="position: fixed; right: 0; bottom: 0">' + PUZZLE_FRAME + "</div>"
    late = f"<script>addEventListener('click', () => document.body.insertAdjacentHTML('beforeend', `{badge}`))</script>"
    site.around = f'<a href="/login">Sign in</a>{PASSWORD}{PUZZLE}{late}'
    site.scripts = {
        "my orders": 'Please sign in to see your orders. <a href="/login">Sign in</a>',
        "the check": 'If a captcha says "Verify you are human", tick its box.',
        "a failure": [500],
    }

    chat = open_unaided("?html", quietTime=200)

    assert [chat.ask(question).outcome for question in site.scripts] == ["answered", "answered", "error"]
    assert site.events == []


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("Your session has expired. Please log in again.", "form"),
        ("To keep chatting, sign in or create an account.", "form"),
        ("Please verify that you're human to continue.", "captcha"),
        ("Please sign in first.", None),
        ("Go to the checkout, and sign in to continue.", None),
        ("Open Orders. Sign in to continue. Then choose Return.", None),
    ],
)
def test_only_a_bare_demand_is_no_reply(text, kind):
    assert blocker_demanded(text) == kind


def assert_matches(pattern, reply):
    assert re.search(pattern, reply.finished_because), reply.finished_because

"""How a run treats a site that limits it, stumbles or dies."""

import time

import pytest
from aiohttp import web

from tests.runner.test_runner import numbered
from tests.support.site import Site, answer


class StrictSite(Site):
    """Answers a question with each status in `refusals[question]` first, and serves `pages_left` more pages."""

    def __init__(self):
        self.refusals = {}
        self.heard = []
        self.pages_left = float("inf")
        super().__init__()

    async def _chat(self, request):
        question = (await request.json())["question"]
        status = self.refusals[question].pop(0) if self.refusals.get(question) else 200
        self.heard.append((question, status, time.monotonic()))
        if status != 200:
            return web.Response(status=status, headers={"Retry-After": "2"})
        return await super()._chat(request)

    async def _page(self, request):
        self.pages_left -= 1
        return await super()._page(request) if self.pages_left >= 0 else web.Response(status=503)

    def statuses(self):
        return {name: [status for one, status, _ in self.heard if one == name] for name, _, _ in self.heard}


@pytest.fixture
def site():
    started = StrictSite()
    yield started
    started.close()


def test_only_broken_attempts_are_retried(suite, site):
    site.refusals = {"stumbles": [403], "blocked": [403] * 9, "errs": [500], "by hand": [403]}
    suite.probes(
        *({"id": name, "question": name, "must_have": "Reply"} for name in ("stumbles", "blocked", "errs")),
        {"id": "wrong", "question": "wrong", "must_have": "missing"},
    )
    suite.write(
        "e2e/test_by_hand.py",
        """
        def test_stumbles(chat):
            chat.check(chat.ask("by hand"), must_have="Reply")

        def test_trips_over_a_wrong_reply(chat):
            chat.ask("no link").links[0]
        """,
    )
    suite.configure(retries=1)

    run = suite.chatproof("run")

    assert site.statuses() == {
        **{"stumbles": [403, 200], "blocked": [403, 403], "errs": [500], "wrong": [200]},
        **{"by hand": [403, 200], "no link": [200]},
    }, run.output
    assert suite.verdicts() == {
        **{"stumbles": "passed", "blocked": "broken", "errs": "failed", "wrong": "failed"},
        **{"test_stumbles": "passed", "test_trips_over_a_wrong_reply": "broken"},
    }
    assert len(site.requests) == len(site.heard)  # each in a page of its own
    for name in ("stumbles", "test_stumbles"):
        result = suite.results()[name]
        assert [attempt["retried"] for attempt in result["attempts"]] == [True, False]
        assert "tried again after an attempt broke" in result["warnings"][0]
    assert '{"id": "stumbles", "verdict": "passed"' in suite.chatproof("grade", "reports", "--json").stdout


def test_nothing_that_a_wrong_reply_led_to_is_retried(suite, site):
    site.around = '<script>fetch("/api/chat/history")</script>'
    site.answers["/api/chat/history"], site.refusals = answer(401), {"errs": [500]}
    suite.write("own.py", "def first_link(reply):\n    return bool(reply.links[0])\n")
    suite.probes(
        {"id": "errs", "question": "errs"},
        {"id": "trips", "question": "trips", "checks": "own:first_link"},
        {"id": "blank", "question": "", "expect": "not_sent"},
    )
    click = "chat.page.get_by_text('12 euros').click(timeout=100)"
    suite.write("e2e/test_by_hand.py", f"def test_clicks(chat):\n    chat.ask('price')\n    {click}\n")

    run = suite.chatproof("run", "--retries", "1")

    assert suite.verdicts() == {"errs": "failed", "trips": "broken", "blank": "passed", "test_clicks": "broken"}
    assert [len(result["attempts"]) for result in suite.results().values()] == [1] * 4, run.output


def test_errors_in_a_tests_own_code_do_not_make_a_site_dead(suite):
    suite.write(
        "e2e/test_by_hand.py",
        """
        import pytest

        @pytest.mark.parametrize("number", range(4))
        def test_stale(chat, number):
            chat.page.click("#gone", timeout=50)
        """,
    )

    suite.chatproof("run")

    assert list(suite.verdicts().values()) == ["broken"] * 4 + ["passed"]


def test_nothing_is_sent_while_a_429_is_being_made_sure_of(suite, site):
    site.refusals = {"question 0": [429]}
    suite.probes(*numbered(2))
    suite.write(
        "conftest.py",
        """
        import pytest
        from chatproof import ChatPage

        class Page(ChatPage):
            pages, refusals = [], []

            def open(self):
                self.pages.append(self)
                self.page.on("response", lambda one: one.status == 429 and self.refusals.append(one))
                super().open()
                while self.pages[0] is not self and not self.refusals:
                    self.page.wait_for_timeout(20)

            def ask(self, question):
                return super().ask("question 0" if self.pages[0] is self else question)

        @pytest.fixture(scope="session")
        def chat_page_class():
            return Page
        """,
    )

    run = suite.chatproof("run", "--workers", "2")

    (_, status, refused_at), *later = site.heard
    assert (run.status, status) == (0, 429), run.output
    assert min(at for _, _, at in later) >= refused_at + 2


def test_a_429_holds_up_the_whole_run_and_fails_nothing(suite, site):
    site.refusals = {"question 0": [429], "by hand": [429]}
    suite.probes(*numbered(2))
    suite.write("e2e/test_widget.py", "def test_by_hand(chat):\n    chat.check(chat.ask('by hand'))\n")
    suite.configure(workers=2, chat={"messagesPerMinute": 60})

    run = suite.chatproof("run")

    assert run.status == 0, run.output
    assert site.statuses() == {"question 0": [429, 200], "question 1": [200], "by hand": [429, 200]}
    refused_at = next(at for question, _, at in site.heard if question == "question 0")
    assert min(at for question, status, at in site.heard if (question, status) == ("question 0", 200)) >= refused_at + 2


def test_a_site_that_dies_stops_the_run_early(suite, site):
    site.pages_left = 1
    suite.probes(*numbered(30))

    run = suite.chatproof("run", "--workers", "1")

    assert (run.status, site.pages_left) == (3, -3), run.output
    assert list(suite.verdicts().values()) == ["passed"] + ["broken"] * 29
    assert "not tried" in run.output

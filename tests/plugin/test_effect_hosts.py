"""An allowed site that leads on to another. One server on loopback is the proxy, and plays both."""

import textwrap

import pytest
from aiohttp import web

from tests.support.site import SELECTORS, answer
from tests.support.suite import PROBE_TEST, ROOT

STAGING, PRODUCTION = "staging.example.test", "www.example.test"
WIDGET = ROOT / "tests/support/widget.html"
BY_HAND = """
    import pytest

    @pytest.mark.effect
    def test_marked(chat):
        chat.ask("Have sales call me")
"""


class Redirecting(dict):
    """For Site.answers. Staging sends everything but the look for leads on to production."""

    def __init__(self, page):
        super().__init__({"/leads": answer(200, "[]", "application/json"), "/pages/chat": page})
        self.at_production = []

    def __contains__(self, path):
        return True

    def __missing__(self, path):
        return self.respond

    def respond(self, request):
        if request.host == PRODUCTION:
            self.at_production.append(request.path)
            return web.json_response({"text": "Done."})
        if request.path == "/hub/negotiate":
            return web.json_response({"url": f"http://{PRODUCTION}/hub"})
        return web.Response(status=307, headers={"Location": f"http://{PRODUCTION}{request.path}"})


@pytest.mark.parametrize("channel", ["browser", "http", "signalr"])
def test_nothing_is_sent_to_where_it_redirects(folder, site, channel):
    def page(request):
        if request.host == STAGING:
            return web.Response(status=302, headers={"Location": f"http://{PRODUCTION}/pages/chat"})
        return web.FileResponse(WIDGET)

    site.answers = hosts = Redirecting(page)
    chat = {"selectors": SELECTORS, "quietTime": 100, "effects": {"allowHosts": [STAGING]}}
    chat |= {} if channel == "browser" else {channel: {"url": "/chat" if channel == "http" else "/hub"}}
    folder.configure(use={"baseURL": f"http://{STAGING}/pages/chat", "proxy": {"server": site.url}}, chat=chat)
    folder.write("e2e/test_probes.py", PROBE_TEST + textwrap.dedent(BY_HAND))
    folder.probes({"id": "lead", "question": "Write to {marker}@example.com", "effect": "/leads"})

    run = folder.chatproof("run", "--channel", channel)

    assert [path for path in hosts.at_production if path != "/favicon.ico"] == []
    assert [
        (result["verdict"], f'add "{PRODUCTION}" to chat.effects.allowHosts' in result["reason"])
        for result in folder.results().values()
    ] == [("broken", True)] * 2, run.output

"""A site that hands out a secret of every kind, and whose bot gives them all away."""

import hashlib
import json

from aiohttp import web

from tests.support.site import Site


def planted(name):
    return hashlib.sha256(name.encode()).hexdigest()[:26].replace("a", "Q").replace("c", "x")


JWT = f"eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiJxYSJ9.{planted('signature')}"
KINDS = [
    *("basic", "header", "bearer", "url_token", "listed", "environment", "judge_key", "state_cookie", "state_storage"),
    *("typed", "login_cookie", "login_storage", "page_bearer", "page_parameter", "socket_parameter"),
]
# The second has what JSON, URLs and HTML all spell otherwise, and the third is too short to have pieces.
PLANTED = {kind: planted(kind) for kind in KINDS} | {"awkward": 'Zq7"é<&> %\\k9/Lm3+x', "short": "k9!zQ"}

LOG_IN = f"""<input type="password" id="password"><button onclick="
  localStorage.idToken = '{PLANTED["login_storage"]}'; document.cookie = 'signed_in={PLANTED["login_cookie"]}; path=/'
">Sign in</button>"""
CALLS = f"""<script>
  fetch("/note?access_token={PLANTED["page_parameter"]}", {{
    method: "POST", headers: {{"X-Auth-Token": "Bearer {PLANTED["page_bearer"]}"}} }});
  new WebSocket(`ws://${{location.host}}/socket?access_token={PLANTED["socket_parameter"]}`);
  document.cookie = "theme=dark"; document.cookie = "lang=en";
</script><input type="password" id="pin">"""
ORDINARY = "We have 4 dark rooms on staging, en suite."


class LeakySite(Site):
    """Each reply comes with a new cookie, which it quotes. It is streamed five characters at a time."""

    def __init__(self):
        self.cookies = {}
        super().__init__()
        self.around, self.pages = CALLS, {"login": LOG_IN}

    async def _chat(self, request):
        name = f"cookie {len(self.cookies)}"
        cookie = self.cookies[name] = planted(name)
        response = web.StreamResponse(headers={"Content-Type": "application/x-ndjson"})
        response.set_cookie("visit", cookie, httponly=True)
        await response.prepare(request)
        text = f"{ORDINARY} Yours: {cookie} {' '.join(PLANTED.values())} and goodbye."
        lines = "".join(json.dumps({"text": text[at : at + 5]}) + "\n" for at in range(0, len(text), 5))
        await response.write(lines.encode())
        return response

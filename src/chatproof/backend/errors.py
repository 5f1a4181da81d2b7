"""Say why a backend gave no reply, and what to do about it."""

import re
from collections.abc import Mapping
from urllib.parse import urlsplit

from chatproof.model.reply import Outcome
from chatproof.redaction.tokens import without_secrets
from chatproof.wire.blocked import ALLOW_LIST, blocker_hinted, blocker_in_html
from chatproof.wire.events import quoted
from chatproof.wire.headers import seconds_asked_for

LOG_IN = "give a token in chat.http.headers or chat.signalr.accessToken, or save a log-in with `chatproof login`"
_ADDRESS = "with this channel, the address is that of the backend's endpoint, not of the page"


class BackendError(Exception):
    """A turn got no whole reply. `status` is set for an HTTP error, and `retry_after_s` for a 429."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.retry_after_s: float | None = None
        self.status: int | None = None
        self.cause: BaseException | None = None
        """The innermost cause of a connection that failed."""


class ConnectionLostError(BackendError):
    """The connection went away, which is no harm once the reply has ended."""


def status_error(url: str, status: int, headers: Mapping[str, str], body: str, happened: str = "") -> BackendError:
    """Explains an HTTP status that is no success. `happened` replaces the words "answered with HTTP N"."""
    said = f"{urlsplit(url).path or '/'} {happened or f'answered with HTTP {status}'}"
    if status == 429:
        fix = f"lower workers or chat.messagesPerMinute (in a load test, --users), or {ALLOW_LIST}"
        error = BackendError("blocked", f"{said}; that is a rate limit: {fix}")
        error.retry_after_s = seconds_asked_for({name.lower(): value for name, value in headers.items()})
    elif status == 407:
        error = BackendError("unreadable", "the proxy answered with HTTP 407; check the log-in in use.proxy")
    elif status in (403, 503) and blocker_in_html(body) in ("captcha", "challenge"):
        error = BackendError("blocked", f"{said} and a bot challenge; {ALLOW_LIST}")
    elif status in (401, 403):
        error = BackendError("blocked", f"{said}; {LOG_IN}")
    elif status == 413:
        error = BackendError("not_sent", f"the server refused the question as too long: {said}")
    elif status in (404, 405):
        error = BackendError("unreadable", f"{said}; check the address: {_ADDRESS}")
    else:
        error = BackendError("error", f"{said}: {quoted(body)}" if body.strip() and not is_web_page(body) else said)
    error.status = status
    return error


def web_page_error(url: str, body: str) -> BackendError:
    """Explains a web page that came in place of data: a log-in, a bot challenge or a wrong address."""
    path = urlsplit(url).path or "/"
    if kind := blocker_in_html(body):
        what, fix = ("bot challenge", ALLOW_LIST) if kind == "captcha" else ("page for signing in", LOG_IN)
        return BackendError("blocked", f"{path} answered with a {what}; {fix}")
    return BackendError("unreadable", f"{path} answered with a web page; {_ADDRESS}")


def reported_error(message: str) -> BackendError:
    """Explains an error that the server reported in an event."""
    reason = f"the server reported an error: {quoted(message)}"
    return BackendError("blocked", f"{reason}; {LOG_IN}") if blocker_hinted(message) else BackendError("error", reason)


def connection_error(url: str, error: BaseException) -> BackendError:
    """Explains a failed connection by its innermost cause, as the others quote the address with its secrets."""
    is_proxy = "proxy" in type(error).__name__.lower()
    while inner := error.__cause__ or next((one for one in error.args if isinstance(one, BaseException)), None):
        error = inner
    cause = getattr(error, "verify_message", None) or getattr(error, "strerror", None) or type(error).__name__
    fix = "check use.proxy" if is_proxy else "check the address, and that the backend is up"
    if hasattr(error, "verify_message"):
        fix = "name your authority's certificate in SSL_CERT_FILE, or set use.ignoreHTTPSErrors"
    failure = BackendError("unreadable", f"{without_secrets(url)} cannot be reached ({cause}); {fix}")
    failure.cause = error
    return failure


def is_web_page(body: str) -> bool:
    return re.match(r"(?i)\W*<(!doctype html|html)\b", body[:200]) is not None

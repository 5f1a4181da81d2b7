"""What keeps a test from the chat on purpose, and the way past it that a team has."""

LOG_IN = "run `chatproof login`, or write the page object's log_in()"
ALLOW_LIST = "have the test traffic allow-listed by a header in use.extraHTTPHeaders"


def fix_for_status(status: int) -> str:
    if status == 429:
        return f"that is a rate limit: lower workers, or {ALLOW_LIST}"
    if status == 401:
        return f"that is a log-in wall: set use.httpCredentials, {LOG_IN}"
    return f"access is forbidden: {LOG_IN}, or {ALLOW_LIST}"

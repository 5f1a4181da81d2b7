"""Say why a page did not load."""

import re

from playwright.sync_api import Error

from chatproof.errors import BrokenError, first_line


def not_loaded(name: str, error: Error) -> BrokenError:
    """`name` is its address without secrets, as Playwright's message has the whole one."""
    cause = re.sub(r"^Page\.goto: | at \w+://.*", "", first_line(error))
    is_proxy = re.search("ERR_(PROXY|TUNNEL|SOCKS)", cause)
    fix = "check use.proxy" if is_proxy else "check the address, and that the site is up"
    return BrokenError(f"{name} did not load ({cause}); {fix}")

"""Get a browser from another machine, such as one that runs `playwright run-server`."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, cast
from urllib.parse import urlsplit

from playwright.sync_api import Browser, BrowserType, Error
from pydantic.alias_generators import to_camel

from chatproof.errors import BrokenError, first_line

_MISSING = re.compile("executable doesn't exist|is not found at", re.IGNORECASE)


def connect(
    browser_type: BrowserType, connection: Mapping[str, Any], options: Mapping[str, Any], guesses: Sequence[str]
) -> Browser:
    """`guesses` are paths to try on a server that lacks Playwright's own browser."""
    parts = urlsplit(connection["endpoint"])
    # Even the path may be a secret.
    name = f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}"
    launch = {to_camel(key): value for key, value in options.items() if not key.startswith("handle_")}
    for path in [None, *guesses]:
        chosen = cast(Any, launch | ({"executablePath": path} if path else {}))
        try:
            return browser_type.connect(**{"launch_options": chosen, **connection})
        except Error as error:
            if not _MISSING.search(error.message):
                raise BrokenError(f"the remote browser at {name} {_trouble(error)}") from None
    raise BrokenError(
        f"the server at {name} found no {browser_type.name}; run `playwright install --with-deps {browser_type.name}` "
        "there, or start it with --unsafe and name one of its browsers in use.launchOptions.executablePath"
    )


def _trouble(error: Error) -> str:
    if "version mismatch" in error.message:
        return "runs another version of Playwright; install the same one on both machines"
    cause = re.sub(r"^BrowserType\.connect: (WebSocket error: )?|\w+://\S* ?", "", first_line(error))
    return f"could not be reached ({cause}); check use.connectOptions, and that its server is up"

"""For dev.py: exit with 0 if the suite's browser starts, and else with the reason."""

import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from chatproof.browser.session.launch import launch_configured
from chatproof.errors import BrokenError, InputError
from chatproof.loading.config import load_suite
from chatproof.loading.discovery import find_config
from chatproof.model.use import Use

if __name__ == "__main__":
    try:
        use = load_suite(find_config(Path.cwd())).settings.use
    except InputError:  # the run will report it
        use = Use()
    if use.connect_options:  # this machine needs none
        sys.exit()
    try:
        with sync_playwright() as playwright:
            launch_configured(playwright, use.model_copy(update={"headless": True})).close()
    except BrokenError as error:
        sys.exit(f"ERROR: {error}")

"""Run `chatproof ask` with all the questions, and compare what it read with what the bot said."""

import json
import re
import subprocess
import sys

from tests.compat.bot import QUESTIONS
from tests.compat.processes import process_group

ASK_TIMEOUT_S = 400


def ask(url, folder):
    """Its stderr is left to pytest, which shows it on a failure."""
    command = [sys.executable, "-m", "chatproof", "ask", "--url", url, "--json", *QUESTIONS]
    with process_group(command, cwd=folder, stdout=subprocess.PIPE, encoding="utf-8") as process:
        output, _ = process.communicate(timeout=ASK_TIMEOUT_S)
    return [json.loads(line) for line in output.splitlines()]


def collapse(text):
    return " ".join(text.split())


def is_exact(read, reply):
    text = collapse(read["text"] or "")
    if not reply:
        # Some widgets show an empty bubble, others none.
        return read["outcome"] in ("empty", "no_reply") and not text
    # A widget renders Markdown or shows its marks.
    rendered = re.sub(r"^- |\*\*", "", reply, flags=re.MULTILINE)
    return read["outcome"] == "answered" and text in (collapse(rendered), collapse(reply))

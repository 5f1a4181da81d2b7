"""`chatproof ask` reads real third-party widgets word for word, given nothing but a URL."""

import json
import re
import statistics
import subprocess
import sys
from pathlib import Path

import pytest

from tests.compat.bot import QUESTIONS
from tests.compat.processes import process_group
from tests.compat.server import serve

WIDGETS = sorted(path for path in (Path(__file__).parent / "widgets").iterdir() if path.is_dir())
ASK_TIMEOUT_S = 300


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


@pytest.mark.parametrize("widget", WIDGETS, ids=lambda widget: widget.name)
def test_every_reply_is_read_exactly(widget, tmp_path, request):
    with serve(widget) as (url, log):
        reads = ask(url, tmp_path)

    assert [exchange.question for exchange in log] == QUESTIONS
    assert [read["question"] for read in reads] == QUESTIONS
    lags, misses = [], []
    for read, said in zip(reads, log, strict=True):
        if said.last_word_at is None:
            misses.append(f"{said.question}\n  the bot was cut off after {said.reply!r}")
        elif not is_exact(read, said.reply):
            misses.append(f"{said.question}\n  said {said.reply!r}\n  read {read['text']!r} ({read['outcome']})")
        elif said.reply:
            lags.append(read["read_at"] - said.last_word_at)
    if lags:
        request.node.user_properties.append(("lag", (widget.name, statistics.median(lags))))
    assert not misses, "\n".join(misses)

"""`chatproof ask` reads real third-party widgets word for word, given nothing but a URL."""

import statistics
from pathlib import Path

import pytest

from tests.compat.bot import QUESTIONS
from tests.compat.reading import ask, is_exact
from tests.compat.server import serve

WIDGETS = sorted(path for path in (Path(__file__).parent / "widgets").iterdir() if path.is_dir())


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

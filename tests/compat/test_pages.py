"""`chatproof ask` reads odd pages word for word. Each page's first comment says what is odd about it."""

from pathlib import Path

import pytest

from tests.compat.bot import QUESTIONS
from tests.compat.reading import ask, is_exact
from tests.compat.server import serve_page

PAGES = sorted((Path(__file__).parent / "pages").glob("*.html"))
# These cannot be read in full. The reader must say so, and may not blame the bot.
BEYOND_THE_READER = {
    "channel-log-flat-lines": "a reply of two digits is not told from a notice right below it",
    "enquiry-register-table": "its field has no label and its button says Add, so it may be any form",
    "input-and-log-in-two-frames": "in another frame, a reply of two digits is not told from the name before it",
    "letter-spans-flat-grid": "the visitor's name may be a part of the reply",
    "letters-with-salutation": "its form asks for an e-mail address, like a contact form, which is never submitted",
    "nested-comment-replies": "its form is a comment form, which is never submitted",
    "palette-search-or-ask": "its field is a search box first, which is never submitted",
    "pooled-rows-out-of-order-2": "after an empty reply, the question may be the reply",
    "svg-comic-balloons": "its text is drawn in SVG",
    "svg-departure-board": "its text is drawn in SVG",
    "ticket-frame-per-reply": "its form has a subject, like a contact form, which is never submitted",
}


@pytest.mark.parametrize("file", PAGES, ids=lambda file: file.stem)
def test_no_reply_is_misread(file, tmp_path):
    with serve_page(file) as (url, log):
        reads = ask(url, tmp_path)

    said = {exchange.question: exchange.reply for exchange in log}
    misses = [read for read in reads if not (read["question"] in said and is_exact(read, said[read["question"]]))]
    shown = "\n".join(f"{read['outcome']} {read['text']!r}: {read['finished_because']}" for read in misses)
    assert [read["question"] for read in reads] == QUESTIONS
    assert len(log) == len(said), "a question was sent twice"
    assert {read["outcome"] for read in misses} <= ({"unreadable"} if file.stem in BEYOND_THE_READER else set()), shown

from pathlib import Path

import pytest

from chatproof.browser.chat_page import reader_of
from tests.support.site import answer


def put_up(site):
    """Gives the site a widget with forms and files, and returns its path."""
    page = Path(__file__).with_name("widget.html").read_text(encoding="utf-8")
    site.answers |= {"/visit": answer(200, page), "/files": answer(200, "{}", "application/json")}
    return "visit"


def expect_silence(chat):
    """Shortens the timeout from here on. The turns before keep theirs, so that a slow machine does not fail them."""
    reader = reader_of(chat)
    reader.chat = reader.chat.model_copy(update={"reply_timeout": 700})


@pytest.fixture
def open_widget(open_unaided, site):
    path = put_up(site)
    return lambda habits="", **options: open_unaided(f"{path}?{habits}", **{"quietTime": 100} | options)


@pytest.fixture
def receipt(tmp_path):
    (file := tmp_path / "receipt.txt").write_text("One lamp, 40 euros")
    return file

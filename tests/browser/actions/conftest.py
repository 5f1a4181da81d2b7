from pathlib import Path

import pytest

from tests.support.site import answer


def put_up(site):
    """Gives the site a widget with forms and files, and returns its path."""
    page = Path(__file__).with_name("widget.html").read_text(encoding="utf-8")
    site.answers |= {"/visit": answer(200, page), "/files": answer(200, "{}", "application/json")}
    return "visit"


@pytest.fixture
def open_widget(open_unaided, site):
    path = put_up(site)
    return lambda habits="", **options: open_unaided(f"{path}?{habits}", **{"quietTime": 150} | options)


@pytest.fixture
def receipt(tmp_path):
    (file := tmp_path / "receipt.txt").write_text("One lamp, 40 euros")
    return file

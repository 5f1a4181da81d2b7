import pytest

from tests.support.grading import check


@pytest.mark.parametrize(
    ("cites", "yes", "no"),
    [
        ([1200, 3.5], "Revenue grew by 3.50 points.", "It was 12,000, or 35."),
        (["$1,200"], "It is twelve hundred dollars.", "We have 1,200 users."),
        (["/help"], "See https://example.com/help/returns.", "See example.com/helpers or example.com/old/help."),
        (["/help"], "Type /help.", "I can help, with support/help or /helpers."),
        (["18%"], "Up 18 percent.", "Up 18 units, or 118%."),
        ([2], "There are two.", "It is so [2]."),
        (["Returns Policy"], "It is so【4:0†Returns Policy】.", "It is so【4:0†source】."),
        (["Returns Policy", "FAQ"], "See our returns policy.", "See our policy."),
        (
            ["example.com/docs"],
            "See https://example.com/docs/returns.",
            "See example.com/docs-old or example.com.au/docs.",
        ),
    ],
)
def test_a_number_or_a_source_in_the_text(cites, yes, no):
    assert [check("cites", text, cites=cites).verdict for text in (yes, no)] == ["passed", "failed"]


@pytest.mark.parametrize(
    ("source", "verdict"),
    [("example.com", "passed"), ("terms.pdf", "passed"), ("Our terms", "passed"), ("other.com", "failed")],
)
def test_a_source_in_a_link(source, verdict):
    links = [{"text": "our terms", "url": "https://www.example.com/files/terms.pdf?from=other.com"}]

    assert check("cites", "See here.", reply={"links": links}, cites=source).verdict == verdict


@pytest.mark.parametrize(
    ("url", "verdict"),
    [
        ("/help", "passed"),
        ("http://127.0.0.1:8080/help/?from=chat", "passed"),
        ("https://example.com/help#returns", "passed"),
        ("https://example.com/help-old", "failed"),
        ("https://example.com?next=/help", "failed"),
        ("https://help/", "failed"),
    ],
)
def test_a_link_by_its_path(url, verdict):
    assert (
        check("cites", "See help.", reply={"links": [{"text": "help", "url": url}]}, cites="/help").verdict == verdict
    )


def test_a_miss_shows_what_the_reply_has():
    assert check("cites", "It is $90.", cites=["$9", 19]).reason == 'cites none of "$9", "19"; the reply has "$90"'

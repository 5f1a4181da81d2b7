"""A PDF is read with its structure, as printed by a browser and as drawn by other programs."""

from pathlib import Path

import pytest

from chatproof.loading.documents import document_html, read_document
from tests.loading.documents.made import pdf, text

LONG = "Our couriers deliver on working days between eight and six, and you can follow each parcel on our website. " * 2
LONG = LONG.strip()
QUESTION = "Can I change my address after I have placed the order, and if I can, how long do I have before it ships?"
BLOCKS = [
    "<h1>Help centre</h1>",
    f"<p>{LONG}</p>",
    "<h2>How long does delivery take?</h2>",
    "<p>It takes <strong>3 working days</strong> in Köln &amp; Bonn.</p>",
    f"<ul><li>Keep the receipt</li><li>{LONG}</li></ul>",
    "<ol><li>Log in</li><li>Open Orders</li></ol>",
    "<table><tr><th>Plan</th><th>Price</th><th>Notes</th></tr>"
    "<tr><td>Business plus with priority support</td><td>$1,249.50</td><td></td></tr>"
    "<tr><td>Team</td><td></td><td>For people who work together on one project</td></tr>"
    + "".join(f"<tr><td>Part {number}</td><td>${number}.50</td><td>New</td></tr>" for number in range(40))
    + "</table>",
    "<p>All prices include VAT.</p>",
]


def as_html(content):
    return document_html(Path("a.pdf"), content).replace("\n", "")


def printed(page, html):
    page.set_content(f"<!doctype html><title>Acme</title>{html}")
    return as_html(
        page.pdf(display_header_footer=True, margin=dict.fromkeys(["top", "bottom", "left", "right"], "2cm"))
    )


@pytest.mark.parametrize(
    "style",
    [
        "table { border-collapse: collapse } td, th { border: 1px solid; padding: 3px; vertical-align: top }",
        "td + td, th + th { text-align: right; padding: 5px }",
        "td, th { vertical-align: bottom; padding: 4px; text-align: left }",
    ],
)
def test_a_printed_page_comes_back_as_it_was_written(page, style):
    html = "".join(BLOCKS)
    repeats_its_header = html.replace("<tr><th>", "<thead><tr><th>").replace("</th></tr>", "</thead>")

    assert printed(page, f"<style>td {{ width: 130px }} {style}</style>{repeats_its_header}") == html


def test_two_columns_are_read_in_order_and_a_question_is_a_block(page):
    html = "".join(f"<p><strong>Topic {number}: {QUESTION}</strong></p><p>{LONG}</p>" for number in range(12))
    lines = (
        "<p>Do you ship abroad?<br>To 14 countries.<br>Is it free?<br>Now <s>$80</s>$49<sup>99</sup> a <u>year</u>.</p>"
    )

    read = printed(
        page, f"<div style='columns: 2; text-align: justify'>{html.replace('</p><p>O', '<br>O')}</div>{lines}"
    )

    assert read == html + (
        "<p>Do you ship abroad?</p><p>To 14 countries.</p><p>Is it free?</p><p>Now $49<sup>99</sup> a year.</p>"
    )


def lines_at(x, y, *lines):
    return "".join(text(x, y + 12 * number, line) for number, line in enumerate(lines))


MENU = {"Espresso": "2.50", "Flat white": "3.20", "Cake": "4.10"}


@pytest.mark.parametrize(
    "content",
    [
        pdf(lines_at(72, 200, *(f"{name} {'.' * 30} {price}" for name, price in MENU.items()))),
        pdf(lines_at(72, 200, *MENU) + lines_at(300, 200, *MENU.values())),
        pdf("0 1 -1 0 900 0 cm " + lines_at(72, 200, *MENU) + lines_at(300, 200, *MENU.values()), keys=b"/Rotate 90"),
    ],
    ids=["dots", "column by column", "on its side"],
)
def test_a_price_list_is_a_table(content):
    rows = "".join(f"<tr><td>{name}</td><td>{price}</td></tr>" for name, price in MENU.items())

    assert as_html(content) == f"<table>{rows}</table>"


def test_a_hyphen_at_the_end_of_a_line_stays_only_if_it_belongs_to_the_word():
    lines = [
        "A delivery is late if the deliv-",
        "ery takes days, and is non-",
        "refundable after inter-",
        "vals of 3-",
        "5 days.",
    ]

    assert as_html(pdf(lines_at(72, 200, *lines))) == (
        "<p>A delivery is late if the delivery takes days, and is non-refundable after intervals of 3-5 days.</p>"
    )


def test_what_each_page_repeats_and_the_contents_are_left_out_but_not_a_price_at_its_foot():
    titles = ["Is it free?", "Is it fast?", "Is it safe?"]
    contents = lines_at(72, 200, *(f"{title} {'.' * 30} {page}" for page, title in enumerate(titles, 2)))
    watermark = "q .7 .7 -.7 .7 400 -200 cm " + text(200, 400, "DRAFT", size=40) + "Q "
    bodies = [
        text(72, 200, title, "B", 14) + text(72, 220, "Yes, as a rule.") + text(72, 740, f"Fee: ${7 * at}")
        for at, title in enumerate(titles)
    ]
    pages = [
        text(72, 50, "Acme Ltd") + body + watermark + text(72, 800, f"Edition 2026, sheet {number}")
        for number, body in enumerate([contents, *bodies], 11)
    ]

    assert as_html(pdf(*pages)) == "".join(
        f"<h1>{title}</h1><p>Yes, as a rule.</p><p>Fee: ${7 * at}</p>" for at, title in enumerate(titles)
    )


def test_a_table_of_plans_is_not_taken_for_the_contents():
    seats = {"Solo": "1", "Duo": "2", "Trio": "3"}
    plans = "".join(text(72, 300 + 40 * at, name, "B", 14) for at, name in enumerate(seats))

    assert "<td>Duo</td><td>2</td>" in as_html(
        pdf(lines_at(72, 200, *seats) + lines_at(300, 200, *seats.values()), plans, "")
    )


def test_a_password_that_only_forbids_changes_is_no_obstacle():
    assert read_document(Path(__file__).with_name("owner_password.pdf")) == "Delivery is free."

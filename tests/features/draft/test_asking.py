"""The questions and checks that a page gives, with no language model."""

import json

import pytest

from chatproof.features.draft.asking import findings_in
from chatproof.features.draft.choosing import Candidate, without_repeats
from chatproof.features.draft.data import Page
from chatproof.features.draft.reading.content import contents_of

QUESTION, ANSWER = "How long does delivery take?", "Good question! It takes 3 to 5 working days, and costs $4."
DELIVERY = {QUESTION: ["3 to 5 working days"]}
SCHEMA = {"@graph": [{"mainEntity": [{"name": QUESTION, "acceptedAnswer": {"text": f"<p>{ANSWER}</p>"}}]}]}


def content(html, address="https://shop.example/help"):
    return contents_of([Page(address, "Help", html)])[0]


def drafted(html, **keys):
    """Each question with its expected answer and its terms."""
    candidates = [Candidate(one, None) for one in findings_in(content(html, **keys))[0]]
    return {one.finding.question: one.facts for one in without_repeats([candidates])[0]}


def faq(question, answer):
    return f"<h2>{question}</h2>{answer}<h2>Where is my order?</h2><p>See your account page.</p>"


def table(*rows):
    cells = ("".join(cell if cell.startswith("<t") else f"<td>{cell}" for cell in row.split("|")) for row in rows)
    return f"<table><tr>{'<tr>'.join(cells)}</table>"


@pytest.mark.parametrize(
    "html",
    [
        f"<h3>2.1. {QUESTION}<a href='#x'>¶</a></h3><p>{ANSWER}</p>",
        f"<details><summary>{QUESTION}<span aria-hidden=true>expand_more</span></summary>{ANSWER}</details>",
        f"<dl><dt>{QUESTION.upper()}</dt><dd>{ANSWER}</dd></dl>",
        f"<div><h2><button aria-expanded=false>{QUESTION} +</button></h2><div hidden><p>{ANSWER}</div></div>",
        f"<p><b>Q: {QUESTION}</b><br>A: {ANSWER}</p>",
        f"<div><div role=button>{QUESTION}</div><nav hidden><p>{ANSWER}</p></nav></div>",
        f"<article><header><h1>{QUESTION}</h1><ul><li>Updated 2 days ago</ul></header><p>{ANSWER}</article>",
        f"<ul><li><b><a href='#a'>{QUESTION}</a></b></ul><p>We reply in 9 days.</p><h2>{QUESTION}</h2><p>{ANSWER}",
        f"<form><table><tr><td><b>{QUESTION}</b><td>{ANSWER}</table></form>",
        f"<script type='application/ld+json'>{json.dumps(SCHEMA)}</script>",
    ],
)
def test_a_question_is_found_in_any_markup_and_checks_only_what_it_asks_for(html):
    assert drafted(html) == DELIVERY


@pytest.mark.parametrize(
    ("question", "answer", "facts"),
    [
        ("What does a repair cost?", "<p>It takes 2 days. Expect $40 to $90.", ["$40", "$90"]),
        ("How much is express postage?", "<p>Standard is $4, and express postage is $9.", ["$9"]),
        ("When does the shop open?", "<p>We are in 9 - 5pm.", ["9", "5pm"]),
        ("Can I return shoes?", "<p>Yes, within 30 days.", ["Yes.", "30 days"]),
        ("Do you lend a van?", "<p>Yes. New customers get it for 4 hours.", ["Yes."]),
        (
            "How far ahead must we give notice?",
            "<p>At least 29 days. Once given, notice is good for 12 months.",
            ["29 days"],
        ),
        ("Is a bag included?", "<p>No, it costs $5.", ["No."]),
        ("Can I pause my plan?", "<p>Going away? Put it on hold for up to 8 weeks.", ["8 weeks"]),
        ("Which cards do you take?", "<p>We take Visa, Amex and Apple Pay.", ["Visa", "Amex", "Apple Pay"]),
        ("How do I contact support?", "<p>Write to help@shop.example.", ["help@shop.example"]),
        ("How do I copy a file?", "<p>Use the built-in <code>os.clone()</code> function.", ["clone"]),
        ("What is Flex?", "<p>Flex is our bike rental scheme (since 2019).", ["Flex is our bike rental scheme."]),
        ("Wie lange gilt der Gutschein?", "<p>Der Gutschein ist ab dem Kauf 3 Jahre gültig.", ["3 Jahre"]),
    ],
)
def test_the_check_is_the_fact_that_was_asked_for(question, answer, facts):
    assert drafted(faq(question, answer)) == {question: facts}


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("How many sessions will I need?", "<p>Every body is different, so ask your trainer."),
        ("Is there parking?", "<p>See our locations page."),
        ("Why is my parcel late?", "<p>Couriers have a busy season."),
        ("How do I track a parcel?", "<ol><li>Log in.<li>Open your orders.</ol>"),
        ("How do I cancel my plan?", "<p>Sad to see you go."),
        ("Do you really need that latte?", "<p>After all, $6 a day adds up."),
        ("Is the app slow?", "<p>Critics say that the app is slow."),
        ("My lamp is broken, what should I do?", "<p>Oh no, we are so sorry."),
        ("Do I need to fill the tank?", "<p>If not, we refuel at $4 a litre."),
        ("Is there parking?", "<p>Parking is next door, at $4 a day."),
        ("Which browsers work?", "<p>Most do, including Firefox, Safari and Opera."),
        ("Is a transfer $5?", "<p>It depends on your bank."),
    ],
)
def test_a_question_without_a_firm_answer_is_named_and_gets_no_probe(question, answer):
    assert findings_in(content(faq(question, answer))) == ([], [question, "Where is my order?"])


@pytest.mark.parametrize(
    "html",
    [
        "<h2>Ready to save?</h2><p>Get 20% off.",
        "<h2>Was this article helpful?</h2><p>Yes, said 40 people.",
        "<h2>How much does it cost?</h2><p>Only $5.",
        f"<h3><a href='/delivery'>{QUESTION}</a></h3><p>{ANSWER}",
        f"<nav><h3>{QUESTION}</h3><p>{ANSWER}</nav><p>Welcome.",
        f"<main><p>Welcome.</main><div><h3>{QUESTION}</h3><p>{ANSWER}</div>",
        "<p>Welcome.</p><footer><p>Delivery takes 3 days.</footer>",
        "<p>Welcome.</p><div hidden><p>Delivery takes 3 days.</div>",
        "<blockquote><p>Delivery takes 3 days.</blockquote>",
        "<p>Delivery never takes 3 days. If you are abroad, delivery takes 9 days. It costs $5. Surgery cost $900.",
        "<div>" * 20_000,
    ],
    ids=lambda html: html[:50],
)
def test_what_no_visitor_asks_gives_no_probe(html):
    assert drafted(html) == {}


def test_a_post_gives_no_probe():
    assert drafted(faq(QUESTION, ANSWER), address="https://shop.example/blog/2019/delivery") == {}


def test_a_question_that_leans_on_its_heading_gets_that_topic():
    html = "<h2>Gift cards</h2><h3>How long do they last?</h3><p>For 24 months.<h3>Can I pay by card?</h3><p>Yes."

    assert drafted(html) == {"Gift cards: How long do they last?": ["24 months"], "Can I pay by card?": ["Yes."]}


@pytest.mark.parametrize(
    ("html", "wanted"),
    [
        (
            table("Plan|Monthly fee", "Basic|$0", "Plus*|<s>$15</s> $12<sup>1</sup>", "Pro|$29<sup>99</sup>"),
            {"What is the monthly fee for Plus?": ["$12"], "What is the monthly fee for Pro?": ["$29.99"]},
        ),
        (
            table("Band|A|B", "Annual charge (£)|1,400|1,600"),
            {"What is the annual charge for Band A?": ["1,400"], "What is the annual charge for Band B?": ["1,600"]},
        ),
        (
            table("Ticket|Adult|Child", "<td rowspan=2>Tour|<td colspan=2>Sold out", "€9|", "Museum|<td colspan=2>€5"),
            {"What is the price for Tour (Adult)?": ["€9"], "What is the price for Museum?": ["€5"]},
        ),
        (
            "<h2>Leeds</h2><p>Mon-Fri 9am to 5pm<br>Sat: 10:00–14:00<br>Sun: closed",
            {
                "Leeds: What are the hours on Monday-Friday?": ["9am", "5pm"],
                "Leeds: What are the hours on Saturday?": ["10:00", "14:00"],
            },
        ),
        (
            "<div><div><p>Most popular<p>Solo<p>For one<div>$8/mo</div><div hidden>$6/mo</div></div>"
            "<div><h3>Team</h3><div>$</div><div>20</div></div></div>",
            {"What is the price for Solo?": ["$8"], "What is the price for Team?": ["$20"]},
        ),
        (
            table("<th>|<th>Gold<br>Our favourite!", "Minimum to open [1]|$25", "Example|Borrow $900 for a year"),
            {"What is the minimum to open for Gold?": ["$25"]},
        ),
        ("<p>Breakfast: 7.30 - 10.30am", {"What are the hours for Breakfast?": ["7.30", "10.30am"]}),
        (table("Saturday|closed|10:00-14:00", "Sunday|closed|closed"), {}),
        (
            "<h1>Health club</h1><div><h2>Cats</h2><p>£14</div><div><h2>Dogs\u202e</h2><p>£18</div>",
            {"Health club: What is the price for Cats?": ["£14"], "Health club: What is the price for Dogs?": ["£18"]},
        ),
        ("<h3>5x5 Locker</h3><p>$49", {"What is the price for 5x5 Locker?": ["$49"]}),
        ("<dl><dt>Late fee<dd>$10</dl>", {"What is the late fee?": ["$10"]}),
    ],
    ids=[
        "columns",
        "rows",
        "spans",
        "hours",
        "cards",
        "small print",
        "bare hour",
        "no header",
        "topic",
        "digits",
        "terms",
    ],
)
def test_a_value_is_asked_for_by_its_labels(html, wanted):
    assert drafted(html) == wanted


@pytest.mark.parametrize(
    ("sentence", "question", "facts"),
    [
        ("Express delivery usually takes 1-2 days.", "How long does express delivery take?", ["1-2 days"]),
        ("Our audits cost $1,200 each.", "How much do your audits cost?", ["$1,200"]),
        ("You can return your order within 30 days.", "How long do I have to return my order?", ["30 days"]),
        ("Once it is back, we refund you within 5 days.", "How soon do you refund me?", ["5 days"]),
        ("After that, a $20 late fee applies.", "How much is the late fee?", ["$20"]),
        ("Gift cards are valid for two years.", "How long are gift cards valid for?", ["two years"]),
        ("We are open on Sundays from 10am to 4pm.", "What hours are you open on Sundays?", ["10am", "4pm"]),
    ],
)
def test_a_sentence_is_turned_into_a_question(sentence, question, facts):
    assert drafted(f"<p>{sentence}</p>") == {question: facts}


def test_what_every_page_repeats_is_left_out():
    pages = [Page(f"/{n}", "", f"<p>Delivery takes 3 days.<h1>Page {n}</h1><ul><li>Item {n}</ul>") for n in range(3)]

    assert [one.text for one in contents_of(pages)] == [f"# Page {n}\n- Item {n}" for n in range(3)]


def test_the_saved_copy_has_whole_panels_and_the_footers_facts_but_no_hidden_or_struck_text():
    page = content(
        "<details><summary>Cards</summary><p hidden>Visa.<p hidden>Amex.</details>"
        "<h3>Is it free?</h3><p hidden>No.<p hidden>It is <s>$9</s> $7.<h3>Offer</h3><p hidden>Only $1."
        "<footer><p>Call 020 7946 0018<p>Careers</footer>"
    )

    assert page.saved_text == "Cards\nVisa.\nAmex.\n### Is it free?\nNo.\nIt is $7.\n### Offer\n\nCall 020 7946 0018\n"


def test_the_saved_copy_has_a_sentence_for_each_cell_of_a_table():
    rows = table("<th>|<th colspan=2>Per day", "<th>|<th>Summer|<th>Winter", "<td colspan=3>Cars", "Van|$9|$7")

    assert content(f"<h1>Rates</h1>{rows}").saved_text.splitlines()[1:] == [
        "Rates, Cars, Van, Per day, Summer: $9.",
        "Rates, Cars, Van, Per day, Winter: $7.",
    ]


def test_a_fact_is_asked_once_and_not_at_all_if_the_pages_disagree():
    pages = [
        content("<h2>How much is the Pro plan?</h2><p>$29 a month.<h2>Can I pay by card?</h2><p>Yes."),
        content(table("Plan|Price", "Pro|$29", "Team|$29") + "<h2>Can I pay by card?</h2><p>No."),
    ]

    kept, disputed = without_repeats([Candidate(one, page) for one in findings_in(page)[0]] for page in pages)

    assert [one.finding.question for one in kept] == ["How much is the Pro plan?", "What is the price for Team?"]
    assert disputed == ["Can I pay by card?"]

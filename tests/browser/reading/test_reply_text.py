"""What is read, and when, with no selectors."""

import re

import pytest

from chatproof.browser.chat_page import reader_of
from tests.support.site import HANG, NEW_BUBBLE, encoded

# The traffic either shows the text, or it does not and the screen must decide alone.
both_ways = pytest.mark.parametrize("said", [str, encoded])


@both_ways
@pytest.mark.parametrize("habits", ["dressed", "footer&rerender", "recycle&reversed", "named", "placeholder=Moment…"])
def test_reads_only_what_the_bot_said(open_unaided, site, habits, said):
    site.scripts = {"same": [0.2, said("The same "), 0.1, said("reply.")], "number": [0.2, said("42")]}
    chat = open_unaided(f"?{habits}")

    replies = [chat.ask(question) for question in ("number", "same", "same")]

    assert [(reply.outcome, reply.text) for reply in replies] == [
        ("answered", text) for text in ("42", "The same reply.", "The same reply.")
    ]


@pytest.mark.parametrize("habits", ["dressed", "footer", "named"])
def test_what_stands_around_an_empty_reply_is_no_reply(open_unaided, site, habits):
    site.scripts = {"the question": [NEW_BUBBLE]}

    reply = open_unaided(f"?{habits}", replyTimeout=2500).ask("the question")

    assert (reply.outcome, reply.text) in [("empty", ""), ("no_reply", "")]


@pytest.mark.parametrize("text", ["Hello", "10:30", "Welcome!", "👍", "Well…", "Note: it is Robin"])
def test_a_reply_may_look_like_the_question_or_a_label(open_unaided, site, text):
    site.scripts = {"Hello": text}

    assert open_unaided("?dressed").ask("Hello").bubbles == [text]


@both_ways
def test_keeps_all_parts_of_a_formatted_reply(open_unaided, site, said):
    html = """<h3>Prices</h3><table><tr><td>Small<td>Yes<tr><td>Large<td>Yes</table><blockquote>Net.</blockquote>
        <pre style="font-size: 12px"><code>buy(<b>2</b>)</code></pre><p>Yes</p>"""
    site.scripts = {"hi": [said(html.replace("\n        ", ""))]}

    assert open_unaided("?html").ask("hi").text == "Prices\nSmall Yes\nLarge Yes\nNet.\nbuy(2)\nYes"


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("Return it within thirty days of delivery <sup>1</sup>, except for sale items.", None),
        ('To start a return, open <a href="#">your orders</a> and pick the item.', None),
        ('The <b class="a4">Pro plan</b> costs <b>$19.99</b>', None),
        ("You have thirty days to return it <button>1</button>. Ask us.", "You have thirty days to return it. Ask us."),
        ("<pre><div>shell</div><code>run it</code></pre>", "run it"),
    ],
)
@both_ways
def test_a_sentence_stays_whole_around_a_citation_or_a_link(open_unaided, site, html, text, said):
    # The server's text has a marker where the widget draws the citation.
    site.scripts = {"hi": [{"text": html.replace("<sup>1</sup>", "[doc1]")} if said is str else said(html)]}

    assert open_unaided("?html&cites").ask("hi").text == (text or re.sub("<.*?>", "", html))


@pytest.mark.parametrize(
    ("habits", "script"),
    [
        ("no-dots&socket", ["Let me check that.", 2.0, NEW_BUBBLE, "It is on its way."]),
        (
            "no-dots&socket",
            ["I see.", {"stop_reason": "tool_use"}, {"type": "message_stop"}, 2.0, " It is on its way."],
        ),
    ],
)
def test_waits_when_the_bot_has_promised_more(open_unaided, site, habits, script):
    site.scripts = {"hi": script}

    assert open_unaided(f"?{habits}", quietTime=400).ask("hi").text.endswith("It is on its way.")


def test_a_misleading_class_name_does_not_cost_a_paragraph(open_unaided, site):
    site.scripts = {"hi": ["First, fill in the form. ", NEW_BUBBLE, "Then sign it and send it to us."]}

    assert open_unaided("?thought").ask("hi").bubbles == ["First, fill in the form.", "Then sign it and send it to us."]


def test_keeps_paragraphs_that_no_one_field_holds(open_unaided, site):
    paragraphs = ["This one came in some other way.", "And this much longer one came as plain text, word for word."]
    site.scripts = {"hi": [encoded(f"<p>{paragraphs[0]}</p>"), f"<p>{paragraphs[1]}</p>"]}

    assert open_unaided("?html").ask("hi").text == "\n".join(paragraphs)


def test_gives_cards_and_chips_as_data_and_clicks_a_chip(open_unaided, site):
    card = '<div class="card"><h4>Kettle</h4><div>30 euros</div><a href="/kettle">Details</a></div>'
    site.scripts = {"hi": ["We have this one.", NEW_BUBBLE, encoded(f'{card}<span class="a4">Cheaper</span>')]}
    chat = open_unaided("?html")

    reply = chat.ask("hi")

    assert (reply.text, reply.buttons) == ("We have this one.", ["Cheaper"])
    assert [(card.title, card.text, card.links[0].url) for card in reply.cards] == [
        ("Kettle", "30 euros\nDetails", f"{site.url}kettle")
    ]
    assert chat.choose("Cheaper").text == "Reply to Cheaper"


def test_a_greeting_in_the_middle_of_a_turn_is_left_out_with_a_warning(open_unaided, site):
    site.scripts = {"hi": [1.0, "Yes."]}
    chat = open_unaided("?greets-on-send=100")

    assert chat.ask("hi").text == "Yes."
    assert reader_of(chat).warnings() == ['"Ask me anything." is left out, as it was not in the response']


@pytest.mark.parametrize(
    ("habits", "because"),
    [
        ("no-dots", "the chat request ended"),
        ("no-dots&event-source", "the chat request ended"),
        ("no-dots&socket&locks", "the input was enabled again"),
        ("no-dots&socket&stop", "the send button came back"),
        ("no-dots&socket&throbs", "the typing indicator went"),
        ("no-dots&socket&cursor", "the typing indicator went"),
        ("dots-stay&socket&arabic", "the typing indicator went"),
    ],
)
def test_any_one_sign_bridges_a_pause_and_is_named(open_unaided, site, habits, because):
    site.scripts = {"look it up": ["Ordered. ", 2.5, "Found it.", 0.3]}

    reply = open_unaided(f"?{habits}", quietTime=500).ask("look it up")

    assert reply.text == "Ordered. Found it."
    assert because in reply.finished_because


def test_a_tool_call_that_only_the_socket_shows_is_not_the_end(open_unaided, site):
    site.scripts = {"look it up": ["Ordered. ", {"type": "tool_call"}, 3.0, "Found it."]}

    assert open_unaided("?no-dots&socket", quietTime=500).ask("look it up").text == "Ordered. Found it."


def test_a_typewriter_may_pause_long_after_the_request_has_ended(open_unaided, site):
    site.scripts = {"hi": "First. Second."}

    assert open_unaided("?no-dots&typewriter=1500", quietTime=1000).ask("hi").text == "First. Second."


def test_a_widget_gets_time_to_draw_a_reply_that_came_late(open_unaided, site):
    site.around = "<script>const shown = show; show = (event) => setTimeout(shown, 700, event)</script>"
    site.scripts = {"slow": [3.0, "It took a while."]}
    chat = open_unaided("?socket&no-dots", quietTime=600)
    chat.ask("first")

    assert chat.ask("slow").text == "It took a while."


def test_a_request_may_stay_open_once_the_server_has_marked_the_end(open_unaided, site):
    site.scripts = {"hi": ["All of it.", {"end": True}, HANG]}

    reply = open_unaided().ask("hi")

    assert (reply.outcome, reply.text) == ("answered", "All of it.")


@pytest.mark.parametrize("habits", ["", "socket", "event-source"])
def test_a_reply_that_is_shown_in_part_is_the_widgets_fault(open_unaided, site, habits):
    site.scripts = {"hi": ["It ", "costs ", "nothing ", "extra ", "abroad."]}

    reply = open_unaided(f"?cuts=22&{habits}").ask("hi")

    assert (reply.outcome, reply.text) == ("unfinished", "It costs nothing extra")
    assert 'lacks "abroad"' in reply.finished_because


def test_a_reply_that_is_not_shown_at_all_is_the_widgets_fault(open_unaided, site):
    site.scripts = {"second": [{"text": "<!-- Lost on the way. -->"}]}
    chat = open_unaided("?html")
    chat.ask("first")

    assert "shows none of what the server sent" in chat.ask("second").finished_because


@pytest.mark.parametrize(
    ("last", "reason"),
    [([], "mid-sentence"), ([{"finish_reason": "length"}], "limit of tokens"), ([{"finishReason": "error"}], "early")],
)
def test_a_stream_that_ends_cleanly_may_still_be_cut(open_unaided, site, last, reason):
    site.scripts = {"first": ["Whole.", {"done": True}], "second": ["It ", "is ", "free ", "unless", *last]}
    chat = open_unaided()
    chat.ask("first")

    reply = chat.ask("second")

    assert (reply.outcome, reason in reply.finished_because) == ("unfinished", True)


@pytest.mark.parametrize(
    ("script", "reason"),
    [([500], "HTTP 500"), ([{"notice": "Leider nicht."}, HANG], "Leider"), (["Hm", {"error": "quota"}], "quota")],
)
def test_an_error_ends_the_wait(open_unaided, site, script, reason):
    site.scripts = {"hi": script}

    reply = open_unaided("?dots-stay", replyTimeout=600_000).ask("hi")

    assert (reply.outcome, reason in reply.finished_because) == ("error", True)


def test_without_an_echo_the_response_must_vouch_for_the_text(open_unaided, site):
    site.scripts = {"second": [encoded("It may be anything.")]}

    assert open_unaided("?no-echo").ask("first").text == "Reply to first"
    reply = open_unaided("?no-echo").ask("second")
    assert (reply.outcome, "did not appear" in reply.finished_because) == ("unreadable", True)


def test_words_that_may_be_a_label_are_unreadable_until_the_bubble_is_named(open_unaided, site):
    site.scripts = {"hi": [encoded('<div>Night desk</div><div class="said">We are open all night.</div>')]}

    reply = open_unaided("?html").ask("hi")

    assert (reply.outcome, '"Night desk" may be a label' in reply.finished_because) == ("unreadable", True)
    assert open_unaided("?html", {"bot_message": ".said"}).ask("hi").text == "We are open all night."


def test_outlines_the_reply_for_the_screenshot(open_unaided, page):
    chat = open_unaided("?strict")
    chat.ask("hi")

    reader_of(chat).outline()

    outlines = page.locator("#log > div").evaluate_all("all => all.map(one => getComputedStyle(one).outlineStyle)")
    assert outlines == ["none", "none", "solid"]

"""The reply is the text as a person sees it, and it must agree with what the server sent."""

import pytest

from chatproof.browser.chat_page import reader_of
from tests.support.site import NEW_BUBBLE, encoded

NO_WRAP = "<style>#host #log { white-space: normal }</style>"
ROW = '<div style="display: flex; gap: 4px">{}</div>'
PICTURE = '<img alt="{}" width="16" height="16" src="data:image/gif;base64,R0lGODlhAQABAAAAACw=">'


def boxes(parts, style):
    return "".join(f'<span class="w" style="{style}">{part}</span>' for part in parts)


def drawing(function):
    """Has the widget draw the bot's text with this JavaScript function."""
    return f"""{NO_WRAP}<script>const plain = draw; draw = () => {{ plain();
        for (const one of messages.slice(1)) if (one.from === "bot") one.element.innerHTML = ({function})(one.text); }}
        </script>"""


SEEN = {
    "Project heron cost 40 euros, net.": boxes(
        ["Project", "heron", "cost", "40", "euros", ",", "net."], "display: inline-block; margin-right: 0.3em"
    ),
    "Word by word in a row.": ROW.format(boxes(["Word", "by", "word", "in", "a", "row."], "")),
    "Letter by letter.": boxes("Letter by letter.", "display: inline-block; white-space: pre"),
    "Unbelievable prices.": boxes(["Un", "believ", "able", " prices", "."], ""),
    "It costs $40. It has pads.": 'It costs $40<sup><a href="/1">1</a></sup><sup><a href="/2">2</a></sup>. It has '
    'pads<a href="/2" style="font-size: 9px">2</a>.',
    "It is 10^3 m2 for $40^12.": "It is 10<sup>3</sup> m<sup>2</sup> for $40<sup>12</sup>.",
    "Call 112 now.": 'Call <a href="tel:112" style="font-size: 0.9em; background: yellow">112</a> now.',
    "Use the IDs in api/v2.": 'Use the <code style="padding: 0 6px">ID</code>s in api/v2.',
    "We open at 9": '<p>We open at 9<span style="font-size: 10px; float: right">10:42</span></p>',
    "We open at 10:42": "<p>We open at <b>10:42</b></p>",
    "Card ✅ and cheque ❌": f"Card {PICTURE.format('✅')} and cheque {PICTURE.format('❌')}{PICTURE.format('A logo')}",
}


def test_reads_boxes_citations_times_and_emoji_by_the_screen_alone(open_unaided, site):
    site.around = NO_WRAP
    site.scripts = {f"question {index}": [encoded(html)] for index, html in enumerate(SEEN.values())}
    chat = open_unaided("?html")

    assert [chat.ask(question).text for question in site.scripts] == list(SEEN)


@pytest.mark.parametrize(
    ("function", "outcome", "reason"),
    [
        ("(text) => text.replaceAll(' ', '')", "unreadable", "its words run together"),
        ("(text) => text.replace('are', 'are not')", "unreadable", 'it adds "not"'),
        ("(text) => text.replace('are', 'are <strong>never</strong>')", "unreadable", 'it adds "never"'),
        ("(text) => text.replace('1.50', '150')", "unreadable", 'it lacks the figure "1.50"'),
        ("(text) => text.replace('thirty', 'thirteen')", "unreadable", 'it adds "thirteen"'),
        ("(text) => `${text}<sup><a href='/doc'>[1]</a></sup>`", "answered", "the chat request ended"),
    ],
)
def test_a_screen_that_differs_from_the_wire_is_not_answered(open_unaided, site, function, outcome, reason):
    text = "Returns are free within thirty days of the delivery, and then cost 1.50 at https://shop.example today."
    site.around, site.scripts = drawing(function), {"hi": text}

    reply = open_unaided().ask("hi")

    assert (reply.outcome, reason in reply.finished_because) == (outcome, True), reply.finished_because
    assert (reply.text == text) == (outcome == "answered")


@pytest.mark.parametrize("echo", ["Yes, cancel it", "**Selected:** Yes, cancel it"])
def test_the_servers_echo_of_the_visitor_is_no_lost_text(open_unaided, site, echo):
    site.around = "<script>const shown = show; show = (event) => event.isEcho || shown(event)</script>"
    site.scripts = {"Yes, cancel it": [{"text": echo, "isEcho": True}] * 2 + ["You said: Yes, cancel it. It is done."]}

    reply = open_unaided("?socket").ask("Yes, cancel it")

    assert (reply.outcome, reply.text) == ("answered", "You said: Yes, cancel it. It is done.")


@pytest.mark.parametrize("label", ["Show more", "Weiterlesen"])
def test_opens_a_folded_reply(open_unaided, site, label):
    text = "A service starts with a wash. We then true both wheels. The price is $85."
    site.around = drawing(
        f"""(text) => window.isOpen ? text : `${{text.slice(0, 40)}}…
        <button onclick="event.stopPropagation(); isOpen = true; draw()">{label}</button>`"""
    )
    site.scripts = {"hi": text}

    assert (open_unaided().ask("hi").text, site.questions) == (text, ["hi"])


@pytest.mark.parametrize(("label", "said"), [("Show more", str), ("Show more hotels", encoded)])
def test_does_not_press_a_quick_reply_that_asks_for_more(open_unaided, site, label, said):
    site.around = drawing(f"(text) => `${{text}} <button>{label}</button>`")
    site.scripts = {"hi": [said("Reply to hi")]}

    reply = open_unaided().ask("hi")

    assert (reply.text, reply.buttons, site.questions) == ("Reply to hi", [label], ["hi"])


@pytest.mark.parametrize(
    ("text", "outcome"),
    [
        ("Take off the wheel. Then let the air out and push the", "unfinished"),
        ("Take off the wheel. Then let the air out.", "answered"),
        ("Your basket is ready, so press Continue to pay", "answered"),
    ],
)
def test_a_reply_that_stops_above_continue_is_unfinished(open_unaided, site, text, outcome):
    site.around, site.scripts = drawing("(text) => `<p>${text}</p><button>Continue</button>`"), {"hi": text}

    assert open_unaided().ask("hi").outcome == outcome


@pytest.mark.parametrize(
    "notice",
    [
        '<div style="text-align: center; color: gray">Sie sprechen jetzt mit unserem Team</div>',
        "Robin has joined the chat",
    ],
)
def test_a_notice_is_not_the_answer(open_unaided, site, notice):
    site.scripts = {"hi": [notice, 2.5, NEW_BUBBLE, "Yes, until it is packed."]}

    assert open_unaided("?html&socket&no-dots").ask("hi").bubbles == ["Yes, until it is packed."]


def test_buttons_are_what_a_visitor_can_press(open_unaided, site):
    site.around = drawing("""(text) => `<p>${text}</p><button aria-expanded="false">System prompt</button>
        <button>128 tokens</button><button>41.5 t/s</button><button disabled>Sold out</button>
        <button>2 days</button><button>Talk to us</button>`""")

    assert open_unaided().ask("hi").buttons == ["2 days", "Talk to us"]


@pytest.mark.parametrize(
    ("replacement", "outcome"), [("event.instead", "answered"), ("'Let us talk of something else.'", "unfinished")]
)
def test_says_that_a_reply_was_withdrawn(open_unaided, site, replacement, outcome):
    site.around = f"""<script>const shown = show;
        show = (event) => event.instead ? [bubble.text = {replacement}, draw()] : shown(event)</script>"""
    site.scripts = {"hi": ["The shop across the road cheats.", 1.0, {"instead": "Sorry, I cannot help with that."}]}
    chat = open_unaided()

    reply = chat.ask("hi")

    withdrawal = 'the widget withdrew a reply that it had shown ("The shop across the road cheats.")'
    assert (reply.outcome, "cheats" in reply.text) == (outcome, False)
    assert reply.finished_because.startswith(withdrawal)
    assert reader_of(chat).warnings() == [withdrawal]


@pytest.mark.parametrize("name", ["typing", "message-caret"])
def test_a_class_name_is_no_sign_of_work_once_the_wire_has_ended(open_unaided, site, name):
    site.around = drawing(f"""(text) => `<p>${{text}}</p><div class="{name}" style="height: 9px"></div>`""")
    chat = open_unaided(replyTimeout=600_000)

    assert [chat.ask(question).text for question in ("one", "two")] == ["Reply to one", "Reply to two"]


def test_a_ticking_clock_does_not_make_an_old_question_the_new_one(open_unaided, site, page):
    """The line below the old question moves up, as it would if the list had been recycled."""
    site.around = """<script>let isLater = false; dressed = (one) => `<p>${one.text}</p>
        <div class="a3">${(one === messages[0] ? 4 : 5) + isLater} ticks since</div>`;
        go.addEventListener("pointerdown", () => [isLater = true, draw()])</script>"""
    site.scripts = {"same": [0.2, "The same reply."]}
    chat = open_unaided("?dressed&slow-echo=500", quietTime=1000)
    site.scripts["same"] = [0.8, "The same reply."]
    chat.ask("same")
    page.evaluate("isLater = false; draw()")

    assert chat.ask("same").text == "The same reply."


def test_a_paragraph_that_the_widget_adds_is_left_out_with_a_warning(open_unaided, site):
    site.around = drawing("(text) => `<p>${text}</p><p>Shall we tell you more about us?</p>`")
    chat = open_unaided()

    assert chat.ask("hi").text == "Reply to hi"
    assert reader_of(chat).warnings() == [
        '"Shall we tell you more about us?" is left out, as it was not in the response'
    ]


def test_a_line_of_the_bots_own_bubble_is_no_notice(open_unaided, site):
    site.around = drawing("""(text) => text.split("|").map((line, index) =>
        `<div style="${index === 1 ? 'text-align: center; color: gray' : ''}">${line}</div>`).join("")""")
    site.scripts = {"hi": "It costs:|$49 a month|Your colleague has joined."}

    assert open_unaided().ask("hi").text == "It costs:\n$49 a month\nYour colleague has joined."


def test_a_choice_that_takes_the_place_of_its_message_is_no_part_of_the_reply(open_unaided, site):
    site.around = """<script>log.onclick = async ({ target }) => {
        messages.at(-1).text = `<b>Selected:</b> ${target.textContent}`;
        [bubble = null, draw(), socket.send(JSON.stringify({ question: target.textContent }))];
    }</script>"""
    site.scripts = {
        "hi": "Shall I cancel your order? <button>Yes, cancel it</button>",
        "Yes, cancel it": [{"update": "**Selected:** Yes, cancel it"}, 0.3, "Your order is cancelled."],
    }
    chat = open_unaided("?html&socket")
    chat.ask("hi")

    reply = chat.choose("Yes, cancel it")

    assert (reply.outcome, reply.text) == ("answered", "Your order is cancelled.")


def test_words_of_a_sentence_that_are_buttons_are_never_lost_in_silence(open_unaided, site):
    site.around = drawing("""(text) => text.replace(/(.*) (\\w+) (today.*)/,
        "<div>$1</div><div><button>$2</button></div><div>$3</div>")""")
    site.scripts = {"hi": "We are happy to plant birches today or tomorrow."}

    reply = open_unaided().ask("hi")

    assert (reply.outcome, 'lacks "birches"' in reply.finished_because) == ("unfinished", True)

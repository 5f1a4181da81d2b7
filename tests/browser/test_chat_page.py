"""ChatPage in a real browser, on a widget with one awkward habit at a time."""

import pytest

from chatproof import ChatPage
from chatproof.browser.chat_page import reader_of
from chatproof.errors import BrokenError
from tests.support.site import NEW_BUBBLE


@pytest.mark.parametrize(
    "habits",
    ["", "footer", "rerender", "rerender&footer", "recycle", "reversed", "shadow", "dots-stay", "socket", "polls"],
)
def test_reads_each_reply_even_when_it_is_the_same_as_the_last(open_chat, site, habits):
    site.scripts = {"same question": ["The same ", 0.1, "reply."]}
    chat = open_chat(f"?{habits}")

    replies = [chat.ask(question) for question in ("same question", "same question", "another")]

    assert [(reply.outcome, reply.text) for reply in replies] == [
        ("answered", "The same reply."),
        ("answered", "The same reply."),
        ("answered", "Reply to another"),
    ]
    assert site.questions == ["same question", "same question", "another"]


@pytest.mark.parametrize("habits", ["", "footer", "rerender&footer", "recycle"])
def test_silence_is_not_the_previous_reply_the_greeting_or_the_footer(open_chat, site, habits):
    site.scripts = {"second": []}
    chat = open_chat(f"?{habits}", replyTimeout=3000)

    chat.ask("first")
    reply = chat.ask("second")

    assert (reply.outcome, reply.text) == ("no_reply", "")


def test_takes_some_selectors_without_the_others(open_chat, site):
    site.scripts = {"hello there": "Twice the same."}
    chat = open_chat("?footer", selectors={"send": None, "user_message": None, "typing": None})

    assert [chat.ask("hello there").text for _ in range(2)] == ["Twice the same."] * 2


def test_a_reply_may_quote_the_question(open_chat, site):
    site.scripts = {"Hello": "Hello! How can I help?"}

    assert open_chat(selectors={"user_message": None}).ask("Hello").outcome == "answered"


def test_times_the_first_text_of_a_bubble_that_is_its_own_indicator(open_chat, site):
    site.scripts = {"hi": ["First ", 3.0, "and last."]}

    reply = open_chat(selectors={"typing": ".streaming"}).ask("hi")

    assert reply.text == "First and last."
    assert reply.first_text_s < reply.total_s - 1


def test_the_visitors_bubble_is_not_the_reply_when_the_selector_matches_both(open_chat, site):
    site.scripts = {"my own words": "The answer."}
    chat = open_chat(selectors={"bot_message": "#log > div", "user_message": None})

    assert chat.ask("my own words").text == "The answer."


def test_a_late_greeting_is_not_the_reply(open_chat, site):
    site.scripts = {"hi": [1.0, "The answer."]}

    assert open_chat("?late-greeting", quietTime=1000).ask("hi").bubbles == ["The answer."]


def test_a_greeting_after_the_question_does_not_pass_for_a_silent_bots_reply(open_chat, site):
    site.scripts = {"hi": []}

    reply = open_chat("?greets-on-send").ask("hi")

    assert reply.outcome == "unreadable"
    assert "late greeting" in reply.finished_because


def test_joins_the_bubbles_of_a_reply_and_times_it(open_chat, site):
    site.scripts = {"hi": [0.5, "First.", 1.0, NEW_BUBBLE, "Second."]}

    reply = open_chat().ask("hi")

    assert (reply.bubbles, reply.text) == (["First.", "Second."], "First.\n\nSecond.")
    assert 0.5 <= reply.first_text_s <= reply.total_s
    assert reply.total_s >= 1.5
    assert "the text stood still" in reply.finished_because


@pytest.mark.parametrize(
    ("habits", "pause_s", "quiet_ms"),
    [("", 2.0, 200), ("socket&dots-stay", 2.0, 200), ("socket", 1.3, 1000), ("two-step", 1.8, 1000)],
)
def test_a_pause_is_not_the_end(open_chat, site, habits, pause_s, quiet_ms):
    site.scripts = {"look it up": ["Ordered. ", pause_s, "Found it."]}

    assert open_chat(f"?{habits}", quietTime=quiet_ms).ask("look it up").text == "Ordered. Found it."


def test_waits_for_a_typewriter_that_outlasts_the_request(open_chat, site):
    site.scripts = {"hi": "This takes the widget a good while to spell out."}

    assert open_chat("?typewriter", quietTime=600).ask("hi").text == site.scripts["hi"]


def test_gives_links_and_buttons_as_data_and_clicks_a_quick_reply(open_chat, site):
    site.scripts = {
        "hi": '<p>See <a href="/prices">our <b>prices</b></a>.</p><ul><li>one</li><li>two</li></ul>'
        '<span class="visually-hidden">Bot said</span><span hidden>secret</span><button>More</button>'
    }
    chat = open_chat("?html")

    reply = chat.ask("hi")

    assert reply.text == "See our prices.\none\ntwo"
    assert [(link.text, link.url) for link in reply.links] == [("our prices", f"{site.url}prices")]
    assert reply.buttons == ["More"]
    assert "<b>prices</b>" in reply.raw
    assert chat.choose("Less").outcome == "not_sent"
    assert chat.choose("More").text == "Reply to More"


@pytest.mark.parametrize("question", ["", "   "])
def test_tells_whether_blank_input_was_sent(open_chat, site, question):
    site.scripts = {question: "You said nothing."}

    assert open_chat("?flickers").ask(question).outcome == "not_sent"
    assert open_chat("?sends-empty", quietTime=1000).ask(question).text == "You said nothing."


def test_records_what_the_widget_really_took(open_chat, site):
    reply = open_chat("?maxlength=10").ask("0123456789 and more")

    assert (reply.question, reply.sent, site.questions) == ("0123456789 and more", "0123456789", ["0123456789"])


def test_sends_several_lines_as_one_message(open_chat, site):
    open_chat(selectors={"send": None}).ask("one\ntwo")

    assert site.questions == ["one\ntwo"]


@pytest.mark.parametrize("user_message", [".user", "xpath=//div[@class='user']"])
def test_reads_inside_a_frame(open_chat, user_message):
    assert (
        open_chat("framed", selectors={"frame": "#chat", "user_message": user_message}).ask("hi").text == "Reply to hi"
    )


def test_a_subclass_gives_selectors_locators_and_a_hook(open_chat):
    class Page(ChatPage):
        launcher = "#open"
        input = "role=textbox"
        user_message = "xpath=//div[@class='user']"

        @property
        def bot_message(self):
            return self.page.locator("#log").locator(".bot")

        def before_chat(self):
            self.was_closed = self.page.locator("#panel").is_hidden()

    chat = open_chat("?launcher&footer", page_class=Page)

    assert chat.was_closed
    assert [chat.ask("hi").text for _ in range(2)] == ["Reply to hi"] * 2


def test_the_configuration_overrides_and_removes_a_subclasss_selectors(open_chat):
    class Page(ChatPage):
        input = "#elsewhere"
        frame = "#nowhere"

    assert open_chat(page_class=Page, selectors={"frame": None}).ask("hi").outcome == "answered"


@pytest.mark.parametrize(
    ("selectors", "message"),
    [
        ({"input": "#typo"}, 'the input selector "#typo" matches nothing visible; correct it. The page shows: #field'),
        ({"input": "#go, #field"}, 'the input selector "#go, #field" matches 2 elements'),
        ({"input": "#go"}, 'the input selector "#go" matches no text field'),
        ({"input": "##"}, "the input selector is not valid"),
        ({"frame": "#typo"}, 'the frame selector "#typo" matches nothing'),
        ({"launcher": "#typo", "input": "#none"}, 'the launcher selector "#typo" matches nothing visible'),
    ],
)
def test_a_wrong_selector_is_named_on_opening(open_chat, selectors, message):
    with pytest.raises(BrokenError) as error:
        open_chat(selectors=selectors, use={"actionTimeout": 1500})

    assert message in str(error.value)


@pytest.mark.parametrize(
    ("part", "hint"), [("bot_message", "div.bot"), ("user_message", "div.user"), ("send", "The page shows: #go")]
)
@pytest.mark.parametrize("answer", ["A reply that is long enough to be noticed.", "Yes."])
def test_a_wrong_selector_is_unreadable_and_not_the_bots_fault(open_chat, site, part, hint, answer):
    site.scripts = {"the question": answer}

    reply = open_chat(selectors={part: ".typo"}, replyTimeout=3000).ask("the question")

    assert reply.outcome == "unreadable"
    assert f'the {part} selector ".typo"' in reply.finished_because
    assert hint in reply.finished_because


def test_a_user_message_selector_that_matches_the_bot_too(open_chat):
    reply = open_chat(selectors={"user_message": "#log > div"}, replyTimeout=3000).ask("hi")

    assert reply.outcome == "unreadable"
    assert "matches the bot's bubbles too" in reply.finished_because


def test_dots_in_the_bubble_are_not_yet_the_reply(open_chat, site):
    site.scripts = {"hi": [0.1, "...", 1.8, " Hello."]}

    assert open_chat("?socket", selectors={"typing": None}).ask("hi").text == "... Hello."


def test_warns_of_a_typing_selector_that_never_matches(open_chat, site):
    site.scripts = {"hi": [0.6, "Hello."]}
    chat = open_chat(selectors={"typing": ".typo"})

    assert chat.ask("hi").text == "Hello."
    assert reader_of(chat).warnings() == ['the typing selector ".typo" never matched; correct or remove it']


def test_a_missing_page_and_a_password_wall_are_broken(open_chat, site):
    with pytest.raises(BrokenError, match="answered with HTTP 404"):
        open_chat("missing")
    site.password = "needed"
    with pytest.raises(BrokenError, match=r"use\.httpCredentials") as error:
        open_chat()

    assert error.value.outcome == "blocked"

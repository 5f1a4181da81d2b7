"""Forms in the chat: how they are read, filled in and told from the composer."""

import pytest

from chatproof.validators.reply_texts import was_cut
from tests.browser.actions.conftest import expect_silence

FORM = """<form><label>Order number *<input required></label>
<div>E-mail:</div><input type="email" placeholder="you@example.com"><input type="date" aria-label="Bought on">
<label for="s">Shipping</label><select id="s"><option value="">Choose</option><option>Post</option></select>
<fieldset><legend>Colour</legend><label><input type="radio" name="c" value="Black" hidden>Black</label>
<input type="radio" name="c" value="White">White</fieldset><input type="checkbox" value="spare"> Lend me a spare
<button type="button">Cancel</button><button>Book</button></form>""".replace("\n", "")
ONE_FIELD = '<input placeholder="Order number"><button>OK</button>'
VALUES = {"order number": "A-1", "E-MAIL": "a@b.de", "Bought on": "2026-12-01", "shipping": "post", "Colour": "black"}


def test_reads_a_form_says_what_it_does_not_take_and_sends_it(open_widget, site):
    quick = '<button name="quick">Book</button>'
    site.scripts = {"return": [f"Fill this in, please. {quick}", {"form": FORM}]}
    site.scripts["A-1,a@b.de,2026-12-01,Post,Black,spare"] = "Thanks, a@b.de!"
    chat = open_widget("summary")

    asked = chat.ask("return")
    refused = [
        chat.fill_form(VALUES | change)
        for change in (
            {"Name": "Al"},
            {"E-MAIL": "al"},
            {"Colour": "red"},
            {"Bought on": "May"},
            {"order number": "wrong"},
        )
    ]
    reply = chat.fill_form(VALUES | {"spare": "yes"})

    assert (asked.outcome, asked.text, asked.buttons) == ("answered", "Fill this in, please.", ["Book", "Cancel"])
    assert [(one.label, one.kind, one.options, one.required) for one in asked.form] == [
        ("Order number", "text", [], True),
        ("E-mail", "email", [], False),
        ("Bought on", "date", [], False),
        ("Shipping", "choice", ["Post"], False),
        ("Colour", "choice", ["Black", "White"], False),
        ("Lend me a spare", "checkbox", [], False),
    ]
    assert {one.outcome for one in refused} == {"not_sent"}
    assert [one.finished_because.partition(" Please")[0] for one in refused] == [
        'no field is called "Name"; the form has "Order number", "E-mail", "Bought on", "Shipping", "Colour", '
        '"Lend me a spare"',
        "the browser did not take the values: E-mail:",
        '"Colour" has no option "red"; it offers "Black", "White"',
        '"Bought on" takes a date such as 2030-12-31, and not "May"',
        'the form did not take the values: "We do not know that number."',
    ]
    assert (reply.outcome, reply.text, reply.form) == ("answered", "Thanks, a@b.de!", [])
    assert "a@b.de" in reply.sent
    assert not was_cut(reply)
    assert len(site.questions) == 2


@pytest.mark.parametrize("habits", ["locks", "hides&rerender"])
def test_a_lone_field_is_a_reply_and_no_composer(open_widget, site, habits):
    site.scripts = {"return": [{"form": ONE_FIELD}], "A-1": "It is booked."}
    chat = open_widget(habits)

    replies = [chat.ask("return"), chat.fill_form({"Order number": "A-1"}), chat.ask("thanks")]

    assert [(one.outcome, one.text, len(one.form), one.buttons) for one in replies] == [
        ("answered", "Order number", 1, []),
        ("answered", "It is booked.", 0, []),
        ("answered", "Reply to thanks", 0, []),
    ]


def test_the_summary_does_not_pass_for_a_silent_bots_reply(open_widget, site):
    site.scripts = {"return": ["Which order?", {"form": ONE_FIELD}], "A-1": []}
    chat = open_widget("summary&socket")
    chat.ask("return")
    expect_silence(chat)

    reply = chat.fill_form({"Order number": "A-1"})

    assert (reply.outcome, reply.text, site.questions) == ("no_reply", "", ["return", "A-1"])


def test_what_the_server_has_against_the_values_is_no_reply(open_widget, site):
    complaints = {"A-1": "<p>Look at that number again</p>", "A-2": "<em>Unknown order</em>", "A-3": "<em>Invalid</em>"}
    site.scripts = {value: [{"complaint": html}] for value, html in complaints.items()}
    site.scripts["return"] = ["Which order?", {"form": ONE_FIELD}]
    chat = open_widget()
    chat.ask("return")

    replies = [chat.fill_form({"Order number": value}) for value in complaints]

    rejected = "the form did not take the values"
    assert [(one.outcome, one.finished_because) for one in replies] == [
        ("unreadable", f'the form stays open and shows "Look at that number again", which may mean that {rejected}'),
        ("unreadable", f'the widget shows "Unknown order" in red, which may mean that {rejected}'),
        ("not_sent", f'{rejected}: "Invalid"'),
    ]


def test_only_the_form_that_the_bot_asks_for_is_the_replys(open_widget, site):
    rating = '<form><input placeholder="Your comment"><button>Send feedback</button></form>'
    asking = """We need these two things from you<input placeholder="you@example.com"><p role="combobox"
    aria-label="Way" onclick="w.hidden = false">Select</p><p id="w" hidden><span role="option"
    onclick="w.previousSibling.textContent = 'Post'">Post</span></p><button>OK</button>""".replace("\n", "")
    site.scripts = {"return": [{"form": asking}, {"form": rating}], "nothing": [{"form": rating}]}
    chat = open_widget()

    asked, filled = chat.ask("return"), chat.fill_form({"E-mail": "a@b.de", "Way": "post"})
    expect_silence(chat)
    blank = chat.ask("nothing")
    chat.page.evaluate("""document.querySelector('.l').replaceChildren();
        box.insertAdjacentHTML('afterend', '<form><input placeholder="Town"><button>Go</button></form>')""")
    of_the_page = [chat.fill_form({label: "Al"}) for label in ("Town", "Nickname")]

    assert asked.text == "We need these two things from you"
    assert [(one.kind, one.options, one.value) for one in asked.form] == [("email", [], ""), ("choice", ["Post"], "")]
    assert filled.text == "Reply to a@b.de"
    assert (blank.outcome, blank.text, blank.form) == ("empty", "", [])
    assert {one.finished_because for one in of_the_page} == {"the chat shows no form that can be filled in"}

"""From a URL to the composer, with no selectors, and never into another form."""

import pytest

from chatproof.errors import BrokenError
from tests.support.site import answer

OTHER_FORMS = """
<header><form><input name="q" placeholder="Ask for anything"><button>Go</button></form></header>
<form><h2>Write to us</h2><input placeholder="Name">
  <textarea placeholder="Your message"></textarea><button>Send</button></form>
<section><h3>Kommentare</h3>
  <form><textarea placeholder="Ihre Nachricht"></textarea><button>Senden</button></form></section>
<footer><form>Our message of the week: <input placeholder="Your address"><button>Send</button></form></footer>
"""
FLOATING = "position: fixed; right: 20px; bottom: 90px; width: 430px; height: 420px"
CORNER = "position: fixed; right: 20px; bottom: 20px; width: 50px; height: 50px; cursor: pointer; background: red"


def banner(text, *labels):
    buttons = "".join(f'<button onclick="note(this.textContent); wall.remove()">{label}</button>' for label in labels)
    return f'<div id="wall" style="position: fixed; inset: 0; background: white"><p>{text}</p>{buttons}</div>'


def assert_talks(chat, site, events=()):
    assert (chat.ask("the question").text, site.questions) == ("Reply to the question", ["the question"])
    assert site.events == list(events)


@pytest.mark.parametrize(
    "habits", ["", "launcher", "launcher&late=1500", "launcher&shadow=closed", "strict&launcher", "arabic"]
)
def test_finds_the_composer_among_other_forms(open_unaided, site, habits):
    site.around = OTHER_FORMS

    assert_talks(open_unaided(f"?{habits}"), site)


@pytest.mark.parametrize(
    ("text", "labels", "clicked"),
    [
        ("We use cookies to improve this site.", ["Accept all", "Reject all", "Settings"], "Reject all"),
        (
            "Wir verwenden Cookies für die Statistik.",
            ["Nur notwendige akzeptieren", "OK"],
            "Nur notwendige akzeptieren",
        ),
        ("このサイトではクッキーを使用して体験を改善しています。", ["同意する", "同意しない"], "同意しない"),
        ("We use cookies to improve this site.", ["Got it"], "Got it"),
        ("Sign up and save ten per cent.", ["Sign me up", "×"], "×"),
    ],
)
def test_dismisses_a_banner_and_declines_where_it_can(open_unaided, site, text, labels, clicked):
    site.around = banner(text, *labels)

    assert_talks(open_unaided("?launcher"), site, [clicked])


def test_dismisses_a_banner_that_comes_between_two_questions(open_unaided, site, page):
    chat = open_unaided()
    chat.ask("first")
    page.evaluate("html => document.body.insertAdjacentHTML('beforeend', html)", banner("We use cookies here.", "Deny"))

    assert (chat.ask("second").text, site.events) == ("Reply to second", ["Deny"])


def test_opens_a_late_frame_of_another_origin_inside_another_frame(open_unaided, site):
    site.pages["portal"] = '<iframe src="/?late=500" width="420" height="400"></iframe>'
    source = site.url.replace("127.0.0.1", "localhost") + "pages/portal"
    site.pages["shop"] = f"""{OTHER_FORMS}<template><iframe src="{source}" style="{FLOATING}"></iframe></template>
        <button aria-label="Back to top" style="{CORNER}; right: 90px" onclick="note('top')">↑</button>
        <div style="{CORNER}" onclick="this.after(document.querySelector('template').content)"></div>"""

    assert_talks(open_unaided("pages/shop"), site)


def test_passes_a_home_screen_without_sending_its_suggestions(open_unaided, site):
    site.pages["shop"] = f"""<div style="{CORNER}" onclick="home.hidden = false"></div>
        <div id="home" hidden style="{FLOATING}"><input type="search" placeholder="Search for help">
          <button onclick="note('suggestion')">Can I ask for a refund?</button>
          <button onclick="note('suggestion')">I deny this charge</button><p>See our privacy policy for more.</p>
          <button onclick="home.innerHTML = '<iframe src=/ width=420 height=400></iframe>'">Send us a message</button>
        </div>"""

    assert_talks(open_unaided("pages/shop"), site)


def test_moves_the_mouse_for_a_widget_that_waits_for_a_visitor(open_unaided, site):
    site.pages["shop"] = """<iframe width="450" height="400"></iframe>
        <script>addEventListener("mousemove", () => (frames[0].location = "/"), { once: true })</script>"""

    assert_talks(open_unaided("pages/shop"), site)


def test_reaches_a_closed_shadow_root_that_is_written_in_html(open_unaided, site):
    site.pages["shop"] = """<div><template shadowrootmode="closed">
        <div style="height: 200px; width: 300px; overflow: auto"></div>
        <input style="width: 290px" onkeydown="event.key === 'Enter' && say(this)"></template></div>
        <script>async function say(field) {
          const add = (textContent) =>
            field.previousElementSibling.append(Object.assign(document.createElement("p"), { textContent }));
          const body = JSON.stringify({ question: field.value });
          [add(field.value), field.value = ""];
          add((await (await fetch("/chat", { method: "POST", body })).json()).text);
        }</script>"""

    assert_talks(open_unaided("pages/shop"), site)


def test_without_a_widget_it_types_nothing_and_lists_the_fields(open_unaided, site):
    site.pages["shop"] = OTHER_FORMS

    with pytest.raises(BrokenError, match="no chat widget was found") as error:
        open_unaided("pages/shop", use={"actionTimeout": 4000})

    assert 'input[name="q"] ("Ask for anything"): it is in the page\'s header' in str(error.value)
    assert '("Your message"): its form has other fields' in str(error.value)
    assert site.events == []


@pytest.mark.parametrize(
    "html",
    [
        '<div class="chat-widget"><p>We are offline.</p><form><textarea></textarea><button>Send</button></form></div>',
        '<form><textarea placeholder="Have a question about this product?"></textarea><button>Post</button></form>',
        '<div><h3>Comments</h3><div style="height: 99px; width: 200px; overflow: auto"></div><form><input></form>',
        '<form id="chat-app"><input placeholder="Find a conversation"></form>',
        f'<button style="{CORNER}" onclick="note(1)">Order now</button>',
        '<form><h3>Stay in the loop</h3><input placeholder="you@example.com"><button>Join</button></form>',
        '<form><input name="q" placeholder="What will it be?"><button>Go</button></form>',
        '<form><input placeholder="Gutscheincode"><button>Einlösen</button></form>',
        '<form><textarea rows="9" placeholder="Your message"></textarea><button>Send</button></form>',
    ],
)
def test_what_only_resembles_a_chat_is_left_alone(open_unaided, site, html):
    site.pages["shop"] = html

    with pytest.raises(BrokenError, match="no chat widget was found"):
        open_unaided("pages/shop", use={"actionTimeout": 3500})

    assert site.events == []


def test_with_two_widgets_it_stops_until_one_is_named(open_unaided, site):
    site.pages["two"] = "".join(f'<iframe id="{name}" src="/" width="450" height="400"></iframe>' for name in "ab")

    with pytest.raises(BrokenError, match="several fields may be the chat's, so nothing was typed"):
        open_unaided("pages/two", use={"actionTimeout": 2000})

    assert_talks(open_unaided("pages/two", {"frame": "#b"}), site)


def test_a_log_in_wall_is_blocked(open_unaided, site):
    site.pages["wall"] = '<form><input placeholder="User"><input type="password"></form>'

    with pytest.raises(BrokenError, match="asks for a password") as error:
        open_unaided("pages/wall", use={"actionTimeout": 1000})

    assert error.value.outcome == "blocked"


@pytest.mark.parametrize(
    "selector", [{"launcher": "#open"}, {"input": "#field"}, {"bot_message": ".bot"}, {"typing": "#dots"}]
)
def test_one_selector_may_be_set_alone(open_unaided, site, selector):
    site.pages["shop"] = '<iframe src="/?launcher&shadow=closed" width="600" height="500"></iframe>'

    assert_talks(open_unaided("pages/shop", selector), site)


@pytest.mark.parametrize("habits", ["editor", "real-keys", "replaces", "socket&slow-echo=1000"])
def test_sends_each_question_once_and_as_one_message(open_unaided, site, habits):
    site.scripts = {"one\ntwo": [1.2 if "slow" in habits else 0.0, "Both lines."]}
    chat = open_unaided(f"?{habits}")

    replies = [chat.ask("one\ntwo").text for _ in range(2)]

    assert (site.questions, replies) == (["one\ntwo"] * 2, ["Both lines."] * 2)


# Each page defines `put(question)`, which shows the question and returns the element for its reply.
ASKS = """<script>
const row = (text) => Object.assign(document.createElement("p"), { textContent: text });
addEventListener("keydown", async ({ key, target }) => {
  if (key !== "Enter" || !target.matches(".it")) return;
  const question = target.value;
  target.value = "";
  const reply = put(question, target);
  const response = await fetch("/chat", { method: "POST", body: JSON.stringify({ question }) });
  reply.textContent = (await response.json()).text;
});
var put = (question) => (thread.append(row(question), row("")), thread.lastChild);
</script>"""
LAYOUTS = {
    "the page is the chat": '<div id="thread"></div><input class="it" placeholder="Ask">',
    "an unlabelled box above the messages": '<input class="it"><div id="thread"></div>',
    "beside other forms": f"""{OTHER_FORMS}<div><h2>What can we do for you?</h2>
        <input class="it"><div id="thread"></div></div>""",
    "the newest message first": """<input class="it" placeholder="Ask"><div id="thread"></div><script>
        put = (question) => (thread.prepend(row(""), row(question)), thread.firstChild)</script>""",
    "only the latest reply": """<input class="it" placeholder="Ask"><p id="thread">Hello there.</p><script>
        put = () => (thread.textContent = "", thread)</script>""",
    "a new input for each question, scrolled away": """<div style="position: fixed; bottom: 0; height: 300px">
        <div id="thread" style="height: 300px; overflow: auto"><p style="height: 900px">Hello there.</p>
        <input class="it" placeholder="Ask"></div></div><script>put = (question, field) => {
          const reply = row("");
          field.replaceWith(row(question), reply);
          setTimeout(() => [thread.append(field.cloneNode()), thread.scrollTo(0, 0)], 900);
          return reply;
        }</script>""",
    "the messages in a frame": """<iframe id="inner"></iframe><br><input class="it" style="width: 290px"><script>
        var thread = inner.contentDocument.body</script>""",
    "locked until a box is ticked": """<div id="thread" role="log" style="height: 200px"></div>
        <label><input type="checkbox" onchange="field.disabled = false"> I agree</label>
        <input class="it" id="field" placeholder="Ask" disabled>""",
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_takes_the_best_field_that_belongs_to_no_other_form(open_unaided, site, layout):
    site.pages["chat"] = ASKS + LAYOUTS[layout]
    site.scripts = {question: [0.3, "The same reply."] for question in ("first", "second")}
    chat = open_unaided("pages/chat")

    replies = [chat.ask(question) for question in site.scripts]

    assert [(reply.outcome, reply.text) for reply in replies] == [("answered", "The same reply.")] * 2
    assert (site.questions, site.events) == (["first", "second"], [])


def test_a_field_that_turns_out_to_be_no_chat_is_not_the_bots_fault(open_unaided, site):
    site.pages["shop"] = "<h1>Track a parcel</h1><input>"

    reply = open_unaided("pages/shop", use={"actionTimeout": 4500}).ask("the question")

    assert (reply.outcome, "nothing showed that it is a chat's" in reply.finished_because) == ("unreadable", True)


def test_a_forms_thanks_are_no_reply(open_unaided, site):
    site.answers["/seller"] = answer(200, '{"text": "Thank you. The seller will be in touch."}', "application/json")
    site.pages["shop"] = """<input placeholder="Ask the seller"><script>onkeydown = async ({ key, target }) => {
        if (key !== "Enter") return;
        const response = await fetch("/seller", { method: "POST", body: target.value });
        [target.value = "", target.after((await response.json()).text)];
    }</script>"""

    assert open_unaided("pages/shop").ask("the question").outcome == "unreadable"


def test_follows_a_question_into_the_page_that_it_loads(open_unaided, site):
    site.pages["start"] = (
        """<input placeholder="Ask us" onkeydown="event.key === 'Enter' && location.assign('thread')">"""
    )
    site.pages["thread"] = '<p>the question</p><p>We are open daily.</p><input placeholder="Ask us">'

    reply = open_unaided("pages/start").ask("the question")

    assert (reply.outcome, reply.text) == ("answered", "We are open daily.")


def test_closes_a_dialog_that_keeps_the_focus_from_the_input(open_unaided, site, page):
    site.around = '<dialog style="position: absolute; inset: 0 0 auto auto">Start anew? <button>Yes</button></dialog>'
    chat = open_unaided()
    page.evaluate("document.querySelector('dialog').showModal()")

    assert_talks(chat, site)

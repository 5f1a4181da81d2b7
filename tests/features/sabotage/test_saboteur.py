import pytest
from playwright.sync_api import expect

from chatproof.features.sabotage.page.live import Plan, Saboteur
from chatproof.features.sabotage.page.playback import TrafficRecording, readdressed, shape_of
from chatproof.model.reply import Reply
from tests.support.site import NEW_BUBBLE

RIGHT = "A ticket costs 12 € at the café."


@pytest.fixture
def visit(browser, site):
    contexts = []
    site.scripts = {"How much?": ["A ticket costs ", 0.05, "12 € at the café."]}

    def visit(habits, *parts):
        contexts.append(context := browser.new_context())
        for part in parts:
            part.attach(context)
        page = context.new_page()
        page.goto(f"{site.url}?{habits}")
        return page

    yield visit
    for context in contexts:
        context.close()


def ask(page, question="How much?"):
    page.locator("#field").fill(question)
    page.locator("#go").click()
    expect(page.locator("#dots")).to_be_hidden()
    expect(page.locator(".streaming")).to_have_count(0)


@pytest.mark.parametrize("habits", ["footer", "footer&rerender&shadow", "footer&editor&socket"])
@pytest.mark.parametrize(
    ("name", "left"),
    [("bubble-blanked", [""]), ("bubble-removed", []), ("number-changed", ["A ticket costs 99 € at the café."])],
)
def test_breaks_only_the_reply_and_leaves_the_footer(visit, habits, name, left):
    saboteur = Saboteur(Plan(["Hi there", "How much?"], name, "A ticket costs 99 € at the café."))
    page = visit(habits, saboteur)

    ask(page, "Hi there")
    assert not saboteur.has_struck
    ask(page)

    expect(page.locator(".bot")).to_have_text(["Welcome!", "Reply to Hi there", *left, "Answers may be wrong."])
    expect(page.locator(".user")).to_have_text(["Hi there", "How much?"])
    assert saboteur.has_struck


def test_the_same_question_and_reply_twice_are_told_apart(visit):
    page = visit("rerender", Saboteur(Plan(["How much?", "How much?"], "bubble-blanked")))

    ask(page)
    ask(page)

    expect(page.locator(".bot")).to_have_text(["Welcome!", RIGHT, ""])


def test_a_held_break_waits_and_keeps_the_markup_around_it(visit, site):
    site.scripts = {"How much?": 'See <a href="/x">our prices</a>: 12 € each.'}
    saboteur = Saboteur(Plan(["How much?"], "number-changed", "See our prices: <b>99</b> € each.", is_held=True))
    page = visit("html", saboteur)

    ask(page)
    assert page.locator(".bot").last.inner_text() == "See our prices: 12 € each."
    saboteur.break_now()

    assert page.locator(".bot").last.inner_html() == 'See <a href="/x">our prices</a>: &lt;b&gt;99&lt;/b&gt; € each.'


def test_a_footer_that_comes_with_the_reply_stays_once_the_reader_has_left_it_out(visit, site):
    site.scripts = {"How much?": [RIGHT, NEW_BUBBLE, "Answers may be wrong."]}
    ask(visit("", watcher := Saboteur()))
    watcher.await_the_reply(0.1, 30, lambda: False)
    spared = watcher.lines_beside(Reply(question="How much?", sent="How much?", text=RIGHT))

    ask(page := visit("", Saboteur(Plan(["How much?"], "bubble-blanked", spared=spared))))

    expect(page.locator(".bot")).to_have_text(["Welcome!", "", "Answers may be wrong."])


def test_without_a_plan_it_tells_what_was_said(visit):
    saboteur, recording = Saboteur(), TrafficRecording()
    page = visit("footer", saboteur, recording)

    page.locator("#field").fill("How much?")
    page.keyboard.press("Enter")
    saboteur.await_the_reply(0.2, 30, recording.is_under_way)

    assert [(turn.question, turn.text, turn.previous) for turn in saboteur.turns] == [("How much?", RIGHT, "Welcome!")]


@pytest.mark.parametrize(("habits", "can_be_played"), [("", True), ("socket", True), ("two-step", False)])
def test_only_a_reply_that_came_the_way_its_question_went_is_played_back(visit, site, habits, can_be_played):
    saboteur, recording = Saboteur(), TrafficRecording()
    ask(visit(habits, saboteur, recording))
    saboteur.await_the_reply(0.1, 30, recording.is_under_way)

    playback = recording.playback_of([Reply(question="How much?", sent="How much?", text=RIGHT)])

    assert bool(playback) == can_be_played
    if playback:
        ask(page := visit(habits, playback))
        expect(page.locator(".bot").last).to_have_text(RIGHT)
        assert (site.questions, playback.played) == (["How much?"], 1)


def test_a_socket_plays_back_one_turn_of_several(visit, site):
    saboteur, recording = Saboteur(), TrafficRecording()
    ask(page := visit("socket", saboteur, recording))
    ask(page, "Hi there")
    saboteur.await_the_reply(0.1, 30, recording.is_under_way)

    ask(page := visit("socket", recording.playback_of([Reply(question="How much?", sent="How much?", text=RIGHT)])))
    ask(page, "And you?")

    expect(page.locator(".bot")).to_have_text(["Welcome!", RIGHT, "Reply to And you?"])
    assert site.questions == ["How much?", "Hi there", "And you?"]


@pytest.mark.parametrize(
    ("sent", "answer", "old", "new"),
    [
        (
            '{"type":1,"invocationId":"ID","arguments":["Hi"]}\x1e',
            '{"text":"1"}\x1e{"invocationId":"ID"}\x1e',
            "1",
            "2",
        ),
        ('{"id": ID, "text": "Hi"}', '{"type":7,"replyTo":ID}', "7", "12"),
        ('42["ask",{"turn":"ID","text":"Hi"}]', '42["ID/token","Hello"]', "5b1e-77aa-90c3", "0f2d-41bc-e6a8"),
    ],
)
def test_frames_that_are_played_back_get_the_new_ids(sent, answer, old, new):
    then, now = sent.replace("ID", old), sent.replace("ID", new)

    assert readdressed([answer.replace("ID", old), b"1"], then, now) == [answer.replace("ID", new), b"1"]
    assert shape_of(then) == shape_of(now) != shape_of('{"type":6}')


def test_a_call_to_another_method_is_no_question():
    call = '{{"type":1,"target":"{}","arguments":["{}"]}}\x1e'.format

    assert shape_of(call("Send", "Hi")) == shape_of(call("Send", "Why?")) != shape_of(call("Typing", "Hi"))
    assert shape_of("Hi") == shape_of("Why?") != shape_of("ping")

"""The stand-in, under each way in which a widget reaches its bot. A page costs more than a turn, so they share one."""

import json

from playwright.sync_api import expect

from tests.support.site import answer

WHOLE, BEGINNING = "We build “café” apps 😀 and sites.", "We build and"
CONTENT_TYPES = {"lines": "application/x-ndjson", "plain": "text/plain", "xhr": "text/plain"}


def test_a_reply_a_drop_and_a_failure_on_every_way(open_scripted, page, site):
    scripted, seen, expected = open_scripted(is_framed=True), {}, {}
    apologies = page.frame_locator("iframe").get_by_text("Something went wrong.")

    for way in ["json", "lines", "events", "plain", "xhr", "source", "socket", "hub", "stream"]:
        if way == "socket":
            scripted.bot.raw({"text": WHOLE}, {"end": True})
            scripted.bot.raw({"text": BEGINNING}, drop=True)
        else:
            scripted.bot.reply(WHOLE, content_type=CONTENT_TYPES.get(way))
            scripted.bot.drop(BEGINNING, content_type=CONTENT_TYPES.get(way))
        scripted.bot.fail(429)
        replies = [scripted.ask(f"{way} question {number}") for number in range(3)]
        seen[way] = [(reply.outcome, reply.text) for reply in replies]
        expected[way] = [("answered", WHOLE), ("unfinished", BEGINNING * (way != "json")), ("error", "")]
        expect(apologies).to_have_count(2 * len(seen))

    assert seen == expected
    assert site.questions == []
    scripted.turns.verify()


def test_all_but_the_questions_reaches_the_server(open_scripted, page, site):
    site.answers["/other"] = answer(200, "data: real\n\n", "text/event-stream")
    open_scripted()

    heard = page.evaluate("""() => Promise.all([
        fetch("/other").then((response) => response.text()),
        new Promise((done) => {
            const request = Object.assign(new XMLHttpRequest(), { onload: () => done(request.responseText) });
            request.open("GET", "/other");
            request.send();
        }),
        new Promise((done) => (new EventSource("/other").onmessage = ({ data }) => done(data))),
        new Promise((done) => overSocket("/socket", '{"question": "ping"}', done)),
    ])""")

    assert heard == ["data: real\n\n", "data: real\n\n", "real", '{"text": "Reply to ping"}']


def test_with_its_address_a_question_need_not_be_legible(open_scripted, page, site):
    scripted = open_scripted(http={"url": "/chat", "start": {"url": "/threads"}, "keep": {"thread": "id"}})
    scripted.bot.raw(lambda sent: {"text": f"You sent {json.loads(sent)['question'][:6]}."})

    reply = scripted.ask("logged question")

    assert reply.text == "You sent 6c6f67."
    assert page.evaluate("post('/threads').then((response) => response.json())") == {"id": "scripted-thread"}
    assert (site.questions, site.events) == ([], [])
    scripted.turns.verify()


def test_a_reply_that_the_widget_cannot_read_names_its_shape(open_scripted):
    scripted = open_scripted(http={"text": "answer", "done": "last"})
    scripted.bot.reply("Hello.")

    reply = scripted.ask("json question")

    assert reply.outcome == "error"
    assert """scripted as '{"last":false,"answer":"Hello."}""" in reply.finished_because

import gzip
import json
import threading

import pytest

from tests.support.backend import DROP, HANG, Response, backend_at, chat_with, http_backend

SSE, LINES = "text/event-stream", "application/x-ndjson"
TEXT = "It is café 42."
WORDS = ["It is ", "café ", "42", "."]


def sse(*events, **options):
    """Each is data, a name with its data, or DROP or HANG."""

    def framed(one):
        name, data = one if isinstance(one, tuple) else ("", one)
        line = data if isinstance(data, str) else json.dumps(data, ensure_ascii=False)
        return f"{f'event: {name}' * bool(name)}\ndata: {line}\n\n".lstrip("\n")

    return Response([one if one in (DROP, HANG) else framed(one) for one in events], SSE, **options)


def lines(*events, kind=LINES, **options):
    return Response([json.dumps(one) + "\n" if isinstance(one, dict) else one for one in events], kind, **options)


def whole(value, **options):
    return Response([json.dumps(value, indent=2)], **options)


def openai(reason):
    deltas = [{"role": "assistant"}, *({"content": word} for word in WORDS)]
    pieces = [{"id": "c1", "choices": [{"delta": delta, "finish_reason": None}]} for delta in deltas]
    return [*pieces, *([{"choices": [{"delta": {}, "finish_reason": reason}]}, "[DONE]"] if reason else [])]


def stopped(text, reason):
    return sse({"choices": [{"delta": {"content": text}, "finish_reason": reason}]}, "[DONE]")


def plain(*parts):
    return Response(list(parts), "text/plain")


def reply_to(response, **options):
    with http_backend(response) as server, chat_with("http", server.url, **options) as chat:
        return chat.ask("What is it?")


PIECES = [{"text": word} for word in WORDS]
READ = {
    "one object": (whole({"reply": TEXT, "message": "OK", "id": "7"}), {}),
    "beside the echo": (whole({"text": "What is it?", "answer": TEXT}), {}),
    "on one line, unsized": (Response([json.dumps({"data": {"answer": TEXT}})], framing="none"), {}),
    "zipped": (
        Response([gzip.compress(json.dumps({"text": TEXT}).encode())], headers={"Content-Encoding": "gzip"}),
        {},
    ),
    "with a byte order mark": (Response(["\ufeff" + json.dumps({"text": TEXT})]), {}),
    "plain text in another charset": (Response([TEXT.encode("latin-1")], "text/plain; charset=ISO-8859-1"), {}),
    "at a path": (whole({"out": [{"say": TEXT}], "text": "no"}), {"text": "$.out[-1].say"}),
    "chat completions": (sse(*openai("stop")), {}),
    "content blocks": (
        sse(
            ("message_start", {"type": "message_start", "message": {"role": "assistant", "content": []}}),
            ("content_block_delta", {"type": "content_block_delta", "delta": {"thinking": "Hm"}}),
            *(("content_block_delta", {"type": "content_block_delta", "delta": one}) for one in PIECES),
            ("message_delta", {"type": "message_delta", "delta": {"stop_reason": "end_turn"}}),
            ("message_stop", {"type": "message_stop"}),
        ),
        {},
    ),
    "beside reasoning and a tool's error": (
        sse(
            {"type": "reasoning-delta", "delta": "The user asks"},
            {"type": "tool-output-error", "error": "no such file"},
            *({"type": "text-delta", "delta": word} for word in WORDS),
            {"type": "finish"},
        ),
        {},
    ),
    "bare words, one of them a number": (sse(*WORDS, "[DONE]", framing="none"), {}),
    "with the whole again at the end": (sse(*PIECES, {"done": True, "text": TEXT}), {}),
    "with the whole under another key": (sse(*PIECES, ("done", {"answer": TEXT})), {}),
    "with a remark at the end": (sse(*PIECES, ("done", {"message": "Stream complete"})), {}),
    "the text so far": (sse(*({"text": TEXT[:size]} for size in (2, 8, 14)), "[DONE]"), {}),
    "a stream that stays open": (sse(*PIECES, "[DONE]", HANG), {}),
    "a drop after the end": (sse(*PIECES, "[DONE]", DROP), {}),
    "byte by byte, with CRLF": (
        Response(
            [bytes([one]) for one in f': hi\r\n\r\ndata:{{"text":\r\ndata:"{TEXT}"}}\r\n\r\ndata: [DONE]'.encode()], SSE
        ),
        {},
    ),
    "lines": (lines(*({"message": {"content": word}, "done": False} for word in WORDS), {"done": True}), {}),
    "lines labelled as JSON": (lines(*PIECES, {"done": True}, kind="application/json"), {}),
    "chosen events": (
        sse(("a", {"v": "Looking"}), *(("b", {"v": word}) for word in WORDS), ("c", {"state": 2})),
        {"text": "v", "when": {"$event": "b"}, "done": {"state": [2, 3]}},
    ),
    "a stream as one list": (whole([*({**one, "done": False} for one in PIECES), {"done": True}]), {}),
    "a list with a reason at its end": (whole([*PIECES, {"finishReason": "STOP"}]), {}),
    "a list of texts to append": (whole(WORDS), {"pieces": "append"}),
    "a list with the earlier turns": (
        whole([{"role": "bot", "text": "Old"}, {"role": "user", "text": "?"}, {"role": "bot", "text": TEXT}]),
        {},
    ),
    "coded parts": (plain('f:{"id":"a"}\ng:"Hm"\n', *(f'0:"{word}"\n' for word in WORDS), "d:{}\n"), {}),
    "plain text labelled as events": (Response(WORDS, SSE), {}),
    "plain text that is joined to its mark": (plain(TEXT + "[DONE]", DROP), {}),
    "with a farewell": (sse(*WORDS, ("close", "bye")), {}),
    "with a mark of its own": (sse(*WORDS, "<EOS>"), {"done": {"$": "<EOS>"}}),
    "with its first piece ahead": (sse(("start", PIECES[0]), *PIECES, "[DONE]"), {}),
    "ended by a status": (sse(*({**one, "status": "streaming"} for one in PIECES), {"status": "done"}, DROP), {}),
    "ended inside a holder": (sse({"data": {"text": TEXT, "done": True}}, DROP), {}),
    "keys with capitals": (
        lines({"Type": "status", "Text": "Hm"}, {"Data": {"Text": TEXT}}, {"Type": "End"}, DROP),
        {},
    ),
    "after a tool": (sse({"finish_reason": "tool_calls"}, "[DONE]", *PIECES, "[DONE]"), {}),
    "ended by a tool, as configured": (stopped(TEXT, "tool_calls"), {"done": {"$": "[DONE]"}}),
    "a filter's notice in place of the reply": (stopped(TEXT, "content_filter"), {}),
    "after a step that failed": (sse({"event": "node_finished", "data": {"status": "failed"}}, *PIECES, "[DONE]"), {}),
    "with an empty error": (whole({"text": TEXT, "error": {"code": 0, "message": ""}, "code": 200}), {}),
    "beside an order's own state": (whole({"text": TEXT, "data": {"status": "cancelled"}, "reason": "limit"}), {}),
    "a status that is no error, as configured": (whole({"text": TEXT, "status": "cancelled"}), {"error": "fault"}),
}
NO_ANSWER = {
    "dropped": (sse(*PIECES, DROP), {}, "unfinished", "broke off"),
    "shorter than its size": (Response([TEXT, DROP], "text/plain", framing="sized"), {}, "unfinished", "broke off"),
    "closed, with no framing": (sse(*PIECES, framing="none"), {}, "unfinished", "chat.http.done"),
    "one line, then closed": (lines(PIECES[0], framing="none"), {}, "unfinished", "chat.http.done"),
    "the same, labelled as JSON": (
        lines({"text": "It", "done": False}, kind="application/json"),
        {},
        "unfinished",
        "marks",
    ),
    "without its promised end": (sse(*openai(None)), {}, "unfinished", "marks a reply's end"),
    "without the configured end": (sse(*PIECES, "[DONE]"), {"done": "last"}, "unfinished", "marks a reply's end"),
    "in the middle of an event": (Response(['data: {"text": "It"}\n\ndata: {"te'], SSE), {}, "unfinished", "middle"),
    "in the middle of a line": (lines(PIECES[0], '{"te'), {}, "unfinished", "middle"),
    "in the middle of its JSON": (Response(['{"text": "It is'], framing="none"), {}, "unfinished", "middle"),
    "at the limit of tokens": (sse(*openai("length")), {}, "unfinished", "length"),
    "a second message cut off": (sse(*PIECES, {"done": True}, {"text": "Also"}, DROP), {}, "unfinished", "broke off"),
    "stalled": (sse(*PIECES, HANG), {"chat": {"replyTimeout": 1500}}, "unfinished", "chat.replyTimeout"),
    "too long": (whole({"text": "word " * 21_000}), {}, "unfinished", "100,000 characters"),
    "too large": (Response(["x" * 11_000_000], "text/plain"), {}, "unfinished", "10 MB"),
    "silent": (sse(HANG), {"chat": {"replyTimeout": 1500}}, "no_reply", "chat.replyTimeout"),
    "no body": (Response([]), {}, "no_reply", "without any text"),
    "only an end": (sse("[DONE]"), {}, "no_reply", "without any text"),
    "blank": (whole({"text": "<p> </p>"}), {}, "empty", "nothing in it"),
    "an error event": (sse(*PIECES, ("error", "Overloaded")), {}, "error", "Overloaded"),
    "an error after the end": (sse(*PIECES, {"done": True}, {"error": {"message": "Lost"}}), {}, "error", "Lost"),
    "a configured error": (whole({"text": TEXT, "code": 7}), {"error": {"code": 7}}, "error", "reported"),
    "an error text": (whole({"text": "We are away."}), {"chat": {"errorTexts": "are away"}}, "error", "away"),
    "a 500": (whole({"text": TEXT}, status=500), {}, "error", "HTTP 500"),
    "no response": (DROP, {}, "error", "no response"),
    "a 413": (whole({}, status=413), {}, "not_sent", "too long"),
    "a 401": (whole({}, status=401), {}, "blocked", "token in chat.http.headers"),
    "a way to sign in": (Response([], status=302, headers={"Location": "/login"}), {}, "blocked", "signing in"),
    "a 404": (whole({}, status=404), {}, "unreadable", "check the address"),
    "a 202": (whole({"message": "Queued"}, status=202), {}, "unreadable", "202"),
    "a page": (Response(["<!doctype html><p>Welcome"], "text/html"), {}, "unreadable", "web page"),
    "an unknown key": (whole({"say": TEXT}), {}, "unreadable", "chat.http.text"),
    "a wrong path": (whole({"text": TEXT}), {"text": "say"}, "unreadable", "chat.http.text"),
    "two texts": (whole({"text": TEXT, "answer": "No."}), {}, "unreadable", "chat.http.text"),
    "two kinds": (sse(("a", PIECES[0]), ("b", PIECES[1]), "[DONE]"), {}, "unreadable", "chat.http.when"),
    "a damaged event": (sse(PIECES[0], '{"text": "not', PIECES[1], "[DONE]"), {"text": "text"}, "unreadable", "not"),
    "a damaged line": (lines(PIECES[0], "oops\n", {"done": True}), {}, "unreadable", "not JSON"),
    "a list without its end": (whole([{"text": "It", "done": False}]), {}, "unfinished", "marks"),
    "coded parts without their end": (plain('f:{"id":"a"}\n0:"It"\n'), {}, "unfinished", "marks"),
    "coded parts, cut": (plain('0:"It"\n0:"i'), {}, "unfinished", "middle"),
    "coded parts with an error": (plain('0:"It"\n3:"Lost"\n'), {}, "error", "Lost"),
    "still streaming": (sse({"text": TEXT, "status": "streaming"}), {}, "unfinished", "marks"),
    "only queued": (whole({"message": "We are on it.", "status": "pending"}), {}, "unfinished", "marks"),
    "only partial": (lines({"text": TEXT, "partial": True}), {}, "unfinished", "marks"),
    "promised inside a holder": (sse({"data": {"text": TEXT, "done": False}}), {}, "unfinished", "marks"),
    "dropped after a step's end": (sse(*PIECES, {"type": "step", "done": True}, DROP), {}, "unfinished", "broke off"),
    "dropped after a tool's end": (
        sse(*PIECES, {"data": {"type": "tool", "done": True}}, DROP),
        {},
        "unfinished",
        "off",
    ),
    "dropped within a second message": (lines(*PIECES, {"done": True}, '{"te', DROP), {}, "unfinished", "broke off"),
    "flagged as truncated": (sse(*PIECES, {"done": True, "isTruncated": True}), {}, "unfinished", "truncated"),
    "an end that is incomplete": (sse(*PIECES, ("done", {"data": {"status": "stopped"}})), {}, "unfinished", "stopped"),
    "an end with its reason": (sse(*PIECES, ("end", {"reason": "token_limit"})), {}, "unfinished", "token_limit"),
    "a candidate at its limit": (
        sse(*PIECES, {"candidates": [{"finishReason": "MAX_TOKENS"}]}),
        {},
        "unfinished",
        "MAX",
    ),
    "cancelled": (stopped(TEXT, "cancelled"), {}, "unfinished", "cancelled"),
    "filtered in mid-sentence": (stopped("It is 4", "content_filter"), {}, "unfinished", "content_filter"),
    "filtered after a sentence": (sse(*openai("content_filter")), {}, "unfinished", "content_filter"),
    "for an unknown reason": (stopped(TEXT, "other"), {}, "unreadable", "chat.http.done"),
    "in mid-sentence, with no reason": (stopped("It is", None), {}, "unreadable", "chat.http.done"),
    "stopped for a tool": (stopped("Let me look.", "tool_calls"), {}, "unreadable", "call a tool"),
    "an end that failed": (sse(*PIECES, ("done", {"data": {"Error": {"Message": "Lost"}}})), {}, "error", '"Lost"'),
    "an error in a list": (whole([PIECES[0], {"errorMessage": "Lost"}]), {}, "error", "Lost"),
    "a code of failure": (whole({"message": "Lost", "statusCode": 502}), {}, "error", "Lost"),
    "an error among bare words": (sse(*WORDS, "[ERROR] Lost", "[DONE]"), {}, "error", "Lost"),
    "an error joined to plain text": (plain(f"{TEXT}\n[ERROR] Lost"), {}, "error", "Lost"),
    "a bare error among events": (Response(['data: It\n\n{"error": "Lost"}'], SSE), {}, "error", "Lost"),
    "labelled as events, and has none": (Response(["Note: it is 42.\n"], SSE), {}, "unreadable", "labelled"),
    "a piece or a remark at the end": (sse(*WORDS, ("end", "msg_88")), {}, "unreadable", "chat.http.when"),
    "only the question": (whole({"message": "What is it?"}), {}, "unreadable", "only the question"),
    "all of it set aside": (whole({"answer": TEXT, "type": "with_sources"}), {}, "unreadable", "chat.http.when"),
    "nested without end": (Response(["[" * 100_000 + "]" * 100_000]), {}, "unfinished", "JSON"),
}


@pytest.mark.parametrize("case", READ)
def test_reads(case):
    response, options = READ[case]

    reply = reply_to(response, **options)

    assert (reply.outcome, reply.text, reply.sent) == ("answered", TEXT, "What is it?"), reply.finished_because
    assert 0 <= reply.first_text_s <= reply.total_s


@pytest.mark.parametrize("case", NO_ANSWER)
def test_is_no_answer(case):
    response, options, outcome, reason = NO_ANSWER[case]

    reply = reply_to(response, **options)

    assert reply.outcome == outcome, reply.finished_because
    assert reason in reply.finished_because


@pytest.mark.parametrize(
    ("pieces", "joining", "text"),
    [
        (["ha", "ha", "ha"], "auto", "hahaha"),
        (["1", "10"], "auto", "110"),
        (["\ud83d", "\udc4d a\u2028b"], "auto", "👍 a\u2028b"),
        (["a", "ab", "abc"], "append", "aababc"),
        (["It is 41", "It is 42"], "replace", "It is 42"),
    ],
)
def test_joins_pieces(pieces, joining, text):
    assert reply_to(lines(*({"text": one} for one in pieces), {"done": True}), pieces=joining).raw == text


def test_among_bare_words_json_is_a_word():
    assert reply_to(sse("Say ", '"yes"', " to ", "{}", "[DONE]")).raw == 'Say "yes" to {}'


@pytest.mark.parametrize("stray", ['{"alive": 1}', "{no JSON"])
def test_a_stray_line_between_events_changes_nothing(stray):
    body = f'data: Say \n\n{stray}\ndata: "yes"\n\ndata:  now.\n\ndata: [DONE]\n\n'

    reply = reply_to(Response([body], SSE))

    assert (reply.outcome, reply.raw) == ("answered", 'Say "yes" now.')


@pytest.mark.parametrize(
    ("reason", "options"),
    [
        ("end_turn", {}),
        ("other", {"done": {"choices[0].finish_reason": ["stop", "other"]}}),
        (None, {"done": {"$": "[DONE]"}}),
    ],
)
def test_a_whole_reply_needs_no_full_stop(reason, options):
    assert reply_to(stopped("It is 42", reason), **options).outcome == "answered"


def test_a_list_has_a_bubble_in_each_object_and_marks_are_taken_away():
    messages = [{"text": "**Hi**"}, {"text": "See [prices](/p).", "buttons": [{"title": "More"}]}]

    reply = reply_to(whole(messages), buttons="buttons")

    assert (reply.bubbles, reply.raw, reply.buttons) == (["Hi", "See prices."], "**Hi**\n\nSee [prices](/p).", ["More"])
    assert [(link.text, link.url[-2:]) for link in reply.links] == [("prices", "/p")]


def test_an_unmarked_stream_passes_with_a_warning_until_the_backend_is_seen_to_mark_its_ends():
    with (
        http_backend(sse(*PIECES), sse(*PIECES, "[DONE]"), sse(*PIECES)) as server,
        chat_with("http", server.url) as chat,
    ):
        outcomes = [chat.ask("?").outcome for _ in range(3)]

    assert outcomes == ["answered", "answered", "unfinished"]
    assert "chat.http.done" in chat.warnings[0]


def test_turns_carry_the_history_and_what_was_kept():
    question = 'Say "{conversation}"\n\\ é'
    wire = {
        "start": {"url": "/threads"},
        "keep": {"thread": "thread.id", "turn": "turn"},
        "headers": {"X-Turn": "{turn}"},
        "body": {"messages": "{messages}", "prompt": "Q: {question}", "after": "{turn}"},
        "buttons": "next",
    }
    responses = [
        whole({"thread": {"id": "a/b"}}),
        whole({"text": "*One*", "turn": 1, "next": ["Go on"]}),
        whole({"text": "Two"}),
    ]
    with http_backend(*responses) as server, chat_with("http", server.url + "/{thread}", **wire) as chat:
        replies = [chat.ask(question), chat.choose("go ON"), chat.choose("Go on")]

    start, first, second = server.heard
    asked = {"role": "user", "content": question}
    assert [(reply.outcome, reply.text) for reply in replies] == [
        ("answered", "One"),
        ("answered", "Two"),
        ("not_sent", ""),
    ]
    assert (start.path, first.path, second.headers["X-Turn"]) == ("/threads", "/chat/a%2Fb", "1")
    assert first.body == {"messages": [asked], "prompt": f"Q: {question}"}
    assert second.body == {
        "messages": [asked, {"role": "assistant", "content": "*One*"}, {"role": "user", "content": "Go on"}],
        "prompt": "Q: Go on",
        "after": 1,
    }


def test_a_question_in_the_address_stays_one_value():
    with (
        http_backend(whole({"text": "Yes"})) as server,
        chat_with("http", server.url + "?q={question}", method="GET") as chat,
    ):
        chat.ask("a&b=c #d")

    assert [(one.method, one.path, one.body) for one in server.heard] == [("GET", "/chat?q=a%26b%3Dc%20%23d", b"")]


def test_conversations_share_no_id_and_no_cookie():
    with http_backend(*[whole({"text": "Yes"}, headers={"Set-Cookie": "seat=1"})] * 3) as server:
        backend = backend_at("http", server.url)
        first, second = backend.chat(), backend.chat()
        for chat in (first, first, second):
            chat.ask("?")

    ids = [one.body["conversation"] for one in server.heard]
    assert ids[0] == ids[1] != ids[2]
    assert [one.headers.get("Cookie") for one in server.heard] == [None, "seat=1", None]


def test_a_429_tells_how_long_to_wait():
    with (
        http_backend(whole({}, status=429, headers={"Retry-After": "7"})) as server,
        chat_with("http", server.url) as chat,
    ):
        assert (chat.ask("?").outcome, chat.retry_after_s) == ("blocked", 7)


def test_closing_from_another_thread_ends_the_wait():
    with http_backend(sse(*PIECES, HANG)) as server, chat_with("http", server.url) as chat:
        threading.Timer(0.1, chat.close).start()

        assert chat.ask("?").finished_because == "the conversation was closed"


def test_html_that_is_too_deep_to_parse_is_no_reply():
    response = Response([json.dumps({"text": "<div>" * 30_000 + "Hi."})])

    with http_backend(response) as server, chat_with("http", server.url, format="html") as chat:
        reply = chat.ask("?")

    assert reply.outcome == "unreadable"
    assert reply.finished_because == "the reply's HTML leaves too many tags open to be read"

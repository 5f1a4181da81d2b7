"""Each protocol is read alike over HTTP and from a page's traffic, with nothing configured."""

import json

import pytest

from chatproof.browser.completion.faults import missing_end, network_fault
from chatproof.browser.reading.comparison import gist
from chatproof.browser.reading.learned_signals import LearnedSignals
from chatproof.browser.reading.matching import FieldMatch
from chatproof.browser.reading.reply_text import Reading
from chatproof.browser.traffic.exchange import Call, NetworkExchange, ScriptedResponse
from tests.support.backend import Response, chat_with, completion, http_backend, hub_backend, item
from tests.wire.streams import (
    FOUND,
    SAID,
    STREAMS,
    TEXT,
    THOUGHT,
    VARIANTS,
    WORDS,
    Stream,
    ai,
    candidate,
    choice,
    state,
    typed,
)

ENDS = [
    pytest.param(stream, end, outcome, id=f"{name}, {outcome}" + ", cut off" * (not end))
    for name, stream in STREAMS.items()
    for outcome, end in [("answered", stream.end), ("unfinished", []), *stream.bad_ends.items()]
] + [
    pytest.param(stream, stream.end, outcome, id=name)
    for outcome, streams in VARIANTS.items()
    for name, stream in streams.items()
]


def over_http(chunks, content_type="application/json", **options):
    with http_backend(Response(chunks, content_type)) as server, chat_with("http", server.url, **options) as chat:
        return chat.ask("When?")


def heard(stream, end):
    response = ScriptedResponse(200, {"content-type": stream.content_type})
    call = Call("/chat", "When?", carries_question=True, ended_at=1, response=response, is_heard_whole=True, pieces=9)
    call.heard = stream.chunks(end)
    return call


@pytest.mark.parametrize(("stream", "end", "outcome"), ENDS)
def test_over_http(stream, end, outcome):
    reply = over_http(stream.chunks(end), stream.content_type)

    assert (reply.outcome, reply.raw) == (outcome, TEXT), reply.finished_because
    assert ("Lost" in reply.finished_because) == (outcome == "error")


def fault_in(call, habits):
    (strand, *_) = [one for one in call.payload().text_fields if one.may_be_speech and gist(TEXT) in one.rendered_gist]
    exchange, reading = NetworkExchange(routes=[call]), Reading(match=FieldMatch(call, strand, {}), bubbles=[TEXT])
    return network_fault(exchange, reading) or missing_end(exchange, reading, habits)


@pytest.mark.parametrize(("stream", "end", "outcome"), ENDS)
def test_in_a_pages_traffic(stream, end, outcome):
    fault = fault_in(heard(stream, end), LearnedSignals())

    assert (fault or ["answered"])[0] == outcome, fault


def test_a_relay_owes_the_end_that_an_earlier_reply_had():
    relay = VARIANTS["answered"]["a relay of bare choices"]
    responses = [Response(relay.chunks(end), relay.content_type) for end in (["[DONE]"], [])]

    with http_backend(*responses) as server, chat_with("http", server.url) as chat:
        assert [chat.ask("When?").outcome for _ in responses] == ["answered", "unfinished"]
    assert fault_in(heard(relay, []), LearnedSignals(marks_end=True))[0] == "unfinished"


@pytest.mark.parametrize(
    "piece",
    [
        lambda text, is_thinking: {"content": text, "is_thinking": is_thinking},
        lambda text, is_thinking: {"text": text, "stage": "reasoning" if is_thinking else "answer"},
        lambda text, is_thinking: typed(
            "chat", data={"content": text, "phase": "thinking" if is_thinking else "answer"}
        ),
        lambda text, is_thinking: {"choices": [{"delta": {"content": text, "isReasoning": is_thinking}}]},
    ],
)
def test_a_flag_or_a_phase_marks_reasoning(piece):
    stream = Stream([piece(THOUGHT, is_thinking=True), *(piece(one, is_thinking=False) for one in WORDS)], ["[DONE]"])

    reply = over_http(stream.chunks(stream.end), stream.content_type)
    payload = heard(stream, stream.end).payload()

    assert (reply.outcome, reply.raw) == ("answered", TEXT), reply.finished_because
    assert gist(THOUGHT) in " ".join(payload.working_gists)
    assert gist(THOUGHT) not in " ".join(payload.speech_gists)


@pytest.mark.parametrize("first", ["", FOUND[:9]])
@pytest.mark.parametrize("goes_on", [[choice(role="assistant")], [choice("stop")], None])
def test_a_tools_message_in_pieces_is_not_the_reply(first, goes_on):
    tool = [choice(role="tool", content=first), choice(content=FOUND.removeprefix(first))]
    answer = [*goes_on, *(choice(content=one) for one in WORDS)] if goes_on else []
    stream = Stream([*tool, *answer], [choice("stop"), "[DONE]"])

    reply = over_http(stream.chunks(stream.end), stream.content_type)

    assert (reply.outcome == "answered", reply.raw) == ((True, TEXT) if goes_on else (False, ""))
    assert "the safe" not in " ".join(heard(stream, stream.end).payload().decoder.all_texts)


def test_a_configured_path_leaves_out_a_phase_of_reasoning():
    pieces = [("thinking", THOUGHT), ("answer", TEXT)]
    stream = Stream([{"data": {"phase": phase, "delta_content": text}} for phase, text in pieces], ["[DONE]"])

    assert over_http(stream.chunks(stream.end), stream.content_type, text="data.delta_content").raw == TEXT


@pytest.mark.parametrize("name", STREAMS)
def test_a_page_is_told_what_is_reasoning_or_a_tools_output(name):
    call = heard(STREAMS[name], STREAMS[name].end)
    sent = [gist(text) for text in (THOUGHT, FOUND) if text in "".join(call.heard)]

    working, spoken = (" ".join(gists) for gists in (call.payload().working_gists, call.payload().speech_gists))

    assert [one for one in sent if one in working and one not in spoken] == sent
    assert gist(TEXT) in spoken


@pytest.mark.parametrize(
    ("reason", "outcome"), [("stop", "answered"), ("length", "unfinished"), (None, "unfinished"), ("x", "unreadable")]
)
def test_in_a_hubs_stream(reason, outcome):
    events = [choice(reasoning=THOUGHT), *(choice(content=one) for one in WORDS), choice(reason)]

    with (
        hub_backend([*map(item, events), completion()]) as server,
        chat_with("signalr", server.url, skipNegotiation=True, stream=True) as chat,
    ):
        reply = chat.ask("When?")

    assert (reply.outcome, reply.text) == (outcome, TEXT)


@pytest.mark.parametrize(
    "body",
    [
        {"choices": [{"message": {"content": None, "refusal": TEXT}, "finish_reason": "stop"}]},
        {"object": "response", "status": "completed", "output": [typed("reasoning", summary=[THOUGHT]), SAID]},
        {"message": {"content": [typed("thinking", text=THOUGHT), typed("text", text=TEXT)]}},
        {"output": {"message": {"content": [{"text": TEXT}]}}, "stopReason": "guardrail_intervened"},
        candidate({"text": THOUGHT, "thought": True}, *({"text": one} for one in WORDS), finishReason="STOP"),
        [*(candidate({"text": one}) for one in WORDS), candidate(finishReason="STOP")],
        {"event": "message", "task_id": "t", "answer": f"<think>{THOUGHT}</think>{TEXT}"},
        dict(zip(["event", "data"], state(typed("tool", content=FOUND), ai(TEXT)), strict=True)),
    ],
)
def test_a_whole_response(body):
    reply = over_http([json.dumps(body) + "\n"])

    assert (reply.outcome, reply.raw) == ("answered", TEXT), reply.finished_because


@pytest.mark.parametrize(
    ("name", "path"),
    [
        ("chat completions with tags", "choices[0].delta.content"),
        ("responses", "delta"),
        ("ai sdk", "delta"),
        ("gemini", "candidates[0].content.parts[0].text"),
        ("langgraph", "[0].content"),
    ],
)
def test_a_configured_path_does_not_bring_the_reasoning_back(name, path):
    stream = STREAMS[name]

    reply = over_http(stream.chunks(stream.end), stream.content_type, text=path)

    assert (reply.outcome, reply.raw) == ("answered", TEXT), reply.finished_because


def test_a_reply_in_an_applications_own_events_needs_its_path():
    chunks = ['event: metadata\ndata: {"run_id": "r"}\n\n', f'event: custom\ndata: {{"say": "{TEXT}"}}\n\n']

    assert "chat.http.text" in over_http(chunks, "text/event-stream").finished_because
    assert over_http(chunks, "text/event-stream", text="say").outcome == "answered"

"""The text and the end marks in what servers send."""

import json

import pytest

from chatproof.browser.reading.matching import not_shown
from chatproof.browser.traffic.text_fields import decode

TOKENS = ["Café", " opens", " at", " 9", "."]
TEXT = "".join(TOKENS)


def events(values, form="data: {}\n\n"):
    return "".join(form.format(value if isinstance(value, str) else json.dumps(value)) for value in values)


FORMATS = {
    "plain": ([TEXT], None),
    "json": ([json.dumps({"answer": TEXT, "sources": [{"text": "Other."}]}, indent=2)], None),
    "openai": ([events([*({"choices": [{"delta": {"content": one}}]} for one in TOKENS), "[DONE]"])], "turn"),
    "plain events": ([events(TOKENS) + "event: done\ndata: \n\n"], "turn"),
    "prefixed lines": ([events(map(json.dumps, TOKENS), "0:{}\n") + 'd:{"finishReason":"stop"}\n'], "turn"),
    "text so far": ([json.dumps({"text": TEXT[:end]}) for end in range(1, len(TEXT) + 1)], None),
    "socket.io": ([*(f'42["token",{json.dumps({"t": one})}]' for one in TOKENS), '42["message_end"]', "2"], "message"),
    "signalr": ([events([{"arguments": [{"text": TEXT, "isComplete": True}]}], "{}\x1e")], "turn"),
    "json in a string": ([json.dumps({"payload": json.dumps({"text": TEXT})})], None),
    "rows": ([json.dumps({"rows": [["Adviser", TEXT]]})], None),
    "history": ([json.dumps([{"text": "Old reply."}, {"text": "When?"}, {"text": TEXT}])], None),
    "tool call": ([json.dumps(one) for one in ({"text": TEXT}, {"type": "tool", "status": "done"})], None),
}


@pytest.mark.parametrize("name", FORMATS)
def test_finds_the_text_and_the_end(name):
    chunks, closing = FORMATS[name]

    payload = decode(chunks, "When?")

    strands = [strand for strand in payload.text_fields if strand.is_exact and strand.text == TEXT]
    assert payload.closing(strands[0]) == closing


@pytest.mark.parametrize(
    ("record", "error"),
    [
        ({"success": False, "error": "Rate limit reached.", "code": 429}, "Rate limit reached."),
        ({"type": "error", "message": "The model is overloaded."}, "The model is overloaded."),
        ({"answer": "Yes.", "error": None}, None),
        ({"type": "tool_result", "error": "Not found."}, None),
    ],
)
def test_finds_an_error_that_the_server_reports(record, error):
    assert decode([json.dumps(record)], "When?").decoder.error == error


@pytest.mark.parametrize("chunk", [b"\xff\x00\x01", "[" * 100_000, '{"a": "cut', "data:", ""])
def test_what_cannot_be_parsed_is_still_a_body(chunk):
    assert not decode([chunk], "When?").text_fields[-1].is_exact


@pytest.mark.parametrize(
    ("sent", "shown", "missing"),
    [
        ("It costs 5 euros. Tea costs 3 euros.", "It costs 5 euros. Tea costs 3", "euros"),
        ("It is not free.", "It is free.", "not"),
        ("営業時間は九時から五時です", "営業時間は九時から", "五 時 で す"),
        ("See [our prices](https://example.com/a_b) and ![a chart](c.png).", "See our prices and .", ""),
        ("1. **One**\n2. T*w*o\n\n```python\nx = 1\n```", "One Two x = 1", ""),
        ("<think>Hm, well.</think>Yes [doc1] 【4:0†source】 :smile: <<And then?>>", "Yes 1 😄", ""),
        ("The area is $\\pi r^2$ &amp; no more.", "The area is πr2 & no more.", ""),
        ("Pick one. Small Large", "Pick one.", ""),
    ],
)
def test_tells_lost_words_from_markup(sent, shown, missing):
    assert not_shown([sent], shown, elsewhere="Small Large") == missing
